"""Python objects in: records, tag lists, data frames, data sets, and the documents of spaCy and Stanza."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from haremeval.errors import InputError, UsageError, choose
from haremeval.formats import registry
from haremeval.formats.dialect import Parsed, one_layer
from haremeval.formats.options import ReadOptions
from haremeval.formats.records import names
from haremeval.formats.records.entities import EntityReader
from haremeval.formats.records.entity_keys import entity_keys
from haremeval.formats.records.json_rows import rows_in
from haremeval.formats.records.table import Table, table_of
from haremeval.model.document import Collection, Document, Origin

_SCALARS = frozenset({str, int, bool, type(None)})
_MOST_DEPTH = 100


def plain(value: Any, depth: int = 0) -> Any:
    """As JSON would hold it: lists for tuples, arrays and tensors, and None for a missing number."""
    if type(value) in _SCALARS:
        return value
    if depth > _MOST_DEPTH:
        raise UsageError(f"an input is nested more than {_MOST_DEPTH} deep")
    if isinstance(value, list | tuple):
        return list(value) if _SCALARS.issuperset(map(type, value)) else [plain(each, depth + 1) for each in value]
    if isinstance(value, Mapping):
        return {key: plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, float):
        return float(value) if value == value else None
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    if hasattr(value, "ents") and hasattr(value, "text"):
        return _spans(value)
    if hasattr(value, "start_char") and hasattr(value, "end_char"):
        return _span(value)
    if hasattr(value, "model_dump"):
        return plain(value.model_dump(), depth + 1)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(each, depth + 1) for each in value]
    if hasattr(value, "__dict__") and not isinstance(value, str):
        return plain({key: each for key, each in vars(value).items() if not key.startswith("_")}, depth + 1)
    return None if str(value) in ("<NA>", "NaT") else str(value)


def _span(span: Any) -> dict[str, Any]:
    """spaCy calls the label `label_`, and Stanza `type`."""
    return {
        "start_char": span.start_char,
        "end_char": span.end_char,
        "label": getattr(span, "label_", None) or span.type,
    }


def _spans(document: Any) -> list[dict[str, Any]]:
    return list(map(_span, document.ents))


def _record(item: Any) -> Any:
    if hasattr(item, "reference") and hasattr(item, "predicted"):
        gold, run = _record(item.reference), _record(item.predicted)
        if "".join(gold["text"].split()) != "".join(run["text"].split()):
            raise UsageError("an Example's two documents differ in their text; pass them as a gold and a run")
        # The two may be spaced differently, and one text serves both.
        from haremeval.text.positions import Text

        ours, theirs = (
            Text(run["text"], [e[key] for e in run["entities"] for key in ("start_char", "end_char")]),
            Text(gold["text"]),
        )
        carried = [
            (theirs.raw_span((ours.ink_at[e["start_char"]], ours.ink_at[e["end_char"]])), e["label"])
            for e in run["entities"]
        ]
        return {
            "doc_id": gold["doc_id"],
            "text": gold["text"],
            "reference": gold["entities"],
            "predicted": [[*span, label] for span, label in carried],
        }
    if not (hasattr(item, "ents") and hasattr(item, "text")):
        return plain(item)
    groups = {f"spans.{name}": list(map(_span, group)) for name, group in getattr(item, "spans", {}).items()}
    has_entities = not groups or item.has_annotation("ENT_IOB")
    identifier = getattr(item, "user_data", {}).get("doc_id")
    return {"doc_id": identifier, "text": item.text, **({"entities": _spans(item)} if has_entities else {}), **groups}


def _class_names(feature: Any) -> Sequence[str]:
    """Those of a `ClassLabel`, however deep in a data set's feature."""
    if isinstance(feature, Mapping | list):
        inner = feature.values() if isinstance(feature, Mapping) else feature
        return next(filter(None, map(_class_names, inner)), ())
    return getattr(feature, "names", None) or (_class_names(feature.feature) if hasattr(feature, "feature") else ())


def _frame(value: Any, name: str) -> Table | None:
    if hasattr(value, "collect") and hasattr(value, "collect_schema"):
        value = value.collect()
    features = getattr(value, "features", None) if hasattr(value, "column_names") else None
    if hasattr(value, "to_pydict"):
        columns = value.to_pydict()
    elif features and hasattr(value, "to_dict"):
        columns = value.to_dict()
    elif hasattr(value, "get_columns"):
        columns = {column.name: column.to_list() for column in value.get_columns()}
    elif hasattr(value, "columns") and hasattr(value, "reset_index"):
        if len(set(value.columns)) < len(value.columns):
            raise InputError("two of its columns have one name", name)
        is_indexed = value.index.name not in value.columns and (value.index.name or value.index.dtype.kind == "O")
        columns = (value.reset_index() if is_indexed else value).to_dict("list")
    else:
        return None
    return table_from_columns(name, columns, {key: _class_names(each) for key, each in (features or {}).items()})


def table_from_columns(name: str, columns: Mapping[Any, Any], tag_names: Mapping[str, Sequence[str]]) -> Table:
    size = len(next(iter(columns.values()), ()))
    if not size:
        raise InputError("it holds no documents", name)
    return Table(
        name, {str(key): plain(values) for key, values in columns.items()}, range(1, size + 1), tag_names=tag_names
    )


def parse_table(table: Table, options: ReadOptions) -> Parsed:
    dialect = registry.dialect_for("records", table, options.format)
    assert dialect, "one dialect takes any records"
    return dialect.read(table)


def parse_objects(value: Any, name: str, options: ReadOptions) -> Parsed:
    if table := value if isinstance(value, Table) else _frame(value, name):
        return parse_table(table, options)
    if isinstance(value, Mapping) and any(hasattr(each, "column_names") for each in value.values()):
        raise UsageError(f"the {name} holds the splits {', '.join(map(str, value))}; pass one of them")
    if isinstance(value, Mapping):
        value = plain(value)
        if _are_flat_columns(value):
            return parse_table(table_from_columns(name, value, {}), options)
        value = rows_in(value)
    elif hasattr(value, "ents") or hasattr(value, "reference"):
        value = [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes) or hasattr(value, "columns"):
        raise UsageError(f"the {name} must be a path, a collection, tag lists, records, a data frame or spaCy Docs")
    items: Any = value if isinstance(value, list) or getattr(value, "ndim", 0) > 1 else list(value)
    first = next((item for item in items if not hasattr(item, "__len__") or hasattr(item, "ents") or len(item)), None)
    if isinstance(first, str) and any(isinstance(item, str) and _is_reply(item) for item in items):
        return parse_table(table_of(name, [{"reply": item} for item in items], range(1, len(items) + 1)), options)
    if _are_tags(first):
        from haremeval.tags.tagged import tags_alone

        return one_layer(name, lambda options: tags_alone(items, name, options.tag_names))
    rows = list(map(_record, items))
    spans = next((row for row in rows if isinstance(row, list) and row), None)
    if spans and _is_bare_span(spans[0]):
        raise UsageError("for lists of spans, say what their ends mean: haremeval.from_spans(spans, end=…)")
    return parse_table(table_of(name, rows, range(1, len(rows) + 1)), options)


def _are_flat_columns(value: Mapping[Any, Any]) -> bool:
    """Whether it is what a data frame is made from, with a row for each token or entity."""
    columns = list(value.values())
    is_square = all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns)
    return (
        is_square
        and all(_SCALARS.issuperset(map(type, column)) or type(column[0]) is float for column in columns)
        and names.first_of(map(str, value), (*names.DOCUMENT_ID, *names.ROW_ID, *names.TEXT)) is not None
    )


def _is_reply(text: str) -> bool:
    from haremeval.formats.replies.inline import style_of

    is_literal = any(sign in text for sign in ('{"', '{\\"', "{'", "[(", "```"))
    return is_literal or style_of([text], str.isupper) is not None


def _are_tags(first: Any) -> bool:
    """Going by the first item that is not empty: a tag, or a sentence of them."""
    if isinstance(first, Mapping) or hasattr(first, "ents") or hasattr(first, "reference"):
        return False
    is_sentence = isinstance(first, Iterable) and not isinstance(first, str) and getattr(first, "ndim", None) != 0
    return not is_sentence or not any(
        isinstance(each, list | tuple | Mapping) or hasattr(each, "start_char") for each in first
    )


def _is_bare_span(item: Any) -> bool:
    """Offsets with no wording to check them by, and no key that says what they count."""
    if isinstance(item, dict):
        keys = entity_keys(item)
        return bool(keys.start) and not keys.wording and not keys.unit and not keys.confidence
    return isinstance(item, list) and len(item) in (2, 3) and sum(type(part) is int for part in item) == 2


def from_spans(documents: Iterable[Sequence[Any]], *, end: str, name: str = "spans") -> Collection:
    """A collection from each document's spans, given without text, to be scored against another like it.

    A span is `{"start": 0, "end": 2, "label": "PER"}` or `(0, 2, "PER")`. Tools disagree on what `end`
    means, so say whether it is `"inclusive"` (nervaluate) or `"exclusive"` (spaCy).
    """
    extra = choose("kind of end", end, ("exclusive", "inclusive")) == "inclusive"
    reader = EntityReader(name)
    read = []
    for reader.line, spans in enumerate(documents, 1):
        entities = [entity._replace(end=entity.end + extra) for entity in reader.read(plain(spans))]
        for entity in entities:
            if not 0 <= entity.start < entity.end:
                raise reader.error(f"the offsets {entity.start}, {entity.end - extra} mark nothing with {end} ends")
        read.append(Document(None, "", entities, line=reader.line, has_text=False))
    return Collection(Origin(name, "spans", f"spans with {end} ends"), read)
