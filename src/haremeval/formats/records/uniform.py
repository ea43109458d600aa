"""Large JSON Lines whose records are all alike, decoded against the shape that the first ones have."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec

from haremeval.formats.records.table import AlikeLists, Table

_SAMPLE = 200
_MOST_KEYS = 60
_SCALARS = {str, int, float, bool, type(None)}
_Keys = tuple[tuple[str, Any], ...]
"""Each key with its type; for a list of objects, with their keys in turn."""


class _Structs(AlikeLists):
    def __init__(self, rows: list[list[Any]], keys: _Keys) -> None:
        self._rows, self._keys = rows, [key for key, _ in keys]
        self.types = dict(keys)
        self.sizes = list(map(len, rows))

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
        return msgspec.to_builtins(self._rows[index])


def _struct(fields: Sequence[tuple[Any, ...]], keys: _Keys) -> Any:
    """Fields are numbered, since a key need not be a name in Python."""
    rename = {f"f{number}": key for number, (key, _) in enumerate(keys)}
    named: list[Any] = [(name, *field) for name, field in zip(rename, fields)]
    return msgspec.defstruct("Record", named, rename=rename, forbid_unknown_fields=True, kw_only=True, gc=False)


@lru_cache(maxsize=8)
def _decoder(keys: _Keys) -> Any:
    def field(inner: _Keys | None) -> tuple[Any, ...]:
        if not inner:
            return Any, None
        return (list[_struct([(kind or Any,) for _, kind in inner], inner)],)  # type: ignore[misc]

    return msgspec.json.Decoder(_struct([field(inner) for _, inner in keys], keys))


def _keys_within(values: list[Any]) -> _Keys | None:
    """Of a field that holds lists of objects with the same keys. Only whole numbers and strings are held to a type."""
    items = list(chain.from_iterable(values)) if set(map(type, values)) == {list} else []
    if set(map(type, items)) != {dict} or len(set(map(tuple, items))) > 1 or not 0 < len(items[0]) <= _MOST_KEYS:
        return None
    types = {key: {type(item[key]) for item in items} for key in items[0]}
    if not set().union(*types.values()) <= _SCALARS:
        return None
    return tuple((key, own.pop() if own in ({int}, {str}) else None) for key, own in types.items())


def uniform_table(name: str, lines: list[str]) -> Table | None:
    """None if any line is not such a record. The general reader then says why, or reads it."""
    try:
        sample = list(map(msgspec.json.decode, lines[:: len(lines) // _SAMPLE + 1]))
        names = list(sample[0]) if set(map(type, sample)) == {dict} else []
        if not 0 < len({key.strip().lower() for key in names}) == len(names) <= _MOST_KEYS:
            return None
        keys = tuple((key, _keys_within([record.get(key) for record in sample])) for key in names)
        records = list(map(_decoder(keys).decode, lines))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    columns: dict[str, Sequence[Any]] = {}
    for number, (key, inner) in enumerate(keys):
        values = list(map(attrgetter(f"f{number}"), records))
        columns[key] = _Structs(values, inner) if inner else values
    return Table(name, columns, range(1, len(lines) + 1))
