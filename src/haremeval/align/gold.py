"""A gold made ready once, to serve any number of runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import itemgetter
from struct import pack
from typing import Any, NamedTuple
from zlib import crc32

from haremeval.align.checks import count_labels, label_notices
from haremeval.align.units import are_in_sentences, groups_of, in_documents
from haremeval.errors import InputError, excerpt
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Collection, Document, Entity, Label, Labels
from haremeval.model.labels import Labeller, Renaming, show, tagset_for
from haremeval.model.notices import Notice
from haremeval.model.tagset import Tagset
from haremeval.text.positions import Span, Text, ink_of
from haremeval.text.spans import Broken, with_gaps
from haremeval.text.words import zeroed

_start, _end, _gaps = itemgetter(0), itemgetter(1), itemgetter(7)
_BATCH = 5000
NO_ALTS = crc32(b"([], [])")


def edges_of(entities: Sequence[Entity]) -> set[int]:
    edges = {*map(_start, entities), *map(_end, entities)}
    if any(map(_gaps, entities)):
        edges.update(entity.start + edge for entity in entities for gap in entity.gaps for edge in gap)
    edges.discard(UNPLACED)
    return edges


def ink_spans(entities: Sequence[Entity], at: Mapping[int, int], base: int = 0, origin: int = 0) -> list[Span]:
    """`at` gives the ink offset of a raw one, after `origin` is added to that. `base` is added to the result."""
    if base or origin:
        spans = [(at[origin + entity[0]] + base, at[origin + entity[1]] + base) for entity in entities]
    else:
        spans = list(zip(*(map(at.__getitem__, map(edge, entities)) for edge in (_start, _end))))
    for number, entity in enumerate(entities if any(map(_gaps, entities)) else ()):
        start = origin + entity.start
        spans[number] = with_gaps(spans[number], [(at[start + a] + base, at[start + b] + base) for a, b in entity.gaps])
    return spans


class GoldUnit(NamedTuple):
    """A document, or a sentence of one. `start` and `size` are in ink."""

    document: int
    start: int
    size: int
    raw: str


class GoldDocument:
    """Without a text, offsets stay as they are."""

    def __init__(self, document: Document) -> None:
        self.document = document
        edges = edges_of(document.all_entities()).union(*(part[:2] for part in document.omitted))
        self.text = Text(document.text, edges if document.has_text else ())
        if not document.has_text:
            self.text.ink_at = dict(zip(edges, edges))

    def spans(self, entities: Sequence[Entity]) -> list[Span]:
        return ink_spans(entities, self.text.ink_at)

    def omitted_spans(self) -> list[Span]:
        return [(self.text.ink_at[part.start], self.text.ink_at[part.end]) for part in self.document.omitted]

    def raw_span(self, span: Span) -> Span:
        return self.text.raw_span(span) if self.document.has_text else (span[0], span[1])


class Gold:
    """`rows` is the collection as read, and `collection` has each document's rows joined.

    Attributes:
        notices: about the whole collection.
        is_part: whether this is what a run's test split leaves of a gold.
        is_listed: whether it came as mentions, so that their places are only a guess.
    """

    def __init__(
        self,
        rows: Collection,
        labeller: Labeller,
        notices: list[Notice],
        *,
        is_part: bool = False,
        is_listed: bool = False,
    ) -> None:
        self.rows = rows
        self.collection = in_documents(rows)
        self.notices = notices
        self.labeller = labeller
        self.tagset = labeller.tagset
        self.is_part, self.is_listed = is_part, is_listed
        self.documents = [GoldDocument(document) for document in self.collection.documents]
        self.numbers: Sequence[int] = range(len(self.documents))
        """Each document's index in the whole gold."""
        self.cache: dict[object, Any] = {}
        """For what measures derive from the gold alone."""

    @cached_property
    def ink_starts(self) -> list[int]:
        """Where each document starts in the whole gold, and where the last one ends."""
        return list(accumulate((len(document.text.ink) for document in self.documents), initial=0))

    @cached_property
    def labels(self) -> set[Label]:
        written = {entity.labels for document in self.collection.documents for entity in document.scored_entities()}
        return {label for labels in written for label in self.labeller.resolved[labels]}

    def whole(self, index: int) -> GoldUnit:
        text = self.documents[index].text
        return GoldUnit(index, 0, len(text.ink), text.raw)

    def _units(self, index: int, texts: Sequence[str]) -> list[GoldUnit]:
        if len(texts) < 2:
            return [self.whole(index)]
        sizes = [len(ink_of(text)) for text in texts]
        return [GoldUnit(index, *each) for each in zip(accumulate(sizes, initial=0), sizes, texts)]

    def sentences(self, index: int) -> list[GoldUnit]:
        """Those that a document came in, if it did."""
        document = self.documents[index].document
        starts = [start for start, _ in document.paragraphs[1:]] if are_in_sentences(self.collection) else []
        return self._units(
            index, [document.text[a:b].removesuffix("\n") for a, b in pairwise([0, *starts, len(document.text)])]
        )

    @cached_property
    def row_units(self) -> dict[int, GoldUnit]:
        rows = self.rows.documents
        return {
            row: unit
            for index, group in enumerate(groups_of(self.rows))
            for row, unit in zip(group, self._units(index, [rows[row].text for row in group]))
        }

    def text_of(self, units: Sequence[GoldUnit], *, is_zeroed: bool) -> Text:
        if is_zeroed:
            return Text(zeroed("\n".join([unit.raw for unit in units])))
        if len(units) == 1 and units[0].raw is self.documents[units[0].document].text.raw:
            return self.documents[units[0].document].text
        if len(units) == len(self.documents) and all(unit == self.whole(index) for index, unit in enumerate(units)):
            return self._whole_text
        return Text("\n".join([unit.raw for unit in units]))

    @cached_property
    def _whole_text(self) -> Text:
        return Text("\n".join(document.text for document in self.collection.documents))

    def part(self, documents: Sequence[Document]) -> "Gold":
        if documents == list(self.collection.documents):
            return self
        part = self.collection.changed(documents=documents)
        return Gold(part, self.labeller, self.notices, is_part=True, is_listed=self.is_listed)

    @property
    def batches(self) -> "list[Gold]":
        """The documents in order, some thousands at a time. What measures derive from each is kept."""
        if len(self.documents) <= _BATCH:
            return [self]
        if "batches" not in self.cache:
            self.cache["batches"] = [
                self._slice(slice(at, at + _BATCH)) for at in range(0, len(self.documents), _BATCH)
            ]
        return list(self.cache["batches"])

    def _slice(self, wanted: slice) -> "Gold":
        batch = Gold(self.collection.changed(documents=[]), self.labeller, self.notices, is_part=True)
        batch.rows = batch.collection = self.collection.changed(documents=self.collection.documents[wanted])
        batch.documents, batch.numbers = self.documents[wanted], self.numbers[wanted]
        return batch

    def digest(self, further: "Annotations | None" = None) -> str:
        """A hash of the annotations, whatever the format, spacing, order or IDs, with any `further` ones."""
        tagging = self.collection.tagging
        return tagging.digest if tagging and not self.is_part else digest_of(self.digests(further))

    def digests(self, further: "Annotations | None" = None) -> list[int]:
        """Each document's."""
        if ("digests", further) not in self.cache:
            names: Memo[Labels, str] = Memo(lambda labels: show(tuple(sorted(labels))))
            each = [_document_digest(document, names) for document in self.documents]
            if further:
                extras = (repr(sorted(further(document, self.labeller))) for document in self.documents)
                each = [crc32(extra.encode(), own) for extra, own in zip(extras, each)]
            self.cache["digests", further] = each
        digests: list[int] = self.cache["digests", further]
        return digests


def digest_of(documents: Iterable[int]) -> str:
    return f"{crc32(repr(sorted(documents)).encode()):08x}"


def document_digests(of_alts: Iterable[int], *parts: Iterable[bytes]) -> list[int]:
    """Each document's, from its entities in order: their starts, their ends, and their labels a line each."""
    for each in parts:
        of_alts = map(crc32, each, of_alts)
    return list(of_alts)


Annotations = Callable[[GoldDocument, Labeller], Iterable[tuple[Any, ...]]]


def _document_digest(gold: GoldDocument, names: Memo[Labels, str]) -> int:
    document, at = gold.document, gold.text.ink_at

    def describe(entities: Sequence[Entity]) -> list[tuple[int, int, str]]:
        return sorted([(at[entity[0]], at[entity[1]], names[entity[2]]) for entity in entities])

    alts = sorted(sorted(map(describe, alt.readings)) for alt in document.alts)
    digest = crc32(repr((alts, sorted(gold.omitted_spans()))).encode()) if alts or document.omitted else NO_ALTS
    if gaps := [span.gaps for span in gold.spans([e for e in document.entities if e.gaps]) if isinstance(span, Broken)]:
        digest = crc32(repr(sorted(gaps)).encode(), digest)
    if not document.entities:
        return digest
    starts, ends, labels = zip(*describe(document.entities))
    edges = pack(f"<{2 * len(starts)}Q", *starts, *ends)
    return document_digests([digest], [edges], ["\n".join(labels).encode(errors="replace")])[0]


def prepare(collection: Collection, tagset: Tagset | None, renaming: Renaming) -> Gold:
    """The gold under a tagset, or under the one that its format and labels call for."""
    name = collection.name
    entities = [entity for document in collection.documents for entity in document.scored_entities()]
    is_listed = UNPLACED in map(_start, entities)
    if is_listed:
        collection = collection.changed(documents=[_listed(document, name) for document in collection.documents])
    if all(document.has_text and not document.text.strip() for document in collection.documents) and not entities:
        raise InputError("the gold holds no text and no entity", name, 1)
    written = count_labels(entities)
    labeller = Labeller(tagset or tagset_for(written, collection.tagset, renaming), renaming)
    notices = [*collection.origin.notices, *label_notices(written, entities, labeller, name, "gold")]
    # A copy, so that a cache in the collection makes no cycle, and a gold's memory is freed once it is dropped.
    return Gold(collection.changed(), labeller, notices, is_listed=is_listed)


def _listed(document: Document, file: str) -> Document:
    from haremeval.align.occurrences import with_mentions_placed

    document = with_mentions_placed(document)
    for entity in document.entities:
        if entity.start == UNPLACED:
            raise InputError(f"the gold mention {excerpt(entity.mention)} is not in its text", file, entity.line)
    return document
