"""JSON Lines out: haremeval's own, which keeps everything, and plain character spans."""

from collections.abc import Iterator, Sequence
from typing import Any

from haremeval.formats.records.dialects.own import VERSION
from haremeval.model.document import UNPLACED, Alt, Collection, Document, Entity
from haremeval.model.labels import show
from haremeval.text.json_text import to_json


def _filled(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def write_jsonl(collection: Collection) -> Iterator[str]:
    for document in collection.documents:
        omitted = [
            {"start": part.start, "end": part.end, **_marks(document, part.entities, part.alts)}
            for part in document.omitted
        ]
        record = {
            "haremeval": VERSION,
            **_filled(doc_id=document.id, tagset=collection.tagset, metadata=dict(document.metadata)),
            **({"text": document.text} if document.has_text else {}),
            **_marks(document, document.entities, document.alts),
            **_filled(omitted=omitted, paragraphs=document.paragraphs),
        }
        yield to_json(record) + "\n"


def _marks(document: Document, entities: Sequence[Entity], alts: Sequence[Alt]) -> dict[str, Any]:
    def written(each: Sequence[Entity]) -> list[dict[str, Any]]:
        return [
            {**_place(document, e), "labels": e.labels, **_filled(attributes=dict(e.attributes)), **_score(e)}
            for e in each
        ]

    alternatives = [{"start": a.start, "end": a.end, "readings": list(map(written, a.readings))} for a in alts]
    return {"entities": written(entities), **_filled(alts=alternatives)}


def _score(entity: Entity) -> dict[str, float]:
    return {} if entity.confidence is None else {"score": entity.confidence}


def _place(document: Document, entity: Entity) -> dict[str, Any]:
    offsets = {} if entity.start == UNPLACED else {"start": entity.start, "end": entity.end}
    return {**offsets, **_filled(text=document.text[entity.start : entity.end] or entity.mention)}


def write_spans(collection: Collection) -> Iterator[str]:
    """For flattened documents."""
    for document in collection.documents:
        entities = [
            {**_place(document, entity), "label": show(entity.labels), **_score(entity)} for entity in document.entities
        ]
        yield to_json({**_filled(doc_id=document.id), "text": document.text, "entities": entities}) + "\n"
