"""Records of tags, with their tokens or without."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from haremeval.errors import InputError, excerpt
from haremeval.formats.options import ReadOptions
from haremeval.formats.records import names
from haremeval.formats.records.documents import Fields, flat_tokens, identifiers, metadata, origin_of
from haremeval.formats.records.table import Table
from haremeval.formats.replies.documents import failure, with_failures
from haremeval.formats.replies.literals import Unreadable
from haremeval.model.notices import Notice
from haremeval.tags.decoder import Tags
from haremeval.tags.lists import IGNORE_INDEX, named_tags, tags_from_ids, tags_from_strings
from haremeval.tags.tagged import DocumentMark, Tagged, sentence_of, sentences_from


def _sentences(value: Any) -> list[Any]:
    is_nested = isinstance(value, list) and bool(value) and isinstance(value[0], list)
    return value if is_nested else [value]


def _tokens_in(text: str, tags: int) -> list[str]:
    """Beside a text, tags go with its words or, in a script without spaces, with its characters."""
    words = text.split()
    return list(text) if len(words) != tags == len(text) else words


def _stored_names(table: Table, key: str) -> Sequence[str]:
    """A prediction that was added to a data set has no names of its own, and takes those of its entities."""
    of_entities = [own for each, own in table.tag_names.items() if own and names.snake(each) in names.ENTITIES]
    return table.tag_names.get(key) or (of_entities[0] if len(of_entities) == 1 else ())


class _Rows(NamedTuple):
    """A table's sentences. `firsts` has each record's first, and `lines` each sentence's line."""

    sentences: list[str]
    tags: Tags
    firsts: Sequence[int]
    lines: Sequence[int]
    failures: Sequence[Notice] = ()


def _plain_rows(table: Table, fields: Fields, key: str, tag_names: Sequence[str]) -> _Rows | None:
    """All at once, where each record is one sentence of words and as many tags, as in most files."""
    words, rows = table.get(fields.tokens or ""), table.get(key)
    if table.types(key) | table.types(fields.tokens or "") != {list} or list(map(len, words)) != list(map(len, rows)):
        return None
    are_numbers = bool(tag_names) and set(map(type, chain.from_iterable(rows))) == {int}
    try:
        tags = tags_from_ids(rows, tag_names, table.name) if are_numbers else tags_from_strings(rows, table.name)
        return _Rows(sentences_from(words), tags, range(len(rows)), table.lines)
    except (InputError, TypeError):
        return None


def _rows(table: Table, fields: Fields, key: str, tag_names: Sequence[str], options: ReadOptions) -> _Rows:
    name, has_tokens = table.name, bool(fields.tokens or fields.text)
    sentences: list[str] = []
    rows: list[list[str]] = []
    lines: list[int] = []
    firsts, failures = [], []

    def named(tag: Any, line: int) -> str:
        if type(tag) is int and (0 <= tag < len(tag_names) or (tag == IGNORE_INDEX and tag_names)):
            return tag_names[tag] if tag >= 0 else str(tag)
        if type(tag) is int:
            raise InputError(
                f"the tag {tag} is a number; name them all in order, as in --tag-names O,B-PER,I-PER", name, line
            )
        if not isinstance(tag, str) or not tag:
            raise InputError(f"{excerpt(tag)} is not a tag", name, line)
        return tag

    columns = table.get(key), table.get(fields.tokens or ""), table.get(fields.text or ""), table.lines
    for value, words, text, line in zip(*columns):
        firsts.append(len(rows))
        if has_tokens and words is None and (fields.tokens or text is None):
            raise InputError("this record lacks the tokens that the others have", name, line)
        tagged = _sentences(value)
        if fields.tokens and not isinstance(words, Unreadable):
            tokens = (
                _sentences(words)
                if len(tagged) > 1 or value is None
                else [flat_tokens(words, name, line)]
                if words and isinstance(words[0], list)
                else [words]
            )
        else:
            tokens = (
                [_tokens_in(text, len(value or ()) if isinstance(value, list) else 0)] if text else [[]] * len(tagged)
            )
        fits = all(isinstance(each, list) for each in (*tagged, *tokens))
        problem = (
            None
            if fits
            else value
            if isinstance(value, Unreadable)
            else f"expected lists of tokens and tags, found {excerpt(value)}"
        )
        if fits and has_tokens and list(map(len, tokens)) != list(map(len, tagged)):
            problem = f"{sum(map(len, tokens))} tokens have {sum(map(len, tagged))} tags"
        if problem:
            has_failed = value is None or (
                key in table.replies and (isinstance(value, Unreadable) or fields.tokens not in table.replies)
            )
            if (
                not has_failed
                or not has_tokens
                or options.role == "gold"
                or not all(isinstance(each, list) for each in tokens)
            ):
                raise InputError(str(problem), name, line)
            failures.append(failure("it is missing" if value is None else problem, name, line))
            tagged = [["O"] * len(each) for each in tokens]
        for each, row in zip(tokens, tagged):
            rows.append(row if set(map(type, row)) <= {str} and all(row) else [named(tag, line) for tag in row])
            lines.append(line)
            if has_tokens:
                sentences.append(sentence_of(each if set(map(type, each)) <= {str} else flat_tokens(each, name, line)))
    return _Rows(sentences, tags_from_strings(rows, name), firsts, lines, failures)


def read_tags(table: Table, fields: Fields, key: str, options: ReadOptions) -> Tagged:
    name, tag_names = table.name, options.tag_names or _stored_names(table, key)
    ids, has_tokens = identifiers(table, fields), bool(fields.tokens or fields.text)
    found = _plain_rows(table, fields, key, tag_names) or _rows(table, fields, key, tag_names, options)
    sentences, tags, firsts, lines, failures = found
    texts = table.get(fields.text or "") if fields.tokens else repeat(None)
    marks = list(map(DocumentMark, firsts, ids, table.lines, metadata(table, fields), texts))
    origin = with_failures(origin_of(table, fields, f'tags under "{key}"'), failures, len(marks), options)
    numbers = tuple(each.removeprefix("LABEL_") for each in tags.names)
    if numbers and all(map(str.isdecimal, numbers)) and len(tags.positions) == tags.bounds[-1]:
        tags = named_tags(tags._replace(names=numbers), tag_names, name, table.lines[0])
    return Tagged(
        origin,
        [tags],
        text=(lambda: "\n".join(sentences)) if has_tokens else None,
        lines=np.array(lines, np.intp).repeat(np.diff(tags.bounds)),
        marks=marks if any(mark.id or mark.metadata or mark.written for mark in marks) else (),
    )
