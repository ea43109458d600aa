"""The ways in which offsets count, and how well some entities fit their text under each."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, compress, count, pairwise
from operator import ne
from typing import NamedTuple
from unicodedata import normalize

from haremeval.errors import UsageError, choose
from haremeval.formats.options import IGNORE
from haremeval.model.document import UNPLACED, Counting, Document, Entity
from haremeval.model.packed import Packed
from haremeval.text.positions import Span
from haremeval.text.spans import fragments, with_gaps
from haremeval.text.words import cuts_word, loose_wording


def _composed_width(text: str, at: int) -> int:
    before = text[max(at - 2, 0) : at]
    return len(normalize("NFC", before + text[at])) - len(normalize("NFC", before))


_WIDTHS: dict[str, Callable[[str, int], int]] = {
    "utf16": lambda text, at: 1 + (text[at] > "\uffff"),
    "utf8": lambda text, at: len(text[at].encode(errors="surrogatepass")),
    "crlf-as-one": lambda text, at: text[at - 1 : at + 1] != "\r\n",
    "lf-as-two": lambda text, at: 1 + (text[at] == "\n" and text[at - 1 : at] != "\r"),
    "nfc": _composed_width,
    "nfd": lambda text, at: len(normalize("NFD", text[at])),
}
"""How many units each character counts for."""
UNIT_NAMES = {
    "characters": "characters",
    "tokens": "tokens",
    "utf16": "UTF-16 units",
    "utf8": "UTF-8 bytes",
    "crlf-as-one": "characters, with CRLF as one",
    "lf-as-two": "characters, with a line end as two",
    "nfc": "composed characters",
    "nfd": "decomposed characters",
}
_SYNONYMS = {"chars": "characters", "bytes": "utf8", "utf-8": "utf8", "utf-16": "utf16", "crlf": "crlf-as-one"}
IMPOSSIBLE, MISQUOTED = 100, 10
"""Faults, beside 1 or 2 for the edges of a span that cut a word."""


def parse_counting(names: Sequence[str]) -> Counting:
    counting = Counting(is_forced=True)
    valid = [*UNIT_NAMES, IGNORE, "exclusive", "inclusive", "from-1"]
    names = [choose("kind of offsets", _SYNONYMS.get(name.lower(), name), valid) for name in names]
    units = [name for name in names if name in (*UNIT_NAMES, IGNORE)]
    if len(units) > 1 or {"inclusive", "exclusive"} <= set(names):
        raise UsageError(f"offsets cannot be {' and '.join(names)} at once")
    return counting._replace(
        unit=units[0] if units else "", inclusive="inclusive" in names, first=int("from-1" in names)
    )


def as_option(counting: Counting) -> str:
    return ",".join([counting.unit, *["inclusive"] * counting.inclusive, *["from-1"] * counting.first])


def described(counting: Counting) -> str:
    ends = " from 1" * counting.first + " with inclusive ends" * counting.inclusive
    return f"offsets in {UNIT_NAMES[counting.unit]}{ends}"


def _in_characters(document: Document, counting: Counting) -> Callable[[int, int], Span | None]:
    """None for offsets that mark nothing in this text."""
    text, tokens = document.text, document.tokens
    early, late = counting.first, counting.inclusive - counting.first
    starts: Sequence[int] = range(len(text) + 1)
    if counting.unit in _WIDTHS and (not text.isascii() or "\n" in text):
        width = _WIDTHS[counting.unit]
        starts = list(accumulate((width(text, at) for at in range(len(text))), initial=0))

    def convert(start: int, end: int) -> Span | None:
        start, end = start - early, end + late
        if counting.unit == "tokens":
            return (tokens[start][0], tokens[end - 1][1]) if 0 <= start < end <= len(tokens) else None
        if not 0 <= start < end <= starts[-1]:
            return None
        # What has no width goes with the character before it.
        return bisect_left(starts, start + 1) - 1, bisect_left(starts, end + 1) - 1

    return convert


def _converted(entity: Entity, convert: Callable[[int, int], Span | None], text: str) -> Entity | None:
    gaps = [(entity.start + low, entity.start + high) for low, high in entity.gaps]
    parts = [convert(*part) for part in fragments(with_gaps(entity[:2], gaps))]
    spans = [part for part in parts if part]
    if len(spans) < len(parts):
        return None
    start = spans[0][0]
    # Fragments that only white space parts are one span.
    gaps = [(a[1] - start, b[0] - start) for a, b in pairwise(spans) if text[a[1] : b[0]].strip()]
    return entity._replace(start=start, end=spans[-1][1], gaps=tuple(gaps))


def wording_at(entity: Entity, text: str) -> str:
    own = text[entity.start : entity.end]
    return " ".join(own[a:b] for a, b in fragments(with_gaps((0, len(own)), entity.gaps))) if entity.gaps else own


def fault_of(entity: Entity | None, text: str) -> int:
    if entity is None or not 0 <= entity.start < entity.end <= len(text):
        return IMPOSSIBLE
    start, end, mention = entity.start, entity.end, entity.mention
    if mention is None:
        opens = text[start].isspace() or (text[start - 1 : start] != " " and cuts_word(text, start))
        return opens + (text[end - 1].isspace() or (text[end : end + 1] != " " and cuts_word(text, end)))
    found = wording_at(entity, text)
    if found == mention or loose_wording(found) in (loose_wording(mention), loose_wording(unmarked(mention))):
        return 0
    return MISQUOTED


def all_fit(packed: Packed) -> bool:
    """Whether no span has a fault. One span stands for all that have the same kinds of character at their edges."""
    import numpy as np

    spans, texts, origins = packed.spans, packed.texts or [], packed.joined.origins
    rows = spans.for_each(np.arange(len(packed)))
    starts, ends = spans.starts + origins[rows], spans.ends + origins[rows]
    if ((starts == ends) | (ends >= origins[rows + 1])).any():
        return False
    if spans.quoted:
        found = map(packed.joined.whole.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        doubtful = list(compress(count(), map(ne, found, spans.quoted)))
    else:
        edges = 256 ** np.arange(4) @ packed.joined.kinds_at(np.array([starts - 1, starts, ends - 1, ends]))
        doubtful = np.unique(edges, return_index=True)[1].tolist()
    return not any(
        fault_of(Entity(int(spans.starts[at]), int(spans.ends[at]), (), mention=mention), texts[rows[at]])
        for at in doubtful
        for mention in [spans.quoted[at] if spans.quoted else None]
    )


def unmarked(wording: str) -> str:
    """Without subword markers."""
    return re.sub("##|[▁Ġ]|@@", "", wording)


class Fit(NamedTuple):
    """The entities of some documents under one convention, and the fault of each."""

    counting: Counting
    entities: list[Entity | None]
    faults: list[int]


def placed_in(document: Document) -> list[Entity]:
    return [entity for entity in document.entities if entity.start != UNPLACED]


def fit_under(counting: Counting, documents: Sequence[Document]) -> Fit:
    entities: list[Entity | None] = []
    faults = []
    is_plain = counting.is_plain
    for document in documents:
        text, convert = document.text, None
        for entity in document.entities:
            if entity.start != UNPLACED:
                converted: Entity | None = entity
                if not is_plain or entity.gaps:
                    convert = convert or _in_characters(document, counting)
                    converted = _converted(entity, convert, text)
                entities.append(converted)
                is_empty = counting.may_be_empty and entity.start == entity.end <= len(text)
                faults.append(0 if is_empty else fault_of(converted, text))
    return Fit(counting, entities, faults)
