"""Records as columns, so that a field is looked at through the whole file at once."""

import sys
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from haremeval.errors import InputError, excerpt
from haremeval.model.document import Counting

_SAMPLE = 200
MOST_FIELDS = 1000


def is_worth_arrays(size: int, least: int) -> bool:
    """`least` is the size that repays importing NumPy. Where that is done already, far less will do."""
    return size >= (least // 40 if "numpy" in sys.modules else least)


class Unscored:
    """The value of a task that nobody finished: left out of a gold, and no entities in a run."""


_NO_VALUES = (Exception, Unscored)


class Habits(NamedTuple):
    """What a dialect says of its records.

    Attributes:
        aside: the fields that it knows as something other than the entities.
        layers: those that are another annotator's or another layer's, to be read only when asked for.
        lists_only_entities: whether a document with no entity has no record.
        only_failures_lack: false where a record with no entities may leave their field out.
    """

    format: str = "json"
    counting: Counting | None = None
    aside: tuple[str, ...] = ()
    layers: tuple[str, ...] = ()
    id_key: str | None = None
    any_order: bool = False
    only_failures_lack: bool = True
    lists_only_entities: bool = False


class Strings(list[str]):
    """A column that is known to hold nothing else."""


class AlikeLists(Sequence[Any]):
    """A column of lists whose members all have the same keys. `types` has those that are known to hold throughout."""

    sizes: list[int]
    types: Mapping[Any, type | None]

    @abstractmethod
    def field(self, key: Any) -> list[Any]:
        """The value of one key in every member of every list."""

    def __len__(self) -> int:
        return len(self.sizes)


class Table(NamedTuple):
    """A record that lacks a field has None there.

    Attributes:
        replies: the columns that were parsed from strings.
        tag_names: what the numbers in a column stand for, where the data says.
    """

    name: str
    columns: Mapping[str, Sequence[Any]]
    lines: Sequence[int]
    replies: frozenset[str] = frozenset()
    tag_names: Mapping[str, Sequence[str]] = {}

    def has(self, *keys: str) -> bool:
        return all(key in self.columns for key in keys)

    def get(self, key: str) -> Sequence[Any]:
        return self.columns.get(key) or [None] * len(self.lines)

    def types(self, key: str) -> set[type]:
        values = self.get(key)
        return (
            {str} if type(values) is Strings else {list} if isinstance(values, AlikeLists) else set(map(type, values))
        )

    def sample(self, key: str) -> list[Any]:
        """Values that are not empty, from all through the file."""
        values = self.columns.get(key, [])
        step = len(values) // _SAMPLE + 1
        filled = list(filter(None, values[::step]))
        if step > 1 and 4 * len(filled) < _SAMPLE:
            filled = list(filter(None, values))
            filled = filled[:: len(filled) // _SAMPLE + 1]
        return [value for value in filled if not isinstance(value, _NO_VALUES)]

    def items(self, key: str) -> list[Any]:
        """Some members of the column's lists."""
        lists = (value[:50] for value in self.sample(key) if isinstance(value, list | tuple))
        return list(chain.from_iterable(lists))

    def with_columns(self, changed: Mapping[str, Sequence[Any]], *, without: Iterable[str] = ()) -> "Table":
        gone = set(without)
        return self._replace(columns={**{k: v for k, v in self.columns.items() if k not in gone}, **changed})

    def only(self, rows: Sequence[int]) -> "Table":
        columns = {key: [values[row] for row in rows] for key, values in self.columns.items()}
        return self._replace(columns=columns, lines=[self.lines[row] for row in rows])

    def mapped(self, key: str, reshape: Callable[[Any], Any]) -> list[Any]:
        """A column's values, reshaped. One of another shape than the dialect's is an error."""
        reshaped = []
        for value, line in zip(self.get(key), self.lines):
            try:
                reshaped.append(None if value is None else reshape(value))
            except (TypeError, LookupError, AttributeError):
                raise InputError(
                    f"{key!r} is not shaped as the others are: {excerpt(value)}", self.name, line
                ) from None
        return reshaped


def columns_of(records: Sequence[Mapping[Any, Any]], name: str) -> dict[str, list[Any]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) > MOST_FIELDS:
        raise InputError(f"its records have more than {MOST_FIELDS:,} different fields", name, 1)
    columns: dict[str, list[Any]] = {}
    spellings: dict[str, str] = {}
    for key in keys:
        values = [record.get(key) for record in records]
        twin = spellings.setdefault(str(key).strip().lower(), str(key))
        if twin in columns and not any(a is not None and b is not None for a, b in zip(columns[twin], values)):
            columns[twin] = [b if a is None else a for a, b in zip(columns[twin], values)]
        else:
            columns[str(key)] = values
    return columns


def as_record(value: Any, name: str, line: int) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if not isinstance(value, list | tuple):
        raise InputError(f"expected a document as a JSON object, found {excerpt(value)}", name, line)
    if len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict):
        return {"text": value[0], **value[1]}
    if len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], list):
        return {"text": value[0], "entities": value[1]}
    return {"entities": value}


def table_of(name: str, rows: Sequence[Any], lines: Sequence[int]) -> Table:
    if not rows:
        raise InputError("it holds no documents", name, 1)
    if set(map(type, rows)) != {dict}:
        rows = [as_record(row, name, line) for row, line in zip(rows, lines)]
    return Table(name, columns_of(rows, name), lines)
