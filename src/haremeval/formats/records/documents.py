"""Records as documents, read strictly by their layout."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate, chain, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats.offsets import with_offsets_settled
from haremeval.formats.options import ReadOptions
from haremeval.formats.records import names
from haremeval.formats.records.entities import EntityReader
from haremeval.formats.records.table import AlikeLists, Habits, Table, Unscored, is_worth_arrays
from haremeval.formats.replies.documents import failure, marked_documents, with_failures
from haremeval.formats.replies.literals import Unreadable
from haremeval.model.document import UNPLACED, Collection, Counting, Document, Entity, Labels, Omitted, Origin
from haremeval.model.notices import Notice
from haremeval.model.packed import Packed
from haremeval.tags.schemes import has_affix, is_outside
from haremeval.text.positions import Span
from haremeval.text.words import is_whole_words

if TYPE_CHECKING:
    from haremeval.formats.records.packing import Packing

WORTH_PACKING = 12_000
"""In records and entities."""
_OUTSIDE = (("O",),)
_new = tuple.__new__  # Skips the named tuple's Python-level constructor.
_NO_METADATA: dict[str, str] = {}


class Fields(NamedTuple):
    """The keys of what every layer of a file shares."""

    habits: Habits
    identifier: str | None
    text: str | None
    tokens: str | None
    metadata: Sequence[str]


def _plain(value: Any) -> str:
    """A data frame writes 7 as 7.0 in a column that has a gap."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def identifiers(table: Table, fields: Fields) -> list[str | None]:
    found = [
        value.strip() or None if type(value) is str else None if value is None else _plain(value)
        for value in table.get(fields.identifier or "")
    ]
    if len(set(found)) == len(found) or not fields.identifier:
        return found
    contents = table.get(fields.text or fields.tokens or "")
    rows: dict[str | None, list[int]] = {}
    for row, identifier in enumerate(found):
        rows.setdefault(identifier, []).append(row)
    for identifier, own in rows.items():
        if identifier and len(own) > 1 and contents[own[0]] and all(contents[row] == contents[own[0]] for row in own):
            problem = (
                f"the ID {excerpt(identifier)} and its text repeat those of line {table.lines[own[0]]}; keep one record"
            )
            raise InputError(problem, table.name, table.lines[own[1]])
    # Numbers that start again, as those of each document's sentences do, tell no document.
    is_scattered = any(own[-1] - own[0] >= len(own) for own in rows.values())
    return [None] * len(found) if is_scattered and names.snake(fields.identifier) in names.ROW_ID else found


def metadata(table: Table, fields: Fields) -> Sequence[dict[str, str]]:
    if not fields.metadata:
        return [_NO_METADATA] * len(table.lines)
    keys = [
        key.partition(".")[2] if key.partition(".")[0] in names.METADATA and "." in key else key
        for key in fields.metadata
    ]
    rows = zip(*map(table.get, fields.metadata))
    return [
        {key: value if type(value) is str else _plain(value) for key, value in zip(keys, row) if value is not None}
        for row in rows
    ]


def origin_of(table: Table, fields: Fields, what: str) -> Origin:
    habits = fields.habits
    parts = [
        what,
        *(
            f'{role} under "{key}"'
            for role, key in (("text", fields.text), ("tokens", fields.tokens), ("IDs", fields.identifier))
            if key
        ),
    ]
    layout = ", ".join([habits.format] * (habits.format != "json") + parts)
    return Origin(
        table.name,
        habits.format,
        layout,
        id_field=fields.identifier or "",
        in_rows=True,
        any_order=habits.any_order,
        lists_only_entities=habits.lists_only_entities,
    )


def flat_tokens(value: Any, name: str, line: int) -> list[str]:
    if isinstance(value, list) and value and all(isinstance(each, list) for each in value):
        value = [token for sentence in value for token in sentence]
    if not isinstance(value, list) or not set(map(type, value)) <= {str, int, float}:
        raise InputError(f"expected a list of tokens as strings, found {excerpt(value)}", name, line)
    return list(map(str, value))


def _laid_out(tokens: list[str], text: str | None) -> tuple[str, Sequence[Span]]:
    """The text and each token's span in it; the tokens end to end, where they are not all in the text."""
    spans, at = [], 0
    for token in tokens if text is not None else ():
        start = text.find(token, at, at + len(token) + 100) if text else -1
        if start < 0 or (text and text[at:start].strip()):
            break
        spans.append((start, at := start + len(token)))
    if text is not None and len(spans) == len(tokens):
        return text, spans
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    return " ".join(tokens), [(start, start + len(token)) for start, token in zip(starts, tokens)]


def _documents(*columns: Iterable[Any]) -> list[Document]:
    return [
        _new(Document, (key, text or "", entities, (), (), (), own, line, text is not None, (), None))
        for key, text, entities, own, line in zip(*columns)
    ]


def _bare_documents(table: Table, fields: Fields, *, counts_tokens: bool = False) -> list[Document]:
    texts = table.get(fields.text or "")
    documents = _documents(identifiers(table, fields), texts, repeat(()), metadata(table, fields), table.lines)
    for row, value in enumerate(table.get(fields.tokens) if fields.tokens else ()):
        if value is not None and not isinstance(value, Unreadable):
            own = documents[row]
            text, tokens = _laid_out(flat_tokens(value, table.name, own.line), own.text if own.has_text else None)
            if text == own.text or counts_tokens or not own.has_text:
                documents[row] = own._replace(text=text, tokens=tokens, has_text=True)
    return documents


def read_marked(table: Table, fields: Fields, key: str, options: ReadOptions) -> Collection:
    replies = [
        value if isinstance(value, str | Unreadable) else Unreadable("it is missing") for value in table.get(key)
    ]
    origin = origin_of(table, fields, f'replies under "{key}"')
    return marked_documents(origin, _bare_documents(table, fields), replies, options)


def _unpacked(table: Table, packing: "Packing", packed: Packed) -> list[Document]:
    entities = packed.spans.by_document(packing.entities(packed.spans))
    return _documents(packed.ids, packed.texts or repeat(None), entities, packed.metadata(), table.lines)


def _read_packed(table: Table, fields: Fields, key: str, reader: EntityReader) -> Collection | None:
    """None for a file that is small, or that needs more than its offsets and labels to be understood."""
    values, texts = table.get(key), table.get(fields.text or "")
    sizes = values.sizes if isinstance(values, AlikeLists) else map(len, values) if table.types(key) == {list} else ()
    if fields.tokens or not is_worth_arrays(len(values) + sum(sizes), WORTH_PACKING):
        return None
    from haremeval.formats.records.packing import packing_of

    # Without a field that is named as one, any string may yet turn out to be the text.
    has_one_reading = table.types(fields.text) == {str} if fields.text else not _may_hold_text(table, fields)
    packing = packing_of(values, table.lines, reader) if has_one_reading else None
    if not packing or _OUTSIDE in packing.spans.labels or _are_tagged_pieces(set(packing.spans.labels)):
        return None
    packed = Packed(
        identifiers(table, fields),
        list(texts) if fields.text else None,
        cache(partial(metadata, table, fields)),
        packing.spans,
        partial(_unpacked, table, packing),
    )
    return Collection(origin_of(table, fields, f'spans under "{key}"'), packed, counting=_counting(reader, fields, key))


def _may_hold_text(table: Table, fields: Fields) -> bool:
    return any(str in table.types(key) for key in fields.metadata)


def read_entities(table: Table, fields: Fields, key: str, label_key: str | None, options: ReadOptions) -> Collection:
    new_reader = partial(EntityReader, table.name, label_key, options.tag_names or table.tag_names.get(key, ()))
    if packed := _read_packed(table, fields, key, new_reader()):
        return with_offsets_settled(packed, options)
    reader = new_reader()
    rows, failures = _entities(table, key, reader, options, fields.habits)
    written = set(map(itemgetter(2), chain.from_iterable(rows)))
    if _are_tagged_pieces(written):
        from haremeval.formats.records.pieces import joined_pieces

        texts = table.get(fields.text or "")
        rows = [joined_pieces(row, reader.piece_indices, text) for row, text in zip(rows, texts)]
    is_placed = any(entity.start != UNPLACED for row in rows for entity in row)
    if is_placed and not fields.text and not fields.tokens:
        fields = fields._replace(text=_text_that_fits(table, fields, rows))
    counting = _counting(reader, fields, key)
    documents = _bare_documents(table, fields, counts_tokens=(options.offsets or counting).unit == "tokens")
    if _OUTSIDE in written and _marks_outside(rows, documents, options):
        rows = [[entity for entity in row if entity.labels != _OUTSIDE] for row in rows]
    documents = [_new(Document, (*document[:2], row, *document[3:])) for document, row in zip(documents, rows)]
    for row, value in enumerate(table.get(key) if options.role == "gold" and Unscored in table.types(key) else ()):
        if isinstance(value, Unscored):
            documents[row] = documents[row]._replace(omitted=[Omitted(0, len(documents[row].text))])
    what = (
        f'{"spans" if is_placed else "mentions" if any(rows) else "no entities"} under "{key}"'
        if key
        else "no entities"
    )
    origin = origin_of(table, fields, what + f', labels under "{label_key}"' * bool(label_key))
    # Where answers are not replies, one that is missing may mean that nothing was found.
    origin = with_failures(
        origin, failures, len(rows) * (1 if key in table.replies or len(failures) == len(rows) else 2), options
    )
    return with_offsets_settled(Collection(origin, documents, counting=counting), options)


def _entities(
    table: Table, key: str, reader: EntityReader, options: ReadOptions, habits: Habits
) -> tuple[list[list[Entity]], list[Notice]]:
    rows: list[list[Entity]] = []
    failures, errors = [], []
    # A record may leave out its usual field of entities, if it has none. It may not leave out an answer.
    is_needed = (
        options.role == "run" and habits.only_failures_lack and (names.snake(key) not in names.ENTITIES or "." in key)
    )
    for value, reader.line in zip(table.get(key), table.lines):
        entities: list[Entity] = []
        if isinstance(value, Unreadable) or (
            value in (None, "") and (is_needed or (key in table.replies and options.role == "run"))
        ):
            failures.append(failure(value or "it is missing", table.name, reader.line))
        elif isinstance(value, InputError):
            errors.append(value)
        elif value and not isinstance(value, Unscored):
            try:
                entities = reader.read(value)
            except InputError as error:
                if key in table.replies and options.role == "run":
                    failures.append(failure(error.problem, table.name, reader.line))
                else:
                    errors.append(error)
        if len(errors) == MOST_ERRORS:
            break
        rows.append(entities)
    raise_first(errors)
    return rows, failures


def _counting(reader: EntityReader, fields: Fields, key: str) -> Counting:
    placed = [keys for keys in reader.keys.values() if keys.start or keys.place]
    units = {keys.unit for keys in placed}
    if any(keys.is_pipeline for keys in placed):
        return Counting(is_sure=True, rebuilt_wording=True)
    # An answer that was added to a tool's records, with its own wording, need not count as that tool does.
    is_added = names.snake(key) not in names.ENTITIES and any(keys.wording for keys in placed)
    if fields.habits.counting and not is_added:
        return fields.habits.counting
    if units == {"tokens"}:
        return Counting("tokens", is_sure=all(keys.end == "word_end_index" for keys in placed))
    return Counting("tokens" if fields.tokens and not fields.text and "characters" not in units else "characters")


def _are_tagged_pieces(used: set[Labels]) -> bool:
    """Whether each item is a token or word piece with its tag."""
    written = {labels[0][0] for labels in used if labels}
    tags = {name for name in written if not is_outside(name)}
    return (
        bool(tags)
        and all(has_affix(name) and name[1] == "-" for name in tags)
        and any(name[0] in "BI" for name in tags)
    )


def _marks_outside(rows: Sequence[Sequence[Entity]], documents: Sequence[Document], options: ReadOptions) -> bool:
    """Whether `O` stands for what lies between the entities, and is no label of the gold's."""
    counts = Counter(entity.labels for row in rows for entity in row)
    if not counts[_OUTSIDE]:
        return False
    if options.gold_labels:
        return "O" not in options.gold_labels
    marked = sum(entity.end - entity.start + 1 for row in rows for entity in row)
    return 2 * counts[_OUTSIDE] > counts.total() or marked > 0.8 * sum(len(document.text) for document in documents)


def _text_that_fits(table: Table, fields: Fields, rows: Sequence[Sequence[Entity]]) -> str | None:
    """The one field, of whatever name, in which the spans fall on their wording or on word edges."""

    def fits(entity: Entity, text: object) -> bool:
        if not isinstance(text, str) or entity.end > len(text):
            return False
        start, end = entity[:2]
        return text[start:end] == entity.mention if entity.mention else is_whole_words(text, start, end)

    size = sum(map(len, rows))
    fitting = [
        key
        for key in fields.metadata
        if sum(sum(map(fits, row, repeat(text))) for row, text in zip(rows, table.get(key))) > 0.8 * size
    ]
    return fitting[0] if len(fitting) == 1 else None
