"""Many runs against one gold, here or on any executor. Inputs travel as bytes, so workers need no shared disk."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from haremeval.engine.deciding import COUNTS_ALONE, Wanted
from haremeval.engine.inputs import Input, fetched, with_files_fetched
from haremeval.engine.options import Checked
from haremeval.engine.pipeline import Run, Scored, Scorer
from haremeval.errors import InputError, UsageError, raise_first
from haremeval.formats.source import is_path, text_beside
from haremeval.formats.streams import Stream, may_be_large, sharded_or_whole
from haremeval.model.document import Collection
from haremeval.statistics.results import Scoreboard

if TYPE_CHECKING:
    from concurrent.futures import Executor

Runs = Sequence[Input | Run | None] | Mapping[str, Input | Run]
Progress = Callable[[int, int], None]
_RUNS_AT_ONCE = 3

kept_until_exit: list[Scorer] | None = None
"""A process that is about to end makes this a list, since freeing a gold and a run takes a tenth of its time."""


class ScoredRuns(NamedTuple):
    board: Scoreboard
    scored: list[Scored]
    jobs: int


def as_runs(runs: Runs | Input) -> list[Run]:
    if isinstance(runs, Mapping):
        return [run._replace(name=name) if isinstance(run, Run) else Run(run, name) for name, run in runs.items()]
    given = runs if isinstance(runs, list | tuple | Iterator) and not isinstance(runs, Run) else [runs]
    listed = [run if isinstance(run, Run) else Run(run) for run in given]
    return [
        run
        if len(listed) == 1 or run.name or isinstance(run.source, str | os.PathLike | Collection)
        else run._replace(name=f"run {number}")
        for number, run in enumerate(listed, 1)
    ]


def matching(pattern: str) -> list[str]:
    """A file's own name is never a pattern."""
    from glob import glob

    found = [pattern] if os.path.exists(pattern) else sorted(glob(os.path.expanduser(pattern), recursive=True))
    if not found:
        raise InputError("no file matches this pattern", pattern)
    return found


def with_groups(runs: list[Run], groups: Sequence[tuple[str, object]]) -> list[Run]:
    """A run that is given by itself too is scored once, in its group."""
    homes: dict[str, str] = {}
    grouped: list[Run] = []
    for name, member in groups:
        if not is_path(member):
            grouped.append(Run(member, f"{name} {sum(run.group == name for run in grouped) + 1}", group=name))
            continue
        for path in matching(os.fspath(member)):
            if (home := homes.get(os.path.realpath(path))) not in (None, name):
                raise UsageError(f"{path} is in two groups, {home} and {name}")
            grouped += [Run(path, group=name)] * (home is None)
            homes[os.path.realpath(path)] = name
    alone = (run for run in runs if not is_path(run.source) or os.path.realpath(run.source) not in homes)
    return [*alone, *grouped]


def _attempt(scorer: Scorer, run: Run, wanted: Wanted) -> Scored | InputError:
    try:
        return scorer.score(run._replace(source=fetched(run.source)), wanted)
    except InputError as error:
        return error.with_traceback(None)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Scorer:
    """A worker reads the gold once, however many runs it gets."""
    import pickle

    gold, options, holds_both = pickle.loads(packed)
    return Scorer(gold, options, holds_both=holds_both)


def _attempt_elsewhere(packed: bytes, run: Run, wanted: Wanted) -> Scored | InputError:
    return _attempt(_unpacked(packed), run, wanted)


def _elsewhere(
    gold: object, options: Checked, runs: list[Run], wanted: Wanted, jobs: int, executor: "Executor | None"
) -> Iterator[tuple[int, Scored | InputError]]:
    import pickle

    from haremeval.engine.workers import WORKER_DIED, outcomes

    packed = pickle.dumps((gold, options, any(run.source is None for run in runs)))
    tasks = {}
    for index, run in enumerate(runs):
        try:
            tasks[index] = partial(_attempt_elsewhere, packed, run._replace(source=fetched(run.source)), wanted)
        except InputError as error:
            yield index, error
    for index, outcome in outcomes(tasks, jobs, executor):
        yield index, outcome or InputError(WORKER_DIED, runs[index].name or str(runs[index].source)[:200])


def refuse_other_golds(scored: Sequence[Scored]) -> None:
    first = scored[0]
    for run in scored:
        if run.digest != first.digest or [each.shape for each in run.parts] != [each.shape for each in first.parts]:
            problem = f"it covers another part of the gold than {first.results[0].run}, so the two do not compare"
            raise InputError(
                f"{problem}; leave out --only-run-documents, and give the gold its text", run.results[0].run
            )


def _board(scored: Sequence[Scored], failures: list[str]) -> Scoreboard:
    warnings = list(dict.fromkeys(warning for run in scored for warning in run.results[0].warnings))
    return Scoreboard(scored[0].gold, [result for run in scored for result in run.results], warnings, failures)


def jobs_in(options: Checked, *, by_default: int) -> int:
    """0 stands for every core."""
    return (by_default if options["jobs"] is None else options["jobs"]) or os.cpu_count() or 1


def may_shard(sources: Sequence[Any]) -> bool:
    """Only single files can be cut."""
    are_files = all(
        is_path(each) and (each == "-" or os.path.isfile(each)) and not text_beside(each) for each in sources
    )
    return are_files and any(map(may_be_large, sources))


def _adds_up(runs: list[Run], options: Checked, wanted: Wanted) -> bool:
    needs_whole = any(options[name] for name in ("by", "train", "curve", "metadata", "only_run_documents"))
    needs_whole = needs_whole or options["mentions"] == "once" or options["measure"] in ("tempo", "relations")
    return not needs_whole and not wanted.decisions and not any(run.participation for run in runs)


def _in_shards(
    streams: Mapping[Any, Stream],
    runs: list[Run],
    options: Checked,
    wanted: Wanted,
    executor: "Executor | None",
    progress: Progress | None,
) -> list[Scored]:
    """A few runs at a time share the reading of the gold, which is the first of `streams`."""
    from haremeval.engine.sharding import Workers, score_in_shards

    jobs, options, scored = jobs_in(options, by_default=0 if executor else 1), with_files_fetched(options), []
    groups = [runs[at : at + _RUNS_AT_ONCE] for at in range(0, len(runs), _RUNS_AT_ONCE)]

    def in_all(passes: int, done: int, size: int) -> None:
        if progress:
            progress(passes * size + done, len(groups) * size)

    for number, group in enumerate(groups):
        workers = Workers(jobs, executor, partial(in_all, number))
        paths = list(dict.fromkeys([next(iter(streams)), *(run.source for run in group if run.source is not None)]))
        indexed = [run if run.source is None else run._replace(source=paths.index(run.source)) for run in group]
        scored += score_in_shards([streams[path] for path in paths], indexed, options, wanted, workers)
    return scored


def score_runs(
    gold: object,
    runs: list[Run],
    options: Checked,
    wanted: Wanted = COUNTS_ALONE,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
    defaults: Callable[[Scorer], Checked] | None = None,
) -> ScoredRuns:
    """A bad run becomes a failure and spares the others. If none is left, its error is raised.

    `defaults` gives the options anew once the gold has been read.
    """
    runs, options = with_groups(runs, options["group"]), options.changed(group=())
    if not runs:
        raise UsageError("give at least one run")
    if sum(isinstance(each, str) and each == "-" for each in (gold, *(run.source for run in runs))) > 1:
        raise UsageError("only one input can come from standard input")
    sources = [gold, *(run.source for run in runs if run.source is not None)]
    if _adds_up(runs, options, wanted) and may_shard(sources):
        work = partial(_in_shards, runs=runs, options=options, wanted=wanted, executor=executor, progress=progress)
        sharded, whole = sharded_or_whole(sources, work)
        if sharded:
            return ScoredRuns(_board(sharded, []), sharded, jobs_in(options, by_default=1))
        gold, runs = whole[gold], [run._replace(source=whole.get(run.source)) for run in runs]
    gold = fetched(list(gold) if isinstance(gold, Iterator) else gold)
    scorer = Scorer(gold, with_files_fetched(options), holds_both=any(run.source is None for run in runs))
    options = defaults(scorer) if defaults else scorer.options
    # As in the campaign, every run is also scored in each scenario that any run entered.
    scorer.options = options = options.changed(
        scenario=(*options["scenario"], *(run.participation for run in runs if run.participation))
    )
    if kept_until_exit is not None:
        kept_until_exit.append(scorer)
    jobs = min(jobs_in(options, by_default=1), len(runs))
    if executor or jobs > 1:
        attempts = _elsewhere(gold, options, runs, wanted, jobs, executor)
    else:
        attempts = ((index, _attempt(scorer, run, wanted)) for index, run in enumerate(runs))
    ended: dict[int, Scored | InputError] = {}
    for index, outcome in attempts:
        ended[index] = outcome
        if progress:
            progress(len(ended), len(runs))
    outcomes = [ended[index] for index in range(len(runs))]
    # A mean of fewer seeds than were meant would be a wrong one.
    broken = {run.group for run, outcome in zip(runs, outcomes) if isinstance(outcome, InputError)} - {None}
    scored = [each for run, each in zip(runs, outcomes) if isinstance(each, Scored) and run.group not in broken]
    errors = list({str(error): error for error in outcomes if isinstance(error, InputError)}.values())
    if not scored:
        raise_first(errors)
    if any(run.group for run in runs):
        refuse_other_golds(scored)
    failures = [
        *map(str, errors),
        *(f"the group {name} is left out, since one of its runs failed" for name in sorted(map(str, broken))),
    ]
    return ScoredRuns(_board(scored, failures), scored, jobs)
