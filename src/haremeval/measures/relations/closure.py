"""Adding every relation that follows from the declared ones.

A vertex is a number and a set of vertices is the bits of an integer, so an identity class of thousands
of mentions is handled whole, never pair by pair.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from haremeval.memo import Memo

IDENT = "ident"
Rows = dict[int, int]
"""For each source, its targets."""
Edge = tuple[int, str, int]

COMPOSITIONS = (
    ("inclui", "inclui", "inclui"),
    ("inclui", "sede_de", "sede_de"),
    ("sede_de", "inclui", "sede_de"),
    ("incluido", "incluido", "incluido"),
)
"""first(A, B) and second(B, C) give third(A, C)."""

Thing = TypeVar("Thing", bound=Hashable)


def passing_through(name: str, inverses: Mapping[str, str]) -> set[str]:
    """The relations that compose with this one, or whose inverses compose with its inverse, to give it again."""

    def beside(result: str | None) -> set[str]:
        return {first if second == result else second for first, second, third in COMPOSITIONS if third == result}

    return beside(name) | {inverses[each] for each in beside(inverses.get(name)) if each in inverses}


def bits(mask: int) -> Iterator[int]:
    while mask:
        top = mask.bit_length() - 1
        yield top
        mask ^= 1 << top


class Partition(Generic[Thing]):
    """Disjoint sets."""

    def __init__(self) -> None:
        self._parents: dict[Thing, Thing] = {}

    def find(self, thing: Thing) -> Thing:
        parents = self._parents
        while (parent := parents.get(thing, thing)) != thing:
            parents[thing] = thing = parents.get(parent, parent)
        return thing

    def join(self, first: Thing, second: Thing) -> None:
        self._parents[self.find(first)] = self.find(second)


class Closure:
    """`nodes` are the vertices that may be a source. No edge is ever a loop."""

    def __init__(self, edges: Iterable[Edge], nodes: int, inverses: Mapping[str, str]) -> None:
        self._nodes = nodes
        self.graph: dict[str, Rows] = {}
        self._class_of: Rows = {}
        partition: Partition[int] = Partition()
        identical = set()
        for source, name, target in edges:
            if source != target and nodes >> source & 1:
                if name == IDENT:
                    partition.join(source, target)
                    identical |= {source, target}
                else:
                    self._add(name, source, 1 << target)
        classes: Rows = {}
        for vertex in identical:
            root = partition.find(vertex)
            classes[root] = classes.get(root, 0) | 1 << vertex
        self._class_of = {v: classes[partition.find(v)] for v in identical if nodes >> v & 1}
        self._classes = [list(bits(members & nodes)) for members in classes.values()]
        self._in_class = sum(classes.values()) & nodes
        self._expand(inverses)
        self.graph[IDENT] = {vertex: members ^ 1 << vertex for vertex, members in self._class_of.items()}

    def key(self, source: int, targets: int) -> int:
        """The targets, with the source put back if they reach into its own class, so that rows coincide."""
        return targets | 1 << source if targets & self._class_of.get(source, 0) & self._nodes else targets

    def _add(self, name: str, source: int, targets: int) -> bool:
        rows = self.graph.setdefault(name, {})
        old = rows.get(source, 0)
        new = (old | targets) & ~(1 << source)
        if new != old:
            rows[source] = new
        return new != old

    def _expand(self, inverses: Mapping[str, str]) -> None:
        changed = set(self.graph)
        while changed:
            names, changed = changed, set()
            for name in names:
                if self._classes:
                    while self._through_identity(name):
                        pass
                if name in inverses and self._invert(name, inverses[name]):
                    changed.add(inverses[name])
            for first, second, third in COMPOSITIONS:
                if (first in names or second in names) and self._compose(first, second, third):
                    changed.add(third)

    def _widen(self, targets: int) -> int:
        wide = 0
        while targets:
            members = self._class_of[targets.bit_length() - 1]
            wide |= members
            targets &= ~members
        return wide

    def _through_identity(self, name: str) -> bool:
        rows, changed = self.graph[name], False
        widened: Memo[int, int] = Memo(self._widen)
        for source, targets in list(rows.items()):
            if targets & self._in_class:
                changed |= self._add(name, source, widened[targets & self._in_class])
        for members in self._classes:
            shared = 0
            for member in members:
                shared |= rows.get(member, 0)
            for member in members if shared else ():
                changed |= self._add(name, member, shared)
        return changed

    def _by_targets(self, name: str) -> Rows:
        """For each distinct set of targets, its sources."""
        sources: Rows = {}
        for source, targets in self.graph.get(name, {}).items():
            key = self.key(source, targets)
            sources[key] = sources.get(key, 0) | 1 << source
        return sources

    def _invert(self, name: str, inverse: str) -> bool:
        changed = False
        for targets, sources in self._by_targets(name).items():
            for target in bits(targets & self._nodes):
                changed |= self._add(inverse, target, sources)
        return changed

    def _compose(self, first: str, second: str, third: str) -> bool:
        onward, changed = self.graph.get(second), False
        for middles, sources in self._by_targets(first).items() if onward else ():
            reached = 0
            for middle in bits(middles):
                reached |= self.graph[second].get(middle, 0)
            for source in bits(sources if reached else 0):
                changed |= self._add(third, source, reached)
        return changed
