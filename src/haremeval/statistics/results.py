"""What scoring returns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from haremeval.align.pairing import TokenCounts
from haremeval.align.placement import Coverage
from haremeval.measures.catalog import MEASURES
from haremeval.measures.counts import Counts, Score

if TYPE_CHECKING:
    from haremeval.statistics.curve import Point
    from haremeval.statistics.seen import Leakage

SIGNIFICANCE = 0.05
Slices = Mapping[str, Mapping[str, Mapping[str, Counts]]]


class View(NamedTuple):
    """Results compare only within one."""

    scenario: str
    alt: str
    test_set: str = ""


class Standing(NamedTuple):
    """A run's place among those compared, in one scenario and ALT mode."""

    rank: int
    p_against_best: float | None
    """Holm-adjusted; None for the best itself."""


class Result(NamedTuple):
    """One run in one scenario and ALT mode.

    Attributes:
        signature: every setting that can move a figure, and a hash of the gold. Cite it with the score.
        scores: by name, such as `identification` and `classification`.
        warnings: what its user should act on.
        layouts: how the gold and the run were read, a line each.
        notes: what else was met in reading and pairing them.
        failed_replies: how many of a language model's replies counted as no entities.
        once: where the run lists each name once and the gold does not, the scores under `mentions="once"`.
        coverage: how much of the two texts aligned.
        confusion: for each gold label, how often it got each run label; `(none)` is missing or spurious.
        repaired: for each side that came as tags, how many of its entities were invalid.
        tokens: token counts, where both sides are tags on the same tokens.
        slices: for each `by`, for each of its values, the counts of each score.
        own_scenario: whether this is the scenario in which a campaign's run took part.
        standing: set by `compare`.
        curve: with `curve`, the headline score at each threshold of confidence, from the lowest up.
        leakage: with `train`, how many of the gold's sentences the training data has.
        group, test_set: the system of which this run is a seed, and the test set, where they were named.
    """

    run: str
    measure: str
    scenario: str
    alt: str
    signature: str
    scores: Mapping[str, Score]
    warnings: Sequence[str]
    coverage: Coverage
    confusion: Mapping[str, Mapping[str, float]]
    repaired: Mapping[str, int]
    tokens: TokenCounts | None
    slices: Slices
    layouts: Sequence[str] = ()
    notes: Sequence[str] = ()
    failed_replies: int = 0
    once: Mapping[str, Score] | None = None
    own_scenario: bool = False
    standing: Standing | None = None
    curve: "Sequence[Point] | None" = None
    leakage: "Leakage | None" = None
    group: str = ""
    test_set: str = ""

    def __repr__(self) -> str:
        return f"Result(run={self.run!r}, signature={self.signature!r}, scores={self.scores!r})"

    @property
    def headline(self) -> str:
        """The name of the score that ranks runs."""
        return MEASURES[self.measure].headline

    @property
    def f1(self) -> float:
        """The headline score's F1."""
        return self.scores[self.headline].f1

    @property
    def view(self) -> View:
        return View(self.scenario, self.alt, self.test_set)

    @property
    def best_point(self) -> "Point | None":
        """The curve's highest F1. Its threshold is tuned on this very set, so the figure is optimistic."""
        return max(self.curve or (), key=lambda point: point.counts.f1, default=None)


class Group(NamedTuple):
    """A system's runs in one view: the mean and sample standard deviation of their headline F1."""

    name: str
    runs: list[str]
    mean: float
    sd: float | None
    precision: float
    recall: float
    view: View

    @classmethod
    def of(cls, name: str, results: Sequence[Result]) -> "Group":
        from statistics import fmean, stdev

        scores = [result.scores[result.headline] for result in results]
        precision, recall, f1 = ([getattr(score, part) for score in scores] for part in ("precision", "recall", "f1"))
        sd = stdev(f1) if len(f1) > 1 else None
        return cls(
            name, [each.run for each in results], fmean(f1), sd, fmean(precision), fmean(recall), results[0].view
        )


def by_group(results: Sequence[Result]) -> dict[str, list[int]]:
    """The places of each system's results. A run in no group is a system by itself."""
    places: dict[str, list[int]] = {}
    for place, result in enumerate(results):
        places.setdefault(result.group or result.run, []).append(place)
    return places


class Comparison(NamedTuple):
    """Two runs' headline F1: `difference` is a's less b's."""

    a: str
    b: str
    difference: float
    p_value: float
    p_adjusted: float
    scenario: str
    alt: str
    score: str
    test_set: str = ""

    @property
    def view(self) -> View:
        return View(self.scenario, self.alt, self.test_set)


class Scoreboard:
    """Results in the order run × scenario × ALT mode. `failures` tells of runs that were not scored."""

    def __init__(
        self,
        gold: str,
        results: Sequence[Result],
        warnings: Sequence[str],
        failures: Sequence[str] = (),
        comparisons: Sequence[Comparison] | None = None,
        group_comparisons: Sequence[Comparison] | None = None,
    ) -> None:
        self.gold = gold
        self.results = results
        self.warnings = warnings
        self.failures = failures
        self.comparisons = comparisons
        self.group_comparisons = group_comparisons

    def views(self) -> dict[View, list[Result]]:
        views: dict[View, list[Result]] = {}
        for result in self.results:
            views.setdefault(result.view, []).append(result)
        return views

    def p_against_best(self, group: Group) -> float | None:
        best = max((each for each in self.groups if each.view == group.view), key=lambda each: each.mean)
        tests = (each for each in self.group_comparisons or () if {each.a, each.b} == {group.name, best.name})
        return next((each.p_adjusted for each in tests if each.view == group.view), None)

    @cached_property
    def groups(self) -> list[Group]:
        """Each system in each view; none unless runs were grouped, or there are several test sets."""
        if not any(result.group or result.test_set for result in self.results):
            return []
        return [
            Group.of(name, [results[place] for place in places])
            for results in self.views().values()
            for name, places in by_group(results).items()
        ]
