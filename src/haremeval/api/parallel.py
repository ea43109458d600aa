"""Sending runs to other processes or machines. Inputs travel as bytes, so workers need no shared disk."""

import pickle
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from functools import lru_cache

from haremeval.api.batch import Gather, Scored, Workers, no_cycle_collection, score_run
from haremeval.api.options import Input
from haremeval.api.scorer import Run, Scorer, fetched
from haremeval.errors import InputError


@lru_cache(maxsize=1)
def _scorer(packed: bytes) -> Scorer:
    """A worker reads the gold once, however many runs it gets."""
    gold, plan, holds_both = pickle.loads(packed)
    with no_cycle_collection():
        return Scorer(gold, plan, holds_both=holds_both)


def _work(packed: bytes, run: Run, gather: Gather | None, needs_documents: bool) -> Scored | InputError:
    return score_run(_scorer(packed), run, gather, needs_documents)


def _start_worker() -> None:
    import gc

    gc.freeze()
    gc.enable()
    # Ctrl-C reaches every process of the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _executor(workers: Workers) -> Iterator[Executor]:
    if workers.executor:
        yield workers.executor
        return
    pool = ProcessPoolExecutor(workers.jobs, initializer=_start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def score_in_parallel(
    scorer: Scorer,
    gold: Input,
    runs: list[Run],
    workers: Workers,
    gather: Gather | None,
    needs_documents: bool,
) -> list[Scored | InputError]:
    packed = pickle.dumps((gold, scorer.plan, scorer.own_run is not None))
    outcomes: dict[int, Scored | InputError] = {}
    futures: dict[Future[Scored | InputError], int] = {}
    with _executor(workers) as executor:
        for index, run in enumerate(runs):
            try:
                sent = run._replace(source=fetched(run.source))
            except InputError as error:
                outcomes[index] = error
            else:
                futures[executor.submit(_work, packed, sent, gather, needs_documents)] = index
        for future in as_completed(futures):
            index = futures[future]
            try:
                outcomes[index] = future.result()
            except BrokenExecutor:
                name = runs[index].name or str(runs[index].source)[:200]
                outcomes[index] = InputError(
                    "a worker died before it was scored, perhaps out of memory", name
                )
            if workers.progress:
                workers.progress(len(outcomes), len(runs))
    return [outcomes[index] for index in range(len(runs))]
