"""Scoring many runs against one gold, here or on any executor."""

import gc
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from haremeval.api.options import Input, Plan
from haremeval.api.scorer import Run, Scorer, fetched
from haremeval.api.trial import Trial
from haremeval.errors import InputError, UsageError, raise_first
from haremeval.formats.reading import is_path
from haremeval.measures.evaluation import Evaluation
from haremeval.statistics.results import Result, Scoreboard

if TYPE_CHECKING:
    from concurrent.futures import Executor

Runs = Sequence[Input] | Mapping[str, Input]
Gather = Callable[[Trial, Evaluation], Any]
"""Takes from each evaluation whatever is needed beyond its result. It must be picklable."""


_held: list[Trial] | None = None


class Workers(NamedTuple):
    jobs: int = 1
    """0 means every core."""
    executor: "Executor | None" = None
    progress: Callable[[int, int], None] | None = None


class Scored(NamedTuple):
    """What one run yields. `gathered` goes with `results`."""

    results: list[Result]
    gathered: list[Any]
    serious: list[str]
    """The warnings that are not routine."""
    gold: str
    digest: str


class Batch(NamedTuple):
    board: Scoreboard
    scored: list[Scored]
    jobs: int

    def serious_warnings(self) -> list[str]:
        return [*dict.fromkeys(each for run in self.scored for each in run.serious), *self.board.failures]


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """Reading makes many small objects and no garbage, so the collector would only rescan them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def hold_until_exit() -> None:
    """For a process about to end: keep the last run's objects, which are slow to free."""
    global _held
    _held = []


def as_runs(runs: Runs) -> list[Run]:
    if isinstance(runs, Mapping):
        return [
            run._replace(name=name) if isinstance(run, Run) else Run(run, name) for name, run in runs.items()
        ]
    listed = [run if isinstance(run, Run) else Run(run) for run in ([runs] if is_path(runs) else runs)]
    return [
        run
        if len(listed) == 1 or run.name or is_path(run.source) or hasattr(run.source, "documents")
        else run._replace(name=f"run {number}")
        for number, run in enumerate(listed, 1)
    ]


@no_cycle_collection()
def score_run(scorer: Scorer, run: Run, gather: Gather | None, needs_documents: bool) -> Scored | InputError:
    if _held:
        _held.clear()
    try:
        trial = scorer.trial(run._replace(source=fetched(run.source)), needs_documents=needs_documents)
        results, gathered = [], []
        for scenario, alt, evaluation in trial.evaluations():
            results.append(trial.result(scenario, alt, evaluation))
            gathered.append(gather(trial, evaluation) if gather else None)
    except InputError as error:
        return error.with_traceback(None)
    if _held is not None:
        _held.append(trial)
    return Scored(
        results, gathered, trial.serious_warnings(), trial.reference.gold_name, trial.reference.digest
    )


@no_cycle_collection()
def score_batch(
    gold: Input,
    runs: list[Run],
    plan: Plan,
    workers: Workers,
    gather: Gather | None = None,
    needs_documents: bool = False,
) -> Batch:
    """A bad run becomes a failure and spares the others. If none is left, its error is raised."""
    if not runs:
        raise UsageError("give at least one run")
    if workers.jobs < 0:
        raise UsageError("--jobs takes a number of processes, or 0 for every core")
    if sum(isinstance(each, str) and each == "-" for each in (gold, *(run.source for run in runs))) > 1:
        raise UsageError("only one input can come from standard input")
    # As in the campaign, every run is also scored in each scenario that any run entered.
    plan = plan._replace(
        scenarios=(*plan.scenarios, *(run.participation for run in runs if run.participation))
    )
    gold = fetched(gold)
    scorer = Scorer(gold, plan, holds_both=any(run.source is None for run in runs))
    jobs = min(workers.jobs or os.cpu_count() or 1, len(runs))
    if workers.executor or jobs > 1:
        from haremeval.api.parallel import score_in_parallel

        outcomes = score_in_parallel(scorer, gold, runs, workers._replace(jobs=jobs), gather, needs_documents)
    else:
        outcomes = []
        for run in runs:
            if outcomes:
                gc.collect(0)
            outcomes.append(score_run(scorer, run, gather, needs_documents))
            if workers.progress:
                workers.progress(len(outcomes), len(runs))
    scored = [outcome for outcome in outcomes if isinstance(outcome, Scored)]
    errors = list({str(error): error for error in outcomes if isinstance(error, InputError)}.values())
    if not scored:
        raise_first(errors)
    results = [result for run in scored for result in run.results]
    warnings = list(dict.fromkeys(warning for run in scored for warning in run.results[0].warnings))
    return Batch(Scoreboard(scored[0].gold, results, warnings, list(map(str, errors))), scored, jobs)
