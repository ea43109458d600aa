"""Work on other processes or machines. It knows nothing of what the work is."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TypeVar

from haremeval.collector import collect_seldom

WORKER_DIED = (
    "a worker died before it was scored: it ran out of memory, was killed, or was started by a script "
    'that lacks `if __name__ == "__main__":`'
)
Key = TypeVar("Key")
Outcome = TypeVar("Outcome")


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches every process of the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()

    def end_with_parent() -> None:
        from multiprocessing import parent_process

        process = parent_process()
        while process and process.is_alive() and (os.name != "posix" or _exists(parent)):
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield pool
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


@contextmanager
def in_order(
    tasks: Iterator[Callable[[], Outcome]], jobs: int, executor: Executor | None
) -> Iterator[Iterator[Outcome | None]]:
    """Only a few are under way at once, so that memory stays flat. None for one whose worker died."""

    def each() -> Iterator[Outcome | None]:
        if not executor and jobs == 1:
            yield from (task() for task in tasks)
            return
        pool = executor or stack.enter_context(_pool(jobs))
        try:
            under_way = deque(map(pool.submit, islice(tasks, 2 * jobs)))
            while under_way:
                outcome = under_way.popleft().result()
                under_way.extend(map(pool.submit, islice(tasks, 1)))
                yield outcome
        except BrokenExecutor:
            yield None

    with ExitStack() as stack:
        yield each()


def outcomes(
    tasks: Mapping[Key, Callable[[], Outcome]], jobs: int, executor: Executor | None
) -> Iterator[tuple[Key, Outcome | None]]:
    """As each ends. None for one whose worker died."""
    if executor is None:
        with _pool(jobs) as pool:
            yield from outcomes(tasks, jobs, pool)
        return
    futures = {}
    for key, task in tasks.items():
        try:
            futures[executor.submit(task)] = key
        except BrokenExecutor:
            yield key, None
    for future in as_completed(futures):
        try:
            yield futures[future], future.result()
        except BrokenExecutor:
            yield futures[future], None
