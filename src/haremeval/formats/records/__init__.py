"""Records with named fields: JSON, JSON Lines, sheets with a heading, data frames and Python objects."""

import re
from typing import TYPE_CHECKING

from haremeval.formats.dialect import Content

if TYPE_CHECKING:
    from haremeval.formats.records.table import Table

_HEAD = 5000
_FIRST_ELEMENT = r"""[\[\]{]|\(\s*["'\d]|"[^"\n]*"\s*[,\]]|'[^'\n]*'\s*[,\]']|-?\d+\s*[,\]]"""
_OPENING = rf"""^[ \t]*(?:\{{\s*["'}}]|\[\s*(?:{_FIRST_ELEMENT})|[\[{{]\s*\Z)"""
_TOKEN_LINE = r".{1,200}[ \t](?:O|[BIES]-[\w-]+)[ \t\r]*$"
_HEADING = r"(?i)(?:^|[,;\t\"_ ])(?:sent|doc|id|text|tokens|words|start|entit|frase|pred|label|tags|ner)"


def json_start(text: str) -> int | None:
    """Where the JSON begins, if it does within the first lines: a title, prose or a code fence may come first."""
    if "{" not in text[:_HEAD] and "[" not in text[:_HEAD]:
        return None
    opening = re.compile(_OPENING, re.MULTILINE).search(text, 0, _HEAD)
    if not opening or re.compile(_TOKEN_LINE, re.MULTILINE).match(text, opening.start()):
        return None
    before = text[: opening.start()].strip().splitlines()
    is_prose = len(before) <= 3 or before[-1].startswith("```") or before[-1].endswith(":")
    is_marked_text = re.match(r"\s*\[+[^\[\]\n\"',]*\]\(", text[opening.start() : opening.start() + 200])
    return opening.start() if is_prose and not is_marked_text else None


def material(content: Content, is_forced: bool) -> "Table | None":
    start = json_start(content.text)
    head = content.text[:_HEAD].split("\n", 5)[:5]
    if start != 0 and any(re.search("[,;\t]", line) and re.search(_HEADING, line) for line in head):
        from haremeval.formats.records.sheets import table_from_sheet

        if table := table_from_sheet(content):
            return table
    if start is None and not is_forced:
        return None
    from haremeval.formats.records.json_rows import table_from_json

    return table_from_json(content, start or 0)
