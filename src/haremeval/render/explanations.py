"""Decisions for a reader, and for programs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from haremeval.errors import counted, place
from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Counts
from haremeval.measures.explanation import Explanation, Mention
from haremeval.render.escapes import for_terminal
from haremeval.render.score_data import json_pieces, result_data
from haremeval.render.tables import Table, amount, figure, to_csv
from haremeval.statistics.errors import summarise_errors
from haremeval.statistics.results import Result

_GREEN, _YELLOW, _RED, _MAGENTA, _DIM, _BOLD = "32", "33", "31", "35", "2", "1"
_STYLES = {
    outcomes.CORRECT: _GREEN,
    outcomes.INCOMPLETE_LABEL: _YELLOW,
    outcomes.WRONG_LABEL: _YELLOW,
    outcomes.WRONG_BOUNDARY: _MAGENTA,
    outcomes.MISSING: _RED,
    outcomes.SPURIOUS: _RED,
}
_COMMONEST, _SHOWN = 10, 100
_PARTS = ("gold", "system", "correct")


def render(result: Result, decisions: Sequence[Explanation], format: str, *, colour: bool) -> Iterable[str]:
    """The output in pieces, since it may be long."""
    if format == "json":
        data = {"results": [result_data(result)], "decisions": map(_data, decisions), "errors": _errors_data(decisions)}
        return json_pieces({**data, "warnings": list(result.warnings)})
    return [to_csv(rows(decisions, list(result.scores)))] if format == "csv" else _view(result, decisions, colour)


def _data(decision: Explanation) -> dict[str, Any]:
    return {
        **decision._asdict(),
        "gold": decision.gold and decision.gold._asdict(),
        "run": decision.run and decision.run._asdict(),
        "partners": [partner._asdict() for partner in decision.partners],
        "counts": {name: vars(counts) for name, counts in decision.counts.items()},
    }


def _errors_data(decisions: Sequence[Explanation]) -> dict[str, Any]:
    kinds, commonest = summarise_errors(decisions, _COMMONEST)
    return {"kinds": kinds, "commonest": [{**error._asdict(), "count": count} for error, count in commonest]}


def table(decisions: Sequence[Explanation]) -> Table:
    def cells(sides: Sequence[Mention]) -> str:
        return " + ".join(f"{side.text} ({side.label or 'bare'})" for side in sides)

    shown = [
        [
            each.document,
            each.kind or each.outcome,
            each.before,
            *(cells([s] if s else each.partners) for s in (each.gold, each.run)),
            each.after,
        ]
        for each in decisions[:_SHOWN]
    ]
    notes = [f"The first {_SHOWN}; to_pandas() has them all."] * (len(decisions) > _SHOWN)
    return Table(
        counted(len(decisions), "decision"), ["document", "outcome", "before", "gold", "run", "after"], shown, 6, notes
    )


def rows(decisions: Sequence[Explanation], scores: Sequence[str] = ()) -> Iterator[list[object]]:
    scores = scores or list(decisions[0].counts if decisions else ())
    sides = [f"{side}_{field}" for side in ("gold", "run") for field in Mention._fields]
    counts = [f"{name}_{part}" for name in scores for part in _PARTS]
    yield [
        "document",
        "outcome",
        *sides,
        "before",
        "after",
        "readings",
        "weight",
        "arithmetic",
        *counts,
        "kind",
        "partners",
    ]
    blank = [""] * len(Mention._fields)
    for each in decisions:
        context = [each.before, each.after, " ".join(map(str, each.readings)), each.weight, each.arithmetic]
        amounts = [value for counts in each.counts.values() for value in vars(counts).values()]
        yield [
            each.document,
            each.outcome,
            *(each.gold or blank),
            *(each.run or blank),
            *context,
            *amounts,
            each.kind,
            " + ".join(partner.text for partner in each.partners),
        ]


def _view(result: Result, decisions: Sequence[Explanation], colour: bool) -> Iterator[str]:
    def paint(text: str, style: str) -> str:
        text = for_terminal(text)
        return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text

    document = None
    for each in decisions:
        if each.document != document:
            document = each.document
            yield f"\n{paint(document, _BOLD)}\n"
        style, shown = _STYLES.get(each.outcome, _DIM), each.gold or each.run
        words = paint(f"[{shown.text if shown else ''}]", f"{_BOLD};{style}")
        in_context = paint(each.before, _DIM) + words + paint(each.after, _DIM)
        yield f"  {paint(each.outcome.ljust(16), style)} {in_context}\n"
        for name, side in (("gold", each.gold), ("run ", each.run)):
            if side:
                other_words = f"[{side.text}] " if shown and side.text != shown.text else ""
                where = paint(place(side.file, side.line), _DIM)
                yield f"      {name}  {for_terminal(other_words + (side.label or '(bare)'))}  {where}\n"
        if each.kind:
            others = " + ".join(f"[{partner.text}] {partner.label}" for partner in each.partners)
            told = f": the {'run' if each.gold else 'gold'} has {others}" * bool(others)
            yield f"      {for_terminal(each.kind.replace('-', ' ') + told)}\n"
        sums = arithmetic(each.arithmetic, each.readings, each.weight, each.counts[result.headline])
        yield f"      {for_terminal(sums)}\n"
    yield from _summary(result, decisions)


def arithmetic(working: str, readings: Sequence[int], weight: float, counts: Counts) -> str:
    """The ALT reading and weight, the working, and what the decision adds to the headline score."""
    if readings:
        share = f", weight 1/{round(1 / weight)}" if 0 < weight < 1 else ""
        working = f"ALT reading {'+'.join(map(str, readings))}{share}: {working}"
    added = ", ".join(f"{name} {value:+.4g}" for name, value in vars(counts).items() if value)
    return f"{working}  ⇒ {added}" if added else working


def _summary(result: Result, decisions: Sequence[Explanation]) -> Iterator[str]:
    kinds, commonest = summarise_errors(decisions, _COMMONEST)
    if repeated := [each for each in commonest if each[1] > 1]:
        yield "\nCommonest errors\n"
    for error, times in repeated:
        sides = (f"[{text}] {label}".strip() if text else "nothing" for text, label in (error[1:3], error[3:]))
        yield f"  {times:>5,}  {error.kind:16} {for_terminal(' → '.join(sides))}\n"
    if kinds:
        yield f"\nErrors by kind: {', '.join(f'{count:,} {kind}' for kind, count in kinds.items())}"
    tally = Counter(decision.outcome for decision in decisions)
    listed = ", ".join(f"{tally[name]:,} {name}" for name in outcomes.OUTCOMES if tally[name])
    yield f"\n{counted(len(decisions), 'decision')}{': ' if listed else ''}{listed}\n"
    for name, score in result.scores.items():
        shown = sum((decision.counts[name] for decision in decisions), Counts())
        sums = [(part, round(getattr(shown, part), 6), round(getattr(score, part), 6)) for part in _PARTS]
        told = ", ".join(
            f"{part} {amount(ours)}" + f" of {amount(whole)}" * (abs(ours - whole) > 1e-5) for part, ours, whole in sums
        )
        yield f"{name}: {told}; the run's F1 is {figure(score.f1)}\n"
    yield f"Signature: {for_terminal(result.signature)}\n"
