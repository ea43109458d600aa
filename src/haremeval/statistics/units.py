"""Counts for each document, which is what resampling draws from."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from haremeval.align.flat import FlatPair
from haremeval.align.placement import Alignment
from haremeval.measures.evaluation import Evaluation

Floats = NDArray[np.float64]


_Part = tuple[Sequence[float], Sequence[int]]
"""Amounts, and the documents in which they count."""


def _by_document(parts: list[_Part], scores: Sequence[int], documents: int) -> Floats:
    table = np.zeros((len(scores), 2, documents))
    if not parts:
        return table
    lists = [each for _, each in parts]
    sizes = list(map(len, lists))
    if set(map(type, lists)) <= {list, tuple}:
        places = np.fromiter(chain.from_iterable(lists), np.intp, sum(sizes))
    else:
        places = np.concatenate(lists)
    amounts = np.array([each for each, _ in parts], float).T
    for row, score in zip(table, scores):
        gold, system, correct = amounts[3 * score : 3 * score + 3]
        row[0] = np.bincount(places, np.repeat(2 * correct, sizes), documents)
        row[1] = np.bincount(places, np.repeat(gold + system, sizes), documents)
    return table


def f1_parts(evaluation: Evaluation, documents: int) -> Floats:
    """For each score, F1's numerator (2 × correct) and denominator (gold + system) in each document."""
    parts: list[_Part] = [
        (valuation.amounts if weight == 1 else [amount * weight for amount in valuation.amounts], each)
        for valuation, weight, each in evaluation.entries()
    ]
    return _by_document(parts, range(len(evaluation.score_names)), documents)


def f1_parts_by_label(evaluation: Evaluation, score: str, documents: int) -> dict[str, Floats]:
    """The same for one score, label by label."""
    parts: dict[str, list[_Part]] = {}
    for valuation, weight, each in evaluation.entries():
        for label, amounts in valuation.places.share_out([amount * weight for amount in valuation.amounts]):
            parts.setdefault(label, []).append((amounts, each))
    index = [evaluation.score_names.index(score)]
    return {label: _by_document(parts[label], index, documents)[0] for label in sorted(parts)}


def unit_names(aligned: Alignment | FlatPair) -> list[str]:
    """Each document's ID. Tags keep their own order, and so have none."""
    if isinstance(aligned, Alignment):
        collection = aligned.gold.collection
        return [] if collection.tagging else [document.id or "" for document in collection.documents]
    spans = aligned.spans
    return [name or "" for name in spans.ids] if spans and not spans.sides[0].tagging else []


def in_id_order(names: Sequence[str], parts: Floats) -> Floats:
    """So that the order of documents in the gold does not move an interval."""
    return parts[..., sorted(range(len(names)), key=names.__getitem__)] if any(names) else parts
