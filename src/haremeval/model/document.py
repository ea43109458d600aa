"""The one document model: every format reads into it and writes from it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from haremeval.model.notices import Notice
from haremeval.text.positions import Span

Label = tuple[str, ...]
"""A path of one to three names: category (CATEG), type (TIPO), subtype (SUBTIPO)."""
Labels = tuple[Label, ...]
"""An entity's labels: several when it is vague, none when it is bare."""

UNPLACED = -1
"""The offsets of a mention that has not been found in the text."""


class Entity(NamedTuple):
    """A span of its document's text (EM). `mention` is its wording, where the file gave that apart."""

    start: int
    end: int
    labels: Labels
    line: int = 0
    attributes: Mapping[str, str] = {}
    mention: str | None = None


class Alt(NamedTuple):
    """Alternative readings of one stretch of text; a reading may hold no entity."""

    start: int
    end: int
    readings: Sequence[Sequence[Entity]]


class Omitted(NamedTuple):
    """A stretch left out of the evaluation (OMITIDO), with what is marked inside it."""

    start: int
    end: int
    entities: Sequence[Entity] = ()
    alts: Sequence[Alt] = ()


class Document(NamedTuple):
    """A text and its marks. `entities` are those outside every ALT and omitted stretch.

    A run may leave out the text (`has_text` is false); its offsets then refer to the gold's.
    """

    id: str | None
    text: str
    entities: Sequence[Entity] = ()
    alts: Sequence[Alt] = ()
    omitted: Sequence[Omitted] = ()
    paragraphs: Sequence[Span] = ()
    metadata: Mapping[str, str] = {}
    line: int = 0
    has_text: bool = True

    def scored_entities(self) -> list[Entity]:
        """The entities outside omitted stretches, those of every reading included."""
        return _with_readings(self.entities, self.alts)

    def omitted_entities(self) -> list[Entity]:
        return [entity for part in self.omitted for entity in _with_readings(part.entities, part.alts)]

    def all_entities(self) -> list[Entity]:
        return self.scored_entities() + self.omitted_entities() if self.omitted else self.scored_entities()

    def all_alts(self) -> list[Alt]:
        return [*self.alts, *(alt for part in self.omitted for alt in part.alts)]

    def wording(self, entity: Entity) -> str:
        return " ".join((entity.mention or self.text[entity.start : entity.end]).split())


def _with_readings(entities: Sequence[Entity], alts: Sequence[Alt]) -> list[Entity]:
    if not alts:
        return list(entities)
    return [*entities, *(entity for alt in alts for reading in alt.readings for entity in reading)]


def ids_repeat(identifiers: Iterable[str | None]) -> bool:
    given = list(filter(None, identifiers))
    return len(set(given)) < len(given)


class Tagging(NamedTuple):
    """How per-token tags became entities. `digest` stands for the entities that came out."""

    scheme: str
    repair: str
    repaired: int
    digest: str


class Collection:
    """A gold or a run. Treat it as read-only: what scoring derives from it is kept in `cache`."""

    def __init__(
        self,
        name: str,
        documents: Sequence[Document],
        *,
        format: str,
        notices: Sequence[Notice] = (),
        tagset: str | None = None,
        tagging: Tagging | None = None,
        of_sentences: bool = False,
        loose_ids: bool = False,
    ) -> None:
        self.name = name
        self.documents = documents
        self.format = format
        self.notices = notices
        self.tagset = tagset
        """The built-in tagset that the format implies, if any."""
        self.tagging = tagging
        self.of_sentences = of_sentences
        """Whether the file marks no documents, so that each sentence stands as one."""
        self.loose_ids = loose_ids
        """Whether the IDs may be mere row numbers."""
        self.read_with: Any = None
        """The options under which it was read."""
        self.cache: dict[object, Any] = {}

    def with_documents(self, documents: Sequence[Document]) -> "Collection":
        changed = object.__new__(Collection)
        vars(changed).update(vars(self), documents=documents, cache={})
        return changed

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "cache": {}}

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {len(self.documents)} documents, {self.format}>"
