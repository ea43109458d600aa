"""Wrong boundaries: which decisions are one, what stands on their other side, and of what kind each is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from haremeval.measures.evaluation import MISSING, SPURIOUS, WRONG_BOUNDARY, Decision, Item
from haremeval.text.positions import Span
from haremeval.text.spans import Cover

TOO_LONG, TOO_SHORT, SHIFTED, SPLIT, MERGED = KINDS = "too-long", "too-short", "shifted", "split", "merged"
_MOST_PARTNERS = 20


class Link(NamedTuple):
    """`partners` are the other side's entities that overlap a decision's."""

    kind: str
    partners: Sequence[Item]


def _spans_of(items: Iterable[Item | None]) -> Iterator[Span]:
    return (item.spans[0] for item in items if item and item.spans[0][0] < item.spans[0][1])


def with_boundaries(decisions: list[Decision]) -> Iterator[Decision]:
    """A spurious entity that overlaps a gold one is a wrong boundary, and so is that one if missing."""
    spurious_items = [d.run for d in decisions if d.outcome == SPURIOUS]
    if not spurious_items:
        yield from decisions
        return
    gold, spurious = Cover(_spans_of(d.gold for d in decisions if d.weight)), Cover(_spans_of(spurious_items))
    for decision in decisions:
        if decision.outcome in (SPURIOUS, MISSING):
            item, others = (decision.run, gold) if decision.run else (decision.gold, spurious)
            if any(map(others.overlaps_another, _spans_of([item]))):
                decision = decision._replace(outcome=WRONG_BOUNDARY)
        yield decision


class _Side:
    def __init__(self, items: Iterable[Item | None]) -> None:
        self.items = {span: item for item in items if item and (span := item.spans[0])[0] < span[1]}
        self._cover = Cover(self.items)

    def around(self, span: Span) -> list[Span]:
        others = (other for other in self._cover.overlapping(span) if other != span)
        return sorted(islice(others, _MOST_PARTNERS))


def _has_two_apart(spans: Sequence[Span]) -> bool:
    return len(spans) > 1 and any(a[1] <= b[0] for a, b in pairwise(spans))


def _links(decisions: Sequence[Decision]) -> list[Link | None]:
    """For each of one document's decisions. A run's entity is set against missed gold ones before any other."""
    if not any(each.outcome == WRONG_BOUNDARY for each in decisions):
        return [None] * len(decisions)
    # A measure that pairs one to one leaves the other parts of a split or a merge unpaired.
    wrong = [each for each in decisions if each.outcome in (WRONG_BOUNDARY, MISSING, SPURIOUS)]
    missed, runs = _Side(each.gold for each in wrong), _Side(each.run for each in wrong)
    golds = _Side(each.gold for each in decisions if each.weight)

    def kind(gold: Span, run: Span) -> str:
        if _has_two_apart(missed.around(run)):
            return MERGED
        if _has_two_apart(runs.around(gold)):
            return SPLIT
        if run[0] <= gold[0] and gold[1] <= run[1]:
            return TOO_LONG
        return TOO_SHORT if gold[0] <= run[0] and run[1] <= gold[1] else SHIFTED

    def link(decision: Decision) -> Link | None:
        gold, run = (item and item.spans[0] for item in (decision.gold, decision.run))
        if gold and run:
            return Link(kind(gold, run), ())
        own = gold or run or (0, 0)
        others = runs.around(own) if gold else missed.around(own) or golds.around(own)
        if not others:
            return None
        nearest = max(others, key=lambda other: min(own[1], other[1]) - max(own[0], other[0]))
        partners = [(runs if gold else golds).items[span] for span in others]
        return Link(kind(own, nearest) if gold else kind(nearest, own), partners)

    return [link(each) if each.outcome == WRONG_BOUNDARY else None for each in decisions]


def linked(decisions: Iterable[Decision]) -> Iterator[tuple[Decision, Link | None]]:
    for _, group in groupby(decisions, attrgetter("document")):
        own = list(group)
        yield from zip(own, _links(own))
