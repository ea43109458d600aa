"""The entities under one field: spans with offsets, or mentions without."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats.pairs import either_way
from haremeval.formats.records import names
from haremeval.formats.records.entity_keys import EntityKeys, entity_keys
from haremeval.formats.records.entity_shapes import (
    TUPLES,
    as_columns,
    has_label,
    inner_key,
    is_columnar,
    is_list,
    labelled_group,
    tuple_keys,
)
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Entity, Labels
from haremeval.model.labels import HAREM_CATEGORIES, parse_labels
from haremeval.model.tagset import fold

_LABELLED = re.compile(r"([A-Z][A-Z_/]+): (.+)")
_REMARK = re.compile(r"(?i)reason\w*|explanations?|thoughts?|analysis|comments?|notes?|justifica\w+|text|sentence")
_NO_ATTRIBUTES: dict[str, str] = {}
LARGEST_OFFSET = 2**48
_new_entity = tuple.__new__  # Skips the named tuple's Python-level constructor, in the hottest loop.


class EntityReader:
    """Reads a field one record at a time; `line` is the current record's. It notes what their keys say."""

    def __init__(self, file: str, label_key: str | None = None, tag_names: Sequence[str] = ()) -> None:
        self.file, self._label_key, self._tag_names = file, label_key, tag_names
        self.line = 0
        self.keys: dict[tuple[Any, ...], EntityKeys] = {}
        self.piece_indices: dict[int, int] = {}
        """For a pipeline's word pieces, by their `id`."""
        self._labels: Memo[str, Labels] = Memo(parse_labels)

    def error(self, problem: str) -> InputError:
        return InputError(problem, self.file, self.line)

    def keys_of_span(self, item: Any) -> EntityKeys | None:
        """If this is an entity that its offsets and one label say all of, beside its wording and confidence."""
        with suppress(InputError):
            if len(self._entities([item])) == len(self.keys) == 1 and not self._label_key and not self.piece_indices:
                (keys,) = self.keys.values()
                return keys if keys.start and keys.end and keys.label and not keys.deeper else None
        return None

    def read(self, value: Any) -> list[Entity]:
        value = as_columns(value) if isinstance(value, dict) else value
        for _ in range(3):
            if isinstance(value, dict) and not is_columnar(value) and (key := inner_key(value)) is not None:
                value = value[key]
        if isinstance(value, dict):
            if is_columnar(value):
                value = [dict(zip(value, row)) for row in zip(*value.values())]
            else:
                return (
                    self._entities([value])
                    if has_label(value) and not any(map(is_list, value.values()))
                    else list(self._grouped(value))
                )
        if not isinstance(value, list | tuple):
            raise self.error(f"expected a list of entities, found {excerpt(value)}")
        return self._entities(value)

    def _entities(self, items: Sequence[Any]) -> list[Entity]:
        entities: list[Entity] = []
        known, labels, line = self.keys, self._labels, self.line
        for item in items:
            if type(item) is not dict:
                item = self._as_object(item)
                if isinstance(item, Entity):
                    entities.append(item)
                    continue
            if len(item) == 2 and (group := labelled_group(item)):
                entities += self._grouped(group)
                continue
            shape = (*item, *map(type, item.values()))
            keys = known.get(shape)
            if keys is None:
                if (
                    len(item) == 1
                    and not any(entity_keys(item)[:4])
                    and not names.first_of(map(str, item), (*names.WORDING, "entity"))
                ):
                    entities += self._grouped(item)
                    continue
                keys = known[shape] = entity_keys(item, self._label_key)
            start, end, label = item.get(keys.start), item.get(keys.end), item.get(keys.label)
            if (
                len(item) == 3
                and type(start) is type(end) is int
                and type(label) is str
                and 0 <= start <= end < LARGEST_OFFSET
            ):
                entities.append(_new_entity(Entity, (start, end, labels[label], line, _NO_ATTRIBUTES, None, None, ())))
            elif not (self._label_key and label in (None, "")) and (entity := self._entity(item, keys)):
                entities.append(entity)
        return entities

    def _as_object(self, item: Any) -> "dict[str, Any] | Entity":
        if isinstance(item, str):
            found = _LABELLED.fullmatch(item)
            return {"text": found[2], "label": found[1]} if found else {"text": item, "labels": []}
        if isinstance(item, Mapping):
            return dict(item)
        if not isinstance(item, list | tuple) or not (keys := tuple_keys(item)):
            if isinstance(item, list | tuple) and any(isinstance(part, float) for part in item[:2]):
                return dict(zip(TUPLES["nns"], item))
            raise self.error(f"expected an entity, such as [start, end, label]; found {excerpt(item)}")
        fields = dict(zip(keys, item))
        if "" in fields:
            return either_way(item[0], item[1], self.line)._replace(confidence=fields.get("score"))
        if "text" in fields and fields["text"].isupper() and not fields["label"].isupper():
            fields["text"], fields["label"] = fields["label"], fields["text"]
        return fields

    def _grouped(self, groups: Mapping[Any, Any]) -> Iterator[Entity]:
        """`{"PER": ["Ana"]}`, `{"Ana": "PER"}`, `{"PER": [[0, 3]]}` or `{"PER": {"Ana": [[0, 2]]}}`."""
        for key, value in groups.items():
            if isinstance(value, str) and _REMARK.fullmatch(str(key)):
                continue
            if isinstance(value, dict) and all(map(is_list, value.values())):
                value = [{"text": text, "span": span} for text, spans in value.items() for span in spans]
            for item in value if is_list(value) else [] if value is None else [value]:
                if isinstance(item, str):
                    yield either_way(item, str(key), self.line)
                elif isinstance(item, dict):
                    yield from self._entities([item if has_label(item) else {**item, "label": key}])
                elif is_list(item):
                    yield from self._entities(
                        [item if has_label(item) and len(item) > 3 else self._with_label(item, str(key))]
                    )
                else:
                    raise self.error(f"expected a list of entities under {excerpt(key)}, found {excerpt(value)}")

    def _with_label(self, item: Sequence[Any], label: str) -> Any:
        """The string in a tuple that stands under its label is its wording."""
        fields = self._as_object(item)
        return item if isinstance(fields, Entity) else {**fields, "text": fields.get("label"), "label": label}

    def _entity(self, item: dict[str, Any], keys: EntityKeys) -> Entity | None:
        if keys.unplaced:
            raise self.error(
                f"an entity has numbers under {keys.unplaced!r}; if they place it, call them 'start' and 'end'"
            )
        mention = item.get(keys.wording) if keys.wording else None
        if isinstance(mention, list):
            mention = " ".join(map(str, mention))
        start, end, gaps = self._place(item, keys)
        if keys.pair and start == UNPLACED and len(keys.pair) == 2:
            return either_way(item[keys.pair[0]], item[keys.pair[1]], self.line)
        if keys.pair:
            raise self.error(f"an entity has no 'label'; is it under {' or '.join(map(repr, keys.pair))}?")
        if start == UNPLACED and mention is None:
            raise self.error(f"an entity needs start and end offsets, or its text; found {excerpt(item)}")
        if start == UNPLACED and not (mention and mention.strip()):
            return None
        labels, confidence = self._read_labels(item, keys)
        entity = Entity(start, end, labels, self.line, self.attributes(item, keys), mention or None, confidence, gaps)
        if keys.is_pipeline and type(item.get("index")) is int:
            self.piece_indices[id(entity)] = item["index"]
        return entity

    def _place(self, item: dict[str, Any], keys: EntityKeys) -> tuple[int, int, tuple[tuple[int, int], ...]]:
        if keys.place:
            written = item[keys.place]
            parts = written if all(map(is_list, written)) else [written]
            if "ind" in keys.place.lower() or not written or any(len(part) != 2 for part in parts):
                raise self.error(
                    f"expected [start, end] under {keys.place!r}, or 'start' and 'end'; found {excerpt(written)}"
                )
            spans = sorted((self.offset(start), self.offset(end)) for start, end in parts)
        elif item.get(keys.start or "") is None and item.get(keys.end or keys.length or "") is None:
            return UNPLACED, UNPLACED, ()
        else:
            start, last = (
                self.offset(item.get(keys.start or "")),
                self.offset(item.get(keys.end or keys.length or "")),
            )
            spans = [(start, last if keys.end else start + last)]
        start, end = spans[0][0], spans[-1][1]
        if start == end == UNPLACED:
            return UNPLACED, UNPLACED, ()
        if not 0 <= start <= end < LARGEST_OFFSET:
            guess = "; if they are a model's guess, pass --offsets ignore" * bool(keys.wording)
            raise self.error(f"the offsets {start}, {end} mark no text: {excerpt(item)}{guess}")
        return (start, end, tuple((a[1] - start, b[0] - start) for a, b in itertools.pairwise(spans) if a[1] < b[0]))

    def offset(self, value: Any) -> int:
        if type(value) is int:
            return value
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if isinstance(value, str) and re.fullmatch(r"\s*-?\d{1,19}(?:\.0)?\s*", value):
            return int(value.strip().removesuffix(".0"))
        raise self.error(f"the offset {excerpt(value)} is not a whole number")

    def _read_labels(self, item: dict[str, Any], keys: EntityKeys) -> tuple[Labels, float | None]:
        value, confidence = item.get(keys.label) if keys.label else [], item.get(keys.confidence or "")
        if keys.deeper and isinstance(value, str) and "|" not in value:
            deeper = [item[key] for key in keys.deeper if item[key] not in ("", value)]
            if deeper and (names.snake(keys.label or "").startswith("categ") or fold(value) in HAREM_CATEGORIES):
                value = [[value, *deeper]]
        labels: list[tuple[str, ...]] = []
        for label in value if isinstance(value, list) else [value]:
            if isinstance(label, dict) and isinstance(label.get("value"), str):
                label, confidence = label["value"], label.get("confidence", confidence)
            if type(label) is int and 0 <= label < len(self._tag_names):
                label = self._tag_names[label]
            if isinstance(label, str):
                labels += self._labels[label]
            elif isinstance(label, list) and 0 < len(label) <= 3 and all(n and isinstance(n, str) for n in label):
                labels.append(tuple(label))
            else:
                advice = "; name the numbers in order with --tag-names" * (type(label) is int)
                raise self.error(f"the label {excerpt(label)} is not a name{advice}")
        return tuple(dict.fromkeys(labels)), confidence_in(confidence)

    @staticmethod
    def attributes(item: dict[str, Any], keys: EntityKeys) -> Mapping[str, str]:
        attributes: dict[Any, Any] = {}
        for key in keys.attributes:
            attributes |= (
                item[key] if isinstance(item[key], dict) else {} if key.lower() == "attributes" else {key: item[key]}
            )
        return {
            str(key).upper(): str(value) for key, value in attributes.items() if value not in (None, "")
        } or _NO_ATTRIBUTES


def confidence_in(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number == number else None
