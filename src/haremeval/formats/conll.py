"""CoNLL in. The bytes are split with NumPy; only unusual lines are looked at one by one."""

import re
from functools import cached_property

import numpy as np

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats.conll_layout import (
    find_layout,
    is_tag,
    sample_lines,
    spreadsheet_separator,
    without_probabilities,
    without_quoting,
)
from haremeval.formats.conll_sides import choose_column
from haremeval.formats.options import ReadOptions
from haremeval.formats.tag_lists import number_items
from haremeval.formats.tagged import DocumentMark, Tagged
from haremeval.formats.tags import Ints, Tags, has_affix
from haremeval.model.notices import Notice

_DOCUMENT_ID = re.compile(
    r"#\s*(?:doc[_ ]?id|document[_ ]id|newdoc(?:\s+id)?)\s*(?:[=:]\s*(.*))?", re.IGNORECASE
)
_FENCE = re.compile(r"```\w*")
_SETTING = re.compile(r"#(?:\s+[\w.]+\s*|[\w.]+\s+)=")
_HEADING = re.compile(r"(?:token|word|palavra|text|form)s?", re.IGNORECASE)
_INNER_SPACES = re.compile(r"(?<=\S) +(?=\S)")
_MOST_TITLE_LINES = 5
_NEWLINE, _SPACE, _HASH, _DASH, _LETTER_O = b"\n #-O"
_BLOCK = 2**18
_WORDS_AT_ONCE = 2**14


class ConllTable:
    """A CoNLL file, split into fields."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        sample = sample_lines(text)
        separator = spreadsheet_separator(sample)
        plain = without_probabilities(without_quoting(text, separator, name) if separator else text, sample)
        if plain is not text:
            text, sample = plain, sample_lines(plain)
        self.layout = find_layout(sample, name)
        self._split(text)
        if self._ragged and "\t" in text:
            # Between tabs, a space is part of its field.
            lines = text.split("\n")
            for index in self._ragged:
                if "\t" in lines[index]:
                    lines[index] = _INNER_SPACES.sub("\xa0", lines[index])
            self._split("\n".join(lines))
        raise_first([self._ragged_error(index) for index in self._ragged[:MOST_ERRORS]])

    def _ragged_error(self, index: int) -> InputError:
        found = f"{self._counts[index]} columns where the others have {self.layout.columns}"
        return InputError(f"this line has {found}: {excerpt(self._line(index))}", self.name, index + 1)

    def _split(self, text: str) -> None:
        self._data = text.encode(errors="replace") + b"\n\n"
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._starts, line_ends = _starts_and_line_ends(self._bytes)
        self._firsts = np.concatenate([np.zeros(1, line_ends.dtype), line_ends[:-1] + 1])
        self._counts = counts = line_ends - self._firsts
        self._notices: list[Notice] = []
        self._ragged: list[int] = []
        self._headings: list[str] = []
        is_token = counts == self.layout.columns
        is_break = counts == 0
        opening = self._bytes.take(self._starts.take(self._firsts))
        unusual = ~(is_token | is_break) | (opening == _HASH)
        dashed = (opening == _DASH).nonzero()[0]
        unusual[dashed[np.isin(self._bytes[self._starts[self._firsts[dashed]] + 1], list(b"DX"))]] = True
        titles = self._titles()
        is_token[titles] = unusual[titles] = False
        marks: list[tuple[int, str | None]] = []
        for index in unusual.nonzero()[0].tolist():
            line = self._line(index)
            fields = line.split() or [""]
            named = _DOCUMENT_ID.fullmatch(line)
            if named or fields[0] in ("-DOCSTART-", "-X-", "") or _FENCE.fullmatch(line):
                is_token[index], is_break[index] = False, True
                if named or fields[0] == "-DOCSTART-":
                    marks.append((index, (named[1] or None) if named else None))
            elif line.startswith("#") and self._is_comment(line, fields):
                is_token[index] = False
            elif not is_token[index]:
                self._ragged.append(index)
        self._token_lines: Ints = is_token.nonzero()[0]
        self._token_firsts = self._firsts.take(self._token_lines)
        ends = self._token_lines.searchsorted(is_break.nonzero()[0])
        self._bounds = np.concatenate([np.zeros(1, np.intp), ends[np.diff(ends, prepend=0) > 0]])
        self._marks = self._document_marks(marks)

    def _line(self, index: int) -> str:
        first = self._firsts[index]
        return self._data[self._starts[first] : self._starts[first + self._counts[index]]].decode().strip()

    def _is_comment(self, line: str, fields: list[str]) -> bool:
        """Whether a line that starts with `#` is not a token with its tags."""
        if _SETTING.match(line):
            return True
        if len(fields) != self.layout.columns:
            return fields[0] == "#" or not has_affix(fields[-1])
        tag = fields[self.layout.tags[-1]]
        return not (is_tag(tag) or (not self.layout.prefixed and (tag.isupper() or tag.isdecimal())))

    def _titles(self) -> list[int]:
        """The title and heading lines before the first token."""
        titles: list[int] = []
        for index in self._counts[:1000].nonzero()[0][:_MOST_TITLE_LINES].tolist():
            line = self._line(index)
            fields = line.split()
            if line.startswith("-DOCSTART-") or (line.startswith("#") and self._is_comment(line, fields)):
                continue
            fits = len(fields) == self.layout.columns
            if fits:
                tags = [fields[column] for column in self.layout.tags]
                is_heading = _HEADING.fullmatch(fields[self.layout.token])
                is_label = not self.layout.prefixed or tags[-1].isupper()
                if any(map(is_tag, tags)) or (is_label and not is_heading):
                    break
                self._headings = line.lower().split()
            elif any(map(is_tag, fields[-1:])) or (len(fields) == 1 and self._counts[index + 1]):
                break
            titles.append(index)
            self._notices.append(Notice("a title line is skipped", self.name, index + 1, excerpt(line)))
        return titles

    def _document_marks(self, found: list[tuple[int, str | None]]) -> list[DocumentMark]:
        tokens = self._token_lines.searchsorted([index for index, _ in found])
        marks: list[DocumentMark] = []
        for (index, identifier), sentence in zip(found, self._bounds.searchsorted(tokens).tolist()):
            if marks and marks[-1].first_sentence == sentence and not (identifier and marks[-1].id):
                marks[-1] = marks[-1]._replace(id=identifier or marks[-1].id)
            elif not (marks and identifier and identifier == marks[-1].id):
                marks.append(DocumentMark(sentence, identifier, index + 1))
        if marks and marks[-1].first_sentence == len(self._bounds) - 1 and not marks[-1].id:
            marks.pop()
        return [DocumentMark(0, None, 1), *marks] if marks and marks[0].first_sentence else marks

    def _fields(self, indices: Ints) -> list[bytes]:
        """Fields with the white space that follows each."""
        data = self._data
        return [data[a:b] for a, b in zip(self._starts[indices].tolist(), self._starts[indices + 1].tolist())]

    def _words_at(self, tokens: Ints) -> list[str]:
        words: list[str] = []
        for at in range(0, len(tokens), _WORDS_AT_ONCE):
            fields = self._fields(self._token_firsts[tokens[at : at + _WORDS_AT_ONCE]] + self.layout.token)
            words += b" ".join(map(bytes.rstrip, fields)).decode().split(" ")
        return words

    @cached_property
    def _line_numbers(self) -> Ints:
        return self._token_lines + 1

    def _tags(self, column: int, tag_names: tuple[str, ...]) -> Tags:
        fields = self._token_firsts + column
        starts = self._starts.take(fields)
        positions = (
            (self._bytes.take(starts) != _LETTER_O) | (self._bytes[1:].take(starts) > _SPACE)
        ).nonzero()[0]
        numbers: dict[bytes, int] = {}
        codes = number_items([self._fields(fields[positions])], numbers)
        names = [field.decode().strip().replace("\xa0", " ") for field in numbers]
        if names and all(map(str.isdecimal, names)):
            if any(len(name) > 9 or int(name) >= len(tag_names) for name in names):
                problem = "the tags are numbers; name them all in order, as in --tag-names O,B-PER,I-PER"
                raise InputError(problem, self.name, int(self._line_numbers[positions[0]]))
            names = [tag_names[int(name)] for name in names]
        return Tags(positions, codes, tuple(names), self._bounds)

    def side(self, options: ReadOptions, *, holds_both: bool = False) -> Tagged:
        """The tags of one column. With `holds_both`, the file is known to hold a gold and a prediction."""
        column, remark = choose_column(self.layout, self._headings, options, self.name, holds_both=holds_both)
        notices = [*self._notices, *filter(None, [remark])]
        tags = self._tags(column, options.tag_names)
        return Tagged(
            self.name,
            "conll",
            tags,
            words_at=self._words_at,
            lines=self._line_numbers,
            marks=self._marks,
            notices=notices,
        )


def _starts_and_line_ends(data: Ints) -> tuple[Ints, Ints]:
    """The offset of every field and line end, and the indices, among those, of the line ends.

    Working a block at a time keeps the masks in the processor's cache.
    """
    starts, line_ends, count = [], [], 0
    for at in range(0, len(data), _BLOCK):
        block = data[at : at + _BLOCK]
        is_start = block > _SPACE
        is_start[1:] &= block[:-1] <= _SPACE
        is_start[0] &= at == 0 or data[at - 1] <= _SPACE
        is_start |= block == _NEWLINE
        found = is_start.nonzero()[0]
        line_ends.append((block.take(found) == _NEWLINE).nonzero()[0] + count)
        starts.append(np.add(found, at, dtype=np.int32, casting="unsafe"))
        count += len(found)
    return np.concatenate(starts), np.concatenate(line_ends)
