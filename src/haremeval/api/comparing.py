"""`compare`: rankings, intervals and significance."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from haremeval.align.placement import Alignment
from haremeval.api.batch import Batch, Runs, Workers, as_runs, score_batch
from haremeval.api.options import Input, Options, Strings, make_plan
from haremeval.api.results import Results, warn
from haremeval.api.trial import Trial
from haremeval.errors import InputError, UsageError
from haremeval.measures.evaluation import Evaluation
from haremeval.statistics.ranking import rank
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import Scoreboard
from haremeval.statistics.units import Floats, f1_parts

if TYPE_CHECKING:
    from concurrent.futures import Executor

RESAMPLES = 10_000
SEED = 0
MOST_RESAMPLES = 1_000_000


def check_resampling(resamples: int, seed: int) -> None:
    if not isinstance(resamples, int) or not 100 <= resamples <= MOST_RESAMPLES:
        raise UsageError(f"--resamples takes a number from 100 to {MOST_RESAMPLES:,}")
    if not isinstance(seed, int) or seed < 0:
        raise UsageError("--seed takes a whole number from 0 up")


def in_id_order(trial: Trial, parts: Floats) -> Floats:
    """So that the order of documents in the gold does not move an interval."""
    material = trial.reference.material
    if not isinstance(material, Alignment) or material.gold.collection.tagging:
        return parts
    names = [document.id or "" for document in material.gold.collection.documents]
    return parts[..., sorted(range(len(names)), key=names.__getitem__)]


def gather_parts(trial: Trial, evaluation: Evaluation) -> Floats:
    return in_id_order(trial, f1_parts(evaluation, trial.reference.documents))


def ranked(
    batch: Batch, resamples: int, seed: int, parts_of: Callable[[Any], Floats] = lambda each: each
) -> tuple[Scoreboard, Resampler]:
    first = batch.scored[0]
    parts = [parts_of(each) for run in batch.scored for each in run.gathered]
    for run in batch.scored:
        if run.digest != first.digest or parts_of(run.gathered[0]).shape != parts[0].shape:
            problem = (
                f"it covers another part of the gold than {first.results[0].run}, so the two do not compare"
            )
            raise InputError(
                f"{problem}; leave out --only-run-documents, and give the gold its text", run.results[0].run
            )
    if not parts[0].shape[-1]:
        raise InputError("it holds no documents", first.gold)
    resampler = Resampler(parts[0].shape[-1], resamples, seed)
    return rank(batch.board, parts, resampler, batch.jobs), resampler


def compare(
    gold: Input,
    runs: Runs,
    *more_runs: Input,
    scenario: Strings = "total",
    alt: Strings = "strict",
    resamples: int = RESAMPLES,
    seed: int = SEED,
    jobs: int = 1,
    executor: "Executor | None" = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Rank runs by F1 in each scenario and ALT mode. The arguments are those of `score_all`.

    Each score gains a bootstrap 95% `interval` over documents, or over sentences where the gold marks no
    documents. `comparisons` tests each pair by approximate randomization, with Holm's correction.
    """
    check_resampling(resamples, seed)
    entered = as_runs([runs, *more_runs] if more_runs else runs)
    batch = score_batch(
        gold, entered, make_plan(options, scenario, alt), Workers(jobs, executor, progress), gather_parts
    )
    board = ranked(batch, resamples, seed)[0]
    warn([*batch.serious_warnings(), *board.warnings[len(batch.board.warnings) :]])
    return Results.of(board)
