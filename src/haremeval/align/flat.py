"""The one shortcut: two sides of flat tags on the same tokens need no documents to be compared."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from haremeval.model.document import Entity, Labels
from haremeval.model.labels import Labeller, parse_labels
from haremeval.tags.decoder import Chunks, same_span
from haremeval.tags.documents import unescaped
from haremeval.tags.tagged import Tagged
from haremeval.text.joined import Ints
from haremeval.text.positions import ink_of

if TYPE_CHECKING:
    from haremeval.align.flat_spans import FlatSpans


class FlatPair(NamedTuple):
    """`documents` numbers the document that begins at each of `starts`.

    Tags have the gold's `tokens`. Spans count characters; they keep the `spans` that they came from.
    """

    gold: Chunks
    run: Chunks
    labeller: Labeller
    tokens: Tagged | None
    starts: Ints
    documents: Ints
    spans: "FlatSpans | None" = None

    @property
    def size(self) -> int:
        return int(self.documents.max(initial=-1)) + 1

    def documents_of(self, starts: Ints) -> Ints:
        return self.documents.take(self.starts.searchsorted(starts, "right") - 1)

    def widths(self, tokens: Ints) -> list[int]:
        """The ink length of each of these tokens."""
        return _widths(self.tokens, tokens) if self.tokens else [1] * len(tokens)


def _widths(side: Tagged, tokens: Ints) -> list[int]:
    if side.text is None or not len(tokens):
        return [1] * len(tokens)
    return [len(ink_of(word)) for word in unescaped(" ".join(side.words_at(tokens))).split(" ")]


def document_numbers(gold: Tagged) -> Ints | None:
    """For each mark or sentence, its document. None where an ID repeats that may not."""
    numbers: dict[object, int] = {}
    found = [
        numbers.setdefault(row if mark.id is None else mark.id, len(numbers)) for row, mark in enumerate(gold.marks)
    ]
    if len(numbers) < len(found) and not gold.origin.in_rows:
        return None
    return np.array(found, np.intp) if found else np.arange(len(gold.bounds) - 1)


def has_blank_edge(gold: Tagged, *sides: Chunks) -> bool:
    """Whether an entity begins or ends with a token of white space, which has no position."""
    if not gold.may_have_blanks or gold.text is None:
        return False
    text = "\n".join(gold.sentences)
    if not any(space in text for space in "\xa0\t\r▁\u2009\u200a\u2002\u2003\u202f\u2028\u3000\x85"):
        return False
    return 0 in _widths(gold, np.concatenate([edges for side in sides for edges in (side.starts, side.ends - 1)]))


def count_labels(chunks: Chunks) -> Counter[Labels]:
    written: Counter[Labels] = Counter()
    for label, times in zip(chunks.labels, np.bincount(chunks.codes).tolist()):
        if times:
            written[parse_labels(label)] += times
    return written


def entities_of(side: Tagged, chunks: Chunks) -> Iterator[Entity]:
    """Their labels and lines alone, for messages."""
    labels = list(map(parse_labels, chunks.labels))
    lines = np.zeros_like(chunks.starts) if side.lines is None else side.lines[chunks.starts]
    for code, line in zip(chunks.codes.tolist(), lines.tolist()):
        yield Entity(0, 0, labels[code], line)


def likeness(pair: FlatPair) -> tuple[float, bool, bool]:
    """As `answer` tells it of documents: the run's share that the gold has, and whether it is a copy or equal."""
    resolved = pair.labeller.resolved
    partners = same_span(pair.gold, pair.run)

    def compared(depth: int | None) -> tuple[int, Ints, Ints]:
        numbers: dict[object, int] = {}
        gold, run = (
            np.array(
                [numbers.setdefault(resolved[parse_labels(each)][0][:depth], len(numbers)) for each in side.labels],
                np.intp,
            )[side.codes]
            for side in (pair.gold, pair.run)
        )
        return int((gold[partners >= 0] == run[partners[partners >= 0]]).sum()), gold, run

    shared, gold, run = compared(1)
    is_equal = compared(None)[0] == len(gold) == len(run)
    is_whole = bool((partners[slice(None) if pair.labeller.tagset.own else np.isin(gold, run)] >= 0).all())
    return shared / (len(run) or 1), is_equal or (0 < shared == len(run) and is_whole), is_equal
