"""Decisions made readable: their words, context, lines and arithmetic."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from haremeval.align.placement import Alignment
from haremeval.errors import located, unknown
from haremeval.measures.boundaries import linked
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import Decision, Evaluation, Item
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


def document_name(alignment: Alignment, index: int) -> str:
    """A document's ID, or its number from 1."""
    return alignment.gold.documents[index].document.id or f"#{alignment.gold.first + index + 1}"


def counts_of(decision: Decision, score_names: tuple[str, ...]) -> dict[str, Counts]:
    amounts = [amount * decision.weight for amount in decision.valuation.amounts]
    return {name: Counts(*amounts[3 * index : 3 * index + 3]) for index, name in enumerate(score_names)}


def explain(alignment: Alignment, evaluation: Evaluation, documents: set[str] | None = None) -> Iterator[Explanation]:
    files = alignment.gold.collection.name, alignment.run.name
    shared: dict[object, Mapping[str, Counts]] = {}
    for decision, link in linked(evaluation.decisions()):
        name = document_name(alignment, decision.document)
        if documents is not None and name not in documents:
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
    return line if len(line) <= _CONTEXT else line[:_CONTEXT].rpartition(" ")[0] + "…"


def _mention(alignment: Alignment, document: int, item: Item | None, file: str) -> Mention | None:
    if item is None:
        return None
    wording = " → ".join(alignment.wording(document, span) for span in item.spans)
    span = item.spans[0]
    start, end = alignment.gold.documents[document].raw_span(span) if span[1] >= 0 else (None, None)
    return Mention(" ".join((item.wording or wording).split()), item.label, *located(file, item.line), start, end)


class Filter(NamedTuple):
    """Which decisions are wanted; an empty field leaves none out."""

    documents: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    labels: Sequence[str] = ()

    def explain(self, alignment: Alignment, evaluation: Evaluation, _: str) -> list[Explanation]:
        names = [document_name(alignment, index) for index in range(len(alignment.marks))]
        for name in set(self.documents) - set(names):
            raise unknown("document", name, names)
        decisions = list(explain(alignment, evaluation, set(self.documents) or None))
        wanted = [
            each
            for each in decisions
            if not self.outcomes or each.outcome in self.outcomes or each.kind in self.outcomes
        ]
        if not self.labels:
            return wanted
        labels = set(map(fold, self.labels))
        rows = (
            row
            for valuation, _, _ in evaluation.entries()
            for row in (*valuation.places.rows, *valuation.places.run_rows)
        )
        valid = set(map(fold, {*alignment.gold.tagset.tree, *rows})).union(*map(_label_paths, decisions))
        for name in labels - valid:
            if "/" not in name or name.partition("/")[0] not in valid:
                raise unknown("label", name, sorted(valid))
        return [each for each in wanted if labels & _label_paths(each)]


def _label_paths(decision: Explanation) -> set[str]:
    """Every label of either side, and every prefix of one."""
    written = [side.label for side in (decision.gold, decision.run) if side]
    paths = [fold(label).split("/") for each in written for label in each.partition(" (")[0].split("|")]
    prefixes = {"/".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1)}
    return prefixes | set(map(fold, decision.rows))
