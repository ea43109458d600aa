"""A short cut for two sides of flat tags on the same tokens: cases found with arrays, not documents.

Only the grouping happens here. The cases are decided by the same code as any others.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from haremeval.align.flat import FlatPair
from haremeval.measures.cases import LONE, UNMATCHED, Shape, Side
from haremeval.measures.evaluation import Entry
from haremeval.measures.judge import Judge
from haremeval.measures.semeval import Labelled, SemevalEvaluation, couple
from haremeval.model.document import Labels
from haremeval.model.labels import parse_labels
from haremeval.tags.decoder import Chunks, Ints, same_span

_ABSENT = -1


class FlatCases:
    def __init__(self, pair: FlatPair) -> None:
        self.gold, self.run, self.widths = pair.gold, pair.run, pair.widths
        self._pair = pair
        self.gold_sides, self.run_sides = (
            [Side(pair.labeller.resolved[parse_labels(label)]) for label in side.labels]
            for side in (pair.gold, pair.run)
        )

    def documents_of(self, starts: Ints) -> Ints:
        return self._pair.documents.take(self._pair.starts.searchsorted(starts, "right") - 1)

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
            for g, r, documents in self.grouped(gold.starts, gold.codes, np.append(run.codes, _ABSENT)[partners])
        }
        alone = np.ones(len(run.starts) + 1, np.bool_)
        alone[partners] = False
        extra = run.only(alone[:-1])
        for _, r, documents in self.grouped(extra.starts, _ABSENT, extra.codes):
            shapes[UNMATCHED, (), (run_sides[r],)] = documents
        return shapes


class FlatSemeval(SemevalEvaluation):
    """Entities that overlap at most one other are counted in bulk; the rest are paired as usual."""

    def __init__(self, cases: FlatCases, judge: Judge) -> None:
        self._cases = cases
        self._gold_labels = [judge.seen[side.labels] for side in cases.gold_sides]
        self._run_labels = [judge.seen[side.labels] for side in cases.run_sides]

    def entries(self) -> Iterable[Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> list[Entry]:
        cases = self._cases
        gold, run = _unveiled(cases.gold, self._gold_labels), _unveiled(cases.run, self._run_labels)
        (first_run, runs), (_, golds) = _overlaps(gold, run), _overlaps(run, gold)
        single = (runs == 1) & (np.append(golds, 0)[first_run] == 1)
        wanted, given = gold.only(single), run.only(first_run[single])
        same = (wanted.starts == given.starts) & (wanted.ends == given.ends)
        missed, spurious = gold.only(runs == 0), run.only(golds == 0)
        bulk = [
            (cases.grouped(wanted.starts[same], wanted.codes[same], given.codes[same]), 1),
            (cases.grouped(wanted.starts[~same], wanted.codes[~same], given.codes[~same]), 2),
            (cases.grouped(missed.starts, missed.codes, _ABSENT), 1),
            (cases.grouped(spurious.starts, _ABSENT, spurious.codes), 1),
        ]
        entries: list[Entry] = []
        for groups, run_end in bulk:
            for g, r, documents in groups:
                sample_gold = [] if g == _ABSENT else [(0, 1, self._gold_labels[g])]
                sample_run = [] if r == _ABSENT else [(0, run_end, self._run_labels[r])]
                entries += [(valuation, 1, documents) for _, _, valuation in couple(sample_gold, sample_run)]
        tangled_run = golds > 0
        tangled_run[first_run[single]] = False
        return entries + self._tangled(gold.only((runs > 0) & ~single), run.only(tangled_run))

    def _tangled(self, gold: Chunks, run: Chunks) -> list[Entry]:
        if not len(gold.starts):
            return []
        # Overlaps are measured in characters, so lay the tokens of these entities end to end.
        tokens = np.array(
            sorted(
                {
                    t
                    for side in (gold, run)
                    for a, b in zip(side.starts.tolist(), side.ends.tolist())
                    for t in range(a, b)
                }
            )
        )
        at = np.cumsum([0, *self._cases.widths(tokens)])

        def labelled(side: Chunks, labels: list[Labels]) -> list[Labelled]:
            starts, ends = at[tokens.searchsorted(side.starts)], at[tokens.searchsorted(side.ends)]
            return list(zip(starts.tolist(), ends.tolist(), map(labels.__getitem__, side.codes.tolist())))

        gold_documents, run_documents = (self._cases.documents_of(side.starts).tolist() for side in (gold, run))
        return [
            (valuation, 1, (run_documents[r or 0] if g is None else gold_documents[g],))
            for g, r, valuation in couple(labelled(gold, self._gold_labels), labelled(run, self._run_labels))
        ]


def _unveiled(chunks: Chunks, labels: list[Labels]) -> Chunks:
    return chunks if all(labels) else chunks.only(np.array(list(map(bool, labels)))[chunks.codes])


def _overlaps(ours: Chunks, theirs: Chunks) -> tuple[Ints, Ints]:
    """For each of our entities, the first of theirs that overlaps it, and how many do."""
    first = theirs.ends.searchsorted(ours.starts, "right")
    return first, theirs.starts.searchsorted(ours.ends) - first
