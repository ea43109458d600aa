"""Finding where each piece of a run's text stands in the gold's, in any order and despite small changes."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from haremeval.memo import Memo
from haremeval.text.positions import Span, Text
from haremeval.text.textmap import Stretch

LONGEST_PIECE = 60
_TELLING_LETTERS = 30
"""A piece this long is unlikely to fit anywhere by chance."""
_SURE, _LIKELY, _PLAUSIBLE = 0.85, 0.75, 0.6
"""Similarities of letters; unrelated Portuguese reaches about 0.45."""
_SEED_WORDS = 3
_PLACES_PER_SEED = 40
_PHRASE_WORDS = 4


def locate(source: Text, target: Text, firsts: list[int], foreign_words: int) -> tuple[list[Stretch], list[int]]:
    """The stretches that the texts share, and the first word of each piece that fitted several places.

    `firsts` holds the first word of each of the source's documents or sentences. Long pieces go first, as
    they are sure. Short ones then lean on their neighbours. No part of the target is given to two pieces.
    No stretch spans `foreign_words` that the target lacks.
    """
    locator = _Locator(source, target, _pieces(source, firsts))
    locator.forwards(shortest=_TELLING_LETTERS, in_sequence=_SURE, elsewhere=_SURE)
    locator.backwards()
    locator.forwards(shortest=0, in_sequence=_PLAUSIBLE, elsewhere=_LIKELY)
    return locator.stretches(set(firsts), foreign_words), locator.doubtful


def _pieces(text: Text, firsts: list[int]) -> list[Span]:
    """Word ranges about a sentence long: each is sought on its own, so documents may come in any order."""
    stops: list[int] = []
    edges = []
    for start, end in pairwise([*firsts, len(text.words)]):
        while start < end:
            edges.append(start)
            if end - start <= LONGEST_PIECE:
                break
            if not stops:
                stops = [text.word_at(stop.start()) for stop in re.finditer(r"[.!?]|$", text.ink)]
            stop = stops[bisect_left(stops, start + 1)]
            start = stop if stop <= start + LONGEST_PIECE else start + LONGEST_PIECE // 2
    return list(pairwise([*edges, len(text.words)]))


class _Locator:
    def __init__(self, source: Text, target: Text, pieces: list[Span]) -> None:
        from rapidfuzz.distance import Indel

        self._similarity = Indel.normalized_similarity
        self._source, self._target, self._pieces = source, target, pieces
        at = source.word_starts
        self._letters = [source.letters[at[first] : at[last]] for first, last in pieces]
        self._at = target.word_starts
        self._places: list[Span | None] = [None] * len(pieces)
        self._claimed = bytearray(len(self._at))
        self.doubtful: list[int] = []
        self._phrases: Memo[int, dict[tuple[str, ...], deque[int]]] = Memo(self._index_phrases)

    def forwards(self, *, shortest: int, in_sequence: float, elsewhere: float) -> None:
        expected = 0
        for index, letters in enumerate(self._letters):
            if self._places[index] is None and len(letters) >= shortest:
                self._place(index, expected, in_sequence, elsewhere)
            place = self._places[index]
            expected = self._at[place[1]] if place else expected + len(letters)

    def backwards(self) -> None:
        for index in range(len(self._pieces) - 2, -1, -1):
            following, letters = self._places[index + 1], self._letters[index]
            if following and self._places[index] is None:
                expected = self._at[following[0]] - len(letters)
                score, place = self._fit(letters, expected)
                if score >= _LIKELY:
                    self._claim(index, self._refine(letters, place, score))

    def _place(self, index: int, expected: int, in_sequence: float, elsewhere: float) -> None:
        letters = self._letters[index]
        score, place = self._fit(letters, expected)
        if score < 1:
            # A near miss in sequence is usually changed text, but may be the neighbour of a like sentence.
            starts = self._candidates(index, expected, 2 if score >= _SURE else _PLACES_PER_SEED)
            fits = {found: fit for fit, found in (self._fit(letters, start) for start in starts)}
            best = max(fits.values(), default=0)
            if best >= elsewhere and best > score + (0.05 if best < 1 and score >= in_sequence else 0):
                score, place = (best, self._choose(index, [found for found in fits if fits[found] == best], expected))
            elif score < in_sequence:
                return
        self._claim(index, self._refine(letters, place, score))

    def _choose(self, index: int, places: list[Span], expected: int) -> Span:
        """Among equal fits, the next in sequence, or else one set off by punctuation like a sentence."""
        if len(places) == 1 or abs(self._at[places[0][0]] - expected) < _TELLING_LETTERS:
            return places[0]
        set_off = [sum(len(range(*self._target.marks_before(self._at[e]))) > 0 for e in place) for place in places]
        if set_off.count(max(set_off)) > 1:
            self.doubtful.append(self._pieces[index][0])
        return places[set_off.index(max(set_off))]

    def _nearest_word(self, letter: int) -> int:
        at = self._at
        word = bisect_left(at, letter, 0, len(at) - 1)
        return word - 1 if word and letter - at[word - 1] < at[word] - letter else word

    def _score(self, letters: str, first: int, last: int) -> float:
        if not 0 <= first < last < len(self._at):
            return 0
        return self._similarity(letters, self._target.letters[self._at[first] : self._at[last]])

    def _fit(self, letters: str, start: int) -> tuple[float, Span]:
        first = self._nearest_word(start)
        last = max(self._nearest_word(start + len(letters)), first + 1)
        is_free = 2 * self._claimed.count(1, first, last) < last - first
        return self._score(letters, first, last) if is_free else 0, (first, last)

    def _refine(self, letters: str, place: Span, score: float) -> Span:
        """Move each edge while that makes the fit better."""
        edges = list(place)
        target, at = self._target.letters, self._at
        loose = [not target.startswith(letters[:12], at[edges[0]]), not target.endswith(letters[-12:], 0, at[edges[1]])]
        for side in (1, 0):
            moved = loose[side]
            while moved and score < 1:
                moved = False
                for step in (-1, 1, -2, 2):
                    tried = edges.copy()
                    tried[side] += step
                    if (new := self._score(letters, *tried)) > score:
                        edges, score, moved = tried, new, True
                        break
        return edges[0], edges[1]

    def _claim(self, index: int, place: Span) -> None:
        self._places[index] = place
        self._claimed[place[0] : place[1]] = b"\1" * (place[1] - place[0])

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, word in enumerate(self._target.words):
            index[word].append(position)
        return dict(index)

    def _candidates(self, index: int, expected: int, most: int) -> Iterator[int]:
        """Letter offsets at which the piece would start, going by its rarest words, from `expected` on."""
        (first, last), source, places_of = self._pieces[index], self._source, self._index
        known = [(len(places_of[w]), at) for at, w in enumerate(source.words[first:last], first) if w in places_of]
        cursor = self._nearest_word(expected - _TELLING_LETTERS)
        seeds = sorted(known)[: _SEED_WORDS if most > 2 else 1]
        for times, at in seeds:
            places, lead = places_of[source.words[at]], source.word_starts[at] - source.word_starts[first]
            begin = bisect_left(places, cursor) - times
            for step in range(min(times, most)):
                yield self._at[places[begin + step]] - lead
        if seeds and seeds[0][0] > most > 2:
            yield from self._exact_places(index)

    def _index_phrases(self, size: int) -> dict[tuple[str, ...], deque[int]]:
        words = self._target.words
        phrases: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for at, phrase in enumerate(zip(*(words[skip:] for skip in range(size)))):
            phrases[phrase].append(at)
        return phrases

    def _exact_places(self, index: int) -> Iterator[int]:
        """For a piece made of common words only: the first free places that open with the same phrase."""
        first, last = self._pieces[index]
        phrase = tuple(self._source.words[first : min(last, first + _PHRASE_WORDS)])
        places = self._phrases[len(phrase)].get(phrase, deque())
        free: list[int] = []
        while places and len(free) < _PLACES_PER_SEED:
            if not self._claimed[place := places.popleft()]:
                free.append(place)
        places.extendleft(reversed(free))
        return (self._at[place] for place in free)

    def stretches(self, marks: set[int], foreign_words: int) -> list[Stretch]:
        """Placed pieces, joined with what lies between them where they follow on in both texts."""
        placed = [Stretch(*piece, *place) for piece, place in zip(self._pieces, self._places) if place]
        joined = placed[:1]
        for index in range(1, len(placed)):
            before, piece = placed[index - 1], placed[index]
            if self._follows_on(joined[-1], piece, foreign_words):
                end = max(piece.target_end, joined[-1].target_end)
                joined[-1] = joined[-1]._replace(source_end=piece.source_end, target_end=end)
                continue
            is_marked = not marks.isdisjoint(range(before.source_end, piece.source_start + 1))
            if not is_marked and (recut := self._recut(before, piece)):
                joined[-1] = joined[-1]._replace(source_end=recut[0].source_end, target_end=recut[0].target_end)
                placed[index] = recut[1]
            joined.append(placed[index])
        return joined

    def _follows_on(self, previous: Stretch, piece: Stretch, foreign_words: int) -> bool:
        end, start = previous.target_end, piece.target_start
        if piece.source_start - previous.source_end >= foreign_words + 2 * max(start - end, 0):
            return False
        if start <= end:
            return end - start <= 3 and piece.target_end > end - 1
        source_at = self._source.word_starts
        skipped = source_at[piece.source_start] - source_at[previous.source_end]
        return self._at[start] - self._at[end] <= 2 * skipped + 3 and self._claimed.find(1, end, start) < 0

    def _recut(self, before: Stretch, after: Stretch) -> tuple[Stretch, Stretch] | None:
        """Where the source leaps in the target with no mark of its own, a piece may straddle the leap."""
        first, last = before.source_start, after.source_end
        if last - first > 3 * LONGEST_PIECE:
            return None
        letters, at = self._source.letters, self._source.word_starts

        def cut_at(word: int) -> tuple[float, list[tuple[str, Span, float]], int]:
            head, tail = letters[at[first] : at[word]], letters[at[word] : at[last]]
            head_end = self._nearest_word(self._at[before.target_start] + len(head))
            tail_start = self._nearest_word(self._at[after.target_end] - len(tail))
            places = (head, (before.target_start, head_end)), (tail, (tail_start, after.target_end))
            fits = [(part, place, self._score(part, *place)) for part, place in places]
            return sum(len(part) * score for part, _, score in fits) / len(head + tail), fits, word

        score, fits, word = max(map(cut_at, range(first + 1, last)))
        if score < _SURE:
            return None
        return Stretch(first, word, *self._refine(*fits[0])), Stretch(word, last, *self._refine(*fits[1]))
