"""The four SemEval-2013 schemes, on the entities that relaxed `exact` counts."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Details, Score
from haremeval.measures.evaluation import Places, Valuation, places_of, tidy
from haremeval.measures.exact import names_of
from haremeval.measures.recount import Couple, Labelled, Recount, accepts, overlapping
from haremeval.model.document import Labels

SCHEMES = ("strict", "exact", "partial", "type")
_AMOUNTS = {
    "correct": (1, 1, 1),
    "incorrect": (1, 1, 0),
    "partial": (1, 1, 0.5),
    "missed": (1, 0, 0),
    "spurious": (0, 1, 0),
}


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


def couple(gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
    """Pair one to one in each scheme: its correct pairs, then the largest overlap, then the earliest."""
    candidates = []
    for g, r in overlapping(gold, run):
        wanted, given = gold[g], run[r]
        same_label = accepts(wanted[2], given[2])
        overlap = min(wanted[1], given[1]) - max(wanted[0], given[0])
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


class SemevalEvaluation(Recount):
    score_names = SCHEMES

    def couple(self, document: int, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
        return couple(gold, run)

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        at = 3 * SCHEMES.index(name)
        counts = {
            verdict: tidy(sum(weight for each, weight in weights.items() if each.amounts[at : at + 3] == amounts))
            for verdict, amounts in _AMOUNTS.items()
        }
        return {"outcomes": counts}
