"""`semeval`, `overlap` and `token` on flat tags. What is alike is counted in bulk, and valued by the usual code."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from haremeval.measures import overlap, semeval, token
from haremeval.measures.evaluation import Decision, Entry, Evaluation
from haremeval.measures.flat import ABSENT, FlatCases
from haremeval.measures.judge import Judge
from haremeval.measures.recount import Couple, Labelled
from haremeval.model.document import Labels
from haremeval.tags.decoder import Chunks
from haremeval.text.joined import Ints


class _Flat(Evaluation):
    def __init__(self, cases: FlatCases, judge: Judge) -> None:
        self._cases, self._settings = cases, judge.settings
        self._gold_labels = [judge.seen[side.labels] for side in cases.gold_sides]
        self._run_labels = [judge.seen[side.labels] for side in cases.run_sides]

    def entries(self) -> list[Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> list[Entry]:
        return self._count(_unveiled(self._cases.gold, self._gold_labels), _unveiled(self._cases.run, self._run_labels))

    @abstractmethod
    def _count(self, gold: Chunks, run: Chunks) -> list[Entry]: ...

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        raise TypeError("only the document model knows where each decision stands")


class _FlatPairs(_Flat):
    """Entities that overlap at most one other are counted in bulk; the rest are paired as usual."""

    @abstractmethod
    def _couple(self, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]: ...

    def _sizes(self, gold: Chunks, run: Chunks) -> tuple[Ints, Ints]:
        """For pairs on different spans, stand-ins for how much they share and how much they cover together."""
        return np.ones_like(gold.starts), np.full_like(gold.starts, 2)

    def _count(self, gold: Chunks, run: Chunks) -> list[Entry]:
        grouped = self._cases.grouped
        (first_run, runs), (_, golds) = _overlaps(gold, run), _overlaps(run, gold)
        single = (runs == 1) & (np.append(golds, 0)[first_run] == 1)
        wanted, given = gold.only(single), run.only(first_run[single])
        same = (wanted.starts == given.starts) & (wanted.ends == given.ends)
        missed, spurious = gold.only(runs == 0), run.only(golds == 0)
        bulk = [
            (grouped(wanted.starts[same], wanted.codes[same], given.codes[same]), 1, 1),
            (grouped(missed.starts, missed.codes, ABSENT), 1, 1),
            (grouped(spurious.starts, ABSENT, spurious.codes), 1, 1),
        ]
        wanted, given = wanted.only(~same), given.only(~same)
        both, either = self._sizes(wanted, given)
        order = np.lexsort((both, either))
        changes = (np.diff(both[order]) | np.diff(either[order])).nonzero()[0] + 1
        for own in np.split(order, changes) if len(order) else ():
            bulk.append(
                (
                    grouped(wanted.starts[own], wanted.codes[own], given.codes[own]),
                    int(both[own[0]]),
                    int(either[own[0]]),
                )
            )
        entries: list[Entry] = []
        for groups, gold_end, run_end in bulk:
            for g, r, documents in groups:
                sample_gold = [] if g == ABSENT else [(0, gold_end, self._gold_labels[g])]
                sample_run = [] if r == ABSENT else [(0, run_end, self._run_labels[r])]
                entries += [(valuation, 1, documents) for _, _, valuation in self._couple(sample_gold, sample_run)]
        tangled_run = golds > 0
        tangled_run[first_run[single]] = False
        return entries + self._tangled(gold.only((runs > 0) & ~single), run.only(tangled_run))

    def _in_characters(self, *sides: Chunks) -> list[Chunks]:
        """With the tokens of these entities laid end to end."""
        tokens = np.unique(np.concatenate([side.tokens() for side in sides]))
        at = np.cumsum([0, *self._cases.widths(tokens)])
        return [
            side._replace(starts=at[tokens.searchsorted(side.starts)], ends=at[tokens.searchsorted(side.ends)])
            for side in sides
        ]

    def _tangled(self, gold: Chunks, run: Chunks) -> list[Entry]:
        if not len(gold.starts):
            return []
        wanted, given = (
            list(zip(side.starts.tolist(), side.ends.tolist(), map(labels.__getitem__, side.codes.tolist())))
            for side, labels in zip(self._in_characters(gold, run), (self._gold_labels, self._run_labels))
        )
        gold_documents, run_documents = (self._cases.documents_of(side.starts).tolist() for side in (gold, run))
        return [
            (valuation, 1, (run_documents[r or 0] if g is None else gold_documents[g],))
            for g, r, valuation in self._couple(wanted, given)
        ]


class _FlatSemeval(_FlatPairs):
    score_names = semeval.SCHEMES
    details = staticmethod(semeval.SemevalEvaluation.details)

    def _couple(self, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
        return semeval.couple(gold, run)


class _FlatOverlap(_FlatPairs):
    score_names = overlap.OverlapEvaluation.score_names
    details = staticmethod(overlap.OverlapEvaluation.details)

    def _couple(self, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
        return overlap.couple(gold, run, self._settings.min_overlap)

    def _sizes(self, gold: Chunks, run: Chunks) -> tuple[Ints, Ints]:
        gold, run = self._in_characters(gold, run)
        both = np.minimum(gold.ends, run.ends) - np.maximum(gold.starts, run.starts)
        return both, np.maximum(gold.ends, run.ends) - np.minimum(gold.starts, run.starts)


class _FlatToken(_Flat):
    score_names = token.TokenEvaluation.score_names
    details = staticmethod(token.TokenEvaluation.details)

    def _count(self, gold: Chunks, run: Chunks) -> list[Entry]:
        dense = np.full((2, max(side.ends.max(initial=0) for side in (gold, run))), ABSENT, np.int32)
        for row, side in zip(dense, (gold, run)):
            row[side.tokens()] = side.codes.repeat(side.ends - side.starts)
        words = (dense != ABSENT).any(axis=0).nonzero()[0]
        wanted, given = (
            [token.single_labels(each) for each in (*side, ())] for side in (self._gold_labels, self._run_labels)
        )
        return [
            (valuation, 1, documents)
            for g, r, documents in self._cases.grouped(words, dense[0, words], dense[1, words])
            for _, _, valuation in token.on_one_word(wanted[g], given[r])
        ]


FLAT_RECOUNTS: dict[str, Callable[[FlatCases, Judge], Evaluation]] = {
    "semeval": _FlatSemeval,
    "overlap": _FlatOverlap,
    "token": _FlatToken,
}


def _unveiled(chunks: Chunks, labels: list[Labels]) -> Chunks:
    return chunks if all(labels) else chunks.only(np.array(list(map(bool, labels)))[chunks.codes])


def _overlaps(ours: Chunks, theirs: Chunks) -> tuple[Ints, Ints]:
    """For each of our entities, the first of theirs that overlaps it, and how many do."""
    first = theirs.ends.searchsorted(ours.starts, "right")
    return first, theirs.starts.searchsorted(ours.ends) - first
