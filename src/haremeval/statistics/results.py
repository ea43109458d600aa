"""What scoring returns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from haremeval.align.pairing import TokenCounts
from haremeval.align.placement import Coverage
from haremeval.measures.catalog import MEASURES
from haremeval.measures.counts import Counts, Score

SIGNIFICANCE = 0.05
Slices = Mapping[str, Mapping[str, Mapping[str, Counts]]]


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


class Scoreboard:
    """Results in the order run × scenario × ALT mode. `failures` tells of runs that were not scored."""

    def __init__(
        self,
        gold: str,
        results: Sequence[Result],
        warnings: Sequence[str],
        failures: Sequence[str] = (),
        comparisons: Sequence[Comparison] | None = None,
    ) -> None:
        self.gold = gold
        self.results = results
        self.warnings = warnings
        self.failures = failures
        self.comparisons = comparisons

    def views(self) -> dict[tuple[str, str], list[Result]]:
        """The results of each scenario and ALT mode."""
        views: dict[tuple[str, str], list[Result]] = {}
        for result in self.results:
            views.setdefault((result.scenario, result.alt), []).append(result)
        return views
