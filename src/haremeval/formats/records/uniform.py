"""Large JSON Lines whose records are all alike, decoded against the shape that the first ones have."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from haremeval.formats.records.table import AlikeLists, Strings, Table

_SAMPLE = 100
_SKIPPED = 20
_MOST_KEYS = 60
_SCALARS = {str, int, float, bool, type(None)}
_Keys = tuple[tuple[str, Any], ...]
"""Each key with its type; for a list of objects, with their keys in turn."""


class _Structs(AlikeLists):
    def __init__(self, rows: list[list[Any]], keys: _Keys) -> None:
        self._rows, self._keys = rows, [key for key, _ in keys]
        self.types = dict(keys)
        self.sizes = list(map(len, rows))
        self._last: tuple[Any, Any] = None, None

    @cached_property
    def _items(self) -> list[Any]:
        return list(chain.from_iterable(self._rows))

    def field(self, key: Any) -> list[Any]:
        return list(map(attrgetter(f"f{self._keys.index(key)}"), self._items))

    @cached_property
    def _plain(self) -> list[Any]:
        return list(msgspec.to_builtins(self._rows))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._plain)

    def __getitem__(self, index: Any) -> Any:
        # The same sample is asked for again and again.
        if self._last[0] != index:
            self._last = index, msgspec.to_builtins(self._rows[index])
        return self._last[1]


def _struct(fields: Sequence[tuple[Any, ...]], keys: _Keys) -> Any:
    """Fields are numbered, since a key need not be a name in Python."""
    rename = {f"f{number}": key for number, (key, _) in enumerate(keys)}
    named: list[Any] = [(name, *field) for name, field in zip(rename, fields)]
    return msgspec.defstruct("Record", named, rename=rename, forbid_unknown_fields=True, kw_only=True, gc=False)


@lru_cache(maxsize=8)
def _decoder(keys: _Keys) -> Any:
    def field(shape: Any) -> tuple[Any, ...]:
        if not isinstance(shape, tuple):
            return (shape,) if shape else (Any, None)
        return (list[_struct([(kind or Any,) for _, kind in shape], shape)],)  # type: ignore[misc]

    return msgspec.json.Decoder(_struct([field(shape) for _, shape in keys], keys))


def _shape(values: list[Any]) -> Any:
    """`str`; or the keys of a field that holds lists of objects with the same ones; or None for any other."""
    if set(map(type, values)) == {str}:
        return str
    items = list(chain.from_iterable(values)) if set(map(type, values)) == {list} else []
    if set(map(type, items)) != {dict} or len(set(map(tuple, items))) > 1 or not 0 < len(items[0]) <= _MOST_KEYS:
        return None
    types = {key: {type(item[key]) for item in items} for key in items[0]}
    if not set().union(*types.values()) <= _SCALARS:
        return None
    return tuple((key, own.pop() if own in ({int}, {str}) else None) for key, own in types.items())


def _lines_through(data: bytes) -> Iterator[bytes]:
    """The first, and some from all through. The longer they are, the fewer."""
    at, step = 0, len(data) // _SAMPLE
    while 0 <= (end := data.find(b"\n", at)) < len(data) - 1:
        yield data[at:end]
        at = data.find(b"\n", end + max(step, _SKIPPED * (end - at))) + 1 or len(data)


def uniform_table(name: str, data: bytes) -> Table | None:
    """None if any line is not such a record in UTF-8. The general reader then says why, or reads it."""
    try:
        sample = list(map(msgspec.json.decode, _lines_through(data)))
        names = list(sample[0]) if set(map(type, sample)) == {dict} else []
        if not 0 < len({key.strip().lower() for key in names}) == len(names) <= _MOST_KEYS:
            return None
        keys = tuple((key, _shape([record.get(key) for record in sample])) for key in names)
        records = _decoder(keys).decode_lines(data)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    line_ends = np.count_nonzero(np.frombuffer(data, np.uint8, data.rfind(b"}")) == ord("\n"))
    if not 0 < line_ends == len(records) - 1:
        return None
    columns: dict[str, Sequence[Any]] = {}
    for number, (key, shape) in enumerate(keys):
        values = map(attrgetter(f"f{number}"), records)
        columns[key] = Strings(values) if shape is str else _Structs(list(values), shape) if shape else list(values)
    return Table(name, columns, range(1, len(records) + 1))
