"""Records of any tool, whose fields are told by what they hold; and tables with a row for each token or entity."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from haremeval.errors import InputError
from haremeval.formats.dialect import Dialect, Parsed
from haremeval.formats.records import names
from haremeval.formats.records.entity_keys import entity_keys
from haremeval.formats.records.layout import parse_table
from haremeval.formats.records.sheets import sentence_keys
from haremeval.formats.records.spreading import are_tags
from haremeval.formats.records.table import Habits, Table
from haremeval.formats.sides import sides_named

_TOKEN_NUMBER = re.compile(r"(?:token|word|tok)_?(?:id|idx|index|no|num|number|position)|position|idx|index")
_AUTHORS = ("source", "model", "system", "annotator", "side", "method", "user", "tool", "run", "origin", "split")


def _is_flat(table: Table) -> bool:
    """Whether no cell holds a list, even in print."""
    cells = (value for key in table.columns for value in table.sample(key))
    return not any({list, dict} & table.types(key) for key in table.columns) and not any(
        (isinstance(cell, str) and cell.startswith(("[{", "[[", "['", '["', "[(", '{"'))) for cell in cells
    )


def _is_token_table(table: Table) -> bool:
    word = names.first_of(table.columns, names.WORD)
    if not word or not _is_flat(table) or table.has("entity", "score"):
        return False
    words = list(map(str, table.sample(word)))
    tags = [
        key
        for key in table.columns
        if key != word and are_tags(cells := table.sample(key)) and not any(" " in c for c in cells)
    ]
    is_numbered = any(
        names.snake(key) in (*names.LABEL, *names.ENTITIES) and all(str(c).isdecimal() for c in table.sample(key))
        for key in table.columns
    )
    is_whole = any("O" in table.get(key) for key in tags) or (
        bool(tags or is_numbered) and not entity_keys(_first_row(table)).start
    )
    return is_whole and 5 * sum(" " in each.strip() for each in words) <= len(words)


def _counts_tokens(key: str, values: Sequence[Any]) -> bool:
    """Whether a column numbers the rows or holds offsets, and so is no column of numbered tags."""
    is_named = names.snake(key) in (*names.LABEL, *names.ENTITIES) or sides_named([key])[0]
    if is_named or not all(type(value) is int for value in values):
        return False
    return values[1:3] == [values[0] + 1, values[0] + 2] or any(entity_keys({key: 0})[:2])


def _in_token_order(table: Table, sentences: list[tuple[Any, ...]]) -> list[int] | None:
    """The rows by a column that numbers each sentence's tokens, if they are not in that order already."""
    key = next((key for key in table.columns if _TOKEN_NUMBER.fullmatch(names.snake(key))), "")
    if not sentences or not all(str(value).isdecimal() for value in table.get(key)):
        return None
    rows: dict[tuple[Any, ...], list[tuple[int, int]]] = {}
    for row, (sentence, number) in enumerate(zip(sentences, table.get(key))):
        rows.setdefault(sentence, []).append((int(number), row))
    ordered = list(map(sorted, rows.values()))
    if any(b[0] - a[0] != 1 for own in ordered for a, b in pairwise(own)):
        return None
    order = [row for own in ordered for _, row in own]
    return None if order == list(range(len(order))) else order


def _read_token_table(table: Table) -> Parsed:
    """A sentence's ID may stand on its first row alone."""
    word = names.first_of(table.columns, names.WORD) or ""
    keys = sentence_keys(table)
    filled: dict[str, list[Any]] = {}
    for key in keys:
        last = None
        filled[key] = [last := last if value in (None, "") else value for value in table.get(key)]
    if order := _in_token_order(table, list(zip(*filled.values()))):
        return _read_token_table(table.with_columns(filled).only(order))
    starts = [0]
    for _, rows in groupby(zip(*filled.values())) if keys else [(None, iter(table.lines))]:
        starts.append(starts[-1] + len(list(rows)))
    bounds = list(pairwise(starts))

    def numbers(values: Sequence[Any]) -> Sequence[Any]:
        return (
            list(map(int, values))
            if all(isinstance(v, str) and v.isdecimal() and len(v) < 9 for v in values)
            else values
        )

    # A data frame reads the words `null` and `NA` as missing.
    columns: dict[str, Sequence[Any]] = {
        "tokens": ["\ufffd" if value is None else str(value) for value in table.get(word)]
    }
    columns |= {key: numbers(values) for key, values in table.columns.items() if key != word and key not in keys}
    counters = [key for key, values in columns.items() if _counts_tokens(key, values)]
    grouped = {key: [values[a:b] for a, b in bounds] for key, values in columns.items() if key not in counters}
    grouped |= {key: [values[start] for start, _ in bounds] for key, values in filled.items()}
    lines = [table.lines[start] for start, _ in bounds]
    return parse_table(table._replace(columns=grouped, lines=lines), Habits("token-rows"))


def _first_row(table: Table) -> dict[str, Any]:
    return {key: next(iter(table.sample(key)), values[0]) for key, values in table.columns.items()}


def _document_keys(table: Table) -> tuple[str | None, str | None]:
    """In a table of entities, the columns of the document's ID and of its text."""
    identifier = names.first_of(table.columns, (*names.DOCUMENT_ID, *names.ROW_ID))
    row = _first_row(table)
    for key in filter(None, (names.first_of(table.columns, [name]) for name in names.TEXT)):
        rest = entity_keys({name: value for name, value in row.items() if name not in (key, identifier)})
        ends = table.get(rest.end or "")
        is_longer = all(
            len(str(text)) >= float(end)
            for text, end in zip(table.get(key), ends)
            if re.fullmatch(r"\d+(?:\.0)?", str(end))
        )
        if (
            names.snake(key) != "text"
            or (rest.wording and rest.label)
            or (rest.end and is_longer and any(" " in str(t) for t in table.sample(key)))
        ):
            return identifier, key
    return identifier, None


def _is_entity_table(table: Table) -> bool:
    if not _is_flat(table):
        return False
    held = _document_keys(table)
    keys = entity_keys({key: value for key, value in _first_row(table).items() if key not in held})
    labels = table.sample(keys.label or "")
    is_label = bool(labels) and all(len(str(label).split()) < 5 and "<" not in str(label) for label in labels)
    is_tagged = any(are_tags(str(label).split()) and " " in str(label) for label in labels)
    return (
        is_label
        and not is_tagged
        and bool(
            keys.start
            or (
                keys.wording
                and names.snake(keys.wording) in (*names.WORDING, "entity")
                and (names.snake(keys.label or "") in (*names.LABEL, "entity"))
            )
        )
    )


def _read_entity_table(table: Table) -> Parsed:
    """A document with no entity has no row, or one whose label is empty."""
    identifier, text = _document_keys(table)
    if identifier and names.snake(identifier) in names.ROW_ID and not text and len(table.lines) > 1:
        is_entitys_own = len(set(map(str, table.get(identifier)))) == len(table.lines) and "index" in table.columns
        identifier = None if is_entitys_own else identifier
    if (
        text
        and identifier
        and len(set(zip(table.get(identifier), table.get(text)))) == len(table.lines) > len(set(table.get(text)))
    ):
        identifier = None
    own = [key for key in table.columns if key not in (identifier, text) and not key.startswith(("column ", "Unnamed"))]
    for key in own:
        if names.snake(key) in _AUTHORS and len(authors := sorted(set(map(str, table.sample(key))))) > 1:
            problem = (
                f"its rows have several values under {key!r} ({', '.join(authors[:4])[:80]}); keep the rows of one"
            )
            raise InputError(f"{problem}, or remove that column if they are one annotation", table.name, table.lines[0])
    documents: dict[tuple[Any, Any], list[dict[str, Any]]] = {}
    lines = []
    label = entity_keys({key: value for key, value in _first_row(table).items() if key in own}).label or ""
    for row, place in enumerate(zip(table.get(identifier or ""), table.get(text or ""))):
        if identifier and place[0] in (None, ""):
            raise InputError(f"this row has no {identifier!r}", table.name, table.lines[row])
        if place not in documents:
            lines.append(table.lines[row])
        entities = documents.setdefault(place, [])
        if table.columns[label][row] not in (None, ""):
            entities.append({key: None if table.columns[key][row] == "" else table.columns[key][row] for key in own})
    columns = {key: [place[at] for place in documents] for at, key in enumerate((identifier, text)) if key}
    grouped = table._replace(columns={**columns, "entities": list(documents.values())}, lines=lines)
    return parse_table(
        grouped._replace(tag_names={"entities": table.tag_names.get(label, ())}),
        Habits("entity-rows", lists_only_entities=True),
    )


DIALECTS: list[Dialect[Table]] = [
    Dialect(
        name="json",
        title="JSON, JSON Lines, CSV or Parquet records of spans, tags, mentions or replies, under any keys",
        sample={"run.jsonl": '{"text": "Ana Sousa vive em Évora .", "entities": [[0, 9, "PER"], [18, 23, "LOC"]]}\n'},
        recognises=None,
        read=lambda table: parse_table(table, Habits()),
        in_parts=True,
    ),
    Dialect(
        name="token-rows",
        title="A table with a row for each token, and its sentence's ID (Kaggle, simpletransformers)",
        sample={
            "run.csv": "Sentence #,Word,Tag\nSentence: 1,Ana,B-PER\n,Sousa,I-PER\n,vive,O\n,em,O\n,Évora,B-LOC\n,.,O\n"
        },
        recognises=_is_token_table,
        read=_read_token_table,
    ),
    Dialect(
        name="entity-rows",
        title="A table with a row for each entity",
        sample={"run.csv": "doc_id,start,end,label\nd1,0,9,PER\nd1,18,23,LOC\n"},
        recognises=_is_entity_table,
        read=_read_entity_table,
    ),
]
