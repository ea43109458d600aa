"""What language models write: values among prose, and the text again with marks in it."""

import re

from haremeval.formats.dialect import Content

HEAD = 20_000
_CLOSING_MARK = re.compile(r"</|\]\(|\[[^\W\d]|##|\||\]\[")


def material(content: Content, is_forced: bool) -> Content | None:
    return content if is_forced or _CLOSING_MARK.search(content.text, 0, HEAD) else None
