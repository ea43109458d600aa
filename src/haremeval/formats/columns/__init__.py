"""Tokens and their tags, in columns or a sentence a line."""

import re
from typing import NamedTuple

from haremeval.formats.dialect import Content

_SAMPLE_PIECES = 8
_PIECE_SIZE = 2000
DOCUMENT_ID = re.compile(
    r"#\s*(?:\w+:)?(?:doc[_ ]?id|document[_ ]id|newdoc(?:\s+id)?)\s*(?:[=:]\s*(.*))?", re.IGNORECASE
)


class Lines(NamedTuple):
    """`sample` has lines from all through the text, without blanks, comments and document marks."""

    name: str
    text: str
    sample: list[str]

    @property
    def head(self) -> str:
        return self.text[:_PIECE_SIZE]


def lines_of(name: str, text: str) -> Lines:
    if len(text) <= _SAMPLE_PIECES * _PIECE_SIZE * 2:
        lines = text.split("\n")
    else:
        step = len(text) // _SAMPLE_PIECES
        pieces = [text[at : at + _PIECE_SIZE] for at in range(0, len(text), step)]
        lines = [line for piece in pieces for line in piece.split("\n")[1:-1]] or text.split("\n", 20)[:20]
    filled = [line.strip() for line in lines if line.strip(' \t\r,;"')]
    return Lines(name, text, [line for line in filled if not line.startswith(("#", "-DOCSTART-"))] or filled)


def material(content: Content, is_forced: bool) -> Lines:
    return lines_of(content.name, content.text)
