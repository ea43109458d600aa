"""Results go to standard output; warnings and progress to standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

from haremeval.formats.writers.output import write_out
from haremeval.render.escapes import for_terminal

_PLAIN_SIGNS = {
    "─": "-",
    "–": "-",
    "−": "-",
    "⇒": "=>",
    "→": "->",
    "…": "...",
    "†": "*",
    "±": "+/-",
    "×": "x",
    "·": ".",
}
_PATIENCE = 0.5
"""Seconds of work before a progress bar appears."""


def show(text: str | Iterable[str], *, for_programs: bool = False) -> None:
    """What programs read is UTF-8; what people read suits their terminal."""
    encoding = "utf-8" if for_programs else sys.stdout.encoding
    plainer = {ord(sign): plain for sign, plain in _PLAIN_SIGNS.items() if not sign.encode(encoding, "ignore")}
    pieces = iter([text] if isinstance(text, str) else text)
    while batch := list(islice(pieces, 1000)):
        joined = "".join(batch)
        write_out((joined.translate(plainer) if plainer else joined).encode(encoding, "backslashreplace"))


def tell(kind: str, messages: Iterable[str]) -> None:
    for message in messages:
        print(f"{kind}: " * bool(kind) + for_terminal(message), file=sys.stderr, flush=True)


def wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_bar(doing: str = "Scoring") -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    bar: Any = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and done < total and time.monotonic() - started > _PATIENCE:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = *Progress.get_default_columns(), MofNCompleteColumn()
            bar = stack.enter_context(
                Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            )
            bar.add_task(doing, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield update
