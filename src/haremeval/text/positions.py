"""The three ways to count positions in a text.

*Raw* offsets index the text as it was read. *Ink* offsets count every character but white space, after
NFC, and so survive tokenisation and reformatting. *Letter* offsets count only letters and digits.
"""

import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, count
from operator import add, sub
from unicodedata import combining, is_normalized, normalize

from haremeval.text.words import kinds, plain_letters, unspaced_letters

Span = tuple[int, int]

# The same as [\W_], but several times faster: the plain set passes over most letters at once.
_NOT_LETTER = re.compile(r"[^a-zA-Z0-9](?<![^\W_])")
_INKED = re.compile(r"\S+")
_CUT = "\x1f"
_SHORT = 1000
_CUTS_AT_ONCE = 50_000
_ASCII_SPACES = b" \t\n\r\v\f\x1c\x1d\x1e"
WIDER_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_nfc = partial(normalize, "NFC")


def ink_of(raw: str) -> str:
    return "".join(_nfc(raw).split())


def _without_spaces(text: str) -> str:
    """Like `ink_of`, but it keeps `_CUT`, and works on bytes, which is quicker for long texts."""
    try:
        # Most Portuguese fits in Latin-1, which is composed already.
        return text.encode("latin-1").translate(None, _ASCII_SPACES + b"\x85\xa0").decode("latin-1")
    except UnicodeEncodeError:
        text = _nfc(text)
    for space in WIDER_SPACES:
        text = text.replace(space, "")
    return text.encode(errors="surrogatepass").translate(None, _ASCII_SPACES).decode(errors="surrogatepass")


class Text:
    """A text with its positions. `ink_at` gives the ink offset of each raw offset in `cuts`."""

    def __init__(self, raw: str, cuts: Iterable[int] = ()) -> None:
        starts = sorted(cuts)
        starts[:0] = [0] * (starts[:1] != [0])
        spaced, inks, size = raw.replace(_CUT, " "), [], 0
        self.raw = raw
        self.ink_at: dict[int, int] = {}
        for at in range(0, len(starts), _CUTS_AT_ONCE):
            own = starts[at : at + _CUTS_AT_ONCE + 1]
            ends = own[1:] if len(own) > _CUTS_AT_ONCE else [*own[1:], len(raw)]
            # With a mark at each cut, the text loses its white space in one pass.
            pieces = _without_spaces(_CUT.join([spaced[start:end] for start, end in zip(own, ends)])).split(_CUT)
            self.ink_at.update(zip(own, accumulate(map(len, pieces), initial=size)))
            inks.append("".join(pieces))
            size += len(inks[-1])
        self.ink = "".join(inks)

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
    def _parted(self) -> tuple[str, Sequence[int], Sequence[int]]:
        """The letters; and for each punctuation mark, the number of letters before it and its ink offset."""
        between = _NOT_LETTER.split(self.ink)
        before = _offsets(map(len, between[:-1]))[1:]
        return plain_letters("".join(between)), before, array("q", map(add, before, count()))

    @cached_property
    def letters(self) -> str:
        """The letters and digits, in lower case and without accents."""
        return self._parted[0]

    def letter_at(self, ink_offset: int) -> int:
        return ink_offset - bisect_left(self._parted[2], ink_offset)

    def marks_before(self, letter: int) -> Span:
        """The ink span, often empty, of the punctuation just before a letter."""
        marks = self._parted[1]
        return letter + bisect_left(marks, letter), letter + bisect_right(marks, letter)

    @cached_property
    def words(self) -> list[str]:
        """The runs of those. In a script that has no spaces, each letter is a word."""
        spaced = _nfc(self.raw)
        for mark in set(map(self.ink.__getitem__, self._parted[2])):
            spaced = spaced.replace(mark, "" if kinds(mark) == "m" else " ")
        if len(spaced.encode("latin-1", "ignore")) < len(spaced):
            spaced = unspaced_letters().sub(r" \g<0> ", spaced)
        return list(map(sys.intern, plain_letters(spaced).split()))

    @cached_property
    def word_starts(self) -> Sequence[int]:
        """The letter offset of each word, and of the end."""
        return _offsets(map(len, self.words))

    def word_at(self, ink_offset: int) -> int:
        """The first word that starts at or after an ink offset."""
        return bisect_left(self.word_starts, self.letter_at(ink_offset))

    @cached_property
    def _blots(self) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        """The ink start, raw start and raw end of each stretch in which the two offsets keep step."""
        raw = self.raw
        if is_normalized("NFC", raw):
            words = raw.split() if len(raw) < _SHORT else ()
            if len(self.ink) + len(words) - 1 == len(raw):
                # One space parts each word from the next, as in a sentence of tokens.
                inks = list(accumulate(map(len, words), initial=0))
                return inks, list(map(add, inks, count())), list(map(add, inks[1:], count()))
            edges = array("q", chain.from_iterable(map(re.Match.span, _INKED.finditer(raw))))
            starts, ends = edges[::2], edges[1::2]
            return _offsets(map(sub, ends, starts)), starts, ends
        starts, ends = array("q"), array("q")
        for offset, character in enumerate(raw):
            if ends and ends[-1] == offset and _joins(raw[starts[-1] : offset], character):
                ends[-1] += 1
            elif not character.isspace():
                starts.append(offset)
                ends.append(offset + 1)
        return _offsets(len(_nfc(raw[start:end])) for start, end in zip(starts, ends)), starts, ends

    def raw_span(self, span: Span) -> Span:
        """The raw offsets of an ink span; an empty span gives a point."""
        inks, starts, ends = self._blots
        start, end = span[0], min(span[1], inks[-1])
        if start >= inks[-1]:
            return len(self.raw), len(self.raw)
        first = bisect_right(inks, start) - 1
        raw_start = starts[first] + start - inks[first]
        if end <= start:
            return raw_start, raw_start
        last = bisect_left(inks, end, first) - 1
        return raw_start, ends[last] if end == inks[last + 1] else starts[last] + end - inks[last]


def _offsets(lengths: Iterable[int]) -> "array[int]":
    return array("q", accumulate(lengths, initial=0))


def _joins(cluster: str, character: str) -> bool:
    """Whether a character is an accent on the one before, or composes with it."""
    return character > "\u02ff" and (bool(combining(character)) or len(_nfc(cluster[-3:] + character)) == 1)
