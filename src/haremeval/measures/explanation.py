"""Decisions made readable: their words, context, lines and arithmetic."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from haremeval.align.placement import Alignment
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import Decision, Evaluation, Item

_CONTEXT = 40


class Mention(NamedTuple):
    """One side of a decision. `start` and `end` are in the gold's text, or None if it did not align."""

    text: str
    label: str
    file: str
    line: int
    start: int | None
    end: int | None


class Explanation(NamedTuple):
    """One decision. `counts` is what it adds to each score, its ALT weight included."""

    document: str
    outcome: str
    gold: Mention | None
    run: Mention | None
    before: str
    after: str
    readings: tuple[int, ...]
    weight: float
    arithmetic: str
    counts: Mapping[str, Counts]
    rows: Sequence[str]
    """The labels under which it counts in a breakdown."""


def document_name(alignment: Alignment, index: int) -> str:
    """A document's ID, or its number from 1."""
    return alignment.gold.documents[index].document.id or f"#{index + 1}"


def counts_of(decision: Decision, score_names: tuple[str, ...]) -> dict[str, Counts]:
    amounts = [amount * decision.weight for amount in decision.valuation.amounts]
    return {name: Counts(*amounts[3 * index : 3 * index + 3]) for index, name in enumerate(score_names)}


def explain(
    alignment: Alignment, evaluation: Evaluation, documents: set[str] | None = None
) -> Iterator[Explanation]:
    shared: dict[object, Mapping[str, Counts]] = {}
    for decision in evaluation.decisions():
        name = document_name(alignment, decision.document)
        if documents is not None and name not in documents:
            continue
        gold = _mention(alignment, decision.document, decision.gold, alignment.gold.collection.name)
        run = _mention(alignment, decision.document, decision.run, alignment.run.name)
        shown = gold or run
        text = alignment.gold.documents[decision.document].document.text
        before = after = ""
        if shown and shown.start is not None and shown.end is not None:
            before = _context(text[max(shown.start - 3 * _CONTEXT, 0) : shown.start][::-1])[::-1]
            after = _context(text[shown.end : shown.end + 3 * _CONTEXT])
        key = decision.valuation.amounts, decision.weight
        counts = shared.get(key) or shared.setdefault(key, counts_of(decision, evaluation.score_names))
        working, places = decision.valuation.working, decision.valuation.places
        yield Explanation(
            name,
            decision.outcome,
            gold,
            run,
            before,
            after,
            decision.readings,
            decision.weight,
            working,
            counts,
            [*places.rows, *places.run_rows],
        )


def _context(text: str) -> str:
    """The start of a text, on one line and ending with a whole word."""
    line = " ".join(f".{text}".split())[1:]
    return line if len(line) <= _CONTEXT else line[:_CONTEXT].rpartition(" ")[0] + "…"


def _mention(alignment: Alignment, document: int, item: Item | None, file: str) -> Mention | None:
    if item is None:
        return None
    wording = " → ".join(alignment.wording(document, span) for span in item.spans)
    span = item.spans[0]
    start, end = alignment.gold.documents[document].raw_span(span) if span[1] >= 0 else (None, None)
    return Mention(wording, item.label, file, item.line, start, end)
