"""The names that other tools give to the parts of a document, most specific first."""

from collections.abc import Iterable
from typing import Any

from haremeval.formats.sides import side_named

DOCUMENT_ID = ("doc_id", "docid", "document_id", "doc_key", "doc")
ROW_ID = ("id", "_id", "uid")
TEXT = ("text", "doc_text", "texto", "content", "sentence", "data", "input")
TOKENS = ("tokens", "words")
METADATA = ("metadata", "meta")
MARKS = (
    *("entities", "ents", "spans", "mentions", "entidades", "ner_tags", "tags", "ner"),
    *("labels", "label", "annotations"),
)
OWN = ("haremeval", "tagset", "alts", "omitted", "paragraphs")
_RECORD_KEYS = frozenset({*DOCUMENT_ID, *ROW_ID, *TEXT, *TOKENS, *MARKS})

START = ("start", "start_offset", "start_char", "begin")
END = ("end", "end_offset", "end_char")
LABEL = (
    "labels",
    "label",
    "entity_group",
    "entity_type",
    "category",
    "categ",
    "categoria",
    "type",
    "tag",
    "class",
    "tipo",
)
MENTION = ("text", "mention", "word", "span", "surface", "name", "texto", "entidade", "value")
ENTITY_KEYS = frozenset({*START, *END, *LABEL, *MENTION, "entity", "id", "score", "attributes"})


def lower_keys(fields: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in fields.items()}


def first_key(fields: dict[str, Any], keys: Iterable[str], kinds: Any = object) -> str | None:
    """The first of these keys that holds a value of the given kinds."""
    for key in keys:
        if fields.get(key) is not None and isinstance(fields[key], kinds):
            return key
    return None


def record_keys(fields: dict[str, Any]) -> list[str]:
    """Those of its keys that mark an object as a document."""
    return [
        key for key in fields if key in _RECORD_KEYS or (side_named(key) and isinstance(fields[key], list))
    ]


def is_entity(value: Any) -> bool:
    """Whether an item is one entity rather than a document."""
    if not isinstance(value, dict):
        return False
    fields = lower_keys(value)
    if first_key(fields, record_keys(fields), list | dict):
        return False
    return bool(first_key(fields, (*LABEL, "entity"), str))
