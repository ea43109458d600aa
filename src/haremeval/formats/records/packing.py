"""A whole field of alike spans, read as columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from haremeval.formats.records.entities import LARGEST_OFFSET, EntityReader, confidence_in
from haremeval.formats.records.entity_keys import EntityKeys
from haremeval.formats.records.entity_shapes import tuple_keys
from haremeval.formats.records.table import AlikeLists
from haremeval.model.document import Entity
from haremeval.model.labels import parse_labels
from haremeval.model.packed import Spans
from haremeval.tags.lists import number_items
from haremeval.text.joined import running_total


class _Items(AlikeLists):
    """The same view of lists that are in Python's own types."""

    def __init__(self, rows: Sequence[Any], items: list[Any], keys: Sequence[Any]) -> None:
        self._rows, self._items, self._keys = rows, items, keys
        self.sizes = list(map(len, rows))
        self.types = {}

    def field(self, key: Any) -> list[Any]:
        return list(map(itemgetter(key if type(self._items[0]) is dict else self._keys.index(key)), self._items))

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]


def _alike(values: Sequence[Any]) -> AlikeLists | None:
    if isinstance(values, AlikeLists):
        return values
    items = list(chain.from_iterable(values)) if set(map(type, values)) == {list} else []
    if len(set(map(type, items))) != 1 or type(items[0]) not in (dict, list, tuple) or len(set(map(len, items))) > 1:
        return None
    if type(items[0]) is dict:
        return _Items(values, items, ()) if items[0].keys() == set().union(*items) else None
    keys = tuple_keys(items[0]) or ()
    # Which of two strings is the label may differ from one tuple to the next.
    is_whole = len(keys) == len(items[0])
    return (
        _Items(values, items, keys)
        if is_whole and {"start", "end"} <= set(keys) <= {"start", "end", "label", "score"}
        else None
    )


class Packing(NamedTuple):
    spans: Spans
    column: AlikeLists
    keys: EntityKeys

    def entities(self, spans: Spans) -> Iterator[Entity]:
        """With what only a document needs."""
        column, keys = self.column, self.keys
        attributes: Iterator[Mapping[str, str]] | None = None
        if keys.attributes:
            rows = zip(*map(column.field, keys.attributes))
            attributes = (EntityReader.attributes(dict(zip(keys.attributes, row)), keys) for row in rows)
        confidences = map(confidence_in, column.field(keys.confidence)) if keys.confidence else None
        return spans.entities(attributes, None, confidences)


def _fields(column: AlikeLists, first: Any, keys: EntityKeys) -> dict[str, list[Any]] | None:
    """Those that place and label the entities. What a key means depends on its type, so none may change that."""
    needed = {keys.start: int, keys.end: int, keys.label: str, keys.wording: str}
    fields = {}
    for key, value in first.items() if isinstance(first, dict) else zip(tuple_keys(first) or (), first):
        kind = needed.get(key, type(value))
        is_known = column.types.get(key) is kind
        fields[key] = column.field(key) if key in needed or not is_known else []
        allowed = {int, float} if kind in (int, float) and key not in needed else {kind} - {list, dict}
        if not is_known and not set(map(type, fields[key])) <= allowed:
            return None
    return fields


def packing_of(values: Sequence[Any], lines: Sequence[int], reader: EntityReader) -> Packing | None:
    """None unless the reader would take each entity as it takes the first: two offsets and one label."""
    column = _alike(values)
    row = next((row for row, size in enumerate(column.sizes) if size), None) if column else None
    if not column or row is None:
        return None
    reader.line, first = lines[row], column[row][:1]
    keys = reader.keys_of_span(first[0])
    if not keys:
        return None
    fields = _fields(column, first[0], keys)
    if not fields:
        return None
    try:
        starts, ends = (np.array(fields[key or ""], np.int64) for key in (keys.start, keys.end))
    except OverflowError:
        return None
    quoted = fields.get(keys.wording or "")
    if starts.min() < 0 or ends.max() >= LARGEST_OFFSET or (starts > ends).any() or (quoted and not all(quoted)):
        return None
    codes, names = number_items([fields[keys.label or ""]])
    labels = [tuple(dict.fromkeys(parse_labels(name))) for name in names]
    each_line = np.array(lines, np.intp).repeat(column.sizes)
    return Packing(Spans(running_total(column.sizes), starts, ends, codes, labels, each_line, quoted), column, keys)
