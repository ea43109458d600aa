"""Telling which columns hold the tokens and which may hold tags. Reading then holds every line to that."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from haremeval.errors import InputError
from haremeval.formats.columns import DOCUMENT_ID, Lines, lines_of
from haremeval.formats.dialect import Content
from haremeval.formats.options import Spelling
from haremeval.formats.strangers import unread
from haremeval.tags.schemes import has_affix, is_outside, is_padding, is_tag, is_tag_or_stray

_GAP = re.compile(r"[\0- ]+")
_SMALL = re.compile(r"\d{1,3}|-100")
_PROBABILITY = re.compile(r"(?<=\w)[/:(][01]\.\d+\)?(?:[ \t].*|\r)?$", re.MULTILINE)
_WRAPPED = re.compile(r"""(?<=[ \t])(?:LABEL_(\d+)|tensor\((\d+)\)|\[?b?['"](O|[BIESLU]-[\w-]+)['"]\]?)(?=\s|$)""")
"""Tags as Python prints them, or as a model with no names for its labels does."""
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d][\w/|.-]*")


class Layout(NamedTuple):
    """Columns are counted from 0.

    Attributes:
        numbered: the columns after the token that hold small whole numbers, and so may be tags too.
        labels: those seen in the last tag column, if its tags have no prefixes.
    """

    columns: int
    token: int
    tags: list[int]
    numbered: list[int]
    labels: frozenset[str] | None


def _spreadsheet_separator(lines: list[str]) -> str | None:
    for separator in (";", ",", "|", '"\t"'):
        if sum(separator in line for line in lines) > 0.8 * len(lines):
            plain = sum(len(fields) > 1 and is_tag(fields[-1]) for fields in map(str.split, lines))
            after_separator = sum(f"{separator} " in line for line in lines)
            if plain <= len(lines) / 2 or after_separator > len(lines) / 2 > 1:
                return separator.strip('"')
    return None


def _without_quoting(text: str, separator: str, file: str) -> str:
    import csv

    rows = csv.reader(text.split("\n"), delimiter=separator, skipinitialspace=True)
    lines: list[str] = []
    try:
        for row in rows:
            if rows.line_num != len(lines) + 1:
                raise InputError("a quotation mark is never closed", file, len(lines) + 1)
            lines.append("\t".join(row))
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", file, len(lines) + 1) from None
    return "\n".join(lines)


def plain_columns(lines: Lines) -> Lines:
    """Line for line, without a spreadsheet's separators and quoting, or the probabilities of CRF++."""
    name, text, sample = lines
    if separator := _spreadsheet_separator(sample):
        text = _without_quoting(text, separator, name)
    if 2 * sum(map(bool, map(_PROBABILITY.search, sample))) > len(sample):
        text = _PROBABILITY.sub("", text)
    if 2 * sum(map(bool, map(_WRAPPED.search, sample))) > len(sample):
        text = _WRAPPED.sub(lambda found: found[found.lastindex or 0], text)
    return lines if text is lines.text else lines_of(name, text)


def respelt(text: str, spelling: Spelling) -> str:
    """Line for line, with the usual separators and tags. As in conlleval, the last two columns are the tags."""
    delimiter = spelling.delimiter and spelling.delimiter.replace("\\t", "\t")

    def tag(field: str) -> str:
        return "O" if field in (spelling.outside, "O") else f"B-{field}" if spelling.raw else field

    def line_of(line: str) -> str:
        fields = line.rstrip("\r").split(delimiter) if delimiter and delimiter != " " else line.split()
        if len(fields) < 2 or DOCUMENT_ID.fullmatch(line):
            return line
        first_tag = max(len(fields) - 2, 1)
        return "\t".join([*fields[:first_tag], *(tag(field.strip()) for field in fields[first_tag:])])

    return "\n".join(map(line_of, text.split("\n")))


def _fields(line: str) -> list[str]:
    """Between tabs, a space after a tag's prefix is part of its label."""
    cells = line.split("\t")
    if len(cells) > 1 and " " in cells[-1] and has_affix(cells[-1]) and not is_tag(cells[-1].split()[-1]):
        return [cell for cell in cells if cell]
    return _GAP.split(line)


def find_layout(lines: Lines) -> Layout:
    split = list(map(_fields, lines.sample))
    # Lines that hold a tag vote first, so that a title cannot outvote a short file.
    known_tags = set(filter(is_tag, {field for fields in split for field in fields[1:]}))
    voters = [fields for fields in split if not known_tags.isdisjoint(fields[1:])] or split
    votes = Counter(map(len, voters))
    columns = votes.most_common(1)[0][0] if voters else 0
    cells = list(zip(*(fields for fields in split if len(fields) == columns)))
    if columns < 2 or 2 * (votes[columns] + votes[columns - 1] + votes[columns + 1]) < len(voters):
        raise unread(Content(lines.name, lines.text))

    counts = list(map(Counter, cells))

    @cache
    def share(column: int, test: Callable[[str], object]) -> float:
        return sum(map(counts[column].__getitem__, filter(test, counts[column]))) / len(cells[column])

    def holds_tags(column: int) -> bool:
        if share(column, is_tag) >= 0.5 or share(column, is_outside) >= 0.2:
            return True
        return bool(share(column, has_affix)) and share(column, is_tag_or_stray) >= 0.9

    wordy = [column for column in range(columns) if share(column, _NUMBER.fullmatch) < 0.9]
    tags = list(filter(holds_tags, range(1, columns)))
    if len(wordy) > 1 and wordy[0] in tags and share(wordy[0], is_tag) < 0.5:
        tags.remove(wordy[0])
    if not tags and share(0, is_tag) >= 0.9 and len(cells[0]) > 1:
        tags = [0]
    others = [column for column in range(columns) if column not in tags]
    token = next((column for column in others if column in wordy), others[0])
    numbered = [c for c in others if c > token and share(c, _SMALL.fullmatch) >= 0.9]
    if not tags and not (numbered and numbered[-1] == columns - 1):
        # With no O to go by, labels are told from prose by their capitals.
        tags = [column for column in wordy if column > token][-1:]
        if not tags or share(tags[0], lambda cell: cell.isupper() and _LABEL.fullmatch(cell)) <= 0.5:
            raise unread(Content(lines.name, lines.text))
    written = cells[tags[-1]] if tags else ()
    inside = [tag for tag in written[1:] if not is_outside(tag) and tag != "0" and not is_padding(tag)]
    is_prefixed = bool(tags) and 2 * sum(map(is_tag, inside)) >= len(inside)
    return Layout(columns, token, tags, numbered, None if is_prefixed else frozenset(written))
