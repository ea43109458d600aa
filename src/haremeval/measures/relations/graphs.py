"""One document's two graphs: their nodes, their declared edges, and which entities pair."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from haremeval.measures.cases import Cases
from haremeval.measures.judge import Veil
from haremeval.measures.relations.closure import IDENT, Partition
from haremeval.measures.relations.notation import Declared, Facet, NotationReader, categories, facet_of
from haremeval.model.document import Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.text.positions import Span

WILDCARD: Facet = frozenset()


class Owner:
    """An entity as relations see it, or the entities on one span."""

    __slots__ = ("facets", "kept", "line", "partner", "span", "written")

    def __init__(self, span: Span, line: int, written: Facet = WILDCARD, facets: Sequence[Facet] = ()) -> None:
        self.span = span
        self.line = line
        self.written = written
        """Its categories before the scenario."""
        self.facets = facets
        """Those of its nodes; it has none if the scenario or an omitted stretch removes it."""
        self.partner: Owner | None = None
        """If it is selected, the gold entity that it stands for."""
        self.kept = WILDCARD
        """If it is selected, its categories after narrowing."""


Vertex = tuple[Owner, Facet]


class Link(NamedTuple):
    source: Vertex
    name: str
    target: Vertex
    line: int


class DocumentGraphs:
    def __init__(self, cases: Cases, index: int, veil: Veil, readers: Sequence[NotationReader]) -> None:
        alignment, layout = cases.alignment, cases.layouts[index]
        self._veil, self._by_side = veil, veil.rules.relations_by_side
        self._labeller: Labeller = alignment.gold.labeller
        gold = alignment.gold.documents[index]
        entities = gold.document.all_entities()
        spans = layout.trimmed(gold.spans(entities))
        marks = alignment.marks[index]
        declared = (
            readers[0].read(entities, [entity.start for entity in entities]),
            readers[1].read(marks.entities, [span[0] for span in marks.spans]),
        )
        scored = len(entities) - len(gold.document.omitted_entities())
        groups: dict[tuple[Span, bool, int], list[Entity]] = {}
        for number, (span, entity) in enumerate(zip(spans, entities)):
            groups.setdefault((span, number < scored, number if self._by_side else 0), []).append(entity)
        gold_owners: dict[int, Owner] = {}
        run_owners: dict[int, Owner] = {}
        on_span: dict[Span, list[Owner]] = {}
        unknown = set()
        for (span, is_scored, _), group in groups.items():
            owner = self._owner(span, group, is_scored, veil.keeps_bare_gold, whole=False)
            gold_owners.update(dict.fromkeys(map(id, group), owner))
            if owner.facets:
                on_span.setdefault(span, []).append(owner)
            elif is_scored and not owner.written:
                unknown.add(span)
        for span, marked in cases.run[index].items():
            counts = span in on_span or not (span in unknown or (layout.omitted and layout.is_omitted(span)))
            owner = self._owner(span, marked, counts, veil.keeps_bare_run, whole=self._by_side)
            run_owners.update(dict.fromkeys(map(id, marked), owner))
            for partner in on_span.get(span, ()) if owner.facets else ():
                _select(partner, owner)
        self.gold, self.run = (list(self._links(declared[0], gold_owners)), list(self._links(declared[1], run_owners)))

    def _owner(self, span: Span, group: Sequence[Entity], counts: bool, keeps_bare: bool, *, whole: bool) -> Owner:
        labels: Labels = tuple(label for entity in group for label in self._labeller.resolved[entity.labels])
        left = facet_of(self._veil.seen[labels])
        facets: Sequence[Facet] = ()
        if counts and (left or (keeps_bare and not labels)):
            facets = (left,) if whole or not left else _singly(left)
        return Owner(span, group[0].line, facet_of(labels), facets)

    def _links(self, declared: list[Declared], owners: dict[int, Owner]) -> Iterator[Link]:
        strangers: dict[str, Owner] = {}
        for source, name, target, facets in declared:
            first = owners[id(source)]
            if isinstance(target, str):
                second = strangers.setdefault(target, Owner((0, 0), source.line))
            else:
                second = owners[id(target)]
            if self._by_side:
                ends = [facets or (first.written, second.written)]
            else:
                wanted = facets or tuple(categories(end, self._labeller) for end in (source, target))  # type: ignore[arg-type]
                ends = list(product(_each(wanted[0], first), _each(wanted[1], second)))
                if name == IDENT and not facets:
                    ends = [(ours, theirs) for ours, theirs in ends if ours == theirs] or ends
            for ours, theirs in ends:
                source_facet, target_facet = self._in_scenario(ours), self._in_scenario(theirs)
                if source_facet is not None and target_facet is not None:
                    yield Link((first, source_facet), name, (second, target_facet), source.line)

    def _in_scenario(self, facet: Facet) -> Facet | None:
        scenario = self._veil.scenario
        return facet if scenario.total or not facet else facet.intersection(scenario.tree) or None

    def components(self) -> list[tuple[list[Link], list[Link]]]:
        """The gold's and the run's links, in groups that share no entity and so can be scored apart."""
        partition: Partition[Owner] = Partition()
        for (source, _), _, (target, _), _ in self.gold + self.run:
            partition.join(source.partner or source, target.partner or target)
        groups: dict[Owner, tuple[list[Link], list[Link]]] = {}
        for side, links in enumerate((self.gold, self.run)):
            for link in links:
                source = link.source[0]
                groups.setdefault(partition.find(source.partner or source), ([], []))[side].append(link)
        return list(groups.values())


@lru_cache(maxsize=4096)
def _singly(facet: Facet) -> Sequence[Facet]:
    return tuple(frozenset([name]) for name in sorted(facet))


def _each(facet: Facet, owner: Owner) -> Sequence[Facet]:
    """One facet for each category. A bare entity has only its wildcard, whatever a relation calls it."""
    return _singly(facet or owner.written) if owner.written else [WILDCARD]


def _select(gold: Owner, run: Owner) -> None:
    """Pair two entities on one span if they share a category or either has none, and narrow them."""
    wanted, given = WILDCARD.union(*gold.facets), WILDCARD.union(*run.facets)
    shared = wanted & given
    if shared or not wanted or not given:
        gold.partner = run.partner = gold
        gold.kept, run.kept = shared or wanted, shared or given
