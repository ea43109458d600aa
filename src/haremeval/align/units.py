"""The pieces that pair: documents, and the sentences or rows that they were made from."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import attrgetter, is_not

from haremeval.errors import InputError, located
from haremeval.model.document import UNPLACED, Collection, Document, Entity, Omitted
from haremeval.model.packed import ids_of


def joined(rows: Sequence[Document]) -> Document:
    """Rows of one document, a line each."""
    if len(rows) == 1:
        return rows[0]
    entities: list[Entity] = []
    omitted: list[Omitted] = []
    paragraphs, at = [], 0
    for row in rows:
        moved = row.with_entities(partial(Entity.moved, shift=at), at) if at else row
        entities += moved.entities
        omitted += moved.omitted
        paragraphs += [(start + at, end + at) for start, end in row.paragraphs or [(0, len(row.text))]]
        at += len(row.text) + 1
    text = "\n".join(row.text for row in rows)
    return rows[0]._replace(
        text=text, entities=entities, omitted=omitted, paragraphs=paragraphs, tokens=(), written=None
    )


def groups_of(collection: Collection) -> list[list[int]]:
    """The rows of each document. A row with no text, or with no ID, stands alone."""
    groups: dict[object, list[int]] = {}
    for number, row in enumerate(collection.documents):
        is_part = collection.origin.in_rows and row.id is not None and row.has_text
        groups.setdefault(row.id if is_part else number, []).append(number)
    return list(groups.values())


def in_documents(collection: Collection) -> Collection:
    groups, rows = groups_of(collection), collection.documents
    if len(groups) == len(rows):
        return collection
    return collection.changed(documents=[joined([rows[number] for number in group]) for group in groups])


def repeated_documents(collection: Collection) -> list[InputError]:
    lines: dict[str, int] = {}
    errors = []
    names = [] if collection.origin.in_rows else list(filter(partial(is_not, None), ids_of(collection.documents)))
    for document in collection.documents if len(set(names)) < len(names) else ():
        if document.id in lines:
            first = located(collection.name, lines[document.id])[1]
            problem = f"the document ID (DOCID) {document.id!r} repeats that of line {first}"
            errors.append(InputError(problem, collection.name, document.line))
        elif document.id is not None:
            lines[document.id] = document.line
    return errors


def are_in_sentences(collection: Collection) -> bool:
    """Whether a document's paragraphs are sentences or rows, each of which may have moved."""
    return bool(collection.tagging or collection.origin.in_rows)


def sentences_of(document: Document) -> Iterator[Document]:
    """Each with its own entities. Two that an entity joins stay one."""
    if (
        len(document.paragraphs) < 2
        or document.alts
        or document.omitted
        or any(e.start == UNPLACED for e in document.entities)
    ):
        yield document
        return
    entities = sorted(document.entities, key=attrgetter("start"))
    edges = [0, *(start for start, _ in document.paragraphs[1:]), len(document.text)]
    crossed = {
        edge
        for entity in entities
        for edge in edges[bisect_right(edges, entity.start) : bisect_right(edges, entity.end - 1)]
    }
    starts = [entity.start for entity in entities]
    for start, end in pairwise(edge for edge in edges if edge not in crossed):
        own = [
            entity.moved(-start) for entity in entities[bisect_right(starts, start - 1) : bisect_right(starts, end - 1)]
        ]
        yield Document(
            document.id, document.text[start:end].removesuffix("\n"), own, line=own[0].line if own else document.line
        )
