"""Gathering tokens one at a time, for the dialects whose lines need more than splitting."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from haremeval.errors import InputError
from haremeval.formats.columns import DOCUMENT_ID
from haremeval.formats.dialect import Layer, Rank, once
from haremeval.formats.options import ReadOptions, Role
from haremeval.model.document import Origin
from haremeval.tags.lists import named_tags, tags_from_strings
from haremeval.tags.tagged import DocumentMark, Tagged, sentence_of


class Rows:
    def __init__(self, origin: Origin, *, has_tokens: bool = True) -> None:
        self._origin, self._has_tokens = origin, has_tokens
        self._tokens: list[str] = []
        self._tags: list[Sequence[str]] = []
        self._lines: list[int] = []
        self._bounds = [0]
        self._marks: list[DocumentMark] = []

    def add(self, token: str, tags: Sequence[str], line: int) -> None:
        self._tokens.append(token)
        self._tags.append(tags)
        self._lines.append(line)

    def end_sentence(self) -> None:
        if len(self._tokens) > self._bounds[-1]:
            self._bounds.append(len(self._tokens))

    def start_document(self, identifier: str | None, line: int) -> None:
        self.end_sentence()
        sentence = len(self._bounds) - 1
        if self._marks and self._marks[-1].first_sentence == sentence:
            # A folder names a file's document before the file does.
            if self._marks[-1].id and (not identifier or line == self._marks[-1].line + 1):
                return
            if not self._marks[-1].id:
                self._marks.pop()
        elif sentence and not self._marks:
            self._marks.append(DocumentMark(0, None, 1))
        self._marks.append(DocumentMark(sentence, identifier, line))

    def take_comment(self, line: str, number: int) -> None:
        if named := DOCUMENT_ID.fullmatch(line.strip()):
            self.start_document(named[1] or None, number)

    def error(self, problem: str, line: int) -> InputError:
        return InputError(problem, self._origin.name, line)

    def _text(self) -> str:
        return "\n".join(sentence_of(self._tokens[start:end]) for start, end in pairwise(self._bounds))

    def layer(
        self, column: int, name: str, keys: Sequence[str] = (), rank: Rank = Rank.USUAL, side: Role | None = None
    ) -> Layer:
        """Of the tags at this index."""
        self.end_sentence()

        def read(options: ReadOptions) -> Tagged:
            bounds, tokens = self._bounds, self._tokens
            tags = tags_from_strings([[each[column] for each in self._tags]], self._origin.name)
            tags = tags._replace(bounds=np.array(bounds))
            if (
                tags.names
                and all(name.lstrip("-").isdecimal() for name in tags.names)
                and len(tags.positions) == len(tokens)
            ):
                tags = named_tags(tags, options.tag_names, self._origin.name, self._lines[0])
            return Tagged(
                self._origin.stating(f"tags in {name}") if keys else self._origin,
                [tags],
                text=self._text if self._has_tokens else None,
                lines=np.array(self._lines, np.intp),
                marks=[mark for mark in self._marks if mark.id or mark.first_sentence < len(bounds) - 1],
            )

        return Layer(name, tuple(key.lower() for key in keys), once(read), rank, side)
