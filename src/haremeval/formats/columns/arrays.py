"""Splitting and comparing the fields of a file as arrays of bytes."""

import numpy as np

from haremeval.tags.lists import number_items
from haremeval.text.joined import Ints

_NEWLINE, _SPACE = b"\n "
_BLOCK = 2**18
_MOST_WORDS = 8
_KEEPING = np.array([256**size - 1 for size in range(9)], np.uint64)
"""Masks for a word's first bytes."""


def starts_and_line_ends(data: Ints) -> tuple[Ints, Ints]:
    """The offset of every field and line end, and the indices, among those, of the line ends.

    Working a block at a time keeps the masks in the processor's cache.
    """
    starts, line_ends, count = [], [], 0
    for at in range(0, len(data), _BLOCK):
        block = data[at : at + _BLOCK]
        is_start = block > _SPACE
        is_start[1:] &= block[:-1] <= _SPACE
        is_start[0] &= at == 0 or data[at - 1] <= _SPACE
        is_start |= block == _NEWLINE
        found = is_start.nonzero()[0]
        line_ends.append(np.add((block.take(found) == _NEWLINE).nonzero()[0], count, dtype=np.int32, casting="unsafe"))
        starts.append(np.add(found, at, dtype=np.int32, casting="unsafe"))
        count += len(found)
    return np.concatenate(starts), np.concatenate(line_ends)


def _ranks(values: Ints) -> Ints:
    ordered = np.sort(values)
    ranks: Ints = ordered[np.append(True, ordered[1:] != ordered[:-1])].searchsorted(values)
    return ranks


def distinct_pieces(data: bytes, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """A number for each piece of `data`, in the order in which they first occur, and those first ones.

    Pieces are compared eight bytes at a time, so `data` has as many to spare at its end, and no NUL.
    """
    sizes = ends - starts
    longest = int(sizes.max(initial=0))
    if 0 < longest <= 8 * _MOST_WORDS:
        words: Ints = np.ndarray(len(data) - 7, "<u8", data, strides=1)
        codes: Ints = np.zeros(len(starts), np.intp)
        for at in range(0, longest, 8):
            ranks = _ranks(words[np.minimum(starts + at, ends - 1)] & _KEEPING.take((sizes - at).clip(0, 8)))
            codes = _ranks(codes * len(starts) + ranks) if at else ranks
    else:
        codes = number_items([[data[a:b] for a, b in zip(starts.tolist(), ends.tolist())]])[0]
    firsts = np.full(int(codes.max(initial=0)) + bool(len(codes)), len(codes))
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    order = firsts.argsort()
    return order.argsort().take(codes), firsts[order]
