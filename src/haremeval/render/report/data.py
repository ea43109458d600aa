"""The report's bulk, packed. The page unpacks only what is being looked at."""

import base64
import gzip
import json
from itertools import islice
from typing import Any, NamedTuple

from haremeval.align.placement import Alignment
from haremeval.measures.evaluation import Decision, Evaluation, Item
from haremeval.measures.explanation import as_shown, counts_of, document_name, label_paths
from haremeval.memo import Memo
from haremeval.render.explanations import arithmetic
from haremeval.statistics.units import Floats, f1_parts_by_label, in_id_order, unit_names
from haremeval.text.positions import Span

MOST_DECISIONS = 200_000
"""For each run, scenario and ALT mode. The page says so when there are more."""


def pack(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, compresslevel=5, mtime=0)).decode()


def pack_json(value: Any) -> str:
    return pack(json.dumps(value, separators=(",", ":")).encode())


class View(NamedTuple):
    """What the page needs of one run in one scenario and ALT mode, beside its result."""

    by_label: dict[str, Floats]
    documents: str
    decisions: str


def view(alignment: Alignment, evaluation: Evaluation, headline: str) -> View:
    by_label = f1_parts_by_label(evaluation, headline, len(alignment.marks))
    names = unit_names(alignment)
    ordered = {label: in_id_order(names, parts) for label, parts in by_label.items()}
    return View(ordered, documents(alignment), decisions(alignment, evaluation))


def documents(alignment: Alignment) -> str:
    if "report documents" not in alignment.gold.cache:
        alignment.gold.cache["report documents"] = pack_json(
            [
                {
                    "id": document_name(alignment, index),
                    "text": document.text if document.has_text else None,
                    "breaks": [start for start, _ in document.paragraphs],
                    "alts": [[alt.start, alt.end, list(map(len, alt.readings))] for alt in document.alts],
                    "omitted": [part[:2] for part in document.omitted],
                    "fields": dict(document.metadata),
                }
                for index, document in enumerate(alignment.gold.collection.documents)
            ]
        )
    return str(alignment.gold.cache["report documents"])


def decisions(alignment: Alignment, evaluation: Evaluation) -> str:
    """Each document's decisions, less the veiled ones, as rows of [kind, gold place, run place].

    A kind is all that like decisions share. A place is a line and each span's start and length, the
    line and the starts as steps from the ones before; a run entity that is adrift has words for a length.
    """
    kinds: dict[tuple[object, ...], int] = {}
    described: list[dict[str, object]] = []
    rows: list[list[list[object]]] = [[] for _ in alignment.marks]
    raw: Memo[tuple[int, Span], Span] = alignment.gold.cache.setdefault(
        "report spans", Memo(lambda key: alignment.gold.documents[key[0]].raw_span(key[1]))
    )
    lines, last_start = [0, 0], 0

    def place(document: int, item: Item | None, side: int) -> list[object] | int:
        nonlocal last_start
        if item is None:
            return 0
        numbers: list[object] = [item.line - lines[side]]
        lines[side] = item.line
        for span in item.spans:
            start, end = raw[document, span]
            numbers += start - last_start, end - start if span[1] >= 0 else alignment.wording(document, span)
            last_start = start
        return numbers

    shown = as_shown(evaluation.decisions(with_veiled=False))
    for decision, link in islice(shown, MOST_DECISIONS):
        document, outcome, gold, run, valuation, weight, readings = decision
        key = (
            outcome,
            link and link.kind,
            valuation.places,
            valuation.working,
            valuation.amounts,
            weight,
            readings,
            gold and gold.label,
            run and (run.label, run.wording),
        )
        if key not in kinds:
            kinds[key] = len(described)
            described.append(_kind(decision, link.kind if link else "", evaluation.score_names))
        rows[document].append([kinds[key], place(document, gold, 0), place(document, run, 1)])
    return pack_json({"kinds": described, "rows": rows, "cut": MOST_DECISIONS if next(shown, None) else 0})


def _kind(decision: Decision, boundary: str, score_names: tuple[str, ...]) -> dict[str, object]:
    places, working = decision.valuation.places, decision.valuation.working
    labels = [item.label if item else "" for item in (decision.gold, decision.run)]
    counts = counts_of(decision, score_names)
    return {
        "outcome": decision.outcome,
        "boundary": boundary,
        "labels": labels,
        "wording": decision.run and decision.run.wording,
        "paths": sorted(label_paths(labels, [*places.rows, *places.run_rows])),
        "cells": places.cells,
        "readings": decision.readings,
        "sums": {name: arithmetic(working, decision.readings, decision.weight, counts[name]) for name in counts},
    }
