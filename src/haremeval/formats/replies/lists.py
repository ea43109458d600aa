"""Replies that list their entities in plain lines: `PER: Ana`, `- Ana (PER)`, a table, or each word with its tag."""

import re

from haremeval.model.labels import is_category
from haremeval.tags.schemes import has_affix

_NOTHING = re.compile(
    r"\W*(?:none|n/?a|null|nil|nenhuma?|no (?:named )?entit(?:y|ies)[\w ]*|nenhuma entidade[\w ]*)\W*", re.IGNORECASE
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)])\s+")
_PAIR = re.compile(r"(.+?)\s*(?:: |\s[-–—|]\s|->|→|\t)\s*(.+)|(.+?)\s*\(([^()]+)\)")
_LAST_PAIR = re.compile(r"(.+)(?:: |\s[-–—|]\s|->|→|\t)\s*(.+)")
_TAGGED_WORD = re.compile(r"(\S+?)[ \t/|(]+(O|[BIESLU]-[\w-]+)\)?(?:\s+|\Z)")
_TABLE_RULE = re.compile(r"[|\s:-]+")


def says_nothing(wording: str) -> bool:
    return _NOTHING.fullmatch(wording) is not None


def _is_label(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Z_/]+", name)) or is_category(name)


def _pair(line: str) -> tuple[str, str] | None:
    for found in filter(None, (_PAIR.fullmatch(line), _LAST_PAIR.fullmatch(line))):
        first, second = (part.strip(" *\"'`") for part in found.groups() if part)
        if _is_label(first) or _is_label(second):
            return first, second
    return None


def _table(lines: list[str]) -> list[object] | None:
    rows = [[cell.strip(" *`") for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]
    if len(rows) < 2 or not _TABLE_RULE.fullmatch("".join(rows[1]) or "x"):
        return None
    kept = [at for at, heading in enumerate(rows[0]) if heading not in ("#", "")]
    return [{rows[0][at]: row[at] for at in kept if at < len(row)} for row in rows[2:]]


def listed_in(text: str) -> list[object] | None:
    """None unless every line is accounted for. One that ends in a colon only announces others."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if says_nothing(text):
        return []
    if (table := _table(lines)) is not None:
        return table
    words = list(_TAGGED_WORD.finditer(text))
    if sum(len(word[0]) for word in words) == len(text) and any(has_affix(word[2]) or word[2] == "O" for word in words):
        return [word.groups() for word in words]
    items = (item.strip() for line in lines if not line.endswith(":") for item in line.split("; "))
    pairs = [_pair(_BULLET.sub("", item, 1) if _BULLET.match(item) else item) for item in items if len(item) < 2000]
    return list(pairs) if pairs and None not in pairs and max(map(len, lines)) < 2000 else None
