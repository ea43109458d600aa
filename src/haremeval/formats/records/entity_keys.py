"""What each key of an entity means, worked out once for each set of keys."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from haremeval.formats.records import names

_STARTS, _ENDS = {"start", "begin", "beg", "inicio", "início"}, {"end", "stop", "fim"}
_NOT_A_PLACE = re.compile(r"(?:^|_)(?:id|score|conf\w*|prob\w*|logit|count|weight|rank|freq\w*|line|sent\w*)(?:_|$)")
_CONFIDENCE = re.compile(r"(?:^|_)(?:score|confidence|conf|prob|probability)(?:_|$)")
_HAREM_ATTRIBUTES = ("id", "corel", "tiporel", "tempo_ref", "sentido", "val_delta", "val_norm", "attributes")


class EntityKeys(NamedTuple):
    """None where the entity has no such key.

    Attributes:
        unit: `characters` or `tokens`, where the keys' names say.
        place: the key of `[start, end]`, of a list of those, or of a list of token indices.
        deeper: the keys of a type and a subtype.
        unplaced: a key with numbers that are not understood.
        pair: the keys of two strings of which either may be the label.
    """

    start: str | None
    end: str | None
    length: str | None
    place: str | None
    unit: str | None
    label: str | None
    deeper: tuple[str, ...]
    wording: str | None
    confidence: str | None
    attributes: tuple[str, ...]
    unplaced: str | None
    pair: tuple[str, ...]
    is_pipeline: bool


def _unit(key: str) -> str | None:
    name = names.snake(key)
    return "characters" if "char" in name else "tokens" if re.search("tok|word", name) else None


def _edge(item: Mapping[str, Any], words: set[str], alone: str) -> list[str]:
    """The keys of one edge: in characters first, then with no unit, then in tokens."""
    found = [
        key
        for key, value in item.items()
        if (words & set(names.snake(key).split("_")) or names.snake(key) == alone)
        and not isinstance(value, list | dict)
        and not names.describes(key)
    ]
    return sorted(found, key=lambda key: (("characters", None, "tokens").index(_unit(key)), len(key)))


def _holds_numbers(value: Any) -> bool:
    while isinstance(value, list | tuple | dict) and value:
        value = next(iter(value.values())) if isinstance(value, dict) else value[0]
    return isinstance(value, int | float) and not isinstance(value, bool)


def entity_keys(item: Mapping[Any, Any], label: str | None = None) -> EntityKeys:
    """`label` is the key of the label, where an entity has several."""
    item = {key: value for key, value in item.items() if isinstance(key, str)}
    start = next(iter(_edge(item, _STARTS, "from")), None)
    end = next((key for key in _edge(item, _ENDS, "to") if not start or _unit(key) == _unit(start)), None)
    length = None if end else names.first_of(item, ("length", "len"))
    start = start or (length and names.first_of(item, ("offset", "pos", "position")))
    lists = [key for key, value in item.items() if isinstance(value, list | tuple) and _holds_numbers(value)]
    place = (
        None if start else next((key for key in lists if re.search("span|offset|pos|ind|range|loc", key.lower())), None)
    )
    strings = [key for key, value in item.items() if isinstance(value, str) and key not in (start, end)]
    wordings = [key for key, value in item.items() if key in strings or (isinstance(value, list) and key not in lists)]
    wording = names.first_of(wordings, names.WORDING)
    if wording in strings and not start and not place:
        # Beside a `name`, a `text` may be the whole sentence.
        others = (
            key
            for key in strings
            if names.snake(key) in (*names.WORDING, "entity") and 0 < len(item[key]) < len(item[wording]) / 2
        )
        wording = next((key for key in others if item[key] in item[wording]), wording)
    label = label or names.first_of((key for key in item if item[key] is not None), names.LABEL)
    label = label or next((key for key in strings if re.search("label|type|categ|tag|class", key.lower())), None)
    # `entity` is a label to Hugging Face and a mention to language models.
    if entity := names.first_of(strings, ["entity"]):
        wording, label = (wording or entity, label) if label and label != entity else (wording, entity)
    confidence = next((key for key in item if _CONFIDENCE.search(names.snake(key))), None)
    attributes = tuple(key for key in item if key.lower() in _HAREM_ATTRIBUTES)
    unknown = [
        key
        for key in strings
        if key not in (wording, label, confidence, *attributes) and not key.lower().endswith("id")
    ]
    is_placed = bool(start or end or place)
    if len(unknown) == 1 and not label and (wording or is_placed):
        label = unknown.pop()
    elif len(unknown) == 1 and label and not wording and not is_placed:
        wording = unknown.pop()
    numbers = (key for key, value in item.items() if _holds_numbers(value) and key != label)
    is_pipeline = "word" in item and ("entity_group" in item or ("entity" in item and "score" in item))
    deeper = (names.first_of(strings, each) for each in (("type", "tipo"), ("subtype", "subtipo")))
    return EntityKeys(
        start=start or None,
        end=end,
        length=length,
        place=place,
        unit=_unit(start or place or ""),
        label=label,
        deeper=tuple(key for key in deeper if key and key != label),
        wording=wording,
        confidence=confidence,
        attributes=attributes,
        unplaced=None
        if is_placed or is_pipeline
        else next((k for k in numbers if not _NOT_A_PLACE.search(names.snake(k))), None),
        pair=tuple(unknown) if not label and (len(unknown) > 1 or not is_placed) else (),
        is_pipeline=is_pipeline,
    )
