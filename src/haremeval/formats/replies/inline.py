"""The text again, with its entities marked in it."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from html import unescape
from typing import NamedTuple

from haremeval.formats.replies.literals import Unreadable, unfenced, without_thoughts
from haremeval.model.document import Entity
from haremeval.model.labels import is_category, parse_labels
from haremeval.model.tagset import fold

MOST_DEPTH = 100
_NAME = r"[^\W\d][\w/|.-]*+"
_LABEL_ATTRIBUTE = re.compile(
    r"""\b(?:data-)?(?:class|type|label|categ|category|entity|tipo)\s*=\s*\\?(?:"([^"\\]*)|'([^']*)|([^\s"'>]+))""",
    re.IGNORECASE,
)
_LAYOUT = "html head body title meta p br div b i u em strong a ul ol li pre code h1 h2 h3 s span"
_PAGE = frozenset(f"{_LAYOUT} text output answer response result sentence".split())
_WRAPPER = re.compile("text|tag|annot|entities|output|answer|result|root|doc|ner$|resp", re.IGNORECASE)
_BREAKS = frozenset(["p", "br", "div", "li", "h1", "h2", "h3"])
_HIDDEN = re.compile(r"<(head|style|script)\b.*?</\1>|<!--.*?-->|<[!?][^<>]*>", re.DOTALL | re.IGNORECASE)

_RECAP = re.compile(r"(?<=\S)\n\n[^\n<\[]{1,80}:(?:\n+(?:[-*•]|\d+\.) [^\n]*+)++\s*\Z")
"""A list, after the marked text, of what was found in it."""

IsLabel = Callable[[str], bool]


class _Mark(NamedTuple):
    """Something written between `start` and `end` that is not text. `key` ties an opening to its closing."""

    start: int
    end: int
    opens: bool | None
    """None for markup that is no entity's."""
    key: str = ""
    label: str = ""


def label_test(gold_labels: Container[str]) -> IsLabel:
    """Brackets are common in text, so what stands in them must look like a label."""
    return lambda name: (name.isupper() and len(name) > 1) or name in gold_labels or fold(name) in gold_labels


def _elements(text: str, is_label: IsLabel) -> Iterator[_Mark]:
    tags = list(re.finditer(rf"<(/?)({_NAME}(?: [^\W\d]\w*+(?!\s*=))*+)((?:\s[^<>]*+)?)>", text))
    closed = {tag[2].lower() for tag in tags if tag[1]}
    is_wrapped = len(tags) > 1 and not (text[: tags[0].start()] + text[tags[-1].end() :]).strip()
    is_wrapped = is_wrapped and sum(tag[2] == tags[0][2] for tag in tags) == 2 and tags[0][2] == tags[-1][2]
    wrapper = tags[0][2].lower() if is_wrapped and not is_label(tags[0][2]) and _WRAPPER.search(tags[0][2]) else None
    for tag in tags:
        name, attribute = tag[2].rstrip("/"), _LABEL_ATTRIBUTE.search(tag[3])
        key = name.lower()
        if (key in _PAGE and not (key == "span" or name == "EM")) or (key == wrapper and not attribute):
            yield _Mark(*tag.span(), None, key)
        elif (
            key in closed
            or attribute
            or is_category(name)
            or (not closed and is_label(name) and name not in ("UNK", "URL", "USER"))
        ):
            label = (
                "".join(filter(None, attribute.groups())).removeprefix("entity ")
                if attribute
                else ""
                if key in _PAGE
                else name
            )
            yield _Mark(*tag.span(), not tag[1], key, label)


def _brackets(text: str, is_label: IsLabel, opening: str, closing: str) -> Iterator[_Mark]:
    """Pairs of brackets of which one carries a label, in the group that its pattern has."""
    still_open: list[re.Match[str]] = []
    found = []
    for part in re.finditer(f"(?P<open>{opening})|(?P<close>{closing})", text):
        if part["open"]:
            still_open.append(part)
        elif still_open:
            first = still_open.pop()
            label = first.groupdict().get("label") or part.groupdict().get("label") or ""
            if is_label(label.strip()):
                found += [_Mark(*first.span(), True, "", label.strip()), _Mark(*part.span(), False)]
    if any(is_label(part.groupdict().get("label") or "") for part in still_open):
        raise Unreadable("it is cut off")
    return iter(sorted(found))


def _at_signs(text: str, _: IsLabel) -> Iterator[_Mark]:
    return (_Mark(*part.span(), part[0] == "@@") for part in re.finditer("@@|##", text))


def _named(is_label: IsLabel) -> IsLabel:
    return lambda name: bool(re.fullmatch(r"[^\W\d][\w -]*", name)) or is_label(name)


STYLES: dict[str, Callable[[str, IsLabel], Iterator[_Mark]]] = {
    "<LABEL>text</LABEL>": _elements,
    "[text](LABEL)": lambda text, test: _brackets(text, _named(test), r"\[", r"\](?:\((?P<label>[^()\n]{1,60})\))?"),
    "[text | LABEL]": lambda text, test: _brackets(text, test, r"\[", r"(?: ?\| ?(?P<label>[^\[\]|\n]{1,60}))?\]"),
    "[LABEL text]": lambda text, test: _brackets(text, test, rf"\[(?:(?P<label>{_NAME})(?::? |:))?", r"\]"),
    "[LABEL]text[/LABEL]": lambda text, test: _brackets(text, test, rf"\[(?P<label>{_NAME})\]", rf"\[/{_NAME}\]"),
    "@@text##": _at_signs,
}


def text_of(reply: str) -> str:
    return _RECAP.sub("", "\n".join(unfenced(without_thoughts(reply))))


def read_marks(reply: str, style: str, is_label: IsLabel, line: int) -> tuple[str, list[Entity]]:
    """The text without its marks, and the entities on it. `line` is the reply's."""
    is_markup = STYLES[style] is _elements
    text = _HIDDEN.sub("", reply) if is_markup else reply
    pieces: list[str] = []
    still_open: list[tuple[_Mark, int]] = []
    entities = []
    at = size = 0
    for mark in [*STYLES[style](text, is_label), _Mark(len(text), len(text), None)]:
        piece = text[at : mark.start] + "\n" * (mark.opens is None and mark.key in _BREAKS)
        # A bare & is common, so only what ends in a semicolon is an escape.
        pieces.append(re.sub(r"&#?\w+;", lambda found: unescape(found[0]), piece) if is_markup else piece)
        at, size = mark.end, size + len(pieces[-1])
        if mark.opens:
            still_open.append((mark, size))
            if len(still_open) > MOST_DEPTH:
                raise Unreadable(f"its marks are nested more than {MOST_DEPTH} deep")
        elif mark.opens is False:
            index = next((i for i in range(len(still_open))[::-1] if still_open[i][0].key == mark.key), None)
            if index is None:
                raise Unreadable("a mark is closed that was never opened")
            opening, start = still_open.pop(index)
            if start < size and (opening.label or opening.key != "span") and opening.label != "O":
                entities.append(Entity(start, size, parse_labels(opening.label), line))
    if still_open:
        raise Unreadable("a mark is never closed")
    return "".join(pieces), sorted(entities, key=lambda entity: entity.start)


def style_of(replies: Sequence[str], is_label: IsLabel) -> tuple[str, int] | None:
    """The style that marks the most of these replies, and how many that is."""

    def is_marked(reply: str, style: str) -> bool:
        try:
            return bool(read_marks(text_of(reply), style, is_label, 0)[1])
        except Unreadable:
            return False

    counts = {style: sum(is_marked(reply, style) for reply in replies) for style in STYLES}
    best = max(counts, key=counts.__getitem__)
    return (best, counts[best]) if counts[best] else None
