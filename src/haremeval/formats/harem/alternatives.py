"""Laying the readings of an ALT over one copy of its text."""

from operator import itemgetter

from haremeval.errors import InputError, excerpt
from haremeval.model.document import Alt, Entity, Omitted
from haremeval.text.positions import Span, Text, ink_of
from haremeval.text.textmap import TextMap

MOST_READINGS = 10_000


def split_alt(
    text: str, marks: list[Entity | Omitted], at: int, file: str, line: int
) -> tuple[str, Alt, list[Omitted]]:
    """Split what an ALT element holds at its own `|` marks. `at` is where it starts in its document.

    Returns the text that stands for the ALT (its longest reading), the ALT, and any omitted stretch in it.
    """
    parts = _parts(text, marks)
    if len(parts) > MOST_READINGS:
        raise InputError(f"an <ALT> has more than {MOST_READINGS:,} readings", file, line)
    distinct = {wording for wording, _, _ in parts}
    same_ink = len(distinct) == 1 or len(set(map(ink_of, distinct))) == 1
    longest = max(distinct) if same_ink else max(distinct, key=_size)
    # White space beside a bar belongs to the notation; at the ALT's two ends it belongs to the text.
    lead, trail = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    at += len(lead)
    readings: list[list[Entity]] = []
    omitted = []
    for wording, origin, inside in parts:
        size = len(wording)
        spans = [(mark[0] - origin, mark[1] - origin) for mark in inside]
        for number, (low, high) in enumerate(spans):
            if low < 0 or high > size:
                spans[number] = min(max(low, 0), size), max(min(high, size), 0)
        if spans and wording != longest:
            spans = _carry(spans, wording, longest, file, line)
        readings.append(reading := [])
        for mark, (low, high) in zip(inside, spans):
            if isinstance(mark, Entity):
                reading.append(Entity(at + low, at + high, mark.labels, mark.line, mark.attributes))
            else:
                omitted.append(Omitted(at + low, at + high))
    return lead + longest + trail, Alt(at, at + len(longest), readings), omitted


def _parts(text: str, marks: list[Entity | Omitted]) -> list[tuple[str, int, list[Entity | Omitted]]]:
    """Each reading's wording, where that starts, and its marks. A bar inside a mark is text."""
    waiting = sorted(marks, key=itemgetter(0), reverse=True)
    parts = []
    start = end = covered = 0
    inside: list[Entity | Omitted] = []
    for piece in text.split("|"):
        end += len(piece)
        while waiting and waiting[-1][0] <= end:
            inside.append(waiting.pop())
            covered = max(covered, inside[-1][1])
        if covered <= end:
            wording = text[start:end].strip()
            parts.append((wording, text.find(wording, start), inside))
            start, inside = end + 1, []
        end += 1
    return parts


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
