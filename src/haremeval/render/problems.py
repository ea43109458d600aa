"""What `validate` found."""

from collections.abc import Iterator, Sequence
from typing import Any

from haremeval.align.placement import Coverage
from haremeval.errors import counted, located, place
from haremeval.model.notices import Notice
from haremeval.render.escapes import for_terminal
from haremeval.render.score_data import json_object
from haremeval.render.score_tables import coverage_text

_Found = tuple[list[Notice], list[Notice], Coverage | None, str]
"""A file's errors, warnings, coverage and layout."""


def _problems(found: _Found) -> list[tuple[str, Notice]]:
    return [*(("error", notice) for notice in found[0]), *(("warning", notice) for notice in found[1])]


def _data(found: _Found) -> dict[str, Any]:
    errors, _, coverage, layout = found
    problems = [
        {"severity": kind, "file": file, "line": line or None, "message": notice.message}
        for kind, notice in _problems(found)
        for file, line in [located(notice.file, notice.line)]
    ]
    return {"valid": not errors, "problems": problems, "coverage": coverage and coverage._asdict(), "layout": layout}


def _lines(file: str, found: _Found, *, is_alone: bool) -> Iterator[str]:
    errors, warnings, coverage, layout = found
    problems = [f"{place(notice.file, notice.line)}: {kind}: {notice.message}" for kind, notice in _problems(found)]
    counts = f"{counted(len(errors), 'error')}, {counted(len(warnings), 'warning')}"
    verdict = f"{file}: {counts}; it {'cannot' if errors else 'can'} be scored."
    if not is_alone:
        yield f"{verdict} First, {problems[0]}" if problems else verdict
        return
    yield from problems
    yield from [f"{file}: {layout}"] * bool(layout)
    yield from [coverage_text(coverage)] if coverage else []
    yield verdict


def render(files: Sequence[str], found: Sequence[_Found], format: str) -> str:
    if format == "json" and len(files) == 1:
        return json_object(_data(found[0]))
    if format == "json":
        each = [{"file": file, **_data(own)} for file, own in zip(files, found)]
        return json_object({"valid": all(own["valid"] for own in each), "files": each})
    lines = (line for file, own in zip(files, found) for line in _lines(file, own, is_alone=len(files) == 1))
    return "".join(f"{for_terminal(line)}\n" for line in lines)
