"""A gold made ready once, to serve any number of runs."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from struct import pack
from typing import Any
from zlib import crc32

from haremeval.align.checks import count_labels, label_notices
from haremeval.errors import InputError, excerpt
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Collection, Document, Entity, Labels
from haremeval.model.labels import Labeller, show, tagset_for
from haremeval.model.notices import Notice
from haremeval.model.tagset import Tagset
from haremeval.text.positions import Span, Text

Mapping = tuple[tuple[str, str], ...]
_start, _end = itemgetter(0), itemgetter(1)


def text_with_marks(document: Document, marks: Sequence[Sequence[Any]]) -> Text:
    """The document's text, knowing the ink offsets of these marks. Without text, offsets stay as they are."""
    edges = {*map(_start, marks), *map(_end, marks)}
    if document.has_text:
        text = Text(document.text, edges - {UNPLACED} if UNPLACED in edges else edges)
        text.ink_at |= dict.fromkeys(edges & {UNPLACED}, UNPLACED)
    else:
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
    """`notices` are about the whole collection; `is_part` marks what a run's test split leaves of one."""

    def __init__(
        self, collection: Collection, labeller: Labeller, notices: list[Notice], *, is_part: bool = False
    ) -> None:
        self.collection = collection
        self.notices = notices
        self.labeller = labeller
        self.tagset = labeller.tagset
        self.is_part = is_part
        self.documents = [GoldDocument(document) for document in collection.documents]
        self.cache: dict[object, Any] = {}
        """For what measures derive from the gold alone."""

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
        return Gold(self.collection.with_documents(documents), self.labeller, self.notices, is_part=True)

    def digest(self, further: "Annotations | None" = None) -> str:
        """A hash of the annotations, whatever the format, spacing, order or IDs, with any `further` ones."""
        tagging = self.collection.tagging
        if tagging and not self.is_part:
            return tagging.digest
        if ("digest", further) not in self.cache:
            names: Memo[Labels, str] = Memo(lambda labels: show(tuple(sorted(labels))))
            each = [_document_digest(document, names) for document in self.documents]
            if further:
                extras = (repr(sorted(further(document, self.labeller))) for document in self.documents)
                each = [crc32(extra.encode(), own) for extra, own in zip(extras, each)]
            self.cache["digest", further] = f"{crc32(repr(sorted(each)).encode()):08x}"
        return str(self.cache["digest", further])


Annotations = Callable[[GoldDocument, Labeller], Iterable[tuple[Any, ...]]]


def _document_digest(gold: GoldDocument, names: Memo[Labels, str]) -> int:
    document, at = gold.document, gold.text.ink_at

    def describe(entities: Sequence[Entity]) -> list[tuple[int, int, str]]:
        return sorted([(at[entity[0]], at[entity[1]], names[entity[2]]) for entity in entities])

    alts = sorted(sorted(map(describe, alt.readings)) for alt in document.alts)
    digest = crc32(repr((alts, sorted(gold.spans(document.omitted)))).encode())
    if document.entities:
        starts, ends, labels = zip(*describe(document.entities))
        digest = crc32(pack(f"<{2 * len(starts)}Q", *starts, *ends), digest)
        digest = crc32("\n".join(labels).encode(errors="replace"), digest)
    return digest


def _prepare(collection: Collection, tagset: Tagset | None, mapping: Mapping) -> Gold:
    name = collection.name
    entities = [entity for document in collection.documents for entity in document.scored_entities()]
    if UNPLACED in map(_start, entities):
        lost = next(entity for entity in entities if entity.start == UNPLACED)
        raise InputError(f"the gold mention {excerpt(lost.mention)} is not in its text", name, lost.line)
    written = count_labels(entities)
    labeller = Labeller(tagset or tagset_for(written, collection.tagset, mapping), mapping)
    notices = [
        *collection.notices,
        *label_notices(written, entities, labeller, name),
    ]
    if not entities:
        notices.append(Notice("the gold marks no entity", name))
    # A copy, so that the cache makes no cycle and a gold's memory is freed as soon as it is dropped.
    return Gold(collection.with_documents(collection.documents), labeller, notices)


def prepare(collection: Collection, tagset: Tagset | None, mapping: Mapping) -> Gold:
    """The gold under a tagset, or under the one that its format and labels call for."""
    key = (tagset.name if tagset else None, mapping)
    if key not in collection.cache:
        collection.cache[key] = _prepare(collection, tagset, mapping)
    gold: Gold = collection.cache[key]
    return gold
