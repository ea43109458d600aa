"""Which decisions are to be explained, and in which documents they may be."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from haremeval.align.placement import Alignment
from haremeval.errors import unknown
from haremeval.measures.boundaries import KINDS
from haremeval.measures.evaluation import CORRECT, ERRORS, MISSING, SPURIOUS, WRONG_BOUNDARY, Evaluation, Valuation
from haremeval.measures.explanation import Explanation, document_name, explain, label_paths, named
from haremeval.model.labels import parse_labels, show
from haremeval.model.tagset import Tagset, fold

if TYPE_CHECKING:
    from haremeval.align.flat import FlatPair


class Findings(NamedTuple):
    """Decisions, with the names that a filter might have used, in all of the gold or in a part."""

    decisions: list[Explanation]
    documents: list[str]
    labels: set[str]

    def extend(self, other: "Findings") -> None:
        self.decisions.extend(other.decisions)
        self.documents.extend(other.documents)
        self.labels.update(other.labels)


class Filter(NamedTuple):
    """An empty field leaves none out. `first` is the index in the whole gold of the first document at hand."""

    documents: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    labels: Sequence[str] = ()
    first: int = 0

    def find(self, alignment: Alignment, evaluation: Evaluation) -> Findings:
        names = [document_name(alignment, index, self.first) for index in range(len(alignment.marks))]
        chosen = {index for index, name in enumerate(names) if name in self.documents} if self.documents else None
        decisions = list(explain(alignment, evaluation, names, chosen, () if self.labels else self.outcomes))
        if not self.labels:
            return Findings(decisions, names if self.documents else [], set())
        paths, labels = list(map(_paths_of, decisions)), set(map(fold, self.labels))
        wanted = [
            each
            for each, own in zip(decisions, paths)
            if labels & own and (not self.outcomes or each.outcome in self.outcomes or each.kind in self.outcomes)
        ]
        return Findings(
            wanted, names if self.documents else [], _labels(alignment.gold.tagset, evaluation).union(*paths)
        )

    def survey(self, pair: "FlatPair", evaluation: Evaluation) -> tuple[list[int], Findings]:
        """From flat counts: the documents that may have a wanted decision, and every name."""
        import numpy as np

        assert pair.spans, "only spans become documents"
        may_have, found = np.ones(pair.size, np.bool_), Findings([], [], set())

        def keep(lists: Iterable[Sequence[int]]) -> None:
            has = np.zeros_like(may_have)
            for each in lists:
                has[np.asarray(each, np.intp)] = True
            may_have[~has] = False

        if self.documents:
            found.documents.extend(map(named, pair.spans.ids, count(self.first)))
            keep([[index for index, name in enumerate(found.documents) if name in self.documents]])
        if self.outcomes and {CORRECT, *ERRORS, *KINDS}.issuperset(self.outcomes):
            # Either side of a wrong boundary may have been valued alone.
            is_of_boundaries = not {WRONG_BOUNDARY, *KINDS}.isdisjoint(self.outcomes)
            outcomes = {*self.outcomes, *(WRONG_BOUNDARY, MISSING, SPURIOUS) * is_of_boundaries}
            keep(documents for valuation, _, documents in evaluation.entries() if valuation.outcome in outcomes)
        if self.labels:
            labels, resolved = set(map(fold, self.labels)), pair.labeller.resolved
            lists = [each for valuation, _, each in evaluation.entries() if labels & _rows(valuation)]
            found.labels.update(_labels(pair.labeller.tagset, evaluation))
            for side in (pair.gold, pair.run):
                mapped = [show(resolved[parse_labels(name)]) for name in side.labels]
                paths = [label_paths(both, ()) for both in zip(side.labels, mapped)]
                found.labels.update(label_paths(mapped, ()))
                starts = side.starts[np.array([bool(labels & each) for each in paths])[side.codes]]
                lists.append(pair.documents_of(starts).tolist())
            keep(lists)
        return may_have.nonzero()[0].tolist(), found

    def checked(self, found: Findings) -> list[Explanation]:
        """The decisions of the whole gold, unless the filter names what it does not have."""
        for name in set(self.documents).difference(found.documents):
            raise unknown("document", name, found.documents)
        for name in set(map(fold, self.labels)) - found.labels:
            if "/" not in name or name.partition("/")[0] not in found.labels:
                raise unknown("label", name, sorted(found.labels))
        return found.decisions


def _rows(valuation: Valuation) -> set[str]:
    return set(map(fold, (*valuation.places.rows, *valuation.places.run_rows)))


def _labels(tagset: Tagset, evaluation: Evaluation) -> set[str]:
    return set(map(fold, tagset.tree)).union(*(_rows(valuation) for valuation, _, _ in evaluation.entries()))


def _paths_of(decision: Explanation) -> set[str]:
    return label_paths((side.label for side in (decision.gold, decision.run) if side), decision.rows)
