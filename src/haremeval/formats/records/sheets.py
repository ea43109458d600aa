"""CSV and TSV files whose heading names their fields. Plain columns of tokens and tags are left to CoNLL."""

import csv
import re
from io import StringIO
from itertools import pairwise, zip_longest
from typing import Any

from haremeval.errors import InputError
from haremeval.formats.dialect import Content
from haremeval.formats.records import names
from haremeval.formats.records.table import Table
from haremeval.formats.source import MOST_BYTES
from haremeval.tags.schemes import is_tag

_MOST_TITLE_LINES = 5
_NAME = re.compile(r"[^\W\d][\w .#:-]{0,40}|")
_SENTENCE_ID = re.compile(
    r"(?:sent(?:ence)?|frase|sentenca|sentença|doc(?:ument)?|text|example|tweet)_?(?:#|id|idx|index|no|num|number)?"
)


def _is_heading(cells: list[str]) -> bool:
    keys = [names.snake(cell) for cell in cells]
    if (
        len(cells) < 2
        or not all(map(_NAME.fullmatch, cells))
        or any(len(key) < 2 or (is_tag(c) and c[1] == "-") for c, key in zip(cells, keys) if key)
    ):
        return False
    known = {
        *names.TEXT,
        *names.DOCUMENT_ID,
        *names.ROW_ID,
        "tokens",
        "words",
        "entities",
        "start",
        "begin",
        "entity",
        "entidade",
        "mention",
    }
    return any(key in known or _SENTENCE_ID.fullmatch(key) for key in keys)


def table_from_sheet(content: Content) -> Table | None:
    lines = content.text[:10_000].split("\n")[:_MOST_TITLE_LINES]
    for skipped, line in enumerate(lines):
        separator = max("\t;,", key=line.count)
        headings = [cell.strip().strip('"') for cell in line.split(separator)]
        if _is_heading(headings):
            table = _read(content, separator, headings, skipped)
            return None if table and _is_conll(table) else table
    return None


def _is_conll(table: Table) -> bool:
    """A token and its tags on each row, with no column that tells its sentence."""
    samples = [table.sample(key) for key in table.columns]
    tags = [cells for cells in samples if 2 * sum(is_tag(cell) and " " not in cell for cell in cells) > len(cells)]
    return any("O" in cells for cells in tags) and not sentence_keys(table)


def sentence_keys(table: Table) -> list[str]:
    """In a table of tokens, the columns that tell a token's document or sentence."""
    word = names.first_of(table.columns, names.WORD)
    return [
        key
        for key, values in table.columns.items()
        if key != word
        and (
            _SENTENCE_ID.fullmatch(name := names.snake(key))
            or name in names.DOCUMENT_ID
            or (name == "id" and 2 * sum(a == b for a, b in pairwise(values[:100])) >= len(values[:100]))
        )
    ]


def _read(content: Content, separator: str, headings: list[str], skipped: int) -> Table | None:
    text = content.text.split("\n", skipped + 1)[-1] if content.text.count("\n") > skipped else ""
    # In a file of tabs, a quotation mark that is a whole cell is a token.
    is_quoted = separator != "\t" or not re.search(r'(?:^|\t)"(?:\t|\r?$)', text, re.MULTILINE)
    # The module's limit on a cell holds for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), MOST_BYTES)))
    is_spaced = f"{separator} " in content.text[: len(content.text) - len(text)]
    quoting: Any = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, quoting=quoting, skipinitialspace=is_spaced)
    rows, numbers, line, width = [], [], skipped + 2, len(headings)
    try:
        for row in reader:
            if len(row) > width and any(row[width:]):
                raise InputError(f"this row has {len(row)} cells where the heading has {width}", content.name, line)
            if any(map(str.strip, row)) and row != headings:
                rows.append(row)
                numbers.append(line)
            line = skipped + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", content.name, line) from None
    if not rows or 2 * sum(len(row) < 2 for row in rows) > len(rows):
        return None
    if is_quoted and reader.line_num > 1 and "\n" in rows[-1][-1].rstrip() and len(rows[-1]) < width:
        raise InputError("a quotation mark is never closed", content.name, numbers[-1])
    columns: dict[str, list[str]] = {}
    for number, (heading, cells) in enumerate(zip_longest(headings, list(zip_longest(*rows, fillvalue=""))[:width]), 1):
        key = heading if heading and heading not in columns else f"column {number}"
        columns[key] = list(cells or [""] * len(rows))
    return Table(content.name, dict(columns), numbers)
