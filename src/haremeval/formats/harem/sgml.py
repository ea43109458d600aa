"""First HAREM SGML in: respelt as XML, line for line, for the XML reader."""

import re
from html import escape, unescape

from haremeval.errors import InputError
from haremeval.formats.harem.xml import FIELDS, XmlReader
from haremeval.model.document import Collection, Origin
from haremeval.model.labels import HAREM_CATEGORIES
from haremeval.model.tagset import fold

_STRUCTURE = frozenset({"DOC", "DOCID", "TEXTO", "ALT", "OMITIDO", "P", *FIELDS})
_MARKUP = re.compile(
    r"""<(/?)([^\W\d][\w|]*+)((?:\s++\w++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+)\s*+>"""
    r"|<!--[^<]*?-->|<\?[^<>]*+>|&#?\w++;|[<&\x00-\x08\x0b\x0c\x0e-\x1f]|\]\]>"
)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")


def read_sgml(text: str, name: str) -> Collection:
    reader = XmlReader(name)
    documents = reader.read(_Translator(text, name).translate())
    labels = {label for document in documents for e in document.all_entities() for label in e.labels}
    is_mini = ("COISA", "MEMBROCLASSE") in labels and ("OBRA", "PRODUTO") not in labels
    tagset = "miniharem" if is_mini else "harem1"
    return Collection(Origin(name, "sgml", "First HAREM SGML", reader.notices, "DOCID"), documents, tagset=tagset)


class _Translator:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._open: list[str] = []
        self._closed = {fold(tag) for tag in set(re.findall(r"</([\w|]+)", text))}
        self._known: dict[str, tuple[str, str]] = {}

    def translate(self) -> str:
        return _MARKUP.sub(self._replace, self._text)

    def _replace(self, markup: re.Match[str]) -> str:
        if markup[0] not in self._known:
            self._known[markup[0]] = self._respell(markup)
        xml, category = self._known[markup[0]]
        if category and not markup[1]:
            self._open.append(category)
        elif category and (not self._open or self._open.pop() != category):
            line = self._text.count("\n", 0, markup.start()) + 1
            raise InputError(f"{markup[0]} closes no open <{markup[2]}>", self._name, line)
        return xml

    def _respell(self, markup: re.Match[str]) -> tuple[str, str]:
        """The markup as XML, and its category if it is an entity's tag."""
        closing, tag, attributes = markup.groups()
        lines = "\n" * markup[0].count("\n")
        if tag is None:
            if markup[0].startswith(("<!", "<?")):
                return f"<!--{lines}-->", ""
            return (" " if markup[0] < " " else escape(unescape(markup[0]))), ""
        category = fold(tag)
        is_entity = category not in _STRUCTURE
        if is_entity and category not in self._closed and category.split("|")[0] not in HAREM_CATEGORIES:
            return escape(markup[0]), ""
        element = "EM" if is_entity else category
        values = {key.upper(): "".join(value) for key, *value in _ATTRIBUTE.findall(attributes)}
        if is_entity and category != "EM":
            values["CATEG"] = category
        written = "".join(f' {key}="{escape(" ".join(value.split()))}"' for key, value in values.items())
        return f"<{closing}{element}{'' if closing else written}{lines}>", category if is_entity else ""
