"""Reading the relations that entities declare in COREL and TIPOREL."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from haremeval.align.gold import GoldDocument
from haremeval.errors import excerpt
from haremeval.measures.evaluation import Survey
from haremeval.model.document import Collection, Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.model.notices import Notice

Facet = frozenset[str]
"""A set of categories; the empty one is the wildcard of an entity that has none."""


class Declared(NamedTuple):
    """One declared relation. Facets are None in the short notation, where the entities supply them."""

    source: Entity
    name: str
    target: Entity | str
    """An ID that names no entity stays a string."""
    facets: tuple[Facet, Facet] | None


@lru_cache(maxsize=4096)
def facet_of(labels: Labels) -> Facet:
    return frozenset(label[0] for label in labels)


def categories(entity: Entity, labeller: Labeller) -> Facet:
    return facet_of(labeller.resolved[entity.labels])


class NotationReader:
    """`as_original` keeps the 2010 program's reading: single spaces, and both attributes required."""

    def __init__(self, file: str, labeller: Labeller, *, as_original: bool) -> None:
        self._file, self._labeller, self._as_original = file, labeller, as_original
        self.notices: list[Notice] = []

    def _note(self, problem: str, entity: Entity, detail: str) -> None:
        self.notices.append(Notice(problem, self._file, entity.line, detail))

    def read(self, entities: Sequence[Entity], starts: Sequence[int]) -> list[Declared]:
        """The relations among one document's entities, which start at the given places."""
        sources = [index for index, e in enumerate(entities) if "TIPOREL" in e.attributes or "COREL" in e.attributes]
        holders: dict[str | None, list[tuple[int, int]]] = {}
        for index in sorted(range(len(entities)), key=starts.__getitem__) if sources else ():
            holders.setdefault(entities[index].attributes.get("ID"), []).append((starts[index], index))
        declared = []
        for index in sources:
            source = entities[index]
            for name, identifier, facets in self._items(source):
                target: Entity | str = identifier
                if identifier not in holders:
                    self._note("a relation points to an ID that its document lacks", source, excerpt(identifier))
                else:
                    target = entities[_nearest(holders[identifier], starts[index], index)]
                    if len(holders[identifier]) > 1:
                        self._note("a COREL names a repeated ID, and takes the nearest entity", source, identifier)
                    self._check_facets(source, target, facets)
                if facets or not isinstance(target, str):
                    declared.append(Declared(source, name.lower(), target, facets))
        return declared

    def _check_facets(self, source: Entity, target: Entity, facets: tuple[Facet, Facet] | None) -> None:
        for entity, facet in zip((source, target), facets or ()):
            if entity.labels and not facet <= categories(entity, self._labeller):
                self._note("a relation names a category that its entity lacks", source, "|".join(sorted(facet)))

    def _items(self, entity: Entity) -> Iterator[tuple[str, str, tuple[Facet, Facet] | None]]:
        corel, tiporel = entity.attributes.get("COREL"), entity.attributes.get("TIPOREL")
        written = f'COREL="{corel or ""}" TIPOREL="{tiporel or ""}"'
        if not self._as_original:
            targets = (corel or "").split()
            items = (tiporel or "").split() or ["ident"] * len(targets)
        elif corel is None or tiporel is None:
            self._note("a lone COREL or TIPOREL is ignored by the lampada rules", entity, written)
            return
        else:
            targets, items = corel.split(" "), tiporel.split(" ")
        for item, target in zip_longest(items, targets):
            parts = (item or "").split("**")
            if len(parts) == 4 and parts[1] and parts[2]:
                yield parts[1], parts[2], (self._facet(parts[0]), self._facet(parts[3]))
            elif len(parts) > 1:
                self._note("a TIPOREL item is not CATEG**name**ID**CATEG, and is ignored", entity, excerpt(item))
            elif item and target:
                yield item, target, None
            elif item or target:
                self._note("COREL and TIPOREL do not line up, and an item is ignored", entity, written)

    def _facet(self, written: str) -> Facet:
        labels = tuple((name,) for name in written.split("|") if name)
        return facet_of(self._labeller.resolved[labels])


def _nearest(holders: list[tuple[int, int]], start: int, source: int) -> int:
    """The closest holder of an ID, the earlier on a tie, and itself only as a last resort."""
    if len(holders) == 1:
        return holders[0][1]
    at = bisect_left(holders, (start, source))
    around = [holder for holder in holders[max(at - 1, 0) : at + 2] if holder[1] != source]
    return min(around, key=lambda holder: abs(holder[0] - start))[1]


def annotations(gold: GoldDocument, labeller: Labeller) -> Iterator[tuple[object, ...]]:
    """The declared relations, with spans in place of IDs."""
    entities = gold.document.all_entities()
    reader = NotationReader("", labeller, as_original=False)
    for source, name, target, facets in reader.read(entities, [entity.start for entity in entities]):
        ends = [source] if isinstance(target, str) else [source, target]
        yield gold.spans(ends), name, list(map(sorted, facets or ()))


def survey(collection: Collection, labeller: Labeller) -> Survey:
    reader = NotationReader(collection.name, labeller, as_original=False)
    names: Counter[str] = Counter()
    for document in collection.documents:
        entities = document.all_entities()
        names.update(relation.name for relation in reader.read(entities, [entity.start for entity in entities]))
    return Survey(reader.notices, names)
