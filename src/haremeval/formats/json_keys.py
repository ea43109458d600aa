"""The names that other tools give to the parts of a document, most specific first."""

from collections.abc import Iterable
from typing import Any

DOCUMENT_ID = ("doc_id", "docid", "document_id", "doc_key", "doc")
ROW_ID = ("id", "_id", "uid")
TEXT = ("text", "doc_text", "texto", "content", "sentence", "data", "input")
TOKENS = ("tokens", "words")
METADATA = ("metadata", "meta")
PREDICTED = ("predictions", "prediction", "predicted", "pred", "preds", "pred_tags", "pred_labels", "y_pred")
ANNOTATED = (
    *("entities", "ents", "spans", "mentions", "entidades", "ner_tags", "tags", "ner"),
    *("labels", "label", "annotations", "gold", "gold_tags", "y_true"),
)
RECORD_KEYS = frozenset({*DOCUMENT_ID, *ROW_ID, *TEXT, *TOKENS, *PREDICTED, *ANNOTATED})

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


def is_entity(value: Any) -> bool:
    """Whether an item is one entity rather than a document."""
    if not isinstance(value, dict):
        return False
    fields = lower_keys(value)
    if first_key(fields, (*ANNOTATED, *PREDICTED, *TOKENS), list | dict):
        return False
    return bool(first_key(fields, (*LABEL, "entity"), str))
