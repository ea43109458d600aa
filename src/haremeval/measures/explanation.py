"""Decisions made readable: their words, context, lines and arithmetic."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

from haremeval.align.placement import Alignment
from haremeval.errors import located
from haremeval.measures.boundaries import Link, linked
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import WRONG_LABEL, Decision, Evaluation, Item, Places, Valuation
from haremeval.model.tagset import fold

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
    kind: str = ""
    """Of a wrong boundary: too-long, too-short, shifted, split or merged."""
    partners: Sequence[Mention] = ()
    """Of a wrong boundary with one side: the other side's entities that overlap it."""


def named(identifier: str | None, index: int) -> str:
    """A document's ID, or its number from 1."""
    return identifier or f"#{index + 1}"


def document_name(alignment: Alignment, index: int, first: int = 0) -> str:
    return named(alignment.gold.documents[index].document.id, first + alignment.gold.numbers[index])


def counts_of(decision: Decision, score_names: tuple[str, ...]) -> dict[str, Counts]:
    amounts = [amount * decision.weight for amount in decision.valuation.amounts]
    return {name: Counts(*amounts[3 * index : 3 * index + 3]) for index, name in enumerate(score_names)}


@lru_cache(maxsize=2**12)
def _both(missed: Valuation, charged: Valuation) -> Valuation:
    places = Places(missed.places.rows, missed.places.run_rows, [*missed.places.cells, *charged.places.cells])
    amounts, working = tuple(map(add, missed.amounts, charged.amounts)), f"{missed.working} and {charged.working}"
    return Valuation(WRONG_LABEL, amounts, places, missed.gold, missed.run, working)


def _whole_wrong_labels(decisions: Iterable[Decision]) -> Iterator[Decision]:
    """`exact` charges a wrong label to each side apart, and a reader sees one error."""
    held: Decision | None = None
    for each in decisions:
        is_half = each.outcome == WRONG_LABEL and each.weight == 1
        if (
            held
            and is_half
            and each.valuation.amounts == (0, 1, 0)
            and (each.document, each.run) == (held.document, held.run)
        ):
            yield held._replace(valuation=_both(held.valuation, each.valuation))
            held = None
            continue
        if held:
            yield held
        held = each if is_half and each.valuation.amounts == (1, 0, 0) else None
        if not held:
            yield each
    if held:
        yield held


def as_shown(decisions: Iterable[Decision]) -> Iterator[tuple[Decision, Link | None]]:
    """For `explain` and the report alike."""
    return linked(_whole_wrong_labels(decisions))


def explain(
    alignment: Alignment,
    evaluation: Evaluation,
    names: Sequence[str],
    documents: Container[int] | None,
    outcomes: Container[str],
) -> Iterator[Explanation]:
    files = alignment.gold.collection.name, alignment.run.name
    shared: dict[object, Mapping[str, Counts]] = {}
    for decision, link in as_shown(evaluation.decisions()):
        if outcomes and decision.outcome not in outcomes and not (link and link.kind in outcomes):
            continue
        if documents is not None and decision.document not in documents:
            continue
        gold = _mention(alignment, decision.document, decision.gold, files[0])
        run = _mention(alignment, decision.document, decision.run, files[1])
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
            names[decision.document],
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
            link.kind if link else "",
            [
                each
                for item in (link.partners if link else ())
                if (each := _mention(alignment, decision.document, item, files[bool(gold)]))
            ],
        )


def _context(text: str) -> str:
    """The start of a text, on one line and ending with a whole word."""
    line = " ".join(f".{text}".split())[1:]
    if len(line) <= _CONTEXT:
        return line
    # A script with no spaces is cut anywhere.
    words = line[:_CONTEXT].rpartition(" ")[0]
    return (words if 2 * len(words) > _CONTEXT else line[: _CONTEXT // 2]) + "…"


def _mention(alignment: Alignment, document: int, item: Item | None, file: str) -> Mention | None:
    if item is None:
        return None
    span, gold = item.spans[0], alignment.gold.documents[document]
    start, end = gold.raw_span(span) if span[1] >= 0 else (None, None)
    if item.wording:
        wording = item.wording
    elif len(item.spans) == 1 and type(span) is tuple and start is not None and gold.document.has_text:
        wording = gold.document.text[start:end]
    else:
        wording = " → ".join(alignment.wording(document, each) for each in item.spans)
    return Mention(" ".join(wording.split()), item.label, *located(file, item.line), start, end)


def label_paths(written: Iterable[str], rows: Iterable[str]) -> set[str]:
    """Every label of either side and every prefix of one, with the rows under which a decision counts."""
    paths = [fold(label).split("/") for each in written if each for label in each.partition(" (")[0].split("|")]
    prefixes = {"/".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1)}
    return prefixes | set(map(fold, rows))
