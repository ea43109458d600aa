"""A score at every threshold of confidence, without scoring once for each.

Entities that do not touch are decided apart. So each round adds the next surest entities to every cluster
of touching ones at once, and what that changes in a cluster is booked to their confidence.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import add, sub
from typing import NamedTuple

from haremeval.align.confidence import confidence_of
from haremeval.align.placement import Alignment, Marks
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import Evaluation, tidy
from haremeval.text.positions import Span

_Cluster = tuple[int, object]
_Amounts = tuple[float, ...]
_NOTHING: _Amounts = (0, 0, 0)


class Point(NamedTuple):
    """The headline score of the entities whose confidence is `threshold` or more."""

    threshold: float
    counts: Counts


def _cluster_starts(alignment: Alignment, index: int) -> list[int]:
    gold = alignment.gold.documents[index]
    spans = [*gold.spans(gold.document.entities), *(span for span in alignment.marks[index].spans if span[1] >= 0)]
    for alt in gold.document.alts:
        if own := gold.spans([entity for reading in alt.readings for entity in reading]):
            spans.append((min(own)[0], max(end for _, end in own)))
    starts, reached = [], -1
    for start, end in sorted(spans):
        if start > reached:
            starts.append(start)
        reached = max(reached, end)
    return starts


class Curve:
    def __init__(self, score: str) -> None:
        self._score = score
        self._without_any = _NOTHING
        self._steps: defaultdict[float, _Amounts] = defaultdict(lambda: _NOTHING)

    def add(self, alignment: Alignment, evaluate: Callable[[Alignment], Evaluation]) -> None:
        starts = [_cluster_starts(alignment, index) for index in range(len(alignment.marks))]

        def cluster_of(index: int, span: Span) -> _Cluster:
            return index, span if span[1] < 0 else bisect_right(starts[index], span[0])

        def amounts(marks: list[Marks]) -> dict[_Cluster, _Amounts]:
            evaluation, found = evaluate(alignment.on(alignment.gold, marks)), dict[_Cluster, _Amounts]()
            at = 3 * evaluation.score_names.index(self._score)
            for index, span, valuation, weight in evaluation.located():
                own = (weight * amount for amount in valuation.amounts[at : at + 3])
                cluster = cluster_of(index, span)
                found[cluster] = tuple(map(add, found.get(cluster, _NOTHING), own))
            return found

        entities = [
            (cluster_of(index, span), confidence_of(entity, alignment.run.name), span, entity)
            for index, marks in enumerate(alignment.marks)
            for span, entity in zip(*marks)
        ]
        levels: defaultdict[_Cluster, set[float]] = defaultdict(set)
        for cluster, confidence, _, _ in entities:
            levels[cluster].add(confidence)
        waiting = {cluster: sorted(own) for cluster, own in levels.items()}
        before = amounts([Marks([], [])] * len(starts))
        self._without_any = tuple(map(sum, zip(self._without_any, *before.values())))
        while waiting:
            least = {cluster: own.pop() for cluster, own in waiting.items()}
            entities = [each for each in entities if each[0] in least]
            marks = [Marks([], []) for _ in starts]
            for cluster, confidence, span, entity in entities:
                if confidence >= least[cluster]:
                    marks[cluster[0]].spans.append(span)
                    marks[cluster[0]].entities.append(entity)
            after = amounts(marks)
            for cluster, confidence in least.items():
                step = map(sub, after.get(cluster, _NOTHING), before.get(cluster, _NOTHING))
                self._steps[confidence] = tuple(map(add, self._steps[confidence], step))
            before, waiting = after, {cluster: own for cluster, own in waiting.items() if own}

    def _falling(self) -> Iterator[Point]:
        total = self._without_any
        for threshold in sorted(self._steps, reverse=True):
            total = tuple(map(add, total, self._steps[threshold]))
            yield Point(threshold, Counts(*map(tidy, total)))

    def points(self) -> list[Point]:
        """From the lowest threshold up."""
        return list(self._falling())[::-1]
