"""Second HAREM XML in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import StringIO
from itertools import takewhile, zip_longest
from pyexpat import ErrorString, ExpatError, ParserCreate
from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats.harem.alternatives import split_alt
from haremeval.formats.options import Role
from haremeval.model.document import CONFIDENCE_NAMES, Alt, Collection, Document, Entity, Label, Labels, Omitted, Origin
from haremeval.model.labels import HAREM_CATEGORIES, is_category
from haremeval.model.notices import Notice
from haremeval.model.tagset import fold
from haremeval.text.positions import Span

MOST_DEPTH = 100
_LONGEST_ENTITY_VALUE = 100
FIELDS = {"GENERO": "genre", "TIPO_TEXTO": "genre", "ORIGEM": "variety", "VARIANTE": "variety"}
"""Elements that describe a document instead of holding its text."""

_USUAL_ATTRIBUTES = frozenset(
    [
        *("ID", "CATEG", "TIPO", "SUBTIPO", "COREL", "TIPOREL", "COMENT", "MORF", "FACS_ORIGEM", "FACS_ALVO"),
        *("TEMPO_REF", "SENTIDO", "VAL_DELTA", "VAL_NORM"),
    ]
)
_ALIASES = {"CATEGORIA": "CATEG", "CATEGORY": "CATEG", "TYPE": "TIPO", "SUBTYPE": "SUBTIPO"}
_LABELLING = frozenset({"CATEG", "TIPO", "LABEL", "CLASS", *_ALIASES})
_NO_ATTRIBUTES: dict[str, str] = {}
_WRAPPER = "haremeval-file"
_OPENING = re.compile(r"[^<]*(?:<\?xml\s[^>]*>)?", re.IGNORECASE)
_PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+", re.DOTALL)
_new_entity = tuple.__new__  # Skips the named tuple's Python-level constructor, in the hottest loop.


def read_xml(text: str, name: str, role: Role) -> Collection:
    reader = XmlReader(name)
    documents = reader.read(text)
    if reader.first_unknown and role == "run" and not any(document.all_entities() for document in documents):
        tag, line = reader.first_unknown
        raise InputError(f'it has no <EM>; if <{tag}> marks an entity, write <EM CATEG="{tag}">', name, line)
    return Collection(Origin(name, "xml", "Second HAREM XML", reader.notices, "DOCID"), documents, tagset="harem2")


def _wrapped(text: str) -> Iterator[str]:
    """The text under one root, as many runs lack it, less any title and the declaration of encoding."""
    opening = _OPENING.match(text)
    prolog = _PROLOG.match(text, opening.end()) if opening else None
    assert opening and prolog, "both patterns match the empty string"
    yield "\n" * opening[0].count("\n") + prolog[0] + f"<{_WRAPPER}>"
    yield text[prolog.end() :]


@lru_cache(maxsize=4096)
def _label(slots: tuple[str, ...]) -> tuple[Label, bool]:
    """The path up to the first empty slot, and whether that left no name out."""
    label = tuple(takewhile(bool, map(str.strip, slots)))
    is_harem = bool(label) and fold(label[0]) in HAREM_CATEGORIES
    return tuple(map(fold, label)) if is_harem else label, not "".join(slots[len(label) :]).strip()


class XmlReader:
    """Builds documents as expat reports elements. Text goes to a buffer, whose size is the offset."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.notices: list[Notice] = []
        self.first_unknown: tuple[str, int] | None = None
        self.documents: list[Document] = []
        self._labels: dict[tuple[str, str, str], Labels] = {}
        self._open: list[tuple[str, int, int, Any]] = []
        self._in_document = self._in_alt = False
        self._omitted_depth = 0
        self._parser = parser = ParserCreate()
        parser.buffer_text = True
        self._listen()
        parser.EntityDeclHandler = self._declared
        parser.SkippedEntityHandler = self._skipped
        self._reset()

    def _reset(self) -> None:
        self._write_to(StringIO())
        self._entities: list[Entity] = []
        self._alts: list[Alt] = []
        self._omitted: list[Omitted] = []
        self._paragraphs: list[Span] = []
        self._fields: dict[str, str] = {}
        self._paragraph_end = 0

    def _write_to(self, buffer: StringIO) -> None:
        self._buffer = buffer
        self._parser.CharacterDataHandler = buffer.write

    def read(self, text: str) -> list[Document]:
        try:
            for piece in _wrapped(text):
                self._parser.Parse(piece)
        except ExpatError as error:
            raise self._malformed(error, text) from None
        try:
            self._parser.Parse(f"</{_WRAPPER}>", True)
        except ExpatError:
            tag, _, line, _ = self._open[-1] if self._open else (_WRAPPER, 0, 0, None)
            inside = "a tag" if tag.lower() == _WRAPPER else f"the <{tag}> of line {line}"
            problem = f"malformed XML: the file ends inside {inside}; is it truncated?"
            raise InputError(problem, self.name, text.rstrip().count("\n") + 1) from None
        # The handlers would keep this reader, and so every document, in a cycle.
        self._parser.StartElementHandler = self._parser.EndElementHandler = None
        del self._parser
        if not self.documents:
            raise InputError("no <DOC> element: this is not a HAREM collection", self.name, 1)
        return self.documents

    def _malformed(self, error: ExpatError, text: str) -> InputError:
        problem = ErrorString(error.code)
        line = "".join(text.split("\n", error.lineno)[error.lineno - 1 : error.lineno])
        near = line[max(error.offset - 30, 0) : error.offset + 20]
        if problem == "mismatched tag" and self._open and self._open[-1][0] != _WRAPPER.upper():
            problem += f"; the <{self._open[-1][0]}> of line {self._open[-1][2]} is still open"
        elif "invalid token" in problem:
            problem += f" near {excerpt(near)}; in text, write & as &amp; and < as &lt;"
        return InputError(f"malformed XML: {problem}", self.name, error.lineno)

    def _error(self, problem: str) -> InputError:
        return InputError(problem, self.name, self._parser.CurrentLineNumber)

    def _declared(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise self._error(f"the XML entity {excerpt(name)} is external or a parameter; these are never read")
        if re.search("[&<]", value) or len(value) > _LONGEST_ENTITY_VALUE:
            limit = f"plain text of up to {_LONGEST_ENTITY_VALUE} characters"
            raise self._error(f"entity expansion refused: the XML entity {excerpt(name)} is not {limit}")

    def _skipped(self, name: str, _: bool) -> None:
        raise self._error(f"the XML entity &{name}; is not declared in this file")

    def _listen(self) -> None:
        """Handle EM and P, which are nearly every element, with the least work."""
        parser, still_open, known = self._parser, self._open, self._labels
        are_usual, line = _USUAL_ATTRIBUTES.issuperset, 0

        def start(tag: str, kept: Any) -> None:
            if tag != "EM":
                tag = tag.upper()
                if tag == "P":
                    if 0 < self._paragraph_end == self._buffer.tell() and not self._in_alt:
                        self._buffer.write("\n")
                elif tag != "EM":
                    kept = self._start_structure(tag, kept)
            # Entities on one line share its number.
            nonlocal line
            line = line if (current := parser.CurrentLineNumber) == line else current
            still_open.append((tag, self._buffer.tell(), line, kept))
            if len(still_open) > MOST_DEPTH:
                raise self._error(f"elements are nested more than {MOST_DEPTH} deep")

        def end(_: str) -> None:
            tag, start, line, kept = still_open.pop()
            if tag == "EM":
                if not are_usual(kept):
                    kept = self._respelt(kept, line)
                written = kept.pop("CATEG", ""), kept.pop("TIPO", ""), kept.pop("SUBTIPO", "")
                labels = known.get(written)
                if labels is None:
                    labels = self._read_labels(written, line)
                self._entities.append(
                    _new_entity(
                        Entity, (start, self._buffer.tell(), labels, line, kept or _NO_ATTRIBUTES, None, None, ())
                    )
                )
            elif tag != "P":
                self._end_structure(tag, start, line, kept)
            elif not self._in_alt:
                self._paragraph_end = self._buffer.tell()
                self._paragraphs.append((start, self._paragraph_end))

        parser.StartElementHandler, parser.EndElementHandler = start, end

    def _respelt(self, attributes: dict[str, str], line: int) -> dict[str, str]:
        upper = {key.upper(): value for key, value in attributes.items()}
        for alias in _ALIASES.keys() & upper.keys():
            if _ALIASES[alias] not in upper:
                upper[_ALIASES[alias]] = upper.pop(alias)
        if "CATEG" not in upper and (strange := sorted(upper.keys() - _USUAL_ATTRIBUTES - {*CONFIDENCE_NAMES})):
            raise InputError(f"an entity has no CATEG; if {strange[0]} is its label, rename that", self.name, line)
        return upper

    def _read_labels(self, written: tuple[str, str, str], line: int) -> Labels:
        """Read the three attributes position by position."""
        categories, types, subtypes = written
        slots = zip_longest(categories.split("|"), types.split("|"), subtypes.split("|"), fillvalue="")
        labels, are_whole = zip(*map(_label, slots))
        distinct = tuple(dict.fromkeys(filter(None, labels)))
        if all(are_whole):
            self._labels[written] = distinct
        else:
            detail = 'CATEG="{}" TIPO="{}" SUBTIPO="{}"'.format(*written)
            self.notices.append(Notice("a name with none above it is ignored", self.name, line, detail, kind="quirk"))
        return distinct

    def _start_structure(self, tag: str, attributes: dict[str, str]) -> object:
        """Returns what the element's end will need."""
        if tag == "DOC":
            self._start_document(attributes)
        elif tag == "ALT":
            if self._in_alt:
                raise self._error("an <ALT> inside another <ALT> has no meaning")
            outer = self._buffer, self._entities, self._omitted
            self._in_alt, self._entities, self._omitted = True, [], []
            self._write_to(StringIO())
            return outer
        elif tag == "OMITIDO":
            self._omitted_depth += 1
            if self._omitted_depth == 1:
                marks = self._entities, self._alts
                self._entities, self._alts = [], []
                return marks
        elif tag in FIELDS or tag == "DOCID":
            text = self._buffer
            self._write_to(StringIO())
            return text
        elif tag == "TEXTO":
            if self._buffer.getvalue().isspace():
                self._write_to(StringIO())
        elif tag == "BR":
            self._buffer.write("\n")
        elif self._in_document:
            if is_category(tag) or not _LABELLING.isdisjoint(map(str.upper, attributes)):
                raise self._error(f'<{tag}> seems to mark an entity; in HAREM XML that is <EM CATEG="…">')
            line = self._parser.CurrentLineNumber
            self.first_unknown = self.first_unknown or (tag, line)
            self.notices.append(Notice("an unknown element is plain text", self.name, line, f"<{tag}>", kind="note"))
        return None

    def _start_document(self, attributes: dict[str, str]) -> None:
        if self._in_document:
            raise self._error("a <DOC> starts inside another; is a </DOC> missing?")
        self._refuse_stray_marks()
        if self._in_alt or self._omitted_depth:
            raise self._error("a <DOC> cannot stand inside <ALT> or <OMITIDO>")
        self._reset()
        self._in_document = True
        self._fields = {key.lower(): value for key, value in attributes.items()}

    def _refuse_stray_marks(self) -> None:
        for entity in Document(None, "", self._entities, self._alts, self._omitted).all_entities():
            raise InputError("an entity stands outside every <DOC>", self.name, entity.line)

    def _end_structure(self, tag: str, start: int, line: int, kept: Any) -> None:
        end = self._buffer.tell()
        if tag == "DOC":
            self._end_document(line)
        elif tag == "ALT":
            content = self._buffer.getvalue()
            marks: list[Entity | Omitted] = [*self._entities, *self._omitted]
            outer, self._entities, self._omitted = kept
            self._in_alt = False
            self._write_to(outer)
            text, alt, omitted = split_alt(content, marks, outer.tell(), self.name, line)
            outer.write(text)
            self._alts.append(alt)
            self._omitted += omitted
        elif tag == "OMITIDO":
            self._omitted_depth -= 1
            if kept:
                self._omitted.append(Omitted(start, end, self._entities, self._alts))
                self._entities, self._alts = kept
        elif tag in FIELDS or tag == "DOCID":
            key, value = FIELDS.get(tag, "docid"), self._buffer.getvalue().strip()
            earlier = self._fields[key].split("|") if key in self._fields else []
            self._fields[key] = "|".join(dict.fromkeys([*earlier, value]))
            self._write_to(kept)
        elif not self._open:
            self._refuse_stray_marks()

    def _end_document(self, line: int) -> None:
        fields = self._fields
        identifier = (fields.pop("docid", "") or fields.pop("id", "")).strip() or None
        marks = self._entities, self._alts, self._omitted
        text = self._buffer.getvalue()
        self.documents.append(Document(identifier, text, *marks, self._paragraphs, fields, line))
        self._in_document = False
        self._reset()
