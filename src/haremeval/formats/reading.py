"""The way in: any input, in any format, to a collection."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from haremeval.errors import InputError, UsageError, raise_first
from haremeval.formats.options import ReadOptions
from haremeval.formats.sides import HOLDS_BOTH
from haremeval.formats.source import Source, decode, encoding_for, fetch
from haremeval.model.document import Collection

if TYPE_CHECKING:
    from haremeval.formats.tagged import Tagged

_MARKUP = re.compile(r"<(?:\?xml|!DOCTYPE|DOC[\s>]|colHAREM|EM\s+\w+=)", re.IGNORECASE)
_FIRST_HAREM = re.compile(r"<DOC>\s*<DOCID>|<(?:PESSOA|LOCAL|ORGANIZA..O)[\s|>]", re.IGNORECASE)
_EM = re.compile(r"<EM\s[^<>]{0,500}CATEG", re.IGNORECASE)
_HEAD = 20_000


def recognise(text: str) -> str:
    """The format, from the content."""
    markup = _MARKUP.search(text, 0, _HEAD)
    before = text[: markup.start() if markup else 0].strip()
    if not before.startswith(("{", "[")) and markup and (before.startswith("<") or before.count("\n") < 5):
        return "sgml" if _FIRST_HAREM.search(text, 0, _HEAD) and not _EM.search(text, 0, _HEAD) else "xml"
    from haremeval.formats.json_records import json_start

    if json_start(text) is not None or re.match(r'\s*(?:\["[^"]+"\s*[,\]]|\{\s*\'|[\[{]\s*$)', text):
        return "json"
    return "xml" if re.match(r"\s*<[\w!?][^<>]*>\s*<", text) else "conll"


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def text_of(source: Source, options: ReadOptions) -> tuple[str, str]:
    """A file's text and its format."""
    text = decode(source, encoding_for(source.name, options.encodings))
    if not text or text.isspace():
        raise InputError("it is empty", source.name)
    return text, options.format or recognise(text)


def parse(value: Any, options: ReadOptions) -> "Collection | Tagged":
    """Read a path, a source or Python objects. Tags stay tags until `finish`."""
    if isinstance(value, Collection):
        _refuse_rereading(value, options)
        return value
    if not is_path(value) and not isinstance(value, Source):
        return _parse_objects(value, options)
    source = value if isinstance(value, Source) else fetch(value)
    text, format = text_of(source, options)
    if format == "xml":
        from haremeval.formats.xml_reader import read_xml

        return read_xml(text, source.name)
    if format == "sgml":
        from haremeval.formats.sgml import read_sgml

        return read_sgml(text, source.name)
    if format == "json":
        from haremeval.formats.json_reader import read_json
        from haremeval.formats.json_records import records

        return read_json(records(text, source.name), source.name, options)
    from haremeval.formats.conll import ConllTable

    return ConllTable(text, source.name).side(options)


def _holds_both(side: "Collection | Tagged") -> bool:
    return any(notice.problem == HOLDS_BOTH for notice in side.notices)


def _refuse_rereading(collection: Collection, options: ReadOptions) -> None:
    """What was loaded is decided, so an option that would have read it otherwise cannot be honoured."""
    loaded, tagging = collection.read_with or options, collection.tagging
    differs = {
        "role": _holds_both(collection) and loaded.role != options.role,
        "column": options.column not in (None, loaded.column),
        "scheme": tagging and options.scheme not in (None, tagging.scheme),
        "repair": tagging and tagging.repaired and options.repair not in ("conlleval", tagging.repair),
    }
    for name in filter(differs.get, differs):
        raise UsageError(
            f"{collection.name} is loaded already; pass {name}={getattr(options, name)!r} to load"
        )


def parse_both(source: Source, gold: ReadOptions, run: ReadOptions) -> "list[Collection | Tagged]":
    """The gold and the prediction of one file."""
    text, format = text_of(source, gold)
    if format == "conll":
        from haremeval.formats.conll import ConllTable

        table = ConllTable(text, source.name)
        return [table.side(gold, holds_both=True), table.side(run, holds_both=True)]
    if format == "json":
        sides = [parse(source, gold), parse(source, run)]
        if all(_holds_both(side) or options.column for side, options in zip(sides, (gold, run))):
            for side in sides:
                side.notices = [notice for notice in side.notices if notice.problem != HOLDS_BOTH]
            return sides
    raise UsageError(f"{source.name} holds one side only; give a GOLD and a RUN")


def _parse_objects(value: Any, options: ReadOptions) -> "Collection | Tagged":
    from haremeval.formats.json_reader import read_json
    from haremeval.formats.json_records import as_record
    from haremeval.formats.objects import is_spacy_doc, spacy_record

    name = options.role
    if is_spacy_doc(value) or isinstance(value, Mapping):
        value = [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise UsageError(f"the {name} must be a path, a collection, tag lists, records or spaCy Docs")
    if hasattr(value, "columns"):
        raise UsageError(f"the {name} is a data frame; pass its rows as dictionaries, or one column of tags")
    items = value if hasattr(value, "tolist") or isinstance(value, list) else list(value)
    first = next((item for item in items if not isinstance(item, list) or item), None)
    is_pair = isinstance(first, list | tuple) and list(map(type, first)) == [str, dict]
    if is_spacy_doc(first) or isinstance(first, Mapping) or is_pair:
        records = (spacy_record(item) if is_spacy_doc(item) else item for item in items)
        return read_json(((as_record(item, name, n), n) for n, item in enumerate(records, 1)), name, options)
    if isinstance(first, list) and isinstance(first[0], dict):
        if "word" not in first[0]:
            raise UsageError(
                "for lists of spans, say what their ends mean: haremeval.from_spans(spans, end=…)"
            )
        return read_json((({"entities": item}, line) for line, item in enumerate(items, 1)), name, options)
    from haremeval.formats.tag_lists import sentences_of, tags_from_ids, tags_from_strings
    from haremeval.formats.tagged import Tagged

    rows = sentences_of(items, name)
    are_ids = options.tag_names and not any(isinstance(row[0], str) for row in rows if row)
    return Tagged(
        name,
        "tags",
        tags_from_ids(rows, options.tag_names, name) if are_ids else tags_from_strings(rows, name),
    )


def decoded(
    parsed: "Collection | Tagged", options: ReadOptions, gold_scheme: str | None = None
) -> Collection:
    """Decode tags, if that is what was read."""
    if not isinstance(parsed, Collection):
        parsed = parsed.collection(parsed.settle(options.scheme, options.repair, gold_scheme))
    parsed.read_with = parsed.read_with or options
    return parsed


def finish(parsed: "Collection | Tagged", options: ReadOptions, gold_scheme: str | None = None) -> Collection:
    """A collection that can be scored: decoded, and with no document ID twice."""
    collection = decoded(parsed, options, gold_scheme)
    raise_first(repeated_documents(collection))
    return collection


def repeated_documents(collection: Collection) -> list[InputError]:
    lines: dict[str, int] = {}
    errors = []
    for document in collection.documents:
        if document.id in lines:
            problem = f"the document ID (DOCID) {document.id!r} repeats that of line {lines[document.id]}"
            errors.append(InputError(problem, collection.name, document.line))
        elif document.id is not None:
            lines[document.id] = document.line
    return errors
