"""Annotation tools' files that keep their offsets apart from their text."""

import re

from haremeval.formats.dialect import Content

HEAD = 4000
_SIGN = re.compile(r"^\s*<[?\w]|^#FORMAT=|\|t\||^T\d+\s", re.MULTILINE)


def material(content: Content, is_forced: bool) -> Content | None:
    return content if is_forced or _SIGN.search(content.text, 0, HEAD) else None
