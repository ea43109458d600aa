"""Finding the documents in a JSON or JSON Lines file, each with its line."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats.json_keys import is_entity, lower_keys, record_keys
from haremeval.model.labels import is_category

Record = tuple[dict[str, Any], int]
_WRAPPERS = ("documents", "docs", "data", "records", "examples", "results", "sentences")
_GAP = re.compile(r"(?:[\s,\ufeff]|^(?:#|//|```).*)*+", re.MULTILINE)
_OPENING = re.compile(r"^[ \t]*(?:\{\s*[\"}]|\[\s*[\[\]{])", re.MULTILINE)


def json_start(text: str) -> int | None:
    """Where the JSON begins, if it does within the first lines: a title or a code fence may come first."""
    opening = _OPENING.search(text, 0, 1000)
    if not opening or len(text[: opening.start()].strip().splitlines()) > 3:
        return None
    return opening.start()


def records(text: str, file: str) -> Iterator[Record]:
    scanner = _Scanner(text, file)
    values = list(scanner.values(json_start(text) or 0))
    if len(values) == 1 and isinstance(values[0][0], dict):
        values = _unwrap(*values[0])
    elif len(values) == 1 and isinstance(values[0][0], list) and not _is_one_document(values[0][0]):
        values = scanner.elements
    for value, line in values:
        yield as_record(value, file, line), line


class _Scanner:
    def __init__(self, text: str, file: str) -> None:
        self._text, self._file = text, file
        self._decode = json.JSONDecoder().raw_decode
        self._counted, self._line = 0, 1
        self.elements: list[tuple[Any, int]] = []
        """The first top-level array's elements, with their lines."""

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._text, at)
        at = gap.end() if gap else at
        self._line += self._text.count("\n", self._counted, at)
        self._counted = at
        return at

    def _value(self, at: int) -> tuple[Any, int]:
        try:
            return self._decode(self._text, at)
        except json.JSONDecodeError as error:
            # A line of JSON Lines that was cut short fails at the start of the next.
            cut_short = error.colno == 1 and error.lineno == self._line + 1
            line = self._line if cut_short else error.lineno
            raise InputError(f"malformed JSON: {error.msg}", self._file, line) from None
        except RecursionError:
            raise InputError("the JSON is nested too deep", self._file, self._line) from None
        except ValueError:
            raise InputError("malformed JSON: a number is too long", self._file, self._line) from None

    def values(self, at: int) -> Iterator[tuple[Any, int]]:
        text, first = self._text, True
        while (at := self._skip(at)) < len(text):
            line = self._line
            if first and text[at] == "[":
                at += 1
                while not text.startswith("]", at := self._skip(at)):
                    element, at = self._value(at)
                    self.elements.append((element, self._line))
                value, at = [element for element, _ in self.elements], at + 1
            else:
                value, at = self._value(at)
            first = False
            yield value, line


def _is_one_document(items: list[Any]) -> bool:
    return bool(items) and (isinstance(items[0], str) or is_entity(items[0]))


def _unwrap(value: dict[str, Any], line: int) -> list[tuple[Any, int]]:
    """The documents of a lone object: a list under one key, a dictionary by ID, or the object itself."""
    fields = lower_keys(value)
    for key in _WRAPPERS:
        if isinstance(fields.get(key), list):
            return [(item, line) for item in fields[key]]
    if record_keys(fields) or not all(isinstance(item, list | dict) for item in value.values()):
        return [(value, line)]
    if all(map(is_category, value)):
        return [({"entities": value}, line)]
    documents = []
    for identifier, item in value.items():
        is_record = isinstance(item, dict) and record_keys(lower_keys(item))
        documents.append(({"doc_id": identifier, **(item if is_record else {"entities": item})}, line))
    return list(documents)


def as_record(value: Any, file: str, line: int) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple):
        if len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict):
            return {"text": value[0], **value[1]}
        return {"entities": value}
    raise InputError(f"expected a document as a JSON object, found {excerpt(value)}", file, line)
