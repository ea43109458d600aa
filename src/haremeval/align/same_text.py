"""The second and third rungs: pairing whole sentences or documents by their text, in any order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from unicodedata import normalize

from haremeval.text.masks import PLACEHOLDER, Key, edited, fills, has_placeholders, known_words
from haremeval.text.words import loose, lower, zeroed

UNPAIRED = -1
_CANDIDATES = 30
_SEEDS = 2
_AT_ONCE = 1000


def _keys(texts: Sequence[str], rows: Sequence[int], key: Callable[[str], str]) -> list[str]:
    """One call on many texts is far quicker than one on each."""
    batches = (rows[at : at + _AT_ONCE] for at in range(0, len(rows), _AT_ONCE))
    wholes = ("\n".join([texts[row].replace("\n", " ") for row in batch]) for batch in batches)
    return [each for whole in wholes for each in key(whole).split("\n")]


def _unspaced(text: str) -> str:
    return normalize("NFC", text.replace(" ", ""))


def loose_key(is_zeroed: bool) -> Key:
    return (lambda text: zeroed(loose(text))) if is_zeroed else loose


def disagreement(gold: str, run: str, key: Key) -> tuple[int, int]:
    """How many of two equally long lines' tokens differ and how many agree. A placeholder does neither."""
    differing = agreeing = 0
    for ours, theirs in zip(gold.split(" "), run.split(" ")):
        if ours == theirs or key(ours) == key(theirs):
            agreeing += 1
        elif not has_placeholders(theirs):
            differing += 1
    return differing, agreeing


class Partners:
    """`of[row]` is the gold's row for one of the run's. `expected` is the one that its ID or position gives.

    Attributes:
        similar: the run's rows that paired though some of their words differ.
        doubtful: those that took the first free one of several equal texts.
    """

    def __init__(
        self, gold: Sequence[str], run: Sequence[str], key: Key, *, are_tokens: bool, expected: Sequence[int] = ()
    ) -> None:
        self._gold, self._run, self._key, self._are_tokens = gold, run, key, are_tokens
        self._expected = expected or [UNPAIRED] * len(run)
        self.of = [UNPAIRED] * len(run)
        self.is_free = bytearray(b"\1") * len(gold) + b"\0"
        self.similar: list[int] = []
        self.doubtful: list[int] = []
        for row, other in enumerate(expected):
            if other != UNPAIRED and run[row] == gold[other]:
                self.pair(row, other)
        left = self.left()
        has_case = any(text != text.lower() for row in left[:1000] if (text := PLACEHOLDER.sub("", run[row])))
        for each in (*[_unspaced] * has_case, lambda text: lower(_unspaced(text)), key):
            self._pair_equal(each)
        if are_tokens or any(has_placeholders(run[row]) for row in self.left()):
            self._pair_near()

    def left(self) -> list[int]:
        return [row for row, other in enumerate(self.of) if other == UNPAIRED]

    def free(self) -> list[int]:
        return [row for row, is_free in enumerate(self.is_free) if is_free]

    def pair(self, row: int, other: int) -> None:
        self.of[row], self.is_free[other] = other, 0

    def _pair_equal(self, key: Key) -> None:
        left, free = self.left(), self.free()
        if not left or not free:
            return
        of, is_free = self.of, self.is_free
        gold_keys, run_keys = _keys(self._gold, free, key), _keys(self._run, left, key)
        only = dict(zip(gold_keys, free))
        repeated = {each for keys in (gold_keys, run_keys) for each, times in Counter(keys).items() if times > 1}
        waiting = []
        for row, each in zip(left, run_keys):
            if each in repeated:
                waiting.append((row, each))
            elif each in only:
                other = of[row] = only[each]
                is_free[other] = 0
        key_of = {row: each for row, each in zip(free, gold_keys) if each in repeated}
        # A text that repeats takes the one that its ID, or else a neighbour, points to.
        for step in (0, -1, 1):
            for row, each in waiting[:: -step or 1]:
                beside = of[row + step] if 0 <= row + step < len(of) else UNPAIRED
                other = beside - step if beside != UNPAIRED else UNPAIRED if step else self._expected[row]
                if of[row] == UNPAIRED and key_of.get(other) == each and is_free[other]:
                    self.pair(row, other)
        places: dict[str, list[int]] = {}
        for other, each in reversed(key_of.items()):
            if is_free[other]:
                places.setdefault(each, []).append(other)
        for row, each in waiting:
            if of[row] == UNPAIRED and places.get(each):
                self.doubtful += [row] * (len(places[each]) > 1)
                self.pair(row, places[each].pop())

    def _distance(self, row: int, other: int) -> tuple[int, int] | None:
        """The tokens that differ, and the words beyond one that a placeholder must stand for."""
        ours, theirs = self._gold[other], self._run[row]
        if self._are_tokens and ours.count(" ") == theirs.count(" "):
            differing, agreeing = disagreement(ours, theirs, self._key)
            if not differing or agreeing > 2 * differing:
                return differing, 0
        if has_placeholders(theirs):
            edits = fills(theirs, ours, self._key)
            if self._key(edited(theirs, edits)[0]).replace("\n", "") == self._key(ours).replace("\n", ""):
                extra = sum(wording.count(" ") for _, _, wording in edits)
                return (0, extra) if 2 * extra <= len(edits) else None
        return None

    def _pair_near(self) -> None:
        """Texts that differ only where a word was masked, or, as tokens, in a few of as many."""
        for row in self.left():
            other = self._expected[row]
            if self.is_free[other] and self._distance(row, other) == (0, 0):
                self.pair(row, other)
                self.similar.append(row)
        left, free = self.left(), self.free()
        if not left or not free:
            return
        words = {other: set(known_words(self._gold[other], self._key)) for other in free}
        index: dict[str, dict[int, None]] = {}
        for other in free:
            for word in words[other]:
                index.setdefault(word, {})[other] = None
        own = {row: set(known_words(self._run[row], self._key)) for row in left}

        def candidates(row: int) -> Iterator[int]:
            yield self._expected[row]
            for step in (-1, 1):
                if 0 <= row + step < len(self.of) and self.of[row + step] != UNPAIRED:
                    yield self.of[row + step] - step
            rarest = sorted((word for word in own[row] if index.get(word)), key=lambda word: (len(index[word]), word))
            for word in rarest[:_SEEDS]:
                yield from islice(index[word], _CANDIDATES)

        # The texts that say the most go first, and the vaguer ones take what is left.
        for row in sorted(left, key=lambda row: -len(own[row])):
            likely = [
                other
                for other in dict.fromkeys(candidates(row))
                if self.is_free[other] and 3 * len(own[row] - words[other]) <= len(own[row]) * self._are_tokens
            ]
            distances = {other: found for other in likely if (found := self._distance(row, other))}
            if distances:
                other = min(distances, key=distances.__getitem__)
                self.pair(row, other)
                self.similar.append(row)
                for word in words[other]:
                    del index[word][other]
