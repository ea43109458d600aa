"""JSON and JSON Lines in: our own format, other tools' spans, tokens with tags, and bare mentions."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats import json_keys as keys
from haremeval.formats.json_entities import EntityReader
from haremeval.formats.json_keys import first_key, lower_keys
from haremeval.formats.json_records import Record
from haremeval.formats.json_sides import Choice, choose_keys
from haremeval.formats.mentions import attach_text
from haremeval.formats.options import ReadOptions
from haremeval.formats.sides import HOLDS_BOTH
from haremeval.model.document import Alt, Collection, Document, Omitted, ids_repeat
from haremeval.model.notices import Notice
from haremeval.text.positions import Span

if TYPE_CHECKING:
    from haremeval.formats.tagged import Tagged

VERSION = 1
"""Of haremeval's JSON Lines. Every later release must read every earlier version."""
_READABLE_VERSIONS = frozenset(map(str, range(1, VERSION + 1)))
_TAG = re.compile(r"O|[BIMELSU]-\S+")


def read_json(found: Iterable[Record], name: str, options: ReadOptions) -> "Collection | Tagged":
    records = [(lower_keys(record), record, line) for record, line in found]
    if not records:
        raise InputError("it holds no documents", name, 1)
    reader = _JsonReader(name, options, choose_keys([fields for fields, _, _ in records], options, name))
    if any(reader.has_tags(fields) for fields, _, _ in records):
        return reader.tagged(records)
    return reader.collection(records)


_Records = list[tuple[dict[str, Any], dict[str, Any], int]]


class _JsonReader(EntityReader):
    def __init__(self, name: str, options: ReadOptions, choice: Choice) -> None:
        super().__init__(name)
        self._options = options
        self._notices: list[Notice] = []
        self._loose_ids = False
        self._choice = choice
        if choice.passed_over and options.column is None:
            detail = f"{choice.keys[0]!r} is read as the {options.role}"
            self._notices.append(Notice(HOLDS_BOTH, name, 0, detail))

    def _marks_key(self, fields: dict[str, Any]) -> str | None:
        return first_key(fields, self._choice.keys, list | dict)

    def has_tags(self, fields: dict[str, Any]) -> bool:
        marks = fields[key] if (key := self._marks_key(fields)) else None
        if not isinstance(marks, list) or not marks or not isinstance(marks[0], str | int):
            return False
        # With no tokens beside them, strings are mentions unless they are plainly tags.
        return bool(first_key(fields, keys.TOKENS, list)) or all(
            isinstance(mark, int) or _TAG.fullmatch(str(mark)) for mark in marks
        )

    def _identifier(self, fields: dict[str, Any]) -> str | None:
        meta = fields[key] if (key := first_key(fields, keys.METADATA, dict)) else {}
        for holder in (fields, meta):
            if key := first_key(holder, keys.DOCUMENT_ID, str | int):
                return str(holder[key]).strip() or None
        if key := first_key(fields, keys.ROW_ID, str | int):
            self._loose_ids = True
            return str(fields[key]).strip() or None
        return None

    @staticmethod
    def _metadata(fields: dict[str, Any], record: dict[str, Any]) -> dict[str, str]:
        taken = {*keys.record_keys(fields), *keys.OWN}
        found = {key: value for key, value in record.items() if str(key).lower() not in taken}
        for key in keys.METADATA:
            found |= record[key] if isinstance(record.get(key), dict) else {}
        return {str(key): str(value) for key, value in found.items() if isinstance(value, str | int | float)}

    def collection(self, records: _Records) -> Collection:
        documents, errors = [], []
        for fields, record, self.line in records:
            try:
                documents.append(self._document(fields, record))
            except InputError as error:
                errors.append(error)
                if len(errors) == MOST_ERRORS:
                    break
        raise_first(errors)
        if self._loose_ids and ids_repeat(document.id for document in documents):
            documents = [document._replace(id=None) for document in documents]
        first = records[0][0]
        tagset = first.get("tagset") if "haremeval" in first else None
        return Collection(
            self.file,
            documents,
            format="json",
            notices=self._notices,
            tagset=tagset if isinstance(tagset, str) else None,
            loose_ids=self._loose_ids,
        )

    def _document(self, fields: dict[str, Any], record: dict[str, Any]) -> Document:
        if str(fields.get("haremeval", VERSION)) not in _READABLE_VERSIONS:
            version = excerpt(fields["haremeval"])
            raise self.error(f"this is format version {version}; this haremeval reads up to {VERSION}")
        text_key, marks_key = first_key(fields, keys.TEXT, str), self._marks_key(fields)
        if marks_key is None:
            self._refuse_unread_marks(fields, has_text=bool(text_key))
            if self._choice.passed_over:
                problem = f"a record has no {self._choice.keys[0]!r}, and so marks no entity"
                self._notices.append(Notice(problem, self.file, self.line))
        entities = self.read(fields[marks_key]) if marks_key else []
        if not text_key and first_key(fields, keys.TOKENS, list):
            if any(entity.start >= 0 for entity in entities):
                raise self.error(
                    "offsets beside 'tokens' are ambiguous; add the 'text' that they count, or use tags"
                )
            fields["text"], text_key = (
                " ".join(map(str, fields.get("tokens") or fields.get("words") or [])),
                "text",
            )
        document = Document(
            self._identifier(fields),
            "",
            entities,
            (),
            (),
            (),
            self._metadata(fields, record),
            self.line,
            False,
        )
        if "haremeval" in fields or "alts" in fields or "omitted" in fields:
            omitted = [
                Omitted(*self._span(part), self.read(part.get("entities", [])), self._alts(part))
                for part in self._list(fields, "omitted", dict)
            ]
            paragraphs = [
                self._span(dict(zip(("start", "end"), p))) for p in self._list(fields, "paragraphs", list)
            ]
            document = document._replace(alts=self._alts(fields), omitted=omitted, paragraphs=paragraphs)
        return attach_text(document, fields[text_key], self.file, self._notices) if text_key else document

    def _refuse_unread_marks(self, fields: dict[str, Any], *, has_text: bool) -> None:
        """A record with no known key of entities has none, unless it seems to hold them elsewhere."""
        for key, value in fields.items():
            if key in (*keys.TOKENS, *keys.METADATA, *keys.OWN, *self._choice.passed_over):
                continue
            misshapen = key in (*keys.MARKS, *self._choice.keys) and value not in (None, "")
            if misshapen or (isinstance(value, list | dict) and value):
                problem = f"expected a list of entities or tags, found {key!r}: {excerpt(value)}"
                raise self.error(f"{problem}; --{self._options.role}-column names the key to read")
        if not has_text and not keys.record_keys(fields):
            raise self.error(f"a document needs 'text' or 'entities', found {excerpt(fields)}")

    def _list(self, holder: dict[str, Any], key: str, kind: type) -> list[Any]:
        items = holder.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
            raise self.error(f"{key!r} must be a list of {'objects' if kind is dict else 'lists'}")
        return items

    def _span(self, holder: dict[str, Any]) -> Span:
        start, end = self._offset(holder, keys.START), self._offset(holder, keys.END)
        if start is None or end is None or not 0 <= start <= end:
            raise self.error(f"expected 'start' and 'end' offsets in {excerpt(holder)}")
        return start, end

    def _alts(self, holder: dict[str, Any]) -> list[Alt]:
        alts = []
        for item in self._list(holder, "alts", dict):
            alt = Alt(
                *self._span(item), [self.read(reading) for reading in self._list(item, "readings", list)]
            )
            if not all(alt.start <= e.start <= e.end <= alt.end for reading in alt.readings for e in reading):
                raise self.error(f"an entity lies outside its ALT, which spans {alt.start} to {alt.end}")
            alts.append(alt)
        return alts

    def tagged(self, records: _Records) -> "Tagged":
        import numpy as np

        from haremeval.formats.tag_lists import tags_from_strings
        from haremeval.formats.tagged import DocumentMark, Tagged

        words: list[str] = []
        rows: list[list[str]] = []
        lines: list[int] = []
        marks: list[DocumentMark] = []
        has_tokens = any(first_key(fields, keys.TOKENS, list) for fields, _, _ in records)
        for fields, record, self.line in records:
            tokens_key, tags_key = first_key(fields, keys.TOKENS, list), self._marks_key(fields)
            if (has_tokens and not tokens_key) or not tags_key or not isinstance(fields[tags_key], list):
                raise self.error("this record lacks the list of tokens or of tags that the others have")
            tokens, tags = fields[tokens_key] if tokens_key else [], fields[tags_key]
            if has_tokens and len(tokens) != len(tags):
                raise self.error(f"{len(tokens)} tokens have {len(tags)} tags")
            if not set(map(type, tokens)) <= {str, int, float}:
                raise self.error("each token must be a string")
            words += map(str, tokens)
            identifier = self._identifier(fields)
            if not marks or identifier is None or identifier != marks[-1].id:
                marks.append(DocumentMark(len(rows), identifier, self.line, self._metadata(fields, record)))
            rows.append(tags if set(map(type, tags)) <= {str} and all(tags) else list(map(self._tag, tags)))
            lines.append(self.line)
        if ids_repeat(mark.id for mark in marks):
            self._notices.append(
                Notice("an ID comes back after another, so the sentences pair by text", self.file)
            )
            marks = [mark._replace(id=None) for mark in marks]
        if " " in "".join(words):
            words = [word.replace(" ", "\xa0") for word in words]  # Only a plain space parts tokens.
        return Tagged(
            self.file,
            "tokens",
            tags_from_strings(rows, self.file),
            words_at=(lambda indices: [words[index] for index in indices.tolist()]) if has_tokens else None,
            lines=np.repeat(lines, list(map(len, rows))),
            marks=marks if any(mark.id or mark.metadata for mark in marks) else (),
            notices=self._notices,
            loose_ids=self._loose_ids,
        )

    def _tag(self, tag: Any) -> str:
        names = self._options.tag_names
        if type(tag) is int and 0 <= tag < len(names):
            return names[tag]
        if type(tag) is int:
            raise self.error(
                f"the tag {tag} is a number; name them all in order, as in --tag-names O,B-PER,I-PER"
            )
        if not isinstance(tag, str) or not tag:
            raise self.error(f"{excerpt(tag)} is not a tag")
        return tag
