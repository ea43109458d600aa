"""Joining entities to the text that they refer to: checking offsets, and finding mentions that have none."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from haremeval.errors import InputError, excerpt, raise_first
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Alt, Document, Entity, Omitted
from haremeval.model.notices import Notice
from haremeval.model.tagset import fold
from haremeval.text.positions import Span, Text, ink_of, lower

_CUTS_WORD = "an entity cuts a word; offsets count characters from 0, and ends are exclusive"
_GUESSED = "the mentions are not in the text's order, and one fits several places"


def attach_text(document: Document, text: str, file: str, notices: list[Notice]) -> Document:
    """The document with this text, its offsets checked against it and its mentions found in it."""
    entities = document.all_entities()
    errors = [InputError(problem, file, line) for problem, line in _contradictions(document, entities, text)]
    if errors:
        # The offsets may have been counted before the accents were composed or decomposed.
        forms = (normalize(form, text) for form in ("NFC", "NFD") if all(e.mention for e in entities))
        fitting = next((form for form in forms if not any(_contradictions(document, entities, form))), None)
        if fitting is None:
            raise_first(errors)
        else:
            text = fitting
    for start, end, _, line, _, mention in entities:
        if mention is None and (_cuts_word(text, start) or _cuts_word(text, end)):
            notices.append(Notice(_CUTS_WORD, file, line, excerpt(text[start:end])))
    if any(entity.start == UNPLACED for entity in entities):
        finder = _Finder(text)
        document = document._replace(entities=finder.place_all(document.entities))
        notices += [Notice(_GUESSED, file, e.line, excerpt(e.mention), routine=True) for e in finder.guessed]
        for entity in document.all_entities():
            if entity.start == UNPLACED:
                notices.append(
                    Notice("a mention is not in the text", file, entity.line, excerpt(entity.mention))
                )
    return document._replace(text=text, has_text=True)


def _cuts_word(text: str, edge: int) -> bool:
    # Scripts from Thai on may put no space between words.
    pair = text[edge - 1 : edge + 1]
    return len(pair) == 2 and pair.isalnum() and max(pair) < "\u0e00"


def _contradictions(document: Document, entities: list[Entity], text: str) -> Iterator[tuple[str, int]]:
    outside = f"lie outside the text, which has {len(text)} characters"
    parts: list[Alt | Omitted] = [*document.all_alts(), *document.omitted]
    for start, end in [*((part.start, part.end) for part in parts), *document.paragraphs]:
        if end > len(text):
            yield f"the offsets {start}, {end} {outside}", document.line
    for start, end, _, line, _, mention in entities:
        found = text[start:end]
        if end > len(text):
            yield f"the offsets {start}, {end} {outside}", line
        elif start != UNPLACED and mention is not None and mention != found and not _says(found, mention):
            problem = f"the mention {excerpt(mention)} contradicts its offsets {start}, {end}"
            yield f"{problem}, which hold {excerpt(found)}; if they are a model's guess, leave them out", line


def _says(found: str, mention: str) -> bool:
    """Whether a mention is this wording, allowing for what a tokenizer does to it."""
    written = ink_of(mention)
    return fold(ink_of(found)) in (fold(written), fold(written.removeprefix("##").replace("▁", "")))


class _Finder:
    """Finds mentions left to right, as whole words where it can, whatever their spacing or case."""

    def __init__(self, raw: str) -> None:
        self._text = Text(raw)
        self.guessed: list[Entity] = []
        self._cursor = 0
        self._taken: set[Span] = set()
        self._last: dict[str, int] = {}
        self._from_the_start = Memo(self._whole_words_first)
        self._lower_ink = lower(self._text.ink)
        self._is_spelt_so: Memo[str, bool] = Memo(self._text.ink.__contains__)

    def place_all(self, entities: Sequence[Entity]) -> list[Entity]:
        found: dict[int, Span] = {}
        for index, entity in enumerate(entities):
            if entity.start == UNPLACED and (span := self._find(ink_of(entity.mention or ""))):
                self._taken.add(span)
                found[index] = span
        if any(first[1] > second[0] for first, second in pairwise(found.values())):
            self._untangle(found, entities)
        placed = list(entities)
        for index, span in found.items():
            start, end = self._text.raw_span(span)
            placed[index] = entities[index]._replace(start=start, end=end)
        return placed

    def _untangle(self, found: dict[int, Span], entities: Sequence[Entity]) -> None:
        """In a list that is out of order, a mention leaves a longer one if it can stand alone elsewhere."""
        ink = self._text.ink
        covered = bytearray(len(ink))

        def free_places(wanted: str) -> Iterator[Span]:
            for span in self._occurrences(wanted, 0):
                if span not in self._taken and covered.find(1, *span) < 0 and self._is_whole(span):
                    yield span

        free = Memo(free_places)
        for index in sorted(found, key=lambda index: found[index][0] - found[index][1]):
            start, end = found[index]
            if covered.find(1, start, end) >= 0:
                start, end = found[index] = next(free[ink[start:end]], found[index])
            covered[start:end] = b"\1" * (end - start)
        self.guessed = [entities[i] for i, (start, end) in found.items() if next(free[ink[start:end]], None)]

    def _find(self, wanted: str) -> Span | None:
        if self._cursor <= self._last.get(wanted, self._cursor):
            for span in self._occurrences(wanted, self._cursor):
                if span not in self._taken and self._is_whole(span):
                    self._cursor = span[1]
                    return span
            self._last[wanted] = self._cursor - 1
        # A list that is grouped by label, or nests one mention in another, goes back.
        for span in self._from_the_start[wanted]:
            if span not in self._taken:
                self._cursor = span[1] if self._is_whole(span) else self._cursor
                return span
        return None

    def _whole_words_first(self, wanted: str) -> Iterator[Span]:
        yield from filter(self._is_whole, self._occurrences(wanted, 0))
        self._last[wanted] = -1
        yield from self._occurrences(wanted, 0)

    def _occurrences(self, wanted: str, start: int) -> Iterator[Span]:
        ink = self._text.ink
        # Looking ahead first spares a scan from the start for each mention of a list in order.
        if ink.find(wanted, start) < 0 and not self._is_spelt_so[wanted]:
            ink, wanted = self._lower_ink, lower(wanted)
        while (start := ink.find(wanted, start)) >= 0:
            yield start, start + len(wanted)
            start += 1

    def _is_whole(self, span: Span) -> bool:
        raw = self._text.raw
        start, end = self._text.raw_span(span)
        return not any(0 < edge < len(raw) and raw[edge - 1 : edge + 1].isalnum() for edge in (start, end))
