"""What the declaration of an option holds."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from haremeval.errors import choose

Path = str | os.PathLike[str]
Strings = str | Iterable[str]
Columns = int | str | Iterable[int | str]

MANY = ("score", "compare", "report")
SCORING = (*MANY, "explain")
WITH_GOLD = (*SCORING, "validate")
ALL = (*WITH_GOLD, "convert", "stats")


class Option(NamedTuple):
    """What an option takes and means.

    Attributes:
        takes: what the help calls its value; empty for a switch.
        check: from what a user gives to the checked value.
        signed: `always`, `changed` (from its default), or empty if the gold's hash already covers it.
        measures: those that use it, if not all.
        short: conlleval's letter for it.
        is_path: whether a campaign file's folder is where to look for it.
    """

    takes: str
    help: str
    check: Callable[[Any], Any] = str
    default: Any = None
    group: str = "scoring"
    commands: tuple[str, ...] = SCORING
    repeats: bool = False
    signed: str = ""
    measures: tuple[str, ...] = ()
    is_path: bool = False
    short: str = ""


def choice(kind: str, names: Iterable[str]) -> Callable[[Any], str]:
    return partial(choose, kind, valid=tuple(names))
