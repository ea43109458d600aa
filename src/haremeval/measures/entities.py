"""The evaluation of entities, for any judge: shapes veiled, decided once, and counted."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Protocol

from haremeval.measures import evaluation as outcomes
from haremeval.measures.boundaries import with_boundaries
from haremeval.measures.cases import LONE, Cases, Group, Shape
from haremeval.measures.counts import Details, Score, averages, ratio
from haremeval.measures.evaluation import Decision, Entry, Evaluation, Item, Valuation
from haremeval.measures.judge import UNKNOWN, Judge
from haremeval.measures.readings import Verdict, View, decide
from haremeval.memo import Memo
from haremeval.model.document import Entity, Labels
from haremeval.model.labels import show
from haremeval.text.positions import Span

VEILED = Valuation(outcomes.VEILED, working="outside the scenario: counts neither way")
NOT_CHOSEN = Valuation(outcomes.OTHER_READING, working="relaxed ALT counts another reading")
_OMITTED = Valuation(outcomes.OMITTED, working="in an omitted stretch: not a gold entity")

_shown = lru_cache(maxsize=4096)(show)


class Shapes(Protocol):
    @property
    def shapes(self) -> Mapping[Shape, Sequence[int]]: ...


class Verdicts:
    """What one judge makes of one run's cases, in both ALT modes."""

    def __init__(self, cases: Shapes, judge: Judge) -> None:
        self.cases, self.judge = cases, judge
        self.of_view: Memo[View, tuple[list[Verdict], list[Verdict]]] = Memo(lambda view: decide(judge, view))

    def view(self, shape: Shape) -> View:
        gold_view, run_view = self.judge.gold_views.__getitem__, self.judge.run_views.__getitem__
        return shape[0], tuple(map(gold_view, shape[1])), tuple(map(run_view, shape[2]))

    @cached_property
    def decided(self) -> dict[Shape, tuple[tuple[list[Verdict], list[Verdict]], Sequence[int]]]:
        """The verdicts of each shape that the veil leaves something of, and its documents."""
        gold_views, run_views, verdicts = self.judge.gold_views, self.judge.run_views, self.of_view
        decided = {}
        for shape, documents in self.cases.shapes.items():
            if shape[0] is LONE:
                gold, run = gold_views[shape[1][0]], run_views[shape[2][0]]
                if gold or run:
                    decided[shape] = verdicts[LONE, (gold,), (run,)], documents
            elif any((view := self.view(shape))[1]) or any(view[2]):
                decided[shape] = verdicts[view], documents
        return decided


class EntityEvaluation(Evaluation):
    def __init__(self, verdicts: Verdicts, alt: str) -> None:
        self.score_names = verdicts.judge.score_names
        self._verdicts = verdicts
        self._mode = alt == "relaxed"

    def entries(self) -> list[Entry]:
        mode = self._mode
        return [
            (v[0], v[1], documents)
            for verdicts, documents in self._verdicts.decided.values()
            for v in verdicts[mode]
            if v[1]
        ]

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        if name == "identification":
            return {
                "over_generation": ratio(score.system - score.correct, score.system),
                "under_generation": ratio(score.gold - score.correct, score.gold),
            }
        return averages(score.labels) if name == "exact" else {}

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        cases = self._verdicts.cases
        assert isinstance(cases, Cases), "only the document model knows where each case stands"
        live, lone = () if with_veiled else self._verdicts.decided, Memo(self._lone)
        for index in range(len(cases.layouts)):
            found: list[Decision] = []
            golds, runs = cases.layouts[index].lone, cases.run[index]
            for shape, place in cases.walk(index):
                if not with_veiled and shape not in live:
                    continue
                if not isinstance(place, Group) and (each := lone[shape]):
                    gold = None if each.gold is None else item_of(place, golds[place], each.gold)
                    run = None if each.run is None else item_of(place, runs[place], each.run)
                    found.append(Decision(index, each.outcome, gold, run, each))
                else:
                    found += (
                        d
                        for d in self._decide(cases, index, shape, place)
                        if with_veiled or d.outcome != outcomes.VEILED
                    )
            yield from sorted(with_boundaries(found + omitted_decisions(cases, index)), key=in_text_order)

    def _lone(self, shape: Shape) -> Valuation | None:
        """Most cases are one whole verdict that tells of every entity in them."""
        verdicts = self._verdicts.of_view[self._verdicts.view(shape)][self._mode]
        if len(verdicts) != 1 or verdicts[0][1] != 1 or len(shape[2]) != 1:
            return None
        valuation = verdicts[0][0]
        return (
            valuation
            if (valuation.gold is not None, valuation.run is not None) == (bool(shape[1]), bool(shape[2][0]))
            else None
        )

    def _decide(self, cases: Cases, index: int, shape: Shape, place: Span | Group) -> Iterator[Decision]:
        structure, run = shape[0], cases.run[index]
        spans = place.spans if isinstance(place, Group) else [place]
        members = place.entities if isinstance(place, Group) else [cases.layouts[index].lone.get(place, [])]
        view = self._verdicts.view(shape)
        numbers = {m: n for n, reading in enumerate(structure.readings, 1) for m in reading if structure.is_alt}
        told_members: set[int] = set()
        told_slots = set()
        for valuation, weight, about, slot in self._verdicts.of_view[view][self._mode]:
            span = spans[slot]
            gold_item = run_item = None
            if valuation.gold is not None:
                gold_item = item_of(span, members[about[0] if about else structure.slots.index(slot)], valuation.gold)
            if valuation.run is not None or not about:
                run_item = item_of(span, run[span], valuation.run)
                told_slots.add(slot)
            told_members.update(about)
            readings = tuple(numbers[member] for member in about) if numbers else ()
            yield Decision(index, valuation.outcome, gold_item, run_item, valuation, weight, readings)
        for member, claim in enumerate(view[1]):
            if member not in told_members:
                valuation = NOT_CHOSEN if claim and claim is not UNKNOWN else VEILED
                item = item_of(spans[structure.slots[member]], members[member])
                readings = (numbers[member],) if numbers else ()
                yield Decision(index, valuation.outcome, item, None, valuation, 0, readings)
        for slot, span in enumerate(spans):
            if span in run and slot not in told_slots:
                valuation = NOT_CHOSEN if view[2][slot] else VEILED
                yield Decision(index, valuation.outcome, None, item_of(span, run[span]), valuation, 0)


def omitted_decisions(cases: Cases, index: int) -> list[Decision]:
    gold = cases.alignment.gold.documents[index]
    if not gold.document.omitted:
        return []
    omitted = gold.document.omitted_entities()
    spans = cases.layouts[index].trimmed(gold.spans(omitted))
    return [Decision(index, outcomes.OMITTED, item_of(s, [e]), None, _OMITTED, 0) for s, e in zip(spans, omitted)]


def item_of(span: Span, entities: Sequence[Entity], labels: Labels | None = None) -> Item:
    """With no `labels` left by the veil, the item shows those that were written."""
    written = labels or tuple(dict.fromkeys(label for entity in entities for label in entity.labels))
    return Item((span,), _shown(written), entities[0].line, entities[0].mention)


def in_text_order(decision: Decision) -> tuple[object, ...]:
    item = decision.gold or decision.run
    return item.spans[0][0] if item else 0, decision.readings, decision.gold is None
