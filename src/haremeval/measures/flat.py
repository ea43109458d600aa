"""A short cut for two sides of flat tags on the same tokens: cases found with arrays, not documents.

Only the grouping happens here. The cases are decided by the same code as any others.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from haremeval.align.flat import FlatPair
from haremeval.measures.cases import LONE, UNMATCHED, Shape, Side
from haremeval.model.labels import parse_labels
from haremeval.tags.decoder import same_span
from haremeval.text.joined import Ints

ABSENT = -1


class FlatCases:
    def __init__(self, pair: FlatPair) -> None:
        self.gold, self.run, self.widths, self.documents_of = pair.gold, pair.run, pair.widths, pair.documents_of
        self.gold_sides, self.run_sides = (
            [Side(pair.labeller.resolved[parse_labels(label)]) for label in side.labels]
            for side in (pair.gold, pair.run)
        )

    def grouped(
        self, starts: Ints, gold_codes: Ints | int, run_codes: Ints | int
    ) -> Iterator[tuple[int, int, Sequence[int]]]:
        """Each pair of label codes, with the documents of the entities that have it."""
        width = len(self.run.labels) + 1
        keys = np.zeros(len(starts), np.intp) + (gold_codes + 1) * width + run_codes + 1
        if len(keys):
            order = keys.astype(np.min_scalar_type(keys.max())).argsort(kind="stable")
            keys, documents = keys[order], self.documents_of(starts)[order]
            firsts = np.flatnonzero(np.diff(keys, prepend=-1))
            for key, each in zip(keys[firsts].tolist(), np.split(documents, firsts[1:])):
                yield key // width - 1, key % width - 1, each  # type: ignore[misc]

    @cached_property
    def shapes(self) -> dict[Shape, Sequence[int]]:
        gold, run = self.gold, self.run
        partners = same_span(gold, run)
        run_sides = [*self.run_sides, None]
        shapes: dict[Shape, Sequence[int]] = {
            (LONE, (self.gold_sides[g],), (run_sides[r],)): documents
            for g, r, documents in self.grouped(gold.starts, gold.codes, np.append(run.codes, ABSENT)[partners])
        }
        alone = np.ones(len(run.starts) + 1, np.bool_)
        alone[partners] = False
        extra = run.only(alone[:-1])
        for _, r, documents in self.grouped(extra.starts, ABSENT, extra.codes):
            shapes[UNMATCHED, (), (run_sides[r],)] = documents
        return shapes
