"""Counting the relations that the gold and a run share, once both are expanded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from haremeval.errors import excerpt, unknown
from haremeval.measures.cases import Cases
from haremeval.measures.evaluation import (
    CORRECT,
    MISSING,
    SPURIOUS,
    Decision,
    Entry,
    Evaluation,
    Item,
    Valuation,
    places_of,
)
from haremeval.measures.judge import Veil
from haremeval.measures.relations.chains import Chains
from haremeval.measures.relations.closure import Closure, bits
from haremeval.measures.relations.graphs import DocumentGraphs, Link, Owner, Vertex
from haremeval.measures.relations.notation import Facet, NotationReader
from haremeval.memo import Memo
from haremeval.model.tagset import BASIC_RELATIONS
from haremeval.text.positions import Span

OTHER = "outra"
RELATION_SCENARIOS = {
    "all": (*BASIC_RELATIONS, OTHER),
    "basic": BASIC_RELATIONS,
    "identity": ("ident",),
    "inclusion": ("inclui", "incluido"),
    "location": ("sede_de", "ocorre_em"),
}


def selected_relations(scenario: str) -> frozenset[str]:
    return frozenset(RELATION_SCENARIOS.get(scenario) or scenario.split(","))


def parse_relations(text: str, known: Iterable[str]) -> str:
    """A relation scenario, given as names of scenarios or of relations, in one spelling."""
    valid = {*known, *RELATION_SCENARIOS["all"]}
    names: set[str] = set()
    for item in text.lower().replace(",", " ").replace(";", " ").split() or [""]:
        if item not in valid and item not in RELATION_SCENARIOS:
            raise unknown("relation", item, [*RELATION_SCENARIOS, *sorted(valid)])
        names.update(RELATION_SCENARIOS.get(item, [item]))
    named = [name for name, members in RELATION_SCENARIOS.items() if names == set(members)]
    return named[0] if named else ",".join(sorted(names))


_End = tuple[int, Facet]
"""A selected gold entity's number, and a facet."""
_Bundle = tuple[str, Facet, Facet]
"""A relation's own name, and its source's and target's facets."""


class _Side:
    """One side's edges in one component: expanded, selected, and renamed to the gold's entities."""

    def __init__(self, links: list[Link], inverses: Mapping[str, str], numbers: dict[Owner, int]) -> None:
        self.links = links
        self.vertices = list(dict.fromkeys(vertex for link in links for vertex in (link.source, link.target)))
        index = {vertex: number for number, vertex in enumerate(self.vertices)}
        nodes = sum(1 << number for number, (owner, facet) in enumerate(self.vertices) if facet in owner.facets)
        self.closure = Closure([(index[link[0]], link[1], index[link[2]]) for link in links], nodes, inverses)
        self.ends = [_rename(vertex, numbers) for vertex in self.vertices]

    def _targets(self, vertices: int) -> dict[Facet, int]:
        targets: dict[Facet, int] = {}
        for vertex in bits(vertices):
            if end := self.ends[vertex]:
                targets[end[1]] = targets.get(end[1], 0) | 1 << end[0]
        return targets

    def edges(self, selected: frozenset[str]) -> dict[tuple[int, str], dict[_Bundle, int]]:
        """For each source and counted name, the targets of each bundle."""
        edges: dict[tuple[int, str], dict[_Bundle, int]] = {}
        renamed: Memo[int, dict[Facet, int]] = Memo(self._targets)
        for name, rows in self.closure.graph.items():
            counted = name if name in BASIC_RELATIONS else OTHER
            for vertex, row in rows.items() if counted in selected or name in selected else ():
                if end := self.ends[vertex]:
                    source, ours = end
                    bundles = edges.setdefault((source, counted), {})
                    for theirs, targets in renamed[self.closure.key(vertex, row)].items():
                        targets = targets & ~(1 << source) if theirs == ours else targets
                        bundles[name, ours, theirs] = bundles.get((name, ours, theirs), 0) | targets
        return edges

    @cached_property
    def _vertices_of(self) -> dict[_End | None, list[int]]:
        found: dict[_End | None, list[int]] = {}
        for vertex, end in enumerate(self.ends):
            found.setdefault(end, []).append(vertex)
        return found

    def origin(self, source: int, bundle: _Bundle, target: int) -> tuple[Vertex, Vertex]:
        """The vertices of an edge before they were renamed."""
        rows = self.closure.graph[bundle[0]]
        firsts, seconds = self._vertices_of[source, bundle[1]], self._vertices_of[target, bundle[2]]
        first, second = next((a, b) for a in firsts for b in seconds if rows.get(a, 0) >> b & 1)
        return self.vertices[first], self.vertices[second]


def _rename(vertex: Vertex, numbers: dict[Owner, int]) -> _End | None:
    owner, facet = vertex
    narrowed = facet & owner.kept if facet and owner.kept else facet or owner.kept
    if owner.partner is None or (facet and not narrowed):
        return None
    return numbers.setdefault(owner.partner, len(numbers)), narrowed


def _layers(masks: Iterable[int]) -> list[int]:
    """Layer n holds the targets that more than n of the masks hold."""
    layers: list[int] = []
    for mask in masks:
        for depth, layer in enumerate(layers):
            layers[depth], mask = layer | mask, layer & mask
        if mask:
            layers.append(mask)
    return layers


def _tally(gold: dict[_Bundle, int], run: dict[_Bundle, int]) -> Iterator[tuple[str, int]]:
    """How many edges of one source and name have each outcome."""
    for wanted, given in zip_longest(_layers(gold.values()), _layers(run.values()), fillvalue=0):
        targets = {CORRECT: wanted & given, MISSING: wanted & ~given, SPURIOUS: given & ~wanted}
        yield from ((outcome, each.bit_count()) for outcome, each in targets.items() if each)


class _Component(NamedTuple):
    sides: tuple[_Side, _Side]
    owners: list[Owner]


class RelationEvaluation(Evaluation):
    score_names = ("relations",)

    def __init__(self, cases: Cases, veil: Veil, selected: frozenset[str]) -> None:
        self._cases, self._veil, self._selected = cases, veil, selected
        self._valuations: Memo[tuple[str, str], Valuation] = Memo(lambda key: _valuation(*key, ""))

    def _components(self) -> Iterator[tuple[int, _Component]]:
        alignment, veil = self._cases.alignment, self._veil
        readers = [
            NotationReader(name, alignment.gold.labeller, as_original=veil.rules.relations_by_side)
            for name in (alignment.gold.collection.name, alignment.run.name)
        ]
        for index in range(len(alignment.marks)):
            for gold, run in DocumentGraphs(self._cases, index, veil, readers).components():
                numbers: dict[Owner, int] = {}
                sides = _Side(gold, veil.tagset.inverses, numbers), _Side(run, veil.tagset.inverses, numbers)
                yield index, _Component(sides, list(numbers))
        self.notices = readers[0].notices + readers[1].notices

    def entries(self) -> list[Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> list[Entry]:
        counts: Counter[tuple[int, Valuation]] = Counter()
        for index, _, valuation, count in self.located():
            counts[index, valuation] += count
        return [(valuation, count, (index,)) for (index, valuation), count in counts.items()]

    def located(self) -> Iterator[tuple[int, Span, Valuation, int]]:
        """Counted for each source at once, never pair by pair."""
        for index, component in self._components():
            gold, run = (side.edges(self._selected) for side in component.sides)
            for source, name in gold.keys() | run.keys():
                span = component.owners[source].span
                for outcome, count in _tally(gold.get((source, name), {}), run.get((source, name), {})):
                    yield index, span, self._valuations[outcome, name], count

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        for index, component in self._components():
            yield from _Explainer(self._cases, index, component, self._veil.tagset.inverses).decisions(self._selected)


def _valuation(outcome: str, name: str, working: str) -> Valuation:
    amounts = {CORRECT: (1, 1, 1), MISSING: (1, 0, 0), SPURIOUS: (0, 1, 0)}[outcome]
    places = places_of((name,) * amounts[0], (name,) * amounts[1])
    return Valuation(outcome, amounts, places, working=working)


class _Explainer:
    def __init__(self, cases: Cases, index: int, component: _Component, inverses: Mapping[str, str]) -> None:
        self._alignment, self._index, self._component = cases.alignment, index, component
        self._chains = [Chains(side.links, inverses) for side in component.sides]
        self._wording: Memo[Owner, str] = Memo(lambda owner: excerpt(self._alignment.wording(index, owner.span), 40))

    def decisions(self, selected: frozenset[str]) -> Iterator[Decision]:
        owners = self._component.owners
        edges = [side.edges(selected) for side in self._component.sides]
        for key in sorted(edges[0].keys() | edges[1].keys(), key=lambda key: (owners[key[0]].span, key)):
            source, name = key
            by_target: Memo[int, tuple[list[_Bundle], list[_Bundle]]] = Memo(lambda _: ([], []))
            for side in (0, 1):
                for bundle, targets in sorted(edges[side].get(key, {}).items(), key=_bundle_order):
                    for target in bits(targets):
                        by_target[target][side].append(bundle)
            for target in sorted(by_target, key=lambda target: owners[target].span):
                gold, run = by_target[target]
                # Those that agree in name and facets are shown side by side.
                gold, run = sorted(gold, key=lambda b: b not in run), sorted(run, key=lambda b: b not in gold)
                for wanted, given in zip_longest(gold, run):
                    gold_item, gold_chain = self._item(0, source, wanted, target)
                    run_item, run_chain = self._item(1, source, given, target)
                    outcome = CORRECT if wanted and given else MISSING if wanted else SPURIOUS
                    working = "; ".join(filter(None, (gold_chain, run_chain)))
                    yield Decision(self._index, outcome, gold_item, run_item, _valuation(outcome, name, working))

    def _item(self, side: int, source: int, bundle: _Bundle | None, target: int) -> tuple[Item | None, str]:
        if bundle is None:
            return None, ""
        first, second = self._component.sides[side].origin(source, bundle, target)
        chain, length = self._chains[side].find(first, bundle[0], second)
        is_declared = [link[:3] for link in chain] == [(first, bundle[0], second)]
        if is_declared:
            how = "declared"
        else:
            steps = [f"{self._wording[a[0]]} {name} {self._wording[b[0]]}" for a, name, b, _ in chain]
            more = length - len(steps)
            how = "inferred from " + " + ".join(steps) + (f" + {more} more" if more else "")
        facets = " → ".join("|".join(sorted(facet)) or "*" for facet in bundle[1:])
        item = Item(
            (first[0].span, second[0].span),
            f"{bundle[0]} ({facets})",
            chain[0].line if chain else first[0].line,
        )
        return item, f"{('gold', 'run')[side]}: {how}"


def _bundle_order(entry: tuple[_Bundle, int]) -> tuple[str, list[str], list[str]]:
    name, ours, theirs = entry[0]
    return name, sorted(ours), sorted(theirs)
