"""Joining entities to the text that they refer to: checking offsets, and finding mentions that have none."""

from collections.abc import Iterator
from unicodedata import normalize

from haremeval.errors import InputError, excerpt, raise_first
from haremeval.model.document import UNPLACED, Alt, Document, Entity, Omitted
from haremeval.model.notices import Notice
from haremeval.model.tagset import fold
from haremeval.text.positions import Span, Text, ink_of


def attach_text(document: Document, text: str, file: str, notices: list[Notice]) -> Document:
    """The document with this text, its offsets checked against it and its mentions found in it."""
    entities = document.all_entities()
    errors = [InputError(problem, file, line) for problem, line in _contradictions(document, entities, text)]
    if errors:
        # The offsets may have been counted before the accents were composed or decomposed.
        forms = (normalize(form, text) for form in ("NFC", "NFD") if all(e.mention for e in entities))
        fitting = next((form for form in forms if not any(_contradictions(document, entities, form))), None)
        raise_first(errors if fitting is None else [])
        text = fitting or text
    if any(entity.start == UNPLACED for entity in entities):
        finder = _Finder(text)
        document = document._replace(entities=[finder.place(entity) for entity in document.entities])
        for entity in document.all_entities():
            if entity.start == UNPLACED:
                notices.append(
                    Notice("a mention is not in the text", file, entity.line, excerpt(entity.mention))
                )
    return document._replace(text=text, has_text=True)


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
            yield f"{problem}, which hold {excerpt(found)}", line


def _says(found: str, mention: str) -> bool:
    """Whether a mention is this wording, allowing for what a tokenizer does to it."""
    written = ink_of(mention)
    return fold(ink_of(found)) in (fold(written), fold(written.removeprefix("##").replace("▁", "")))


class _Finder:
    """Finds mentions left to right, as whole words where it can, whatever their spacing."""

    def __init__(self, raw: str) -> None:
        self._text = Text(raw)
        self._cursor = 0
        self._taken: set[Span] = set()
        self._spent: set[str] = set()
        self._last: dict[str, int] = {}
        self._resume: dict[str, int] = {}

    def place(self, entity: Entity) -> Entity:
        if entity.start != UNPLACED:
            return entity
        span = self._find(ink_of(entity.mention or ""))
        if span is None:
            return entity
        self._taken.add(span)
        start, end = self._text.raw_span(span)
        return entity._replace(start=start, end=end)

    def _find(self, wanted: str) -> Span | None:
        if wanted in self._spent:
            return None
        if self._cursor <= self._last.get(wanted, self._cursor):
            for span in self._occurrences(wanted, self._cursor):
                if span not in self._taken and self._is_whole(span):
                    self._cursor = span[1]
                    return span
            self._last[wanted] = self._cursor - 1
        # A list that is grouped by label, or nests one mention in another, goes back.
        for span in self._occurrences(wanted, self._resume.get(wanted, 0)):
            if span not in self._taken and self._is_whole(span):
                self._resume[wanted] = self._cursor = span[1]
                return span
        for span in self._occurrences(wanted, 0):
            if span not in self._taken and not self._is_whole(span):
                return span
        self._spent.add(wanted)
        return None

    def _occurrences(self, wanted: str, start: int) -> Iterator[Span]:
        while (start := self._text.ink.find(wanted, start)) >= 0:
            yield start, start + len(wanted)
            start += 1

    def _is_whole(self, span: Span) -> bool:
        raw = self._text.raw
        start, end = self._text.raw_span(span)
        return not any(0 < edge < len(raw) and raw[edge - 1 : edge + 1].isalnum() for edge in (start, end))
