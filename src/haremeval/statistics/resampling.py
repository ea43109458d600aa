"""Bootstrap intervals and paired approximate randomization of F1, for any measure.

Each takes F1's numerator and denominator for each document, as rows of shape (2, documents).
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from haremeval.statistics.units import Floats
from haremeval.text.joined import Ints

_CELLS_PER_BLOCK = 2**21
_MOST_CELLS_KEPT = 2**23
_TIE = 1e-12
MANY_DOCUMENTS = 5000
_DOCUMENTS_PER_KIND = 20
"""Drawing for one kind costs about as much as drawing this many documents."""


def _f1(numerator: Floats, denominator: Floats) -> Floats:
    # Where the denominator is 0, or the noise of 0, so is the numerator.
    return numerator / np.maximum(denominator, 1e-6) * (denominator > 1e-6)


class Resampler:
    """A row's draws depend only on the seed and its own documents, and never on what else is compared."""

    def __init__(self, documents: int, resamples: int, seed: int) -> None:
        self.documents, self.resamples, self.seed = documents, resamples, seed
        self._kept: dict[int, list[Floats]] = {}

    def _blocks(self, stream: int, draw: Callable[[np.random.Generator, int], Floats]) -> Iterator[Floats]:
        if stream in self._kept:
            yield from self._kept[stream]
            return
        random = np.random.default_rng([self.seed, stream])
        step = max(_CELLS_PER_BLOCK // self.documents, 1)
        kept = []
        for done in range(0, self.resamples, step):
            block = draw(random, min(step, self.resamples - done))
            if self.documents * self.resamples <= _MOST_CELLS_KEPT:
                kept.append(block)
            yield block
        if kept:
            self._kept[stream] = kept

    def _with_replacement(self, random: np.random.Generator, count: int) -> Floats:
        """How often each document is drawn, in each of `count` resamples."""
        size = self.documents
        drawn = random.integers(0, size, (count, size))
        drawn += np.arange(count)[:, None] * size
        return np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size).astype(float)

    def _coin_tosses(self, random: np.random.Generator, count: int) -> Floats:
        packed = random.integers(0, 256, (count, (self.documents + 7) // 8), np.uint8)
        return np.unpackbits(packed, axis=1, count=self.documents).astype(float)

    @staticmethod
    def _sums(parts: Floats, blocks: Iterator[Floats]) -> Floats:
        """Shape (rows, 2, resamples)."""
        flat = parts.reshape(-1, parts.shape[-1])
        return np.hstack([flat @ block.T for block in blocks]).reshape(len(parts), 2, -1)

    def _kinds(self, documents: Floats) -> tuple[Floats, Ints] | None:
        """The distinct columns, and how many documents have each. None unless they are few among many."""
        if self.documents < MANY_DOCUMENTS:
            return None
        kinds, counts = np.unique((documents[0] + 1j * documents[1]).round(9), return_counts=True)
        is_few = len(kinds) * _DOCUMENTS_PER_KIND <= self.documents
        return (np.array([kinds.real, kinds.imag]), counts) if is_few else None

    def _by_kind(self, stream: int, kinds: Floats, draw: Callable[[np.random.Generator, int], Ints]) -> Floats:
        """Documents with the same counts are interchangeable, so only how many of each kind need be drawn."""
        random, step = np.random.default_rng([self.seed, stream]), max(_CELLS_PER_BLOCK // kinds.shape[1], 1)
        sizes = (min(step, self.resamples - done) for done in range(0, self.resamples, step))
        return np.hstack([kinds @ draw(random, size) for size in sizes])

    def _bootstrapped(self, kinds: Floats, counts: Ints) -> Floats:
        shares = counts / self.documents
        return self._by_kind(0, kinds, lambda random, size: random.multinomial(self.documents, shares, size).T)

    def intervals(self, parts: Floats) -> list[tuple[float, float]]:
        """The percentile 95% interval of each row."""
        sums, kinds = np.empty((len(parts), 2, self.resamples)), list(map(self._kinds, parts))
        for row, own in enumerate(kinds):
            if own:
                sums[row] = self._bootstrapped(*own)
        if rest := [row for row, own in enumerate(kinds) if not own]:
            sums[rest] = self._sums(parts[rest], self._blocks(0, self._with_replacement))
        ordered = np.sort(_f1(sums[:, 0], sums[:, 1]), axis=1)
        tail = int(0.025 * (self.resamples - 1))
        return [(round(low, 10), round(high, 10)) for low, high in ordered[:, [tail, -1 - tail]].tolist()]

    def _shifts_by_kind(self, gaps: Floats) -> Floats | None:
        """What swapping moves from one row to the other. A gap counts as its opposite, so their order is no matter."""
        found = self._kinds(gaps * np.sign(np.where(gaps[0], gaps[0], gaps[1])))
        if not found:
            return None
        counts = found[1][:, None]
        signs = self._by_kind(
            1, found[0], lambda random, size: 2 * random.binomial(counts, 0.5, (len(counts), size)) - counts
        )
        shifts: Floats = (gaps.sum(axis=1)[:, None] + signs) / 2
        return shifts

    def p_values(self, parts: Floats) -> dict[tuple[int, int], float]:
        """For each pair of rows: how often swapping documents at random parts their F1 as far, either way."""
        totals, swapped, found = parts.sum(axis=2), None, {}
        f1 = _f1(totals[:, 0], totals[:, 1])
        for a, b in combinations(range(len(parts)), 2):
            shifts = self._shifts_by_kind(parts[a] - parts[b]) if self.documents >= MANY_DOCUMENTS else None
            if shifts is None:
                swapped = self._sums(parts, self._blocks(1, self._coin_tosses)) if swapped is None else swapped
                shifts = swapped[a] - swapped[b]
            first, second = totals[a, :, None] - shifts, totals[b, :, None] + shifts
            # The tiny term spares a test for 0.
            with np.errstate(all="ignore"):
                gaps = np.abs(first[0] / (first[1] + 1e-100) - second[0] / (second[1] + 1e-100))
            smaller = np.count_nonzero(gaps < abs(f1[a] - f1[b]) - _TIE)
            found[a, b] = (self.resamples - int(smaller) + 1) / (self.resamples + 1)
        return found


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction for testing these hypotheses together."""
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = adjusted[index] = max(highest, min((len(p_values) - place) * p_values[index], 1.0))
    return adjusted
