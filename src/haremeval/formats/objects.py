"""Python objects in: spaCy Docs, JSON-like records, and lists of token spans."""

from collections.abc import Iterable, Sequence
from typing import Any

from haremeval.errors import choose
from haremeval.formats.json_entities import EntityReader
from haremeval.model.document import Collection, Document


def is_spacy_doc(value: object) -> bool:
    return hasattr(value, "ents") and hasattr(value, "text")


def spacy_record(doc: Any) -> dict[str, Any]:
    spans = [[entity.start_char, entity.end_char, entity.label_] for entity in doc.ents]
    return {"text": doc.text, "entities": spans, "doc_id": getattr(doc, "user_data", {}).get("doc_id")}


def from_spans(documents: Iterable[Sequence[Any]], *, end: str, name: str = "spans") -> Collection:
    """A collection from each document's spans, given without text, to be scored against another like it.

    A span is `{"start": 0, "end": 2, "label": "PER"}` or `(0, 2, "PER")`. Tools disagree on what `end`
    means, so say whether it is `"inclusive"` (nervaluate) or `"exclusive"` (spaCy).
    """
    extra = choose("kind of end", end, ("exclusive", "inclusive")) == "inclusive"
    reader = EntityReader(name)
    read = []
    for reader.line, spans in enumerate(documents, 1):
        items = [
            span if isinstance(span, dict) else dict(zip(("start", "end", "label"), span)) for span in spans
        ]
        items = [{**item, "end": item["end"] + extra} if "end" in item else item for item in items]
        read.append(Document(None, "", reader.read(items), line=reader.line, has_text=False))
    return Collection(name, read, format="spans")
