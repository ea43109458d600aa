"""Spans with gaps, and asking whether a span overlaps any of many."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import itemgetter

from haremeval.text.positions import Span

_end = itemgetter(1)


class Broken(Span):
    """The span of a discontinuous entity. It is equal only to one with the same gaps."""

    gaps: tuple[Span, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Broken) and (*self, self.gaps) == (*other, other.gaps)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.gaps))


def with_gaps(span: Span, gaps: Iterable[Span]) -> Span:
    """A gap that holds nothing is no gap."""
    broken = Broken(span)
    broken.gaps = tuple(gap for gap in gaps if gap[0] < gap[1])
    return broken if broken.gaps else span


def fragments(span: Span) -> list[Span]:
    gaps = span.gaps if isinstance(span, Broken) else ()
    edges = [span[0], *(edge for gap in gaps for edge in gap), span[1]]
    return list(zip(edges[::2], edges[1::2]))


def covered_size(spans: Iterable[Span]) -> int:
    """How many positions lie in at least one of the spans."""
    size = reached = 0
    for start, end in sorted(spans):
        if end > reached:
            size, reached = size + end - max(start, reached), end
    return size


class Cover:
    """A set of spans, which may nest and overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans)
        self._reach = list(accumulate(map(_end, self.spans), max))

    def __bool__(self) -> bool:
        return bool(self.spans)

    def overlaps(self, span: Span) -> bool:
        before = bisect_left(self.spans, (span[1], -(2**63)))
        return before > 0 and self._reach[before - 1] > span[0]

    def overlaps_another(self, span: Span) -> bool:
        """Whether a span other than this one overlaps it. None of them may be empty."""
        before, after = bisect_left(self.spans, span), bisect_right(self.spans, span)
        reaches_in = before > 0 and self._reach[before - 1] > span[0]
        return reaches_in or (after < len(self.spans) and self.spans[after][0] < span[1])

    def overlapping(self, span: Span) -> Iterator[Span]:
        """The spans that overlap this one, the last first."""
        index = bisect_left(self.spans, (span[1], -(2**63))) - 1
        while index >= 0 and self._reach[index] > span[0]:
            if self.spans[index][1] > span[0]:
                yield self.spans[index]
            index -= 1
