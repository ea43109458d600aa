"""Carrying spans from one text to a changed copy of it."""

from bisect import bisect_right
from collections.abc import Container, Iterable
from typing import NamedTuple

from haremeval.text.positions import Span, Text
from haremeval.text.subsequence import Match, common_stretches, exact_matches
from haremeval.text.words import kinds

# A replaced block with more character pairs than this is other text, not a respelling.
_MOST_CHARACTER_PAIRS = 10_000 * 10_000
_PROBE = 2000
_ALIKE = 0.65
"""A similarity of letters; unrelated Portuguese reaches about 0.45."""


class Stretch(NamedTuple):
    """Word ranges of the source and of the target that hold the same passage."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


_Block = tuple[int, int, int, int, bool]
"""Letter ranges of the source and the target, and whether they are the same."""


class TextMap:
    """Aligns word by word, then by character inside the changed blocks.

    Without `stretches` the two texts are aligned whole. Source text outside them aligns with nothing.
    `stops` are the letter offsets, beside its end, at which the source may have been cut short.
    """

    def __init__(
        self, source: Text, target: Text, stretches: Iterable[Stretch] | None = None, stops: Container[int] = ()
    ) -> None:
        self._stops = stops
        self.source = source
        self.target = target
        self._blocks: list[_Block] = []
        self.word_for_word: list[Stretch] = []
        """The stretches that have changes, with as many words before and after their shared ones on both sides."""
        self._inner: dict[_Block, list[Match]] = {}
        self.same_letters = stretches is None and source.letters == target.letters
        self.lost_words = 0
        """How many words of the source have no counterpart."""
        if self.same_letters:
            self._blocks.append((0, len(source.letters), 0, len(source.letters), True))
        else:
            self.lost_words = len(source.words)
            whole = [Stretch(0, len(source.words), 0, len(target.words))]
            for stretch in whole if stretches is None else stretches:
                self._align(stretch)
        self._starts = [block[0] for block in self._blocks]
        self.aligned_letters = sum(block[1] - block[0] for block in self._blocks if block[4])

    def _align(self, stretch: Stretch) -> None:
        first, last, target_first, target_last = stretch
        source_at, target_at = self.source.word_starts, self.target.word_starts
        start, target_start = source_at[first], target_at[target_first]
        end, target_end = source_at[last], target_at[target_last]
        if self.source.letters[start:end] == self.target.letters[target_start:target_end]:
            self._blocks.append((start, end, target_start, target_end, True))
            self.lost_words -= last - first
            return
        words, target_words = self.source.words[first:last], self.target.words[target_first:target_last]
        matches = common_stretches(words, target_words)
        (a, b, _), (last_a, last_b, _) = (matches[0], matches[-1]) if matches else ((0, 0, 0), (0, 0, 0))
        reach = (max(target_first + b - a, 0), min(target_first + last_b + len(words) - last_a, len(target_at) - 1))
        self.word_for_word.append(Stretch(first, last, *reach))
        for a, b, size in matches:
            a += first
            b += target_first
            if start < source_at[a]:
                self._blocks.append((start, source_at[a], target_start, target_at[b], False))
            start, target_start = source_at[a + size], target_at[b + size]
            self._blocks.append((source_at[a], start, target_at[b], target_start, True))
            self.lost_words -= size
        if start < end:
            self._blocks.append((start, end, target_start, target_end, False))

    def first_change(self) -> int:
        """The letter offset at which the source first departs from the target."""
        reached = 0
        for start, end, _, _, same in self._blocks:
            if start > reached or not same:
                break
            reached = end
        return reached

    def carry(self, span: Span) -> tuple[Span, bool]:
        """The target's ink span for a source ink span, and whether half its letters or more aligned.

        A span that did not align comes back as the point near which it belongs.
        """
        source, target = self.source, self.target
        start, end = source.letter_at(span[0]), source.letter_at(span[1])
        if start == end:
            return self._carry_punctuation(span, start)
        first, last, aligned = self._carry_letters(start, end)
        earliest, ink_start = target.marks_before(first)
        if not aligned:
            return (ink_start, ink_start), False
        ink_end, latest = target.marks_before(last)
        letters_start, letters_end = source.trim(span)
        own_signs = _after_signs(source.ink, letters_end)
        if own_signs <= span[1]:
            # Vowel signs belong to their letter, even if a tokenizer dropped some.
            letters_end, ink_end = own_signs, _after_signs(target.ink, ink_end)
        if span[1] - span[0] > end - start:
            # Punctuation at the edges comes along, as far as the target has some there.
            # Marks that the source leaves outside the span stay outside.
            before = source.ink[source.marks_before(start)[0] : span[0]]
            after = source.ink[span[1] : source.marks_before(end)[1]]
            earliest += len(before) * target.ink.startswith(before, earliest, ink_start)
            latest -= len(after) * target.ink.endswith(after, ink_end, latest)
            ink_start = max(earliest, ink_start - (letters_start - span[0]))
            ink_end = min(latest, ink_end + (span[1] - letters_end))
        return (ink_start, ink_end), True

    def _carry_punctuation(self, span: Span, letter: int) -> tuple[Span, bool]:
        """A span with no letter goes where the target has the same marks, beside the same letter."""
        marks = self.source.ink[span[0] : span[1]]
        after_previous = self._carry_letters(letter - 1, letter)[1] if letter else 0
        for near in (after_previous, self._carry_letters(letter, letter + 1)[0]):
            low, high = self.target.marks_before(near)
            same_place = low + span[0] - self.source.marks_before(letter)[0]
            for start in (same_place, low):
                if (found := self.target.ink.find(marks, start, high)) >= 0:
                    return (found, found + len(marks)), True
        return (low, low), False

    def _carry_letters(self, start: int, end: int) -> tuple[int, int, bool]:
        blocks = self._blocks
        if not blocks:
            return 0, 0, False
        index = max(bisect_right(self._starts, start) - 1, 0)
        low, high, near, _, same = blocks[index]
        if same and low <= start and end <= high:
            return start + near - low, end + near - low, True
        if start >= high:
            near = max(near, blocks[index][3] - 1)
        aligned = 0
        edges: list[int] = []
        while index < len(blocks) and blocks[index][0] < end:
            block = low, high, target_low, target_high, same = blocks[index]
            index += 1
            for a, b, size in [(low, target_low, high - low)] if same else self._characters(block):
                shared_start, shared_end = max(a, start), min(a + size, end)
                if shared_start < shared_end:
                    aligned += shared_end - shared_start
                    edges += shared_start + b - a, shared_end + b - a
            if not same and target_low < target_high:
                edges += [target_low] * (start == low) + [target_high] * (end == high and not self._is_cut(block))
        # Just half of its letters, scattered over a longer stretch, are there by chance.
        if 2 * aligned < end - start or (2 * aligned == end - start < max(edges) - min(edges)):
            return near, near, False
        return min(edges), max(edges), True

    def _is_cut(self, block: _Block) -> bool:
        """Whether the source stops inside a word here."""
        low, high, target_low, _, _ = block
        letters = self.source.letters
        is_stop = high == len(letters) or high in self._stops
        return is_stop and self.target.letters.startswith(letters[low:high], target_low)

    def _characters(self, block: _Block) -> list[Match]:
        if block not in self._inner:
            low, high, target_low, target_high, _ = block
            ours, theirs = self.source.letters[low:high], self.target.letters[target_low:target_high]
            small = len(ours) * len(theirs) <= _MOST_CHARACTER_PAIRS
            matches = exact_matches(ours, theirs) if small else []
            if theirs.startswith(ours):
                matches = [(0, 0, len(ours))]
            self._inner[block] = [(low + a, target_low + b, size) for a, b, size in matches]
        return self._inner[block]


def _after_signs(ink: str, at: int) -> int:
    while kinds(ink[at : at + 1]) == "m":
        at += 1
    return at


def is_other_text(source: Text, target: Text, textmap: TextMap | None = None) -> bool:
    """Whether under half of either text's words align, and their letters are unlike too."""
    textmap = textmap or TextMap(source, target)
    if textmap.same_letters:
        return False
    aligned = len(source.words) - textmap.lost_words
    if 2 * aligned >= len(source.words) or 2 * aligned > len(target.words):
        return False
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(source.letters[:_PROBE], target.letters[:_PROBE]) < _ALIKE
