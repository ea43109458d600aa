"""Finding the records in a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from haremeval.errors import InputError
from haremeval.formats.dialect import Content
from haremeval.formats.records import names
from haremeval.formats.records.table import Table, is_worth_arrays, table_of
from haremeval.formats.replies.literals import Unreadable, value_at
from haremeval.model.labels import is_category
from haremeval.tags.schemes import is_tag

WORTH_A_SCHEMA = 2**21
"""In bytes."""
_WRAPPERS = ("documents", "docs", "data", "records", "examples", "results", "sentences", "annotations", "rows")
_RECORD_KEYS = (*names.DOCUMENT_ID, *names.ROW_ID, *names.TEXT, *names.TOKENS, *names.ENTITIES)
_GAP = re.compile(r"(?:[\s,\ufeff]|^(?:#|//|```).*)*+", re.MULTILINE)
_PYTHON = re.compile(r"""[\[{(\s]*+[(']|[\[\s]*+-?\d+ +-?\d""")


class _Scanner:
    def __init__(self, content: Content, start: int) -> None:
        self._name, self._text = content[:2]
        self._decode = json.JSONDecoder().raw_decode
        self._start, self._counted, self._line = start, 0, 1
        self._is_python = _PYTHON.match(self._text, start) is not None
        self.element_lines: list[int] = []
        """Those of the first top-level array's elements."""

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._text, at)
        at = gap.end() if gap else at
        self._line += self._text.count("\n", self._counted, at)
        self._counted = at
        return at

    def _value(self, at: int) -> tuple[Any, int]:
        try:
            if self._is_python and self._text[at : at + 1] in ("[", "{", "("):
                return value_at(self._text, at)
            return self._decode(self._text, at)
        except json.JSONDecodeError as error:
            # A line of JSON Lines that was cut short fails at the start of the next.
            cut_short = error.colno == 1 and error.lineno == self._line + 1
            raise InputError(
                f"malformed JSON: {error.msg}", self._name, self._line if cut_short else error.lineno
            ) from None
        except Unreadable as why:
            raise InputError(f"malformed Python literal: {why}", self._name, self._line) from None
        except RecursionError:
            raise InputError("the JSON is nested too deep", self._name, self._line) from None
        except ValueError:
            raise InputError("malformed JSON: a number is too long", self._name, self._line) from None

    def values(self) -> Iterator[tuple[Any, int]]:
        text, at, is_first = self._text, self._start, True
        while (at := self._skip(at)) < len(text):
            line = self._line
            if not is_first and self._start and text[at] not in "[{(":
                # Prose may follow where prose came first.
                if not (opening := re.compile(r"^[ \t]*[\[{]", re.MULTILINE).search(text, at)):
                    return
                at = opening.start()
                continue
            if is_first and text[at] == "[" and text[at + 1 : at + 200].lstrip()[:1] in ("[", "{", "("):
                at, value = at + 1, []
                while not text.startswith("]", at := self._skip(at)):
                    element, at = self._value(at)
                    value.append(element)
                    self.element_lines.append(self._line)
                at += 1
            else:
                value, at = self._value(at)
            is_first = False
            yield value, line


def _plain_lines(text: str) -> list[Any] | None:
    """An object on every line is by far the commonest, and is parsed in one call."""
    body = text.rstrip()
    breaks = body.count("\n")
    if not breaks or body[0] != "{" or body.count("}\n{") + body.count("}\r\n{") != breaks:
        return None
    try:
        records: list[Any] = json.loads("[" + body.replace("\n", ",\n") + "]")
    except (ValueError, RecursionError):
        return None
    return records if len(records) == breaks + 1 else None


def json_values(content: Content, start: int) -> tuple[list[Any], list[int]]:
    """The values of JSON Lines, or the elements of a lone array of records, or a lone value."""
    if not start and (records := _plain_lines(content.text)):
        return records, list(range(1, len(records) + 1))
    scanner = _Scanner(content, start)
    found = list(scanner.values())
    if len(found) != 1:
        return [value for value, _ in found], [line for _, line in found]
    rows = rows_in(found[0][0])
    lines = scanner.element_lines if rows is found[0][0] and scanner.element_lines else [found[0][1]] * len(rows)
    return rows, lines


def table_from_json(content: Content, start: int) -> Table:
    if not start and is_worth_arrays(len(content.data), WORTH_A_SCHEMA) and content.data.startswith(b"{"):
        from haremeval.formats.records.uniform import uniform_table

        if table := uniform_table(content.name, content.data):
            return table
    return table_of(content.name, *json_values(content, start))


def _is_one_document(items: Sequence[Any]) -> bool:
    """Whether a list's members are tags, entities or tokens with their tags, and not documents."""
    if not items or not isinstance(items[0], list | tuple):
        return bool(items) and isinstance(items[0], str | int)
    members = items[:50]
    if not all(isinstance(item, list | tuple) and 1 < len(item) < 6 for item in members):
        return False
    parts = [part for item in members for part in item]
    words = [part for part in parts if isinstance(part, str)]
    are_tags = len(words) == len(parts) and all(is_tag(word) or ("O" in words and word.isupper()) for word in words)
    return bool(words) and all(isinstance(part, str | int | float) for part in parts) and not are_tags


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and names.first_of(map(str, value), _RECORD_KEYS) is not None


def rows_in(value: Any) -> list[Any]:
    """The records of a lone value: a list of them, perhaps under a key; a dictionary by ID or by field; or one."""
    if isinstance(value, list | tuple):
        return [value] if _is_one_document(value) else value if isinstance(value, list) else list(value)
    if not isinstance(value, dict):
        return [value]
    fields = {names.snake(str(key)): each for key, each in value.items()}
    if {"columns", "data"} <= fields.keys() and all(isinstance(fields[key], list) for key in ("columns", "data")):
        return [dict(zip(map(str, fields["columns"]), row)) if isinstance(row, list) else row for row in fields["data"]]
    if isinstance(inner := fields.get("results"), dict) and "documents" in inner:
        return rows_in({"documents": inner["documents"]})
    if not isinstance(fields.get(names.first_of(fields, names.TEXT) or ""), str):
        for key in _WRAPPERS:
            inner = fields.get(key)
            if isinstance(inner, list) and inner and (_is_document(inner[0]) or key in _WRAPPERS[:2]):
                return [each for each in inner if each is not None]
    if by_field := _by_field(value, fields):
        return by_field
    if not value or _is_record(value) or not all(isinstance(item, list | dict | str | None) for item in value.values()):
        return [value]
    if all(is_category(str(key)) for key in value) or _are_sides(value):
        return [value if _are_sides(value) else {"entities": value}]
    return [{"doc_id": key, **(item if _is_record(item) else {"entities": item})} for key, item in value.items()]


def _is_document(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) == 2 and isinstance(value[1], dict)
    return _is_record(value) and any(isinstance(each, list | dict) for each in value.values())


def _are_sides(value: dict[Any, Any]) -> bool:
    from haremeval.formats.sides import sides_named

    return any(sides_named(list(map(str, value)))) and len(value) < 10


def _by_field(value: dict[Any, Any], fields: dict[str, Any]) -> list[Any]:
    """A dictionary of columns, as lists or by row, as data frames are saved."""
    columns: Sequence[Any] = list(value.values())
    key = names.first_of(fields, (*names.TEXT, *names.DOCUMENT_ID, *names.ROW_ID, *names.TOKENS))
    if not key or len(columns) < 2:
        return []
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{name: column[row] for name, column in value.items()} for row in columns[0]]
    is_square = all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns)
    if is_square and any(all(isinstance(item, list | dict) for item in column) for column in columns):
        if (
            key in names.TOKENS
            and not all(isinstance(item, list) or " " in str(item) for item in fields[key])
            and key not in names.TEXT
        ):
            return []
        return [dict(zip(value, row)) for row in zip(*columns)]
    return []
