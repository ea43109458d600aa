"""haremeval's JSON Lines, which hold everything that the document model does."""

from typing import Any

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats.dialect import Dialect, Layer, Marked, Parsed
from haremeval.formats.options import ReadOptions
from haremeval.formats.records.entities import EntityReader
from haremeval.formats.records.layout import parse_table
from haremeval.formats.records.table import Habits, Table
from haremeval.model.document import Alt, Collection, Counting, Document, Omitted
from haremeval.text.positions import Span

VERSION = 1
"""Every later release must read every earlier version."""
_OWN = ("haremeval", "tagset", "alts", "omitted", "paragraphs")


class _Structure(EntityReader):
    def __init__(self, file: str, document: Document) -> None:
        super().__init__(file)
        self.line, self._document = document.line, document

    def listed(self, holder: dict[str, Any], key: str, kind: type) -> list[Any]:
        items = holder.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
            raise self.error(f"{key!r} must be a list of {'objects' if kind is dict else 'lists'}")
        return items

    def span(self, holder: dict[str, Any]) -> Span:
        start, end = self.offset(holder.get("start")), self.offset(holder.get("end"))
        if not 0 <= start <= end or (self._document.has_text and end > len(self._document.text)):
            raise self.error(f"the offsets {start}, {end} lie outside the text")
        return start, end

    def inside(self, span: Span, items: Any, what: str) -> list[Any]:
        entities = self.read(items)
        if not all(span[0] <= entity.start <= entity.end <= span[1] for entity in entities):
            raise self.error(f"an entity lies outside its {what}, which spans {span[0]} to {span[1]}")
        return [entity._replace(mention=None) for entity in entities]

    def alts(self, holder: dict[str, Any]) -> list[Alt]:
        return [
            Alt(*span, [self.inside(span, reading, "ALT") for reading in self.listed(item, "readings", list)])
            for item in self.listed(holder, "alts", dict)
            for span in [self.span(item)]
        ]

    def whole(self, record: dict[str, Any]) -> Document:
        omitted = [
            Omitted(*span, self.inside(span, part.get("entities", []), "omitted stretch"), self.alts(part))
            for part in self.listed(record, "omitted", dict)
            for span in [self.span(part)]
        ]
        paragraphs = [self.span(dict(zip(("start", "end"), each))) for each in self.listed(record, "paragraphs", list)]
        return self._document._replace(alts=self.alts(record), omitted=omitted, paragraphs=paragraphs)


def _read(table: Table) -> Parsed:
    for version, line in zip(table.get("haremeval"), table.lines):
        if version is not None and str(version) not in map(str, range(1, VERSION + 1)):
            problem = f"this is format version {excerpt(version)}; this haremeval reads up to {VERSION}"
            raise InputError(problem, table.name, line)
    records = [dict(zip(_OWN, row)) for row in zip(*map(table.get, _OWN))]
    tagset = records[0]["tagset"] if records[0]["haremeval"] and isinstance(records[0]["tagset"], str) else None
    habits = Habits("haremeval", Counting(is_sure=True, may_be_empty=True))
    parsed = parse_table(table.with_columns({"entities": table.get("entities")}, without=_OWN), habits)

    def with_structure(layer: Layer) -> Layer:
        def read(options: ReadOptions) -> Marked:
            marked = layer.read(options._replace(gold_labels=[*options.gold_labels, "O"]))
            if not isinstance(marked, Collection):
                return marked
            documents, errors = [], []
            for document, record in zip(marked.documents, records):
                try:
                    documents.append(_Structure(table.name, document).whole(record))
                except InputError as error:
                    errors.append(error)
            raise_first(errors[:MOST_ERRORS])
            return marked.changed(documents=documents, tagset=tagset, origin=marked.origin._replace(in_rows=False))

        return layer._replace(read=read) if "entities" in layer.keys else layer

    return parsed._replace(layers=list(map(with_structure, parsed.layers)))


DIALECTS = [
    Dialect(
        name="haremeval",
        title="haremeval's JSON Lines",
        sample={
            "run.jsonl": '{"haremeval": 1, "doc_id": "d1", "text": "Ana Sousa vive em Évora .", "entities": ['
            '{"start": 0, "end": 9, "labels": [["PER"]]}, {"start": 18, "end": 23, "labels": [["LOC"]]}]}\n'
        },
        recognises=lambda table: (
            table.has("haremeval")
            or any(
                isinstance(each, dict) and "start" in each for key in ("alts", "omitted") for each in table.items(key)
            )
        ),
        read=_read,
        in_parts=True,
    )
]
