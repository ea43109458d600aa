"""The four SemEval-2013 schemes, on the entities that relaxed `exact` counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter

from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Details, Score
from haremeval.measures.entities import in_text_order
from haremeval.measures.evaluation import Decision, Entry, Evaluation, Item, Places, Valuation, places_of, tidy
from haremeval.measures.exact import names_of
from haremeval.model.document import Labels

SCHEMES = ("strict", "exact", "partial", "type")
_AMOUNTS = {
    "correct": (1, 1, 1),
    "incorrect": (1, 1, 0),
    "partial": (1, 1, 0.5),
    "missed": (1, 0, 0),
    "spurious": (0, 1, 0),
}
Labelled = tuple[int, int, Labels]
"""An entity's start, end and labels."""
Couple = tuple[int | None, int | None, Valuation]
"""The index of a gold entity and of a run entity, either of which may be alone, and their valuation."""


def _verdicts(same_span: bool, same_label: bool) -> tuple[str, ...]:
    """What each scheme calls an overlapping pair."""
    return (
        "correct" if same_span and same_label else "incorrect",
        "correct" if same_span else "incorrect",
        "correct" if same_span else "partial",
        "correct" if same_label else "incorrect",
    )


_VERDICTS = {(span, label): _verdicts(span, label) for span in (False, True) for label in (False, True)}


@lru_cache(maxsize=2**16)
def _valuation(verdicts: tuple[str | None, ...], gold: Labels | None, run: Labels | None) -> Valuation:
    """A scheme that pairs these entities otherwise has no verdict here."""
    amounts = tuple(amount for verdict in verdicts for amount in _AMOUNTS.get(verdict or "", (0, 0, 0)))
    working = ", ".join(f"{scheme}: {verdict}" for scheme, verdict in zip(SCHEMES, verdicts) if verdict)
    places = places_of(*(() if labels is None else names_of(labels) for labels in (gold, run)))
    if gold is None or run is None:
        outcome = outcomes.SPURIOUS if gold is None else outcomes.MISSING
    elif verdicts[0] == "correct":
        outcome = outcomes.CORRECT
    else:
        outcome = outcomes.WRONG_LABEL if verdicts[1] == "correct" else outcomes.WRONG_BOUNDARY
    # The confusion matrix follows the strict scheme's pairs.
    return Valuation(
        outcome, amounts, places if verdicts[0] else Places(places.rows, places.run_rows), gold, run, working
    )


def _overlapping(gold: Sequence[Labelled], run: Sequence[Labelled]) -> Iterator[tuple[int, int]]:
    """The index pairs that overlap or coincide, in one sweep over both sides."""
    arrivals = sorted(
        (entity[0], side, index) for side, each in enumerate((gold, run)) for index, entity in enumerate(each)
    )
    sides = gold, run
    active: list[list[int]] = [[], []]
    for start, side, index in arrivals:
        others = sides[1 - side]
        active[1 - side] = [i for i in active[1 - side] if others[i][1] > start or others[i][:2] == (start, start)]
        for other in active[1 - side]:
            yield (other, index) if side else (index, other)
        active[side].append(index)


def couple(gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
    """Pair one to one in each scheme: its correct pairs, then the largest overlap, then the earliest."""
    candidates = []
    for g, r in _overlapping(gold, run):
        wanted, given = gold[g], run[r]
        same_label = not wanted[2] or any(label in wanted[2] for label in given[2])
        overlap = min(wanted[1], given[1]) - max(wanted[0], given[0])
        if overlap <= 0 and wanted[:2] != given[:2]:
            continue
        verdicts = _VERDICTS[wanted[:2] == given[:2], same_label]
        candidates.append((-overlap, wanted[:2], given[:2], not same_label, wanted[2], given[2], g, r, verdicts))
    candidates.sort()
    found: dict[tuple[int | None, int | None], list[str | None]] = {}
    for scheme in range(len(SCHEMES)):
        free_gold, free_run = set(range(len(gold))), set(range(len(run)))
        decided: list[tuple[int | None, int | None, str]] = []
        for *_, g, r, verdicts in sorted(candidates, key=lambda c: c[-1][scheme] != "correct"):
            if g in free_gold and r in free_run:
                free_gold.remove(g)
                free_run.remove(r)
                decided.append((g, r, verdicts[scheme]))
        decided += [(g, None, "missed") for g in free_gold] + [(None, r, "spurious") for r in free_run]
        for first, second, verdict in decided:
            found.setdefault((first, second), [None] * len(SCHEMES))[scheme] = verdict
    return [
        (g, r, _valuation(tuple(each), None if g is None else gold[g][2], None if r is None else run[r][2]))
        for (g, r), each in found.items()
    ]


class SemevalEvaluation(Evaluation):
    score_names = SCHEMES

    def __init__(self, exact: Evaluation) -> None:
        self._exact = exact

    def entries(self) -> Iterable[Entry]:
        return [(d.valuation, 1, (d.document,)) for d in self._decisions if d.weight]

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        return (decision for decision in self._decisions if with_veiled or decision.outcome != outcomes.VEILED)

    @cached_property
    def _decisions(self) -> list[Decision]:
        by_document = groupby(self._exact.decisions(), attrgetter("document"))
        return [d for index, each in by_document for d in sorted(_redecide(index, each), key=in_text_order)]

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        at = 3 * SCHEMES.index(name)
        counts = {
            verdict: tidy(sum(weight for each, weight in weights.items() if each.amounts[at : at + 3] == amounts))
            for verdict, amounts in _AMOUNTS.items()
        }
        return {"outcomes": counts}


def _redecide(document: int, exact: Iterable[Decision]) -> Iterator[Decision]:
    gold: list[tuple[Labelled, Item, tuple[int, ...]]] = []
    run: list[tuple[Labelled, Item]] = []
    for decision in exact:
        valuation = decision.valuation
        if not decision.weight:
            yield decision
            continue
        if decision.gold and valuation.amounts[0]:
            gold.append(((*decision.gold.spans[0], valuation.gold or ()), decision.gold, decision.readings))
        if decision.run and valuation.amounts[1]:
            start, end = decision.run.spans[0]
            # One that the veil took every label from is charged as spurious, and pairs with nothing.
            is_veiled = decision.run.label and not valuation.run
            run.append(((start, -1 if is_veiled else end, valuation.run or ()), decision.run))
    for g, r, valuation in couple([each[0] for each in gold], [each[0] for each in run]):
        gold_item, readings = (None, ()) if g is None else gold[g][1:]
        yield Decision(document, valuation.outcome, gold_item, None if r is None else run[r][1], valuation, 1, readings)
