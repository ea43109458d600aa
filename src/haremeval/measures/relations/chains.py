"""Finding the declared relations from which an inferred one follows."""

from collections import deque
from collections.abc import Iterable, Mapping

from haremeval.measures.relations.closure import IDENT
from haremeval.measures.relations.graphs import Link, Vertex

_PASSES_THROUGH = {"inclui": "inclui", "incluido": "incluido", "sede_de": "inclui", "ocorre_em": "incluido"}
_State = tuple[Vertex, bool]
"""A vertex, and whether the relation's own name has been used on the way there."""


class Chains:
    def __init__(self, links: Iterable[Link], inverses: Mapping[str, str]) -> None:
        self._steps: dict[Vertex, list[tuple[str, Vertex, Link]]] = {}
        for link in links:
            if link.source[1] in link.source[0].facets:
                self._steps.setdefault(link.source, []).append((link.name, link.target, link))
                if link.name in inverses:
                    self._steps.setdefault(link.target, []).append((inverses[link.name], link.source, link))
        self._searched: tuple[Vertex, str] | None = None
        self._came_from: dict[_State, tuple[_State, Link] | None] = {}

    def find(self, source: Vertex, name: str, target: Vertex) -> list[Link]:
        """A shortest chain of declared relations, as they were written."""
        if self._searched != (source, name):
            self._search(source, name)
        chain = []
        step = self._came_from.get((target, True))
        while step:
            chain.append(step[1])
            step = self._came_from[step[0]]
        return chain[::-1]

    def _search(self, source: Vertex, name: str) -> None:
        self._searched, self._came_from = (source, name), {(source, False): None}
        free = (IDENT, _PASSES_THROUGH.get(name))
        queue = deque(self._came_from)
        while queue:
            vertex, used = state = queue.popleft()
            for step, reached, link in self._steps.get(vertex, ()):
                following = reached, used or step == name
                if (step in free or (step == name and not used)) and following not in self._came_from:
                    self._came_from[following] = state, link
                    queue.append(following)
