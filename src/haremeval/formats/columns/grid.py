"""A file of columns, split with NumPy. Only unusual lines are looked at one by one."""

import re
from functools import cached_property, partial
from math import nan

import numpy as np

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats.columns import DOCUMENT_ID, Lines
from haremeval.formats.columns.arrays import distinct_pieces, starts_and_line_ends
from haremeval.formats.columns.layout import Layout
from haremeval.model.document import Origin
from haremeval.model.notices import Notice
from haremeval.tags.decoder import Tags
from haremeval.tags.lists import named_tags
from haremeval.tags.schemes import has_affix, is_padding, is_tag
from haremeval.tags.tagged import BLANK, DocumentMark, Tagged
from haremeval.text.joined import Ints

_FENCE = re.compile(r"```\w*")
_SETTING = re.compile(r"#(?:\s+[\w.:]+\s*|[\w.:]+\s+)=")
_HEADING = re.compile(r"(?:token|word|palavra|text|form)s?", re.IGNORECASE)
_PROBABILITY = re.compile(rb"(?:[01]|[01]?\.\d+|\d(?:\.\d+)?[eE]-\d+)\s*")
_MOST_TITLE_LINES = 5
_NEWLINE, _SPACE, _HASH, _DASH, _LETTER_O = b"\n #-O"
_TOKENS_AT_ONCE = 2**15
_ALTERNATING = np.tile([True, False], _TOKENS_AT_ONCE)


class Grid:
    def __init__(self, lines: Lines, layout: Layout) -> None:
        self.name, self.layout = lines.name, layout
        self._split(lines.text)
        if self._ragged:
            rows = lines.text.split("\n")
            for index in self._ragged:
                rows[index] = self._mended(rows[index])
            self._split("\n".join(rows))
        raise_first([self._ragged_error(index) for index in self._ragged[:MOST_ERRORS]])
        self._line_numbers = self._token_lines + 1
        # Each is as long as the file has lines.
        del self._token_lines, self._counts

    def _mended(self, line: str) -> str:
        """A row with a blank token, with spaces in a field, or with a gap or a surplus in an unused column."""
        columns, token, tags = self.layout[:3]
        cells = [cell.strip(" \r").replace(" ", BLANK) for cell in line.split("\t")]
        if len(filled := [cell for cell in cells if cell]) == columns:
            return "\t".join(filled)
        first_tag = tags[0] if tags else columns - 1
        if len(cells) == columns and all(cells[column] for column in tags):
            return "\t".join(cell or (BLANK if column == token else "_") for column, cell in enumerate(cells))
        fields = [field for field in re.split(r"[\0- ]+", line) if field]
        if first_tag < token:
            return line
        if token == 0 and line[:1] in " \t" and len(fields) == columns - 1 and is_tag(fields[first_tag - columns]):
            return " ".join([BLANK, *fields])
        left, right = fields[: first_tag - columns], fields[first_tag - columns :]
        is_sound = all(self._is_tag(right[column - first_tag]) for column in tags) if len(left) > token else False
        if not is_sound or any(map(self._is_tag, left[token + 1 :])):
            return line
        surplus = max(len(left) - first_tag, 0)
        left[token : token + surplus + 1] = [BLANK.join(left[token : token + surplus + 1])]
        return " ".join([*left, *["_"] * (first_tag - len(left)), *right])

    def _is_tag(self, field: str) -> bool:
        return is_tag(field) or field == "0" or field in (self.layout.labels or ())

    def _ragged_error(self, index: int) -> InputError:
        found = f"{self._counts[index]} columns where the others have {self.layout.columns}"
        return InputError(f"this line has {found}: {excerpt(self._line(index))}", self.name, index + 1)

    def _split(self, text: str) -> None:
        self._data = text.encode(errors="replace") + b"\n" * 8
        self._bytes = np.frombuffer(self._data, np.uint8)
        self._starts, line_ends = starts_and_line_ends(self._bytes)
        self._firsts = np.concatenate([np.zeros(1, line_ends.dtype), line_ends[:-1] + 1])
        self._counts = counts = line_ends - self._firsts
        self._notices: list[Notice] = []
        self._ragged: list[int] = []
        self.headings: list[str] = []
        is_token = counts == self.layout.columns
        is_break = counts == 0
        opening = self._bytes[self._starts[self._firsts]]
        unusual = ~(is_token | is_break) | (opening == _HASH)
        dashed = (opening == _DASH).nonzero()[0]
        unusual[dashed[np.isin(self._bytes[self._starts[self._firsts[dashed]] + 1], list(b"DX"))]] = True
        titles = self._titles()
        if self.headings:
            # Files that were put end to end repeat their headings.
            alike = (
                (opening == opening[titles[-1]]).nonzero()[0].tolist() if text.count(self._line(titles[-1])) > 1 else []
            )
            titles += [index for index in alike if self._line(index).split() == self.headings]
        is_token[titles] = unusual[titles] = False
        marks: list[tuple[int, str | None]] = []
        for index in unusual.nonzero()[0].tolist():
            line = self._line(index)
            fields = line.split() or [""]
            named = DOCUMENT_ID.fullmatch(line)
            if named or fields[0] in ("-DOCSTART-", "-X-", "") or _FENCE.fullmatch(line):
                is_token[index], is_break[index] = False, True
                if named or fields[0] == "-DOCSTART-":
                    marks.append((index, (named[1] or None) if named else None))
            elif line.startswith("#") and self._is_comment(line, fields):
                is_token[index] = False
            elif not is_token[index]:
                self._ragged.append(index)
        self._token_lines: Ints = is_token.nonzero()[0].astype(np.int32)
        self._token_firsts = self._firsts[is_token]
        ends = self._token_lines.searchsorted(is_break.nonzero()[0].astype(np.int32))
        self._bounds = np.concatenate([np.zeros(1, np.intp), ends[np.diff(ends, prepend=0) > 0]])
        self._marks = self._document_marks(marks)

    def _line(self, index: int) -> str:
        first = self._firsts[index]
        return self._data[self._starts[first] : self._starts[first + self._counts[index]]].decode().strip(" \t\r")

    def _is_comment(self, line: str, fields: list[str]) -> bool:
        """Whether a line that starts with `#` is not a token with its tags."""
        if _SETTING.match(line):
            return True
        columns, _, tags, _, labels = self.layout
        if len(fields) != columns:
            is_short = 1 < len(fields) < columns and is_tag(fields[-1])
            return not is_short and (fields[0] == "#" or not has_affix(fields[-1]))
        tag = fields[tags[-1] if tags else -1]
        is_label = labels is not None and (tag.isupper() or tag.isdecimal())
        return not (self._is_tag(tag) or is_padding(tag) or is_label)

    def _titles(self) -> list[int]:
        """The title and heading lines before the first token."""
        titles: list[int] = []
        columns, token, tag_columns, numbered, labels = self.layout
        for index in self._counts[:1000].nonzero()[0][:_MOST_TITLE_LINES].tolist():
            line = self._line(index)
            fields = line.split() or [""]
            if line.startswith("-DOCSTART-") or (line.startswith("#") and self._is_comment(line, fields)):
                continue
            if len(fields) == columns:
                tags = [fields[column] for column in tag_columns or numbered]
                is_label = labels is not None or tags[-1].isupper()
                is_tagged = any(is_tag(tag) or is_padding(tag) or tag.isdecimal() for tag in tags)
                if is_tagged or (is_label and not _HEADING.fullmatch(fields[token])):
                    break
                self.headings = fields
            elif (
                self._is_tag(fields[-1]) or self._mended(line) != line or (len(fields) == 1 and self._counts[index + 1])
            ):
                break
            else:
                self._notices.append(
                    Notice("a title line is skipped", self.name, index + 1, excerpt(line), kind="note")
                )
            titles.append(index)
            if self.headings:
                break
        return titles

    def _document_marks(self, found: list[tuple[int, str | None]]) -> list[DocumentMark]:
        tokens = self._token_lines.searchsorted(np.array([index for index, _ in found], np.int32))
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

    def text(self) -> str:
        """A line of tokens for each sentence."""
        fields = self._token_firsts + self.layout.token
        after = np.full(len(fields), _SPACE, np.uint8)
        after[self._bounds[1:] - 1] = _NEWLINE
        is_last = self.layout.token == self.layout.columns - 1
        pieces = []
        for at in range(0, len(fields), _TOKENS_AT_ONCE):
            own = fields[at : at + _TOKENS_AT_ONCE]
            # Each token is taken with the white space after it, whose last byte then parts it from the next.
            edges = np.stack([self._starts.take(own), self._starts.take(own + 1) + is_last], axis=1).ravel()
            sizes = np.diff(edges)
            taken = self._bytes[edges[0] : edges[-1]][_ALTERNATING[: len(sizes)].repeat(sizes)]
            ends = sizes[::2].cumsum() - 1
            taken[ends] = after[at : at + _TOKENS_AT_ONCE]
            kept = taken > _SPACE
            kept[ends] = True
            pieces.append((taken if kept.all() else taken[kept]).tobytes())
        return b"".join(pieces)[:-1].decode()

    def _tags(self, column: int, tag_names: tuple[str, ...]) -> Tags:
        fields = self._token_firsts + column
        starts = self._starts.take(fields)
        positions = ((self._bytes.take(starts) != _LETTER_O) | (self._bytes[1:].take(starts) > _SPACE)).nonzero()[0]
        fields_used = fields.take(positions)
        codes, firsts = distinct_pieces(self._data, starts.take(positions), self._starts.take(fields_used + 1))
        names = [field.decode().strip().replace(BLANK, " ") for field in self._fields(fields_used[firsts])]
        tags = Tags(positions, codes, tuple(names), self._bounds)
        if len(positions) == len(fields) and names and all(re.fullmatch(r"\d+|-100", name) for name in names):
            return named_tags(tags, tag_names, self.name, int(self._line_numbers[0]))
        return tags.renamed(names) if len(set(names)) < len(names) else tags

    def values(self, column: int) -> list[bytes]:
        return [field.strip() for field in self._fields(self._token_firsts + column)]

    def describe(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.headings[column]})" if self.headings else "")

    def side(self, column: int, tag_names: tuple[str, ...], format: str) -> Tagged:
        layout = f"tokens in {self.describe(self.layout.token)}, tags in {self.describe(column)}"
        tagged = Tagged(
            Origin(self.name, format, layout, self._notices, id_field="# doc_id"),
            [self._tags(column, tag_names)],
            text=self.text,
            lines=self._line_numbers,
            marks=self._marks,
            may_have_blanks=self._may_have_blanks,
        )
        later = (
            self._fields(self._token_firsts[:50] + at) for at in range(column + 1, min(column + 3, self.layout.columns))
        )
        # Several in a row are one for each class.
        if [all(map(_PROBABILITY.fullmatch, cells)) for cells in later] in ([True], [True, False]):
            tagged.confidences = partial(self._numbers, column + 1)
        return tagged

    def _numbers(self, column: int, lines: Ints) -> list[float]:
        fields = self._fields(self._firsts[lines - 1] + column)
        return [float(field) if _PROBABILITY.fullmatch(field) else nan for field in fields]

    @cached_property
    def _may_have_blanks(self) -> bool:
        """Whether a token opens with the first byte of a space other than ASCII's, or of `▁`."""
        opening = self._bytes.take(self._starts.take(self._token_firsts + self.layout.token))
        return bool(((opening == 0xC2) | (opening - 0xE1 < 3)).any())
