"""Partial credit for entities of one label that share characters."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Details, Score, averages
from haremeval.measures.entities import Verdicts
from haremeval.measures.evaluation import Valuation, places_of
from haremeval.measures.exact import names_of
from haremeval.measures.recount import Couple, Labelled, Recount, accepts, overlapping
from haremeval.model.document import Labels

_TIE = 1e-12


@lru_cache(maxsize=2**16)
def _valuation(gold: Labels | None, run: Labels | None, both: int = 0, either: int = 1, least: float = 0) -> Valuation:
    """`both` and `either` count characters."""
    wanted, given = (() if labels is None else names_of(labels) for labels in (gold, run))
    counts = bool(both) and both / either >= least - _TIE
    sides = int(gold is not None), int(run is not None)
    amounts = (*sides, int(counts), *sides, both / either if counts else 0)
    if both:
        outcome = outcomes.CORRECT if both == either else outcomes.WRONG_BOUNDARY
        working = (
            "the same span" if both == either else f"{both} of {either} characters are shared"
        ) + ", which is below --min-overlap" * (not counts)
        # A bare gold entity counts under the label that the run gave it.
        wanted = wanted if gold else given
    else:
        outcome = outcomes.WRONG_LABEL if all(sides) else outcomes.MISSING if sides[0] else outcomes.SPURIOUS
        working = "no entity of its label is left to overlap it"
    return Valuation(outcome, amounts, places_of(wanted, given), gold, run, working)


def couple(gold: Sequence[Labelled], run: Sequence[Labelled], least: float) -> list[Couple]:
    """Pair one to one: the largest share first, then the earliest. What is left on one span is a wrong label."""
    free_gold, free_run = dict(enumerate(gold)), dict(enumerate(run))
    found: list[Couple] = []
    twins = {entity: index for index, entity in free_gold.items() if entity[1] >= entity[0]}
    for r, entity in enumerate(run):
        if (g := twins.pop(entity, None)) is not None:
            found.append((g, r, _valuation(entity[2], entity[2], 1, 1)))
            del free_gold[g], free_run[r]
    candidates = []
    golds, runs = list(free_gold), list(free_run)
    for a, b in overlapping(list(free_gold.values()), list(free_run.values())) if golds and runs else ():
        wanted, given = gold[golds[a]], run[runs[b]]
        both, either = (
            min(wanted[1], given[1]) - max(wanted[0], given[0]),
            max(wanted[1], given[1]) - min(wanted[0], given[0]),
        )
        both, either = (1, 1) if both == either else (both, either)
        if (is_accepted := accepts(wanted[2], given[2])) or both == either:
            candidates.append(
                (-both * is_accepted / either, wanted, given, golds[a], runs[b], both * is_accepted, either)
            )
    for _, wanted, given, g, r, both, either in sorted(candidates):
        if g in free_gold and r in free_run:
            found.append((g, r, _valuation(wanted[2], given[2], both, either, least)))
            del free_gold[g], free_run[r]
    found += [(g, None, _valuation(entity[2], None)) for g, entity in free_gold.items()]
    return found + [(None, r, _valuation(None, entity[2])) for r, entity in free_run.items()]


class OverlapEvaluation(Recount):
    score_names = ("overlap", "graded")

    def __init__(self, verdicts: Verdicts) -> None:
        super().__init__(verdicts)
        self._least = verdicts.judge.settings.min_overlap

    def couple(self, document: int, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
        return couple(gold, run, self._least)

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        return averages(score.labels)
