"""Telling, from a sample of its lines, how a CoNLL file is laid out."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from haremeval.errors import InputError
from haremeval.formats.tags import has_affix, is_outside

_SAMPLE_PIECES = 8
_PIECE_SIZE = 2000
_NO_TAGS = "no tags found; expected HAREM XML or SGML, JSON, or CoNLL lines of a token and its tag"
_SMALL = re.compile(r"\d{1,2}")
_PROBABILITY = re.compile(r"(?<=\w)/[01]\.\d+(?:[ \t].*|\r)?$", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.IGNORECASE)


class Layout(NamedTuple):
    """Columns are counted from 0."""

    columns: int
    token: int
    tags: list[int]
    prefixed: bool
    paired: bool
    """Whether the last two tag columns share labels, as a gold and its prediction do."""
    numbered: list[int]
    """The last columns, if they hold small whole numbers and so may be tags too."""


def is_tag(field: str) -> bool:
    return is_outside(field) or field in ("B", "I") or has_affix(field)


def sample_lines(text: str) -> list[str]:
    """Lines from all through the file, without blanks, comments and document marks."""
    if len(text) <= _SAMPLE_PIECES * _PIECE_SIZE * 2:
        lines = text.split("\n")
    else:
        step = len(text) // _SAMPLE_PIECES
        pieces = [text[at : at + _PIECE_SIZE] for at in range(0, len(text), step)]
        lines = [line for piece in pieces for line in piece.split("\n")[1:-1]]
    filled = [line.strip() for line in lines if line.strip(' \t\r,;"')]
    return [line for line in filled if not line.startswith(("#", "-DOCSTART-"))] or filled


def spreadsheet_separator(lines: list[str]) -> str | None:
    """The separator of a file that was saved as CSV, or None for plain columns."""
    for separator in (";", ",", "|", '"\t"'):
        if sum(separator in line for line in lines) > 0.8 * len(lines):
            plain = sum(len(fields) > 1 and is_tag(fields[-1]) for fields in map(str.split, lines))
            after_separator = sum(f"{separator} " in line for line in lines)
            if plain <= len(lines) / 2 or after_separator > len(lines) / 2 > 1:
                return separator.strip('"')
    return None


def without_quoting(text: str, separator: str, file: str) -> str:
    """A CSV file as tab-separated columns, line for line."""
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


def without_probabilities(text: str, sample: list[str]) -> str:
    """CRF++ writes `B-PER/0.93`, and may go on to list every other tag."""
    return (
        _PROBABILITY.sub("", text)
        if 2 * sum(map(bool, map(_PROBABILITY.search, sample))) > len(sample)
        else text
    )


def find_layout(lines: list[str], file: str) -> Layout:
    split = [re.split(r"[\0- ]+", line) for line in lines]
    # Lines that hold a tag vote first, so that a title cannot outvote a short file.
    voters = [fields for fields in split if any(map(is_tag, fields[1:]))] or split
    columns = Counter(map(len, voters)).most_common(1)[0][0] if voters else 0
    cells = list(zip(*(fields for fields in split if len(fields) == columns)))
    if columns < 2 or 2 * len(cells[0]) < len(voters):
        raise InputError(_NO_TAGS, file, 1)

    def share(column: int, test: Callable[[str], object]) -> float:
        return sum(1 for cell in cells[column] if test(cell)) / len(cells[column])

    wordy = [column for column in range(columns) if share(column, _NUMBER.fullmatch) < 0.9]
    tags = [c for c in range(1, columns) if share(c, is_tag) >= 0.5 or share(c, is_outside) >= 0.2]
    if len(wordy) > 1 and wordy[0] in tags and share(wordy[0], is_tag) < 0.5:
        tags.remove(wordy[0])
    if not tags and share(0, is_tag) >= 0.9 and len(cells[0]) > 1:
        tags = [0]
    if not tags:
        tags = [column for column in wordy if column][-1:] or [columns - 1]
        # With no O to go by, labels are told from prose by their capitals.
        if share(tags[0], lambda cell: cell == cell.upper()) <= 0.5:
            raise InputError(_NO_TAGS, file, 1)
    others = [column for column in range(columns) if column not in tags]
    token = next((column for column in others if column in wordy), others[0])
    labels = [{tag[2:] if has_affix(tag) else tag for tag in cells[column]} - {"O"} for column in tags]
    paired = len(tags) > 1 and (bool(labels[-1] & labels[-2]) or not labels[-1] or not labels[-2])
    prefixed = share(tags[-1], is_tag) > 0.5 and _mostly_affixed(cells[tags[-1]])
    numbered = takewhile(lambda c: share(c, _SMALL.fullmatch) >= 0.9, range(columns - 1, token, -1))
    return Layout(columns, token, tags, prefixed, paired, sorted(numbered))


def _mostly_affixed(tags: tuple[str, ...]) -> bool:
    inside = [tag for tag in tags[1:] if not is_outside(tag)]
    return 2 * sum(map(is_tag, inside)) >= len(inside)
