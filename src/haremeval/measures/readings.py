"""Deciding one case after the veil, under strict and under relaxed ALT."""

from haremeval.measures.cases import LONE, Structure
from haremeval.measures.evaluation import OMITTED, OTHER_READING, VEILED, Valuation
from haremeval.measures.judge import UNKNOWN, Claim, Judge, Pairing, RunView

View = tuple[Structure, tuple[Claim | None, ...], tuple[RunView | None, ...]]
"""A shape after the veil."""

Verdict = tuple[Valuation, float, tuple[int, ...], int]
"""A valuation, its weight, the gold members that it is about (none for a run entity alone), and the slot."""

_IN_OMITTED = Valuation(OMITTED, working="in an omitted stretch: counts neither way")
_ON_BARE_GOLD = Valuation(VEILED, working="on a gold entity of unknown category: counts neither way")
_FORGIVEN = Valuation(OTHER_READING, working="overlaps a gold ALT: forgiven by the lampada rules")


_Live = tuple[Claim, tuple[int, ...]]
"""A gold entity that the veil leaves, and its members."""
_Row = tuple[Pairing, tuple[int, ...], int]
"""A gold entity of a reading: its pairing, its members, and its slot."""


def decide(judge: Judge, view: View) -> tuple[list[Verdict], list[Verdict]]:
    """The verdicts under strict ALT, and under relaxed ALT."""
    structure, golds, runs = view
    if structure is LONE and golds[0] and golds[0] is not UNKNOWN:
        # The commonest case by far: a live entity, and nothing on its span that it does not accept.
        run = runs[0]
        pairing = judge.pairings[golds[0], run.claims if run else ()]
        if not run or (run.claims and pairing.accepted == run.claims):
            verdicts: list[Verdict] = [(pairing.valuation, 1, (0,), 0)]
            return verdicts, verdicts
    readings, has_empty = _live_readings(judge, view) if golds else ([], True)
    weight = 1 / len(readings) if len(readings) > 1 else 1
    strict = [(pairing.valuation, weight, members, slot) for rows in readings for pairing, members, slot in rows]
    chosen = _choose(judge, readings, has_empty) if structure.is_alt else readings[0] if readings else []
    relaxed: list[Verdict] = [(pairing.valuation, 1, members, slot) for pairing, members, slot in chosen]
    if any(runs):
        _charge_unaccepted(judge, view, readings, strict, relaxed)
    return strict, relaxed


def _live_readings(judge: Judge, view: View) -> tuple[list[list[_Row]], bool]:
    """The readings that hold an entity, merged where they have the same spans; and whether any holds none."""
    structure, golds, runs = view
    slots = structure.slots
    merged: dict[tuple[int, ...], list[_Live]] = {}
    has_empty = False
    for reading in structure.readings:
        live: list[_Live] = [
            (claim, (member,)) for member in reading if (claim := golds[member]) and claim is not UNKNOWN
        ]
        key = tuple([slots[members[0]] for _, members in live])
        if len(set(key)) < len(key):
            key, live = _without_twins(key, live)
        if not live:
            has_empty = True
        elif key in merged:
            merged[key] = [(judge.unite(a, b), ours + theirs) for (a, ours), (b, theirs) in zip(merged[key], live)]
        else:
            merged[key] = list(live)
    pairings = judge.pairings
    readings = [
        [
            (pairings[claim, run.claims if (run := runs[slot]) else ()], members, slot)
            for slot, (claim, members) in zip(key, live)
        ]
        for key, live in merged.items()
    ]
    return readings, has_empty


def _without_twins(slots: tuple[int, ...], live: list[_Live]) -> tuple[tuple[int, ...], list[_Live]]:
    """Entities on one span that the veil made alike are one."""
    united: dict[tuple[int, Claim], tuple[int, ...]] = {}
    for slot, (claim, members) in zip(slots, live):
        united[slot, claim] = united.get((slot, claim), ()) + members
    return tuple(slot for slot, _ in united), [(claim, members) for (_, claim), members in united.items()]


def _choose(judge: Judge, readings: list[list[_Row]], has_empty: bool) -> list[_Row]:
    """The one reading that counts under relaxed ALT; none if an empty one is as good."""
    by_score = judge.rules.relaxed_by_score
    ranks: list[tuple[object, ...]] = []
    for position, rows in enumerate(readings):
        most = claimed = score = 0.0
        matches = 0
        for (_, accepted, merit), _, _ in rows:
            most += merit[0]
            claimed += merit[1]
            score += merit[2]
            matches += bool(accepted)
        if by_score:
            ranks.append((round(score, 9), len(rows), position))
        else:
            balance = round((score + 1) / (most + claimed + 2), 9)
            # The spans come last, only so that the order in which readings were written never matters.
            spans = [-row[2] for row in rows]
            ranks.append((matches > 0, balance, round(score, 9), matches, len(rows), -round(most, 9), spans))
    if not ranks:
        return []
    best = max(ranks)
    return [] if has_empty and not by_score and not best[0] else readings[ranks.index(best)]


def _charge_unaccepted(
    judge: Judge, view: View, readings: list[list[_Row]], strict: list[Verdict], relaxed: list[Verdict]
) -> None:
    structure, golds, runs = view
    accepted: dict[int, tuple[Claim, ...]] = {}
    rivals: dict[int, int] = {}
    for rows in readings:
        for pairing, members, slot in rows:
            rivals[slot] = members[0]
            if pairing.accepted:
                accepted[slot] = accepted.get(slot, ()) + pairing.accepted
    unknown = {slot for slot, claim in zip(structure.slots, golds) if claim is UNKNOWN} if UNKNOWN in golds else ()
    for slot, run in enumerate(runs):
        if not run:
            continue
        charges = [claim for claim in run.claims if claim not in accepted[slot]] if slot in accepted else run.charges
        if not charges:
            continue
        if run.omitted or slot in unknown:
            verdicts: list[Verdict] = [(_IN_OMITTED if run.omitted else _ON_BARE_GOLD, 0, (), slot)]
            strict += verdicts
            relaxed += verdicts
            continue
        rival = golds[rivals[slot]] if slot in rivals and slot not in accepted and run.claims else None
        verdicts = [(judge.charges[claim, None if n else rival], 1, (), slot) for n, claim in enumerate(charges)]
        strict += verdicts
        forgiven = judge.rules.forgive_near_alt and (run.near_live_alt or (structure.is_alt and readings))
        relaxed += [(_FORGIVEN, 0, (), slot)] if forgiven else verdicts
