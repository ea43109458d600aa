"""Finding the declared relations from which an inferred one follows."""

from collections import deque
from collections.abc import Iterable, Mapping

from haremeval.measures.relations.closure import IDENT, passing_through
from haremeval.measures.relations.graphs import Link, Vertex

_State = tuple[Vertex, bool]
"""A vertex, and whether the relation's own name has been used on the way there."""
_Chain = tuple[tuple[Link, ...], int]
"""A chain's first links, and how many it has in all."""
_MOST_LINKS_KEPT = 8


class Chains:
    def __init__(self, links: Iterable[Link], inverses: Mapping[str, str]) -> None:
        self._inverses = inverses
        self._steps: dict[Vertex, list[tuple[str, Vertex, Link]]] = {}
        for link in links:
            if link.source[1] in link.source[0].facets:
                self._steps.setdefault(link.source, []).append((link.name, link.target, link))
                if link.name in inverses:
                    self._steps.setdefault(link.target, []).append((inverses[link.name], link.source, link))
        self._searched: tuple[Vertex, str] | None = None
        self._chains: dict[_State, _Chain] = {}

    def find(self, source: Vertex, name: str, target: Vertex) -> _Chain:
        """A shortest chain of declared relations, as they were written."""
        if self._searched != (source, name):
            self._search(source, name)
        return self._chains.get((target, True), ((), 0))

    def _search(self, source: Vertex, name: str) -> None:
        self._searched, self._chains = (source, name), {(source, False): ((), 0)}
        free = {IDENT, *passing_through(name, self._inverses)}
        queue = deque(self._chains)
        while queue:
            vertex, used = state = queue.popleft()
            links, length = self._chains[state]
            for step, reached, link in self._steps.get(vertex, ()):
                following = reached, used or step == name
                if (step in free or (step == name and not used)) and following not in self._chains:
                    self._chains[following] = (*links, link)[:_MOST_LINKS_KEPT], length + 1
                    queue.append(following)
