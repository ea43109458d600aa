"""Bringing out what fields hold inside them: values in strings, objects in objects, and tokens as objects."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from haremeval.formats.records import names
from haremeval.formats.records.entity_shapes import has_label, inner_key, is_columnar
from haremeval.formats.records.table import Table, columns_of
from haremeval.formats.replies.lists import says_nothing
from haremeval.formats.replies.literals import Unreadable, value_in
from haremeval.formats.sides import sides_named
from haremeval.model.labels import is_category
from haremeval.tags.schemes import has_affix, is_tag, is_tag_or_stray

_MOST_DEPTH = 4
_MOST_FIELDS = 60


def are_tags(items: list[Any]) -> bool:
    if not items or not all(issubclass(kind, str) for kind in set(map(type, items))):
        return False
    counts = Counter(items)
    is_mostly = 2 * sum(map(counts.__getitem__, filter(is_tag, counts))) > len(items) or 5 * counts["O"] >= len(items)
    return is_mostly or (all(map(is_tag_or_stray, counts)) and any(map(has_affix, counts)))


def is_named_to_be_read(key: str) -> bool:
    return (
        names.snake(key) in names.ENTITIES or bool(sides_named([key])[0]) or names.is_answer(key)
    ) and not names.describes(key)


def spread(table: Table) -> Table:
    for _ in range(_MOST_DEPTH):
        before = table
        for key in list(table.columns):
            sample = table.sample(key)
            if any(isinstance(value, str) for value in sample):
                table = _from_strings(table, key, sample)
            elif sample and all(isinstance(value, dict) for value in sample) and _is_object(table, key, sample):
                inner = columns_of([value if isinstance(value, dict) else {} for value in table.get(key)], table.name)
                table = table.with_columns({f"{key}.{name}": values for name, values in inner.items()}, without=[key])
            elif columns := dict(_token_columns(table, key)):
                table = table.with_columns(columns, without=[key])
        if table is before:
            break
    return _with_labels_gathered(table)


def _parsed(value: Any, may_be_listed: bool) -> Any:
    try:
        return value_in(value, may_be_listed=may_be_listed) if isinstance(value, str) else value
    except Unreadable as why:
        return why.with_traceback(None)


def _from_strings(table: Table, key: str, sample: list[Any]) -> Table:
    strings = [value for value in sample if isinstance(value, str)]
    if key in table.replies:
        return table
    split = [re.split(r"[\s,]+", value.strip(), maxsplit=50)[:50] for value in strings if "O" in value or "-" in value]
    if 2 * sum(len(tags) > 1 and are_tags(tags) and all(map(_may_be_tag, tags)) for tags in split) > len(sample):
        values = [re.findall(r"[^\s,]+", value) if isinstance(value, str) else value for value in table.get(key)]
        return table.with_columns({key: values})
    is_text = names.snake(key) in (*names.TEXT, *names.TOKENS)
    is_answer = is_named_to_be_read(key) and names.snake(key) not in names.LABEL
    likely = [
        value
        for value in strings
        if value.lstrip()[:1] in ("[", "{") or (not is_text and (is_answer or re.search(r"[\[{(]", value)))
    ]
    readable = (
        len(sample) - len(strings) + sum(not isinstance(_parsed(value, is_answer), Unreadable) for value in likely)
    )
    needed = 0.9 if is_text else 0.1 if is_named_to_be_read(key) else 0.3
    # That a few say "None" does not make a column one of lists.
    empty = sum(map(says_nothing, strings)) if is_answer else 0
    if readable - empty * (empty < len(sample)) <= needed * len(sample) or _are_marked(strings, readable - empty):
        return table
    values = [None if value == "" else _parsed(value, is_answer) for value in table.get(key)]
    return table.with_columns({key: values})._replace(replies=table.replies | {key})


def _may_be_tag(word: str) -> bool:
    return is_tag_or_stray(word) or (word.isupper() and word.isascii())


def _are_marked(strings: list[str], readable: int) -> bool:
    from haremeval.formats.replies.inline import style_of

    marked = style_of(strings, str.isupper) if readable < len(strings) else None
    return marked is not None and marked[1] > readable


def _is_label(name: Any) -> bool:
    return isinstance(name, str) and ((name.isupper() and len(name) > 1) or is_category(name))


def _wraps_entities(value: Any) -> bool:
    lists = [each for each in value.values() if isinstance(each, list)] if isinstance(value, dict) else []
    return any(isinstance(item, dict) and has_label(item) for each in lists for item in each[:1])


def _is_object(table: Table, key: str, sample: list[dict[Any, Any]]) -> bool:
    """Whether the keys of these dictionaries are fields, and not labels or mentions."""
    if any(map(is_columnar, sample)):
        return False
    pairs = [pair for value in sample for pair in value.items()]
    inner = [each for _, value in pairs if isinstance(value, list) for each in value[:1]]
    if len({name for name, _ in pairs}) > _MOST_FIELDS:
        return False
    if key not in table.replies and any(_wraps_entities(value) for _, value in pairs):
        return True
    if key in table.replies and not are_tags(inner):
        return names.snake(key) in names.METADATA
    if any(inner_key(value) is not None for value in sample) and not all(_is_label(name) for name, _ in pairs):
        return (
            any(map(has_label, inner))
            or any(names.snake(str(name)) in names.ENTITIES for name, _ in pairs)
            or not inner
        )
    if all(_is_label(name) or _is_label(value) for name, value in pairs) and names.snake(key) not in names.METADATA:
        return False
    if are_tags(inner) or any(map(has_label, inner)) or any(isinstance(value, int | float) for _, value in pairs):
        return True
    return not (is_named_to_be_read(key) or all(isinstance(value, list) for _, value in pairs))


def _token_columns(table: Table, key: str) -> Iterator[tuple[str, list[Any]]]:
    """Lists of `{"text": "Ana", "ner": "B-PER"}`, of `["Ana", "B-PER"]` or of `{"Ana": "B-PER"}`."""
    items = table.items(key)
    if not items or not all(isinstance(item, dict | list | tuple) and item for item in items):
        return

    def fields(item: Any) -> dict[Any, Any]:
        if isinstance(item, dict) and len(item) > 1:
            return item
        parts = next(iter(item.items())) if isinstance(item, dict) else item
        return {"token": parts[0], **{str(number): part for number, part in enumerate(parts[1:], 2)}}

    found = list(map(fields, items))
    keys = list(dict.fromkeys(str(name) for item in found for name in item))[:_MOST_FIELDS]
    word = names.first_of(keys, names.WORD)
    values = {name: [item[name] for item in found if item.get(name) is not None] for name in keys}
    tags = [name for name in keys if name != word and are_tags(values[name])]
    is_whole = any("O" in values[name] for name in tags) or "ner" in tags
    if (
        not word
        or not all(isinstance(each, str) for each in values[word])
        or are_tags(values[word])
        or not is_whole
        or {"entity", "score"} <= set(keys)
        or "entity_group" in keys
        or 10 * sum(" " in each.strip() for each in values[word]) > len(values[word]) // 2
    ):
        return

    def tokens(value: Any) -> list[dict[Any, Any]]:
        # Stanza lists a multiword token, which has the tag, and then its words, which have none.
        return [each for each in map(fields, value) if any(each.get(name) is not None for name in tags)]

    rows = table.mapped(key, lambda value: value if isinstance(value, Exception) else tokens(value))
    own = names.first_of(table.columns, ["tokens"]) in (None, key)
    for name in [word] * own + tags:
        column = [[each.get(name) for each in row] if isinstance(row, list) else row for row in rows]
        yield (
            "tokens" if name == word else f"{key}.{name}" if not name.isdecimal() or len(tags) > 1 else f"{key}.tags",
            column,
        )


def _with_labels_gathered(table: Table) -> Table:
    """Fields such as `"PER": ["Ana"]` at the top of a record."""
    keys = [key for key in table.columns if _is_label(key) and names.snake(key) not in (*names.ENTITIES, *names.TOKENS)]
    keys = [
        key for key in keys if all(isinstance(v, list) for v in table.sample(key)) and not are_tags(table.items(key))
    ]
    keys = [key for key in keys if all(isinstance(item, str) for item in table.items(key)) and not names.is_aside(key)]
    if not any(map(table.items, keys)):
        return table
    grouped = [dict(zip(keys, row)) for row in zip(*map(table.get, keys))]
    return table.with_columns({"+".join(keys): grouped}, without=keys)
