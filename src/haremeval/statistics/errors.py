"""Errors summed up, and those that one run makes and another does not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from haremeval.measures.boundaries import MERGED, SPLIT
from haremeval.measures.evaluation import CORRECT, ERRORS
from haremeval.measures.explanation import Explanation, Mention


class Error(NamedTuple):
    """`kind` is a wrong boundary's, or else the outcome. A side that is absent is empty."""

    kind: str
    gold: str
    gold_label: str
    run: str
    run_label: str


class ErrorSummary(NamedTuple):
    """Each is in falling order. A wrong boundary counts once, however many entities are on its two sides."""

    kinds: dict[str, int]
    commonest: list[tuple[Error, int]]


def _place(decision: Explanation, side: Mention | None) -> tuple[object, ...]:
    return (decision.document, side.start, side.end, side.start is None and side.text) if side else ()


def _joined(mentions: Sequence[Mention]) -> tuple[str, str]:
    if len(mentions) < 2:
        return mentions[0][:2] if mentions else ("", "")
    return " + ".join(each.text for each in mentions), " + ".join(dict.fromkeys(each.label for each in mentions))


def _errors(decisions: Sequence[Explanation]) -> Iterator[Error]:
    told: set[tuple[object, ...]] = set()
    wrong = [each for each in decisions if each.outcome in ERRORS]
    # The side with the most partners speaks for a split or a merge, and a whole pair for its halves.
    for each in sorted(wrong, key=lambda each: (not (each.gold and each.run), -len(each.partners))):
        golds, runs = ([side] if side else list(each.partners) for side in (each.gold, each.run))
        own = {role: _place(each, side) for role, side in (("gold", each.gold), ("run", each.run)) if side}
        whole = {SPLIT: "gold", MERGED: "run"}.get(each.kind, "")
        if any((role, *place) not in told for role, place in own.items() if role == whole or whole not in own):
            yield Error(each.kind or each.outcome, *_joined(golds), *_joined(runs))
        told.update((role, *_place(each, side)) for role, sides in (("gold", golds), ("run", runs)) for side in sides)


def summarise_errors(decisions: Sequence[Explanation], most: int = 10) -> ErrorSummary:
    errors = list(_errors(decisions))
    return ErrorSummary(dict(Counter(error.kind for error in errors).most_common()), Counter(errors).most_common(most))


def right_in(other: Sequence[Explanation], decisions: Sequence[Explanation]) -> list[Explanation]:
    """The errors on gold entities that the other run gets right, and the spurious ones where it marks nothing wrong."""
    right = {_place(each, each.gold) for each in other if each.outcome == CORRECT}
    wrong = {_place(each, each.run) for each in other if each.outcome in ERRORS}

    def is_spared(each: Explanation) -> bool:
        golds = [each.gold] if each.gold else each.partners
        is_repeated = bool(each.run) and _place(each, each.run) in wrong and not each.gold
        return not is_repeated and (not golds or any(_place(each, gold) in right for gold in golds))

    return [each for each in decisions if each.outcome in ERRORS and is_spared(each)]
