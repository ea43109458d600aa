"""`report`: one HTML page."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np

from haremeval.api.batch import Runs, Workers, as_runs, score_batch
from haremeval.api.comparing import RESAMPLES, SEED, check_resampling, gather_parts, in_id_order, ranked
from haremeval.api.options import Input, Options, Path, Plan, Strings, make_plan
from haremeval.api.results import Results, warn
from haremeval.api.scorer import Scorer, fetched
from haremeval.api.trial import Trial
from haremeval.formats.output import refuse_overwrite, write_whole
from haremeval.measures.catalog import MEASURES
from haremeval.measures.evaluation import Evaluation
from haremeval.measures.settings import ALT_MODES
from haremeval.render.report import data, page
from haremeval.statistics.units import Floats, f1_parts_by_label

if TYPE_CHECKING:
    from concurrent.futures import Executor


class _Gathered(NamedTuple):
    parts: Floats
    by_label: dict[str, Floats]
    documents: str
    decisions: str


def _gather(trial: Trial, evaluation: Evaluation) -> _Gathered:
    by_label = f1_parts_by_label(evaluation, trial.measure.headline, trial.reference.documents)
    return _Gathered(
        gather_parts(trial, evaluation),
        {label: in_id_order(trial, parts) for label, parts in by_label.items()},
        data.documents(trial.alignment),
        data.decisions(trial.alignment, evaluation, trial.measure.headline),
    )


def _defaults(gold: Input, plan: Plan, holds_both: bool) -> tuple[str, tuple[str, ...]]:
    """Every scenario for the classic measure, and both ALT modes wherever they can differ."""
    scorer = Scorer(gold, plan, holds_both=holds_both)
    has_alts = any(document.alts for document in scorer.collection.documents)
    both = has_alts and MEASURES[scorer.measure].has_alt_modes
    return "all" if scorer.measure == "harem" else "total", ALT_MODES if both else ALT_MODES[:1]


def report(
    gold: Input,
    runs: Runs,
    output: Path,
    *,
    scenario: Strings | None = None,
    alt: Strings | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
    jobs: int = 1,
    executor: "Executor | None" = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Write one HTML page that works offline, and return what `compare` would.

    By default it holds every named scenario (for the `harem` measure) and both ALT modes.
    """
    entered = as_runs(runs)
    refuse_overwrite(
        output, [gold, *(run.source for run in entered), options.get("tagset"), options.get("metadata")]
    )
    check_resampling(resamples, seed)
    plan, gold = make_plan(options, scenario, alt), fetched(gold)
    if scenario is None or alt is None:
        scenarios, alts = _defaults(gold, plan, any(run.source is None for run in entered))
        plan = plan._replace(
            scenarios=plan.scenarios if scenario else (scenarios,), alts=plan.alts if alt else alts
        )
    batch = score_batch(gold, entered, plan, Workers(jobs, executor, progress), _gather, needs_documents=True)
    board, resampler = ranked(batch, resamples, seed, lambda each: each.parts)
    gathered: list[_Gathered] = [each for run in batch.scored for each in run.gathered]
    intervals = [
        dict(zip(each.by_label, resampler.intervals(np.array(list(each.by_label.values())))))
        if each.by_label
        else {}
        for each in gathered
    ]
    write_whole(
        output, page.render(board, intervals, gathered[0].documents, [each.decisions for each in gathered])
    )
    warn(batch.serious_warnings())
    return Results.of(board)
