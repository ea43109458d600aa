"""Laying the readings of an ALT over one copy of its text."""

from itertools import pairwise

from haremeval.errors import InputError, excerpt
from haremeval.model.document import Alt, Document, Entity, Omitted
from haremeval.text.positions import Span, Text, ink_of
from haremeval.text.textmap import TextMap

MOST_READINGS = 10_000


def split_alt(content: Document, at: int, file: str) -> tuple[str, Alt, list[Omitted]]:
    """Split what an ALT element holds at its own `|` marks. `at` is where it starts in its document.

    Returns the text that stands for the ALT (its longest reading), the ALT, and any omitted stretch in it.
    """
    text = content.text
    marks: list[Entity | Omitted] = [*content.entities, *content.omitted]
    marks.sort(key=lambda mark: mark.start)
    bars = _bars(text, marks)
    if len(bars) >= MOST_READINGS:
        raise InputError(f"an <ALT> has more than {MOST_READINGS:,} readings", file, content.line)
    bounds = [(before + 1, end) for before, end in pairwise([-1, *bars, len(text)])]
    wordings = [text[start:end].strip() for start, end in bounds]
    distinct = set(wordings)
    same_ink = len(distinct) == 1 or len(set(map(ink_of, distinct))) == 1
    longest = max(distinct) if same_ink else max(distinct, key=_size)
    # White space beside a bar belongs to the notation; at the ALT's two ends it belongs to the text.
    lead, trail = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    at += len(lead)
    readings: list[list[Entity]] = []
    omitted = []
    marks.reverse()
    for (start, end), wording in zip(bounds, wordings):
        inside = []
        while marks and marks[-1].start <= end:
            inside.append(marks.pop())
        start, size = text.find(wording, start), len(wording)
        spans = [(mark[0] - start, mark[1] - start) for mark in inside]
        if any(low < 0 or high > size for low, high in spans):
            spans = [(min(max(low, 0), size), max(min(high, size), 0)) for low, high in spans]
        if wording != longest and spans:
            spans = _carry(spans, wording, longest, file, content.line)
        readings.append([])
        for mark, (low, high) in zip(inside, spans):
            if isinstance(mark, Entity):
                readings[-1].append(Entity(at + low, at + high, *mark[2:]))
            else:
                omitted.append(Omitted(at + low, at + high))
    return lead + longest + trail, Alt(at, at + len(longest), readings), omitted


def _bars(text: str, marks: list[Entity | Omitted]) -> list[int]:
    """The offsets of the bars that no mark covers."""
    bars, start = [], 0
    for low, high in [*(mark[:2] for mark in marks), (len(text), len(text))]:
        while (found := text.find("|", start, low)) >= 0:
            bars.append(found)
            start = found + 1
        start = max(start, high)
    return bars


def _size(wording: str) -> tuple[int, int, str]:
    """More letters, then more punctuation; the wording itself breaks a tie, so that order never does."""
    return sum(map(str.isalnum, wording)), len(ink_of(wording)), wording


def _carry(spans: list[Span], wording: str, longest: str, file: str, line: int) -> list[Span]:
    source, target = Text(wording, [edge for span in spans for edge in span]), Text(longest)
    inked = [(source.ink_at[start], source.ink_at[end]) for start, end in spans]
    if source.ink != target.ink:
        carried = list(map(TextMap(source, target).carry, inked))
        if not all(aligned for _, aligned in carried):
            problem = f"the readings of an <ALT> hold different text: {excerpt(wording)}, {excerpt(longest)}"
            raise InputError(problem, file, line)
        inked = [span for span, _ in carried]
    return list(map(target.raw_span, inked))
