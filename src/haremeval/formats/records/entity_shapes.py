"""Telling the shapes in which a field holds its entities: tuples, parallel lists, groups and wrappers."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from haremeval.formats.records import names
from haremeval.formats.records.entity_keys import entity_keys

TUPLES = {
    "nn": ("start", "end"),
    "nns": ("start", "end", "label"),
    "nnn": ("start", "end", "label"),
    "nnss": ("start", "end", "label", "text"),
    "snn": ("label", "start", "end"),
    "snns": ("text", "start", "end", "label"),
    "ssnn": ("text", "label", "start", "end"),
    "ls": ("span", "label"),
    "sl": ("label", "span"),
    "lss": ("span", "label", "text"),
    "sls": ("text", "span", "label"),
    "ssl": ("text", "label", "span"),
}
_KINDS = {str: "s", int: "n", float: "f", list: "l", tuple: "l"}


def tuple_keys(item: Sequence[Any]) -> tuple[str, ...] | None:
    """What the members of a tuple are. Fractions after them are scores, of which the last is a probability."""
    shape = "".join(_KINDS.get(type(part), "?") for part in item[:7])
    if shape == "sss" and item[0].isdecimal() and item[1].isdecimal():
        shape = "nns"
    keys = TUPLES.get(shape.rstrip("f"), ("", " ") if shape.rstrip("f") == "ss" else None)
    keys = keys or (TUPLES["nns"] if re.fullmatch("nns[nf]+", shape) else None)
    if shape.startswith("nnf") and not keys:
        return None
    return keys and (*keys, *["logit"] * (len(shape) - len(keys) - 1), "score")[: len(shape)]


def is_columnar(value: Mapping[Any, Any]) -> bool:
    """Whether a dictionary holds entities as parallel lists, as a Hugging Face data set does."""
    if len(value) < 2 or not all(isinstance(each, list) for each in value.values()):
        return False
    keys = [str(key) for key in value]
    is_placed = any(re.search("start|begin", key.lower()) for key in keys) and any("end" in key.lower() for key in keys)
    is_named = names.first_of(keys, names.LABEL) and names.first_of(keys, (*names.WORDING, "entity"))
    return bool(is_placed or is_named) and len({len(each) for each in value.values()}) == 1


def as_columns(value: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """`{"entities": ["Ana"], "types": ["PER"]}`, as a list of entities."""
    lists = [
        key for key, each in value.items() if isinstance(each, list) and all(isinstance(item, str) for item in each)
    ]
    wording = names.first_of(map(str, lists), ("entities", "mentions", "names", "words", "spans", "texts"))
    label = names.first_of(map(str, lists), ("types", "labels", "tags", "categories", "entity_types", "classes"))
    if not wording or not label:
        return value
    return {
        "entities": [
            {"text": text, "label": name} for text, name in itertools.zip_longest(value[wording], value[label])
        ]
    }


def has_label(item: Any) -> bool:
    if isinstance(item, dict):
        keys = entity_keys(item)
        return bool(keys.label and (keys.start or keys.place or keys.wording))
    return isinstance(item, list | tuple) and any(key in ("label", "") for key in tuple_keys(item) or ())


def inner_key(value: Mapping[Any, Any]) -> Any:
    """The key under which a wrapper holds its entities; None if the keys are labels, mentions or fields."""
    held = [key for key, each in value.items() if isinstance(each, list | dict) and not names.is_aside(str(key))]
    key = names.first_of((key for key in held if isinstance(key, str)), names.ENTITIES)
    if key is not None:
        # A label may be named `label`, and then its list is of bare mentions.
        is_label = (
            names.snake(key) in names.LABEL
            and isinstance(value[key], list)
            and all(isinstance(each, str) for each in value[key])
        )
        return None if is_label else key
    if len(held) == 1 and isinstance(value[held[0]], list) and (not value[held[0]] or has_label(value[held[0]][0])):
        return held[0]
    return None


def labelled_group(item: Mapping[Any, Any]) -> dict[str, Any] | None:
    """`{"type": "PER", "entities": ["Ana", "Rui"]}`."""
    keys = [key for key in item if isinstance(key, str)]
    label, members = (
        names.first_of(keys, names.LABEL),
        names.first_of(keys, ("entities", "mentions", "names", "values")),
    )
    return (
        {item[label]: item[members]}
        if label and members and isinstance(item[label], str) and is_list(item[members])
        else None
    )


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)
