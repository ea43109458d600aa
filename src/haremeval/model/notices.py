"""Things that a user should know about an input, short of an error."""

from collections.abc import Iterable
from typing import NamedTuple

from haremeval.errors import place


class Notice(NamedTuple):
    """One occurrence of a problem. Notices with the same file and problem are told as one warning."""

    problem: str
    file: str
    line: int = 0
    detail: str = ""
    times: int = 1
    routine: bool = False
    """Whether this is usual in sound input, so that Python callers are not interrupted by it."""

    @property
    def message(self) -> str:
        return f"{self.problem}: {self.detail}" if self.detail else self.problem

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.message}"


def summarise(notices: Iterable[Notice]) -> list[str]:
    """One warning for each kind of problem, with its count and a first place to look."""
    groups: dict[tuple[str, str], list[Notice]] = {}
    for notice in notices:
        groups.setdefault((notice.file, notice.problem), []).append(notice)
    warnings = []
    for group in groups.values():
        first = min(group, key=lambda notice: notice.line)
        times = sum(notice.times for notice in group)
        if times > 1:
            detail = f"the first is {first.detail}" if first.detail else "this is the first"
            first = first._replace(problem=f"{first.problem} ({times:,} times)", detail=detail)
        warnings.append(str(first))
    return warnings
