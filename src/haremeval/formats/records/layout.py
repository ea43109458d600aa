"""Settling, from the whole file, which field is the ID, the text and the tokens, and which may hold entities."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Layer, Marked, Parsed, Rank
from haremeval.formats.options import ReadOptions
from haremeval.formats.records import names
from haremeval.formats.records.documents import Fields, read_entities, read_marked
from haremeval.formats.records.entities import EntityReader
from haremeval.formats.records.entity_keys import entity_keys
from haremeval.formats.records.entity_shapes import has_label
from haremeval.formats.records.spreading import are_tags, is_named_to_be_read, spread
from haremeval.formats.records.table import Habits, Table
from haremeval.formats.sides import sides_named

_Read = Callable[[ReadOptions], Marked]


def _is_list_of(table: Table, key: str, *kinds: type) -> bool:
    """Also where the lists are nested, one for each sentence."""
    items = _flat_items(table, key)
    return bool(items) and set(map(type, items)) <= set(kinds)


def _flat_items(table: Table, key: str) -> list[Any]:
    items = table.items(key)
    return [each for item in items for each in item] if all(isinstance(item, list) for item in items) else items


def _holds(table: Table, key: str, *kinds: type) -> bool:
    found = table.types(key) - {type(None)}
    return bool(found) and found <= set(kinds)


def _fields(table: Table, habits: Habits) -> Fields:
    plain = [key for key in table.columns if _holds(table, key, str, int, float)]
    words = [
        key
        for key in table.columns
        if _is_list_of(table, key, str, int, float) and not are_tags(_flat_items(table, key))
    ]
    words = [key for key in words if not _is_list_of(table, key, int) and not sides_named([key])[0]]
    words += ["tokens"] * (_holds(table, "tokens", list) and not table.sample("tokens"))
    outer = sorted(
        (key for key in plain if _holds(table, key, str) and not sides_named([key])[0]), key=lambda key: "." in key
    )
    text = names.first_of(outer, names.TEXT)
    short = (key for key in plain if all(len(str(value).split()) < 4 for value in table.sample(key)))
    identifier = habits.id_key or names.first_of(short, names.DOCUMENT_ID)
    identifier = identifier or names.first_of((key for key in plain if "." not in key), names.ROW_ID)
    return Fields(habits, identifier, text, names.first_of(words, names.TOKENS), [])


def _is_per_token(table: Table, key: str, tokens: str | None) -> bool:
    pairs = zip(table.get(key), table.get(tokens or ""))
    return bool(tokens) and all(len(a) == len(b) for a, b in pairs if isinstance(a, list) and isinstance(b, list))


def _kind(table: Table, key: str, fields: Fields) -> str | None:
    """`tags`, `entities` or `marks`; None for a field that is none of them."""
    has_lists = not {list, dict}.isdisjoint(table.types(key))
    sample, items, is_named = table.sample(key), _flat_items(table, key), is_named_to_be_read(key)
    if not sample:
        return "entities" if has_lists or (is_named and not _holds(table, key, int, float, bool)) else None
    if all(isinstance(value, str) for value in sample):
        if has_lists and is_named:
            return "entities"
        from haremeval.formats.replies.inline import style_of

        marked = style_of([value for value in sample if "<" in value or "[" in value or "@@" in value], str.isupper)
        is_reply = is_named and names.snake(key) not in names.LABEL and any(" " in value for value in sample)
        return "marks" if (marked and 10 * marked[1] >= len(sample)) or is_reply else None
    if are_tags(items):
        return "tags"
    is_flat = not any(issubclass(kind, list | tuple | dict) for kind in set(map(type, table.items(key))))
    if _is_list_of(table, key, int) and (is_flat or not all(len(item) in (2, 3) for item in table.items(key))):
        return "tags" if is_named or not fields.tokens or _is_per_token(table, key, fields.tokens) else None
    if is_flat and items:
        if not _is_list_of(table, key, str) or not is_named:
            return None
        return "tags" if _is_per_token(table, key, fields.tokens) else "entities"
    if _is_list_of(table, key, float) or not any(isinstance(value, list | tuple | dict) for value in sample):
        return None
    return "entities" if is_named or _has_labels(table, key) else None


def _has_labels(table: Table, key: str) -> bool:
    reader = EntityReader(table.name)
    for value in table.sample(key)[:20]:
        try:
            if any(entity.labels for entity in reader.read(value)):
                return True
        except InputError:
            if isinstance(value, list) and any(map(has_label, value)):
                return True
    return False


def _label_keys(table: Table, key: str) -> list[str | None]:
    """Where an entity has a second label, such as `predicted`, each makes a layer of its own."""
    items = [item for item in table.items(key) if isinstance(item, dict)]
    if not items or not (keys := entity_keys(items[0])).label:
        return [None]
    labels = {str(item[keys.label]) for item in items if keys.label in item}
    rivals = [
        name
        for name in dict.fromkeys(name for item in items for name, value in item.items() if isinstance(value, str))
        if isinstance(name, str)
        and name not in (keys.label, keys.wording, keys.start, keys.end, keys.confidence, *keys.attributes)
        and (
            (sides_named([name])[0] and not names.describes(name))
            or any(
                str(item.get(name)) in labels and item.get(keys.label, item.get(name)) != item.get(name)
                for item in items
            )
        )
    ]
    return [keys.label, *rivals] if rivals else [None]


def _rank(key: str, habits: Habits) -> Rank:
    if key in habits.layers:
        return Rank.LAYER
    if key.partition(".")[0] in habits.aside or names.is_aside(key):
        return Rank.ASIDE
    is_inner = "." in key and key.rpartition(".")[0] in names.METADATA
    return Rank.USUAL if names.snake(key) in names.ENTITIES and not is_inner else Rank.UNKNOWN


def _read_tags(table: Table, fields: Fields, key: str, options: ReadOptions) -> Marked:
    from haremeval.formats.records.tag_rows import read_tags

    return read_tags(table, fields, key, options)


def _layers(table: Table, fields: Fields, kinds: dict[str, str]) -> Iterator[tuple[str, str, _Read]]:
    for key, kind in kinds.items():
        if kind == "entities":
            for label in _label_keys(table, key):
                yield (key, f"{key}.{label}" if label else key, partial(read_entities, table, fields, key, label))
        else:
            yield key, key, partial(_read_tags if kind == "tags" else read_marked, table, fields, key)


def parse_table(table: Table, habits: Habits) -> Parsed:
    table = spread(table)
    known = [key for key in table.columns if key.partition(".")[0] in habits.aside]
    table = table.with_columns({}, without=[key for key in known if not table.sample(key)])
    fields = _fields(table, habits)
    others = [key for key in table.columns if key not in (fields.identifier, fields.text, fields.tokens)]
    kinds = {key: kind for key in others if (kind := _kind(table, key, fields))}
    if not kinds and fields.text and _kind(table, fields.text, fields) == "marks":
        kinds, fields = {fields.text: "marks"}, fields._replace(text=None)
    rest = [key for key in others if key not in kinds]
    fields = fields._replace(metadata=[key for key in rest if _holds(table, key, str, int, float, bool)])
    table = _with_strays_refused(table, [key for key in kinds if _rank(key, habits) <= Rank.UNKNOWN])
    found = list(_layers(table, fields, kinds))
    order = {name: place for place, name in enumerate(names.ENTITIES)}
    layers = [
        Layer(f'"{name}"', _keys(name, rank), read, rank, side, partial(table.get, key) if name == key else tuple)
        for (key, name, read), side in zip(found, sides_named([name for _, name, _ in found]))
        for rank in [_rank(key, habits) if name == key or names.snake(name) in names.LABEL else Rank.UNKNOWN]
    ]
    layers.sort(key=lambda layer: order.get(names.snake(layer.name.strip('"')), len(order)))
    if all(layer.rank > Rank.UNKNOWN for layer in layers):
        layers.append(Layer("no field", (), partial(_read_nothing, table, fields, rest, layers[:])))
    unread = [key for key in rest if key not in known or _holds(table, key, str)]
    return Parsed(table.name, layers, fields={key: table.get(key) for key in unread})


def _with_strays_refused(table: Table, keys: list[str]) -> Table:
    """A record that lacks the usual field has no entities, unless it has them under a key that takes its place."""
    for key, other in permutations(keys, 2):
        pairs = list(zip(table.get(key), table.get(other))) if names.snake(key) in names.ENTITIES else []
        if any(b for _, b in pairs) and not any(a is not None and b is not None for a, b in pairs):
            problem = f"this record has {other!r} where the others have {key!r}"
            values = [InputError(problem, table.name, line) if b else a for (a, b), line in zip(pairs, table.lines)]
            table = table.with_columns({key: values})
    return table


def _keys(name: str, rank: Rank) -> tuple[str, ...]:
    """An option may name a wrapper in place of the entities in it."""
    return (name.lower(), name.rpartition(".")[0].lower()) if rank == Rank.USUAL else (name.lower(),)


def _read_nothing(table: Table, fields: Fields, rest: list[str], aside: list[Layer], options: ReadOptions) -> Marked:
    """A gold may be a blind test file, with its text alone, and a file of metadata has only IDs."""
    unread = [key for key in rest if key not in fields.metadata and table.sample(key)]
    if not aside and not unread and (fields.text or fields.tokens or fields.identifier) and not options.gold_labels:
        return read_entities(
            table, fields._replace(habits=fields.habits._replace(only_failures_lack=False)), "", None, options
        )
    found = {key: next(iter(table.sample(key)), None) for key in (unread or table.columns)}
    problem = f"expected a field of entities, tags or replies; found {excerpt(found, 200)}"
    raise InputError(f"{problem}; {options.column_option} names one to read", table.name, table.lines[0])
