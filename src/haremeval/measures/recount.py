"""Measures that pair anew the entities that relaxed `exact` counts, so that scenarios and ALT come with them."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from haremeval.measures.cases import Cases, Group, Shape
from haremeval.measures.entities import EntityEvaluation, Verdicts, in_text_order
from haremeval.measures.evaluation import VEILED, Decision, Entry, Evaluation, Item, Valuation
from haremeval.memo import Memo
from haremeval.model.document import Labels

Labelled = tuple[int, int, Labels]
"""An entity's start, end and labels. A negative end pairs with nothing."""
Couple = tuple[int | None, int | None, Valuation]
"""The index of a gold entity and of a run entity, either of which may be alone, and their valuation."""

_Counted = tuple[list[tuple[int, Labels]], list[tuple[int, Labels, bool]]]
"""A shape's gold entities and run entities, by slot. The flag marks one that the veil took every label from."""


def overlapping(gold: Sequence[Labelled], run: Sequence[Labelled]) -> Iterator[tuple[int, int]]:
    """The index pairs that overlap or coincide, in one sweep over both sides."""
    arrivals = sorted(
        (entity[0], side, index) for side, each in enumerate((gold, run)) for index, entity in enumerate(each)
    )
    sides = gold, run
    active: list[list[int]] = [[], []]
    for start, side, index in arrivals:
        others, end = sides[1 - side], sides[side][index][1]
        active[1 - side] = [i for i in active[1 - side] if others[i][1] > start or others[i][:2] == (start, start)]
        for other in active[1 - side]:
            if min(end, others[other][1]) > start or others[other][:2] == (start, end):
                yield (other, index) if side else (index, other)
        active[side].append(index)


def accepts(gold: Labels, run: Labels) -> bool:
    return not gold or any(label in gold for label in run)


class Recount(Evaluation):
    def __init__(self, verdicts: Verdicts) -> None:
        assert isinstance(verdicts.cases, Cases), "flat tags have their own way"
        self._verdicts, self._cases = verdicts, verdicts.cases
        self._entries: list[Entry] | None = None

    @abstractmethod
    def couple(self, document: int, gold: Sequence[Labelled], run: Sequence[Labelled]) -> Iterable[Couple]: ...

    def entries(self) -> list[Entry]:
        if self._entries is None:
            counted, found = Memo(self._counted), defaultdict[Valuation, list[int]](list)
            for index in range(len(self._cases.layouts)):
                gold: list[Labelled] = []
                run: list[Labelled] = []
                for shape, place in self._cases.walk(index):
                    spans, (wanted, given) = place.spans if isinstance(place, Group) else (place,), counted[shape]
                    for slot, labels in wanted:
                        gold.append((*spans[slot], labels))
                    for slot, labels, is_veiled in given:
                        run.append((spans[slot][0], -1, labels) if is_veiled else (*spans[slot], labels))
                for _, _, valuation in self.couple(index, gold, run) if gold or run else ():
                    found[valuation].append(index)
            self._entries = [(valuation, 1, documents) for valuation, documents in found.items()]
        return self._entries

    def _counted(self, shape: Shape) -> _Counted:
        verdicts = [each for each in self._verdicts.of_view[self._verdicts.view(shape)][1] if each[1]]
        written = [bool(side and side.labels) for side in shape[2]]
        return (
            [(slot, each.gold or ()) for each, _, _, slot in verdicts if each.amounts[0]],
            [
                (slot, each.run or (), written[slot] and not each.run)
                for each, _, _, slot in verdicts
                if each.amounts[1]
            ],
        )

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        exact = EntityEvaluation(self._verdicts, "relaxed").decisions(with_veiled=with_veiled)
        for index, group in groupby(exact, attrgetter("document")):
            own = list(group)
            aside = [each for each in own if not each.weight and (with_veiled or each.outcome != VEILED)]
            gold = [each for each in own if each.weight and each.gold and each.valuation.amounts[0]]
            run = [each for each in own if each.weight and each.run and each.valuation.amounts[1]]
            yield from sorted([*aside, *self.redecide(index, gold, run)], key=in_text_order)

    def redecide(self, document: int, gold: list[Decision], run: list[Decision]) -> Iterator[Decision]:
        for g, r, valuation in self.couple(document, *labelled(gold, run)):
            wanted, readings = (None, ()) if g is None else (gold[g].gold, gold[g].readings)
            yield Decision(
                document, valuation.outcome, wanted, None if r is None else run[r].run, valuation, 1, readings
            )


def labelled(gold: list[Decision], run: list[Decision]) -> tuple[list[Labelled], list[Labelled]]:
    def one(item: Item | None, labels: Labels | None) -> Labelled:
        assert item, "only decisions with that side are given"
        return item.spans[0][0], -1 if item.label and not labels else item.spans[0][1], labels or ()

    return [one(each.gold, each.valuation.gold) for each in gold], [one(each.run, each.valuation.run) for each in run]
