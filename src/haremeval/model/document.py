"""The one document model: every format reads into it and writes from it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from haremeval.model.notices import Notice
from haremeval.text.positions import Span

Label = tuple[str, ...]
"""A path of one to three names: category (CATEG), type (TIPO), subtype (SUBTIPO)."""
Labels = tuple[Label, ...]
"""An entity's labels: several when it is vague, none when it is bare."""

CONFIDENCE_NAMES = ("SCORE", "CONFIDENCE", "CONF", "PROB")
"""The attributes in which XML may give it."""
UNPLACED = -1
"""The offsets of a mention that has not been found in the text."""


class Entity(NamedTuple):
    """A span of its document's text (EM).

    Attributes:
        mention: its wording, where the file gave that apart from the text or in other words than the gold.
        gaps: what a discontinuous entity leaves out, counted from its start.
    """

    start: int
    end: int
    labels: Labels
    line: int = 0
    attributes: Mapping[str, str] = {}
    mention: str | None = None
    confidence: float | None = None
    gaps: tuple[Span, ...] = ()

    def moved(self, shift: int) -> "Entity":
        return self if self.start == UNPLACED else Entity(self.start + shift, self.end + shift, *self[2:])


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

    A run may leave out the text (`has_text` is false); its offsets then refer to the gold's: to `written`,
    where the file has a text beside its tokens. `tokens` are given only where spaces do not part them.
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
    tokens: Sequence[Span] = ()
    written: str | None = None

    def scored_entities(self) -> list[Entity]:
        """The entities outside omitted stretches, those of every reading included."""
        return _with_readings(self.entities, self.alts)

    def omitted_entities(self) -> list[Entity]:
        return [entity for part in self.omitted for entity in _with_readings(part.entities, part.alts)]

    def all_entities(self) -> list[Entity]:
        return self.scored_entities() + self.omitted_entities() if self.omitted else self.scored_entities()

    def all_alts(self) -> list[Alt]:
        return [*self.alts, *(alt for part in self.omitted for alt in part.alts)]

    def with_entities(self, change: Callable[[Entity], Entity], shift: int = 0) -> "Document":
        """With every entity changed, wherever it stands, and its ALTs and omitted stretches moved."""

        def alts(each: Sequence[Alt]) -> list[Alt]:
            return [Alt(a.start + shift, a.end + shift, [list(map(change, r)) for r in a.readings]) for a in each]

        omitted = [
            Omitted(part.start + shift, part.end + shift, list(map(change, part.entities)), alts(part.alts))
            for part in self.omitted
        ]
        return self._replace(entities=list(map(change, self.entities)), alts=alts(self.alts), omitted=omitted)

    def wording(self, entity: Entity) -> str:
        return " ".join((entity.mention or self.text[entity.start : entity.end]).split())


def _with_readings(entities: Sequence[Entity], alts: Sequence[Alt]) -> list[Entity]:
    if not alts:
        return list(entities)
    return [*entities, *(entity for alt in alts for reading in alt.readings for entity in reading)]


class Tagging(NamedTuple):
    """How per-token tags became entities. `digest` stands for the entities that came out.

    `unescaped` says whether Treebank's escapes were undone. It is None where no token looks like one.
    """

    scheme: str
    repair: str
    repaired: int
    digest: str
    unescaped: bool | None = None


class Counting(NamedTuple):
    """What a file's dialect, or its user, says of its offsets, before the text has had its say."""

    unit: str = "characters"
    inclusive: bool = False
    first: int = 0
    is_sure: bool = False
    """Whether the end and the unit are known, and need no evidence."""
    is_forced: bool = False
    also: tuple[str, ...] = ()
    """Other units that the dialect is known to count."""
    may_be_empty: bool = False
    """Whether an entity may have no characters, as an empty XML element does."""
    rebuilt_wording: bool = False
    """Whether the entities' wording came from a tokenizer, and so may differ from the text's."""

    @property
    def is_plain(self) -> bool:
        """Whether it counts characters from 0, with exclusive ends."""
        return (self.unit, self.inclusive, self.first) == ("characters", False, 0)


class Origin(NamedTuple):
    """Where a gold or a run came from, and what was met on the way."""

    name: str
    format: str
    layout: str = ""
    """Which fields or columns were read, and as what."""
    notices: Sequence[Notice] = ()
    id_field: str = ""
    in_rows: bool = False
    """Whether records that repeat an ID are parts of one document."""
    any_order: bool = False
    """Whether its order says nothing, as in a provider's batch results."""
    lists_only_entities: bool = False
    """Whether a document with no entity is left out."""
    of_replies: bool = False
    """Whether its text is a language model's copy, which may be no copy at all."""
    failures: Sequence[Notice] = ()
    """The replies that could not be read."""

    def noting(self, *notices: Notice) -> Self:
        return self._replace(notices=[*self.notices, *notices])

    def stating(self, part: str) -> Self:
        return self._replace(layout=f"{self.layout}, {part}" if self.layout else part)


class Collection:
    """A gold or a run. Treat it as read-only: what scoring derives from it is kept in `cache`.

    Attributes:
        tagset: the built-in tagset that the format implies, if any.
        of_sentences: whether the file marks no documents, so that each sentence stands as one.
        counting: set while its offsets wait for the gold's text to be checked against.
        loaded: set by `load`, for the engine.
    """

    def __init__(
        self,
        origin: Origin,
        documents: Sequence[Document],
        *,
        tagset: str | None = None,
        tagging: Tagging | None = None,
        of_sentences: bool = False,
        counting: Counting | None = None,
    ) -> None:
        self.origin = origin
        self.documents = documents
        self.tagset = tagset
        self.tagging = tagging
        self.of_sentences = of_sentences
        self.counting = counting
        self.loaded: object = None
        self.cache: dict[object, Any] = {}

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def format(self) -> str:
        return self.origin.format

    def changed(self, **attributes: object) -> "Collection":
        changed = object.__new__(Collection)
        vars(changed).update(vars(self), **attributes, loaded=None, cache={})
        return changed

    def token_spans(self, document: Document) -> Sequence[Span]:
        """A document's tokens, if it came as tokens."""
        if document.tokens or not self.tagging:
            return document.tokens
        return [found.span() for found in re.finditer("[^ \n]+", document.text)]

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "cache": {}}

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {len(self.documents)} documents, {self.format}>"
