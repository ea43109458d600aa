"""`load`, `score`, `score_all` and `explain`."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Unpack

from haremeval.api.batch import Runs, Workers, as_runs, no_cycle_collection, score_batch
from haremeval.api.options import Input, Options, Strings, make_plan, several
from haremeval.api.results import Results, warn
from haremeval.api.scorer import Run, Scorer, fetched
from haremeval.errors import UsageError, choose, unknown
from haremeval.formats.reading import finish, parse
from haremeval.measures.evaluation import ERRORS, OUTCOMES
from haremeval.model.document import Collection
from haremeval.model.tagset import fold
from haremeval.statistics.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from haremeval.measures.explanation import Explanation


def load(
    source: Input,
    *,
    role: str = "gold",
    format: str | None = None,
    encoding: str | None = None,
    column: int | str | None = None,
    tag_names: Strings | None = None,
    scheme: str | None = None,
    repair: str | None = None,
) -> Collection:
    """Read a gold or a run once, to score it many times.

    `role` matters only for a file that holds both a gold and a prediction: it says which to take.
    """
    options: Options = {
        "gold_format": format,
        "gold_column": column,
        "encoding": encoding,
        "tag_names": tag_names,
    }
    reading = make_plan({**options, "scheme": scheme, "repair": repair}).gold
    reading = reading._replace(role="run" if choose("role", role, ("gold", "run")) == "run" else "gold")
    with no_cycle_collection():
        return finish(parse(source, reading), reading)


def _one(scenario: object, alt: object) -> None:
    if not isinstance(scenario, str) or not isinstance(alt, str) or scenario == "all" or "," in alt:
        raise UsageError("this takes one scenario and one ALT mode; score_all and compare take several")


def score(
    gold: Input,
    run: Input = None,
    *,
    scenario: str = "total",
    alt: str = "strict",
    **options: Unpack[Options],
) -> Result:
    """Score one run.

    Args:
        gold, run: paths in any format, collections from `load`, lists of tags, JSON-like records, or
            spaCy Docs. Without `run`, `gold` is one file that holds both.
        scenario: a name such as `five`, or an expression such as `PESSOA(*):LOCAL`.
        alt: `strict` or `relaxed`.
        options: those of the command line, with `_` for `-`; see `Options`.

    Raises:
        InputError: an input cannot be read, or is not a run of this gold.
        UsageError: an option makes no sense.
    """
    _one(scenario, alt)
    batch = score_batch(gold, [Run(run)], make_plan(options, scenario, alt), Workers())
    warn(batch.serious_warnings())
    return batch.board.results[0]


def score_all(
    gold: Input,
    runs: Runs,
    *,
    scenario: Strings = "total",
    alt: Strings = "strict",
    jobs: int = 1,
    executor: "Executor | None" = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Score each run in each scenario (`all` gives every named one) and ALT mode.

    Args:
        runs: a list of inputs or of `Run`s, or a dictionary of them by name.
        jobs: how many processes to use; 0 means every core.
        executor: any `concurrent.futures.Executor` to use in their place, such as a Dask client's.
        progress: called with the number of runs done and the number in all.

    A run that cannot be scored is warned of and listed in `failures`; the others keep their results.
    """
    batch = score_batch(
        gold, as_runs(runs), make_plan(options, scenario, alt), Workers(jobs, executor, progress)
    )
    warn(batch.serious_warnings())
    return Results.of(batch.board)


class Explained(NamedTuple):
    """A result and its decisions. Unfiltered, their counts add up to its scores."""

    result: Result
    decisions: "list[Explanation]"


def explain(
    gold: Input,
    run: Input = None,
    *,
    scenario: str = "total",
    alt: str = "strict",
    document: Strings | None = None,
    outcome: Strings | None = None,
    label: Strings | None = None,
    **options: Unpack[Options],
) -> Explained:
    """Every decision behind a score, or only those of some documents, outcomes or labels.

    The outcome `errors` stands for all that lose points. The label `LOCAL` takes in `LOCAL/HUMANO`.
    """
    from haremeval.measures import explanation

    _one(scenario, alt)
    outcomes = set(_outcomes(outcome))
    with no_cycle_collection():
        scorer = Scorer(fetched(gold), make_plan(options, scenario, alt), holds_both=run is None)
        trial = scorer.trial(Run(fetched(run)), needs_documents=True)
        chosen, _, evaluation = next(trial.evaluations())
        result = trial.result(chosen, alt.lower(), evaluation)
        names = [
            explanation.document_name(trial.alignment, index) for index in range(trial.reference.documents)
        ]
        for name in set(several(document)) - set(names):
            raise unknown("document", name, names)
        decisions = list(explanation.explain(trial.alignment, evaluation, set(several(document)) or None))
    warn(trial.serious_warnings())
    wanted = [decision for decision in decisions if not outcomes or decision.outcome in outcomes]
    if label is not None:
        labels = _labels(
            several(label), [*trial.reference.tagset.tree, *result.scores[result.headline].labels], decisions
        )
        wanted = [decision for decision in wanted if labels & _label_paths(decision)]
    return Explained(result, wanted)


def _outcomes(given: Strings | None) -> Iterator[str]:
    for each in several(given):
        for name in each.split(","):
            outcome = choose("outcome", "-".join(name.replace("_", " ").split()), (*OUTCOMES, "errors"))
            yield from ERRORS if outcome == "errors" else [outcome]


def _label_paths(decision: "Explanation") -> set[str]:
    """Every label of either side, and every prefix of one."""
    written = [side.label for side in (decision.gold, decision.run) if side]
    paths = [fold(label).split("/") for each in written for label in each.partition(" (")[0].split("|")]
    return {"/".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1)} | set(
        map(fold, decision.rows)
    )


def _labels(given: tuple[str, ...], known: list[str], decisions: "list[Explanation]") -> set[str]:
    valid = set(map(fold, known)).union(*map(_label_paths, decisions))
    labels = {fold(name.strip()) for each in given for name in each.split(",")}
    for name in labels - valid:
        if "/" not in name or name.partition("/")[0] not in valid:
            raise unknown("label", name, sorted(valid))
    return labels
