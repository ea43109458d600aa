"""Decisions for a reader, and for programs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from haremeval.errors import place
from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Counts
from haremeval.measures.explanation import Explanation, Mention
from haremeval.render.escapes import for_terminal
from haremeval.render.score_data import json_pieces, result_data
from haremeval.render.tables import amount, figure, to_csv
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
_PARTS = ("gold", "system", "correct")


def render(result: Result, decisions: Sequence[Explanation], format: str, *, colour: bool) -> Iterable[str]:
    """The output in pieces, since it may be long."""
    if format == "json":
        data = {"results": [result_data(result)], "decisions": map(_data, decisions)}
        return json_pieces({**data, "warnings": list(result.warnings)})
    return [to_csv(_rows(result, decisions))] if format == "csv" else _view(result, decisions, colour)


def _data(decision: Explanation) -> dict[str, Any]:
    return {
        **decision._asdict(),
        "gold": decision.gold and decision.gold._asdict(),
        "run": decision.run and decision.run._asdict(),
        "counts": {name: vars(counts) for name, counts in decision.counts.items()},
    }


def _rows(result: Result, decisions: Sequence[Explanation]) -> Iterator[list[object]]:
    sides = [f"{side}_{field}" for side in ("gold", "run") for field in Mention._fields]
    counts = [f"{name}_{part}" for name in result.scores for part in _PARTS]
    yield ["document", "outcome", *sides, "before", "after", "readings", "weight", "arithmetic", *counts]
    blank = [""] * len(Mention._fields)
    for each in decisions:
        context = [each.before, each.after, " ".join(map(str, each.readings)), each.weight, each.arithmetic]
        amounts = [value for counts in each.counts.values() for value in vars(counts).values()]
        yield [each.document, each.outcome, *(each.gold or blank), *(each.run or blank), *context, *amounts]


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
    tally = Counter(decision.outcome for decision in decisions)
    listed = ", ".join(f"{tally[name]:,} {name}" for name in outcomes.OUTCOMES if tally[name])
    yield f"\n{len(decisions):,} decisions{': ' if listed else ''}{listed}\n"
    for name, score in result.scores.items():
        shown = sum((decision.counts[name] for decision in decisions), Counts())
        sums = [(part, round(getattr(shown, part), 6), round(getattr(score, part), 6)) for part in _PARTS]
        told = ", ".join(
            f"{part} {amount(ours)}" + f" of {amount(whole)}" * (abs(ours - whole) > 1e-5) for part, ours, whole in sums
        )
        yield f"{name}: {told}; the run's F1 is {figure(score.f1)}\n"
    yield f"Signature: {for_terminal(result.signature)}\n"
