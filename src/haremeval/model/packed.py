"""Many documents of plain spans, as columns. They become `Document`s only for a step that needs those."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

from haremeval.model.document import Document, Entity, Labels

if TYPE_CHECKING:
    from haremeval.text.joined import Ints, Joined

_NO_ATTRIBUTES: Mapping[str, str] = {}


class Spans(NamedTuple):
    """The entities of every document, with offsets in its own text and `codes` that index `labels`.

    Attributes:
        bounds: each document's first entity, and then the number of entities.
        quoted: their wording, while it has yet to be checked against the text.
    """

    bounds: "Ints"
    starts: "Ints"
    ends: "Ints"
    codes: "Ints"
    labels: Sequence[Labels]
    lines: "Ints"
    quoted: Sequence[str] | None = None

    def for_each(self, of_documents: "Ints") -> "Ints":
        """Each entity's value, from its document's."""
        return of_documents.repeat(self.bounds[1:] - self.bounds[:-1])

    def entities(
        self,
        attributes: Iterable[Mapping[str, str]] | None = None,
        mentions: Iterable[str | None] | None = None,
        confidences: Iterable[float | None] | None = None,
    ) -> Iterator[Entity]:
        fields = zip(
            self.starts.tolist(),
            self.ends.tolist(),
            map(self.labels.__getitem__, self.codes.tolist()),
            self.lines.tolist(),
            attributes or repeat(_NO_ATTRIBUTES),
            mentions or self.quoted or repeat(None),
            confidences or repeat(None),
            repeat(()),
        )
        # This skips the named tuple's Python-level constructor.
        return map(tuple.__new__, repeat(Entity), fields)

    def by_document(self, entities: Iterable[Entity]) -> list[list[Entity]]:
        listed = list(entities)
        return [listed[low:high] for low, high in pairwise(self.bounds.tolist())]


class Packed(Sequence[Document]):
    """`texts` is None where no document has one. `lends` says whether another side's bare offsets refer to them."""

    def __init__(
        self,
        ids: list[str | None],
        texts: list[str] | None,
        metadata: Callable[[], Sequence[Mapping[str, str]]],
        spans: Spans,
        unpack: Callable[["Packed"], list[Document]],
        *,
        lends: bool = True,
    ) -> None:
        self.ids, self.texts, self.metadata, self.spans, self.lends = ids, texts, metadata, spans, lends
        self._unpack = unpack

    def changed(self, **attributes: object) -> "Packed":
        changed = object.__new__(Packed)
        stale = ("_documents", *["joined"] * ("texts" in attributes))
        vars(changed).update({name: value for name, value in vars(self).items() if name not in stale}, **attributes)
        return changed

    @cached_property
    def joined(self) -> "Joined":
        from haremeval.text.joined import Joined

        return Joined(self.texts or [""] * len(self))

    @cached_property
    def _documents(self) -> list[Document]:
        vars(self).pop("joined", None)
        return self._unpack(self)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Document]:
        return iter(self._documents)

    @overload
    def __getitem__(self, index: int) -> Document: ...

    @overload
    def __getitem__(self, index: slice) -> list[Document]: ...

    def __getitem__(self, index: int | slice) -> Document | list[Document]:
        return self._documents[index]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._documents,)


class Row(Protocol):
    """A document, or the mark that opens one."""

    @property
    def id(self) -> str | None: ...

    @property
    def metadata(self) -> Mapping[str, str]: ...


def ids_of(rows: Sequence[Row]) -> list[str | None]:
    return rows.ids if isinstance(rows, Packed) else [row.id for row in rows]


def metadata_of(rows: Sequence[Row]) -> Sequence[Mapping[str, str]]:
    return rows.metadata() if isinstance(rows, Packed) else [row.metadata for row in rows]


def texts_of(documents: Sequence[Document]) -> list[str]:
    return (isinstance(documents, Packed) and documents.texts) or [document.text for document in documents]


def have_text(documents: Sequence[Document]) -> bool:
    return documents.texts is not None if isinstance(documents, Packed) else all(each.has_text for each in documents)
