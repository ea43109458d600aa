"""Many texts as one array, so that the positions of all their entities are worked out at once."""

from collections.abc import Sequence, Sized
from functools import cached_property
from typing import Any
from unicodedata import is_normalized

import numpy as np
from numpy.typing import NDArray

from haremeval.text.positions import WIDER_SPACES
from haremeval.text.words import kinds

Ints = NDArray[np.integer[Any]]
_IS_SPACE = np.array([chr(code).isspace() for code in range(128)])


def codes_of(text: str) -> Ints:
    """One number for each character."""
    try:
        return np.frombuffer(text.encode("latin-1"), np.uint8)
    except UnicodeEncodeError:
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def running_total(sizes: Sequence[int] | NDArray[Any]) -> Ints:
    """Where each starts when they are laid end to end, and where the last one ends."""
    totals = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=totals[1:])
    return totals


def bounds_of(rows: Sequence[Sized]) -> Ints:
    return running_total(np.fromiter(map(len, rows), np.intp, len(rows)))


class Joined:
    """The texts, with a line end on either side of each. `origins` has where each starts, and then the size of all."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.whole = "\n".join(["", *texts, ""])
        self.codes = codes_of(self.whole)
        self.origins = bounds_of(texts) + np.arange(1, len(texts) + 2)

    @property
    def is_composed(self) -> bool:
        return self.codes.itemsize == 1 or is_normalized("NFC", self.whole)

    def kinds_at(self, offsets: Ints) -> Ints:
        """What `kinds` says of each of these characters, as a byte."""
        codes = self.codes.take(offsets)
        counts = np.bincount(codes.ravel())
        present = counts.nonzero()[0]
        counts[present] = list(kinds("".join(map(chr, present.tolist()))).encode())
        return counts.take(codes)

    @cached_property
    def _is_space(self) -> NDArray[np.bool_]:
        is_space: NDArray[np.bool_] = self.codes == ord(" ")
        controls = (self.codes < ord(" ")).nonzero()[0]
        is_space[controls] = _IS_SPACE.take(self.codes.take(controls))
        for space in filter(self.whole.__contains__, WIDER_SPACES):
            is_space |= self.codes == ord(space)
        return is_space

    @cached_property
    def _spaces(self) -> Ints:
        return self._is_space.nonzero()[0]

    def ink_at(self, offsets: Ints) -> Ints:
        return offsets - self._spaces.searchsorted(offsets)

    def has_ink_of(self, other: "Joined") -> bool:
        """Whether the two differ in white space alone."""
        return self.whole == other.whole or np.array_equal(self.codes[~self._is_space], other.codes[~other._is_space])
