"""The three ways to count positions in a text.

*Raw* offsets index the text as it was read. *Ink* offsets count every character but white space, after
NFC, and so survive tokenisation and reformatting. *Letter* offsets count only letters and digits.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import accumulate, count
from operator import add
from unicodedata import combining, is_normalized, normalize

Span = tuple[int, int]

# The same as [\W_], but several times faster: the plain set passes over most letters at once.
_NOT_LETTER = re.compile(r"[^a-zA-Z0-9](?<![^\W_])")
_CUT = "\x1f"
_ASCII_SPACES = b" \t\n\r\v\f\x1c\x1d\x1e"
_WIDER_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_nfc = partial(normalize, "NFC")


def ink_of(raw: str) -> str:
    return "".join(_nfc(raw).split())


def _lower(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer than itself.
    return text.replace("İ", "i").lower()


class Text:
    """A text with its positions. `ink_at` gives the ink offset of each raw offset in `cuts`."""

    def __init__(self, raw: str, cuts: Iterable[int] = ()) -> None:
        starts = sorted({0, *cuts})
        spaced = raw.replace(_CUT, " ")
        # With a mark at each cut, the whole text loses its white space in one pass.
        marked = _CUT.join([spaced[start:end] for start, end in zip(starts, [*starts[1:], None])])
        if not marked.isascii():
            marked = _nfc(marked)
            for space in _WIDER_SPACES:
                if space in marked:
                    marked = marked.replace(space, "")
        inked = marked.encode(errors="surrogatepass").translate(None, _ASCII_SPACES)
        pieces = inked.decode(errors="surrogatepass").split(_CUT)
        self.raw = raw
        self.ink = "".join(pieces)
        self.ink_at = dict(zip(starts, accumulate(map(len, pieces), initial=0)))

    def trim(self, span: Span) -> Span:
        """An ink span less the punctuation at its edges; a span with no letter stays as it is."""
        start, end = span
        ink = self.ink
        if not start < end <= len(ink):
            return span
        while start < end and not ink[start].isalnum():
            start += 1
        while start < end and not ink[end - 1].isalnum():
            end -= 1
        return (start, end) if start < end else span

    def trim_all(self, spans: list[Span]) -> list[Span]:
        ink, size = self.ink, len(self.ink)
        return [
            span
            if span[0] < span[1] <= size and ink[span[0]].isalnum() and ink[span[1] - 1].isalnum()
            else self.trim(span)
            for span in spans
        ]

    @cached_property
    def _between_marks(self) -> list[str]:
        return _NOT_LETTER.split(self.ink)

    @cached_property
    def letters(self) -> str:
        """The letters and digits, in lower case."""
        return _lower("".join(self._between_marks))

    @cached_property
    def _mark_letters(self) -> list[int]:
        """For each punctuation mark, the number of letters before it."""
        return list(accumulate(map(len, self._between_marks[:-1])))

    @cached_property
    def _mark_inks(self) -> list[int]:
        return list(map(add, self._mark_letters, count()))

    def letter_at(self, ink_offset: int) -> int:
        return ink_offset - bisect_left(self._mark_inks, ink_offset)

    def marks_before(self, letter: int) -> Span:
        """The ink span, often empty, of the punctuation just before a letter."""
        marks = self._mark_letters
        return letter + bisect_left(marks, letter), letter + bisect_right(marks, letter)

    @cached_property
    def words(self) -> list[str]:
        """The runs of letters and digits, in lower case."""
        spaced = _nfc(self.raw)
        for mark in set(map(self.ink.__getitem__, self._mark_inks)):
            spaced = spaced.replace(mark, " ")
        return _lower(spaced).split()

    @cached_property
    def word_starts(self) -> list[int]:
        """The letter offset of each word, and of the end."""
        return list(accumulate(map(len, self.words), initial=0))

    @cached_property
    def _raw_edges(self) -> tuple[list[int], list[int]]:
        """The raw start and end of each ink character."""
        raw = self.raw
        starts = [offset for offset, character in enumerate(raw) if not character.isspace()]
        if is_normalized("NFC", raw):
            return starts, [start + 1 for start in starts]
        clusters: list[list[int]] = []
        for offset in starts:
            joins = clusters and clusters[-1][1] == offset
            if joins and (combining(raw[offset]) or len(_nfc(raw[clusters[-1][0] : offset + 1])) == 1):
                clusters[-1][1] += 1
            else:
                clusters.append([offset, offset + 1])
        edges = [(start, end) for start, end in clusters for _ in _nfc(raw[start:end])]
        return [start for start, _ in edges], [end for _, end in edges]

    def raw_span(self, span: Span) -> Span:
        """The raw offsets of an ink span; an empty span gives a point."""
        starts, ends = self._raw_edges
        start, end = span[0], min(span[1], len(ends))
        raw_start = starts[start] if start < len(starts) else len(self.raw)
        return raw_start, ends[end - 1] if start < end else raw_start
