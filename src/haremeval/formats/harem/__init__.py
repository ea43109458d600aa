"""HAREM's own markup: the Second HAREM's XML and the First HAREM's SGML."""

import re

from haremeval.formats.dialect import Content

HEAD = 20_000
_MARKUP = re.compile(r"<(?:DOC[\s>/]|colHAREM)", re.IGNORECASE)


def material(content: Content, is_forced: bool) -> Content | None:
    markup = _MARKUP.search(content.text, 0, HEAD)
    before = content.text[: markup.start() if markup else 0].strip()
    is_markup = markup and not before.startswith(("{", "[")) and (before.startswith("<") or before.count("\n") < 5)
    return content if is_markup or is_forced else None
