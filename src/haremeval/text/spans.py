"""Asking whether a span overlaps any of many."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from haremeval.text.positions import Span


class Cover:
    """A set of spans, which may nest and overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans)
        self._reach = list(accumulate((end for _, end in self.spans), max))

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
