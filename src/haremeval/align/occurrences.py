"""Finding wording in a text as whole words, whatever its case, accents or spacing, in linear time."""

import re
from collections.abc import Iterator
from functools import cached_property

from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Document, Entity
from haremeval.text.positions import Span, ink_of
from haremeval.text.words import atoms, cuts_word, loose


class Occurrences:
    """Hands out each place of a wording once: those spelt just so first, and those that stand alone first."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._taken: set[Span] = set()
        self._is_covered = bytearray(len(text))
        self._waiting: Memo[str, Iterator[Span]] = Memo(self._places)

    @cached_property
    def _index(self) -> tuple[list[Span], list[str], dict[str, list[int]]]:
        spans = atoms(self._text)
        words = loose("\n".join([self._text[start:end] for start, end in spans])).split("\n")
        places: dict[str, list[int]] = {}
        for at, word in enumerate(words):
            places.setdefault(word, []).append(at)
        return spans, words, places

    def _places(self, wording: str) -> Iterator[Span]:
        spans, words, places = self._index
        wanted = [loose(wording[start:end]) for start, end in atoms(wording)]
        if not wanted or not spans:
            return
        rarest = min(range(len(wanted)), key=lambda at: len(places.get(wanted[at], ())))
        firsts = [at - rarest for at in places.get(wanted[rarest], ()) if at >= rarest]
        found = [
            (spans[at][0], spans[at + len(wanted) - 1][1]) for at in firsts if words[at : at + len(wanted)] == wanted
        ]
        ink = ink_of(wording)
        found.sort(key=lambda span: ink_of(self._text[span[0] : span[1]]) != ink)
        yield from (span for span in found if self._is_covered.find(1, *span) < 0)
        yield from (span for span in found if span not in self._taken)

    def occupy(self, span: Span) -> None:
        self._taken.add(span)
        self._is_covered[span[0] : span[1]] = b"\1" * (span[1] - span[0])

    def take(self, wording: str) -> Span | None:
        if span := next(self._waiting[wording], None):
            self.occupy(span)
        return span


def with_mentions_placed(document: Document) -> Document:
    """For a list that has no gold to be matched with. A longer name goes first; one not found stays unplaced."""
    waiting = [at for at, entity in enumerate(document.entities) if entity.start == UNPLACED]
    if not waiting or not document.has_text:
        return document
    entities: list[Entity] = list(document.entities)
    occurrences, text = Occurrences(document.text), document.text

    def inside_words(wording: str) -> Iterator[Span]:
        found = (each.span() for each in re.finditer(re.escape(wording), text))
        return (span for span in found if cuts_word(text, span[0]) or cuts_word(text, span[1]))

    inside = Memo(inside_words)
    for at in sorted(waiting, key=lambda at: -len(entities[at].mention or "")):
        wording = entities[at].mention or ""
        if span := occurrences.take(wording) or next(inside[wording], None):
            entities[at] = entities[at]._replace(start=span[0], end=span[1], mention=None)
    return document._replace(entities=entities)
