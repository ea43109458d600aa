"""A gold made ready once, to serve any number of runs."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from haremeval.align.checks import count_labels, label_notices, repeated_ids
from haremeval.errors import InputError, excerpt
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Collection, Document, Entity, Labels
from haremeval.model.labels import Labeller, show, tagset_for
from haremeval.model.notices import Notice
from haremeval.model.tagset import Tagset
from haremeval.text.positions import Span, Text

Mapping = tuple[tuple[str, str], ...]
_edges = itemgetter(0, 1)


def text_with_marks(document: Document, marks: Sequence[Sequence[Any]]) -> Text:
    """The document's text, knowing the ink offsets of these marks. Without text, offsets stay as they are."""
    edges = set(chain.from_iterable(map(_edges, marks))) - {UNPLACED}
    if document.has_text:
        return Text(document.text, edges)
    text = Text("")
    text.ink_at = dict(zip(edges, edges))
    return text


class GoldDocument:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = text_with_marks(document, [*document.all_entities(), *document.omitted])

    def spans(self, marks: Sequence[Sequence[Any]]) -> list[Span]:
        """The ink spans of entities or omitted stretches."""
        at = self.text.ink_at
        return [(at[mark[0]], at[mark[1]]) for mark in marks]

    def raw_span(self, span: Span) -> Span:
        return self.text.raw_span(span) if self.document.has_text else span


class Gold:
    def __init__(self, collection: Collection, labeller: Labeller, *, is_part: bool = False) -> None:
        self.collection = collection
        self.labeller = labeller
        self.tagset = labeller.tagset
        self.is_part = is_part
        self.documents = [GoldDocument(document) for document in collection.documents]
        self.cache: dict[object, Any] = {}
        """For what measures derive from the gold alone."""

    @cached_property
    def notices(self) -> list[Notice]:
        collection = self.collection
        entities = [entity for document in collection.documents for entity in document.scored_entities()]
        found = label_notices(count_labels(entities), entities, self.labeller, collection.name)
        if not entities:
            found.append(Notice("the gold marks no entity", collection.name))
        return [*collection.notices, *found, *repeated_ids(collection)]

    @cached_property
    def whole_text(self) -> Text:
        return Text("\n".join(document.text for document in self.collection.documents))

    @cached_property
    def ink_starts(self) -> list[int]:
        """Where each document starts in `whole_text`, and where the last one ends."""
        return list(accumulate((len(document.text.ink) for document in self.documents), initial=0))

    def part(self, documents: Sequence[Document]) -> "Gold":
        if documents == list(self.collection.documents):
            return self
        return Gold(self.collection.with_documents(documents), self.labeller, is_part=True)

    def digest(self, further: "Annotations | None" = None) -> str:
        """A hash of the annotations, whatever the format, spacing, order or IDs, with any `further` ones."""
        tagging = self.collection.tagging
        if tagging and not self.is_part:
            return tagging.digest[:8]
        if ("digest", further) not in self.cache:
            names: Memo[Labels, str] = Memo(lambda labels: show(tuple(sorted(labels))))
            each = [_document_digest(document, names) for document in self.documents]
            if further:
                each = [
                    own + repr(sorted(further(d, self.labeller))).encode()
                    for own, d in zip(each, self.documents)
                ]
            self.cache["digest", further] = sha256(b"".join(sorted(each))).hexdigest()[:8]
        return str(self.cache["digest", further])


Annotations = Callable[[GoldDocument, Labeller], Iterable[tuple[Any, ...]]]


def _document_digest(gold: GoldDocument, names: Memo[Labels, str]) -> bytes:
    document, at = gold.document, gold.text.ink_at

    def describe(entities: Sequence[Entity]) -> list[tuple[int, int, str]]:
        return sorted([(at[entity[0]], at[entity[1]], names[entity[2]]) for entity in entities])

    alts = sorted(sorted(map(describe, alt.readings)) for alt in document.alts)
    digest = sha256(repr((alts, sorted(gold.spans(document.omitted)))).encode())
    if document.entities:
        starts, ends, labels = zip(*describe(document.entities))
        digest.update(array("Q", starts + ends))
        digest.update("\n".join(labels).encode(errors="replace"))
    return digest.digest()


def prepare(collection: Collection, tagset: Tagset | None, mapping: Mapping) -> Gold:
    """The gold under a tagset, or under the one that its format and labels call for."""
    key = (tagset.name if tagset else None, mapping)
    if key not in collection.cache:
        entities = [entity for document in collection.documents for entity in document.all_entities()]
        if collection.format == "json":
            for entity in entities:
                if entity.start == UNPLACED:
                    problem = f"the gold mention {excerpt(entity.mention)} is not in its text"
                    raise InputError(problem, collection.name, entity.line)
        tagset = tagset or tagset_for(count_labels(entities), collection.tagset, mapping)
        collection.cache[key] = Gold(collection, Labeller(tagset, mapping))
    gold: Gold = collection.cache[key]
    return gold
