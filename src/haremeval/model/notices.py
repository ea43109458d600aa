"""Things that a user should know about an input, short of an error. None means that a figure may be wrong."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from haremeval.errors import place

Kind = Literal["warning", "note", "quirk"]
"""A warning is for the user to act on. A note says how a file was read. A quirk is for `validate` alone."""
Topic = Literal["", "unknown label", "no entity", "unpaired", "stray", "short labels"]
"""Marks what may be true of a part of the files and not of the whole."""


class Notice(NamedTuple):
    """One occurrence of a problem. Notices with the same file and problem are told as one."""

    problem: str
    file: str
    line: int = 0
    detail: str = ""
    times: int = 1
    kind: Kind = "warning"
    topic: Topic = ""

    @property
    def message(self) -> str:
        return f"{self.problem}: {self.detail}" if self.detail else self.problem

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.message}"


def summarise(notices: Iterable[Notice], kind: Kind) -> list[str]:
    """One message for each problem of this kind, with its count and a first place to look."""
    groups: dict[tuple[str, str], list[Notice]] = {}
    for notice in notices:
        if notice.kind == kind:
            groups.setdefault((notice.file, notice.problem), []).append(notice)
    messages = []
    for group in groups.values():
        first = min(group, key=lambda notice: notice.line)
        times = sum(notice.times for notice in group)
        if times > 1:
            detail = f"the first is {first.detail}" if first.detail else "this is the first"
            first = first._replace(problem=f"{first.problem} ({times:,} times)", detail=detail)
        messages.append(str(first))
    return messages
