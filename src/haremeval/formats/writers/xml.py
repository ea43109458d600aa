"""Second HAREM XML out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple
from xml.sax.saxutils import escape

from haremeval.errors import InputError, excerpt
from haremeval.model.document import UNPLACED, Alt, Collection, Document, Entity, Omitted

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_LABEL_ATTRIBUTES = ("CATEG", "TIPO", "SUBTIPO")


class _Paragraph(NamedTuple):
    start: int
    end: int


_Mark = _Paragraph | Entity | Omitted | Alt
_OUTERMOST_FIRST = (_Paragraph, Entity, Omitted, Alt)


def write_xml(collection: Collection) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<colHAREM versao="haremeval">\n'
    for document in collection.documents:
        fields = {key.upper(): value for key, value in document.metadata.items() if key.upper() not in ("ID", "DOCID")}
        yield f"<DOC{_attributes({'DOCID': document.id, **fields} if document.id else fields)}>"
        paragraphs = [_Paragraph(*span) for span in document.paragraphs]
        marks: list[_Mark] = [*paragraphs, *document.entities, *document.alts, *document.omitted]
        yield from _Writer(document, collection.name).content(0, len(document.text), marks)
        yield "</DOC>\n"
    yield "</colHAREM>\n"


def _attributes(values: Mapping[str, str]) -> str:
    safe = {key: escape(_FORBIDDEN.sub(" ", value), _IN_ATTRIBUTE) for key, value in values.items()}
    return "".join(f' {key}="{value}"' for key, value in safe.items() if _NAME.fullmatch(key))


class _Writer:
    def __init__(self, document: Document, file: str) -> None:
        self._document, self._file = document, file
        self._text = _FORBIDDEN.sub(" ", document.text)

    def _refuse(self, what: str, mark: _Mark) -> InputError:
        wording = excerpt(mark.mention if isinstance(mark, Entity) and mark.mention else self._text[mark[0] : mark[1]])
        line = mark.line if isinstance(mark, Entity) else self._document.line
        return InputError(f"XML cannot hold {what}: {wording}; JSON Lines can", self._file, line)

    def _plain(self, start: int, end: int, alt: Alt | None) -> str:
        if alt and "|" in self._text[start:end]:
            raise self._refuse("a | in the text of an ALT", alt)
        return escape(self._text[start:end], {"\r": "&#13;"})

    def content(self, start: int, end: int, marks: Iterable[_Mark], alt: Alt | None = None) -> Iterator[str]:
        """`alt` is the ALT whose own text this is, if any."""
        waiting = sorted(marks, key=lambda m: (m[0], m[1] > m[0], -m[1], _OUTERMOST_FIRST.index(type(m))))[::-1]
        while waiting:
            mark = waiting.pop()
            if mark[0] == UNPLACED:
                raise self._refuse("a mention that is not in the text", mark)
            if mark[0] < start or mark[1] > end:
                raise self._refuse("spans that cross", mark)
            inner = []
            while waiting and waiting[-1][0] < mark[1]:
                inner.append(waiting.pop())
            yield self._plain(start, mark[0], alt)
            yield from self._element(mark, inner)
            start = mark[1]
        yield self._plain(start, end, alt)

    def _element(self, mark: _Mark, inner: Sequence[_Mark]) -> Iterator[str]:
        if isinstance(mark, Alt | Omitted) and any(isinstance(each, Entity | Alt) for each in inner):
            raise self._refuse("an entity that stands in an ALT or omitted stretch without being part of it", mark)
        if isinstance(mark, Alt):
            yield "<ALT>"
            for number, reading in enumerate(mark.readings or [()]):
                yield "|" if number else ""
                yield from self.content(mark.start, mark.end, [*reading, *(() if number else inner)], mark)
            yield "</ALT>"
            return
        tag, attributes = "P", ""
        if isinstance(mark, Omitted):
            tag, inner = "OMITIDO", [*inner, *mark.entities, *mark.alts]
        elif isinstance(mark, Entity):
            tag, attributes = "EM", self._entity_attributes(mark)
        yield f"<{tag}{attributes}>"
        yield from self.content(mark[0], mark[1], inner)
        yield f"</{tag}>"

    def _entity_attributes(self, entity: Entity) -> str:
        if any("|" in name for label in entity.labels for name in label):
            raise self._refuse("a label with | in its name", entity)
        levels = map("|".join, zip_longest(*entity.labels, fillvalue=""))
        others = {key: value for key, value in entity.attributes.items() if key not in _LABEL_ATTRIBUTES}
        identifier = {"ID": others["ID"]} if "ID" in others else {}
        return _attributes({**identifier, **dict(zip(_LABEL_ATTRIBUTES, levels)), **others})
