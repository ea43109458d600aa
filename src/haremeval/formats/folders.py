"""A folder as one collection. A file's stem is its document's ID."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from haremeval.errors import FolderName, InputError, counted
from haremeval.formats import registry, strangers
from haremeval.formats.dialect import Content, Dialect, Layer, Marked, Parsed
from haremeval.formats.options import ReadOptions
from haremeval.formats.source import Folder, Source, decode
from haremeval.model.document import Collection, Document, Origin
from haremeval.model.notices import Notice

if TYPE_CHECKING:
    from haremeval.formats.records.table import Table

_NO_DOCUMENT = re.compile(
    r"(?:readme|licen[cs]e|changelog|config|manifest|makefile)(?:\..*)?|thumbs\.db"
    r"|.*(?:\.(?:conf|cfg|ini|toml|ya?ml|log|py|sh|dtd|xsd|css|js|ipynb|bak|zip|pdf|png|jpe?g)|~)",
    re.IGNORECASE,
)


_COLUMNS = (".conll", ".tsv", ".bio", ".iob", ".iob2")


def _split(path: str) -> tuple[str, str]:
    stem, extension = os.path.splitext(os.path.basename(path).removesuffix(".gz"))
    return stem, extension.lower()


def parse_folder(folder: Folder, options: ReadOptions) -> Parsed:
    by_extension: dict[str, list[Source]] = {}
    for file in folder.files:
        if not _NO_DOCUMENT.fullmatch(os.path.basename(file.name)):
            by_extension.setdefault(_split(file.name)[1], []).append(file)
    if not by_extension:
        raise InputError("the folder holds no documents", folder.name)
    texts = {_split(file.name)[0]: file for file in by_extension.get(".txt", ())}
    alike = [file for extension in _COLUMNS for file in by_extension.get(extension, ())]
    if len({_split(file.name)[0] for file in alike}) == len(alike) > 0:
        kind = max(_COLUMNS, key=lambda extension: len(by_extension.get(extension, ())))
        by_extension = {key: own for key, own in by_extension.items() if key not in _COLUMNS} | {kind: sorted(alike)}
    # Beside brat's files, a gold may keep its exports; a run may keep its answers.
    is_brat = ".ann" in by_extension and options.role == "gold"
    files = by_extension[".ann"] if is_brat else _documents(folder, by_extension)
    stems = [_split(file.name)[0] for file in files]
    for stem, times in Counter(stems).most_common(1):
        if times > 1:
            twins = " and ".join([file.name for file, own in zip(files, stems) if own == stem][:2])
            raise InputError(f"{twins} would have one ID; give the folder that holds only one of them", folder.name)
    for file in files:
        strangers.refuse_binary(file)
    contents = [Content(file.name, decode(file, options.encodings)) for file in files]
    name = FolderName(folder.name)
    # Each file has one line before it, for its ID, and a blank one after.
    name.files, name.first_lines = (
        [file.name for file in files],
        list(accumulate((c.text.count("\n") + 3 for c in contents), initial=2))[:-1],
    )
    if files is by_extension.get(".ann"):
        own = [texts.get(stem) for stem in stems]
        parsed, used = (
            _brat(name, stems, contents, [file and decode(file, options.encodings) for file in own]),
            len(files) + sum(map(bool, own)),
        )
    else:
        parsed, used = _any(name, stems, contents, options), len(files)
    passed = len(folder.files) + folder.hidden - used

    def restated(origin: Origin) -> Origin:
        told = (
            f"{counted(len(files), 'file')}, IDs from their names"
            + f", {counted(passed, 'other')} passed over" * bool(passed)
        )
        layout = re.sub(', IDs under "doc_id"| under "(?:reply|entities)"', "", origin.layout)
        return origin._replace(name=name, id_field="file name", layout=layout).stating(told)

    def read(layer: Layer) -> Callable[[ReadOptions], Marked]:
        return lambda options: (marked := layer.read(options)).changed(origin=restated(marked.origin))

    return parsed._replace(layers=[layer._replace(read=read(layer)) for layer in parsed.layers])


def _documents(folder: Folder, by_extension: dict[str, list[Source]]) -> list[Source]:
    """The files of the one kind that most are. Plain text beside another kind is that kind's source."""
    stems = {extension: {_split(file.name)[0] for file in files} for extension, files in by_extension.items()}
    if (
        len(stems) > 1
        and ".txt" in stems
        and any(stems[".txt"] <= each or key == ".ann" for key, each in stems.items() if key != ".txt")
    ):
        del stems[".txt"]
    kinds = sorted(stems, key=lambda extension: -len(stems[extension]))
    if (
        len(kinds) > 1
        and 5 * len(stems[kinds[1]]) > len(stems[kinds[0]])
        and (len(stems[kinds[1]]) > 1 or len(stems[kinds[0]]) < 2 or stems[kinds[1]] <= stems[kinds[0]])
    ):
        listed = " and ".join(counted(len(stems[kind]), f"{kind or 'plain'} file") for kind in kinds[:2])
        raise InputError(f"it holds {listed}; keep one kind in a folder", folder.name)
    return by_extension[kinds[0]]


def _brat(name: FolderName, stems: list[str], contents: list[Content], texts: Sequence[str | None]) -> Parsed:
    from haremeval.formats.standoff.dialects import brat

    documents = [
        brat.read_annotations(Content(name, content.text), text, first)._replace(id=stem)
        for stem, content, text, first in zip(stems, contents, texts, name.first_lines)
    ]
    return brat.parsed(Origin(name, "brat", "brat"), documents)


def _any(name: FolderName, stems: list[str], contents: list[Content], options: ReadOptions) -> Parsed:
    found: list[tuple[str, Dialect[Any], Any] | InputError | None] = []
    for content in contents:
        try:
            found.append(registry.recognise(content, options.format) if content.text.strip() else None)
        except InputError as error:
            found.append(error)
    families = Counter(
        each[0] for each in found if isinstance(each, tuple) and (each[0] != "columns" or _has_tags(each[2].sample))
    )
    family = families.most_common(1)[0][0] if families else "replies"
    if family == "columns":
        text = "".join(f"# doc_id = {stem}\n{content.text}\n\n" for stem, content in zip(stems, contents))
        return _as_one_file(Content(name, text), options)
    if family in ("replies", "records"):
        return _as_records(name, stems, contents, found, options)
    parts = []
    for content, each in zip(contents, found):
        if not isinstance(each, tuple) or each[0] != family:
            raise (
                each
                if isinstance(each, InputError)
                else InputError("it is not in the format of the folder's other files", content.name, 1)
            )
        parts.append(each[1].read(each[2]))
    layers = [layer._replace(read=_together(name, stems, parts, layer.name)) for layer in parts[0].layers]
    return parts[0]._replace(name=name, layers=layers)


def _has_tags(lines: list[str]) -> bool:
    from haremeval.tags.schemes import is_tag

    return 2 * sum(
        any(map(is_tag, re.split(r"[\s,;|=/]+", line)[-8:][1:] or [line])) or "*" in line for line in lines
    ) > len(lines)


def _as_one_file(content: Content, options: ReadOptions) -> Parsed:
    from haremeval.formats.columns import lines_of

    lines = lines_of(content.name, content.text)
    dialect = registry.dialect_for("columns", lines, options.format)
    assert dialect, "one dialect takes any columns"
    return dialect.read(lines)


def _as_records(
    name: FolderName, stems: list[str], contents: list[Content], found: Sequence[Any], options: ReadOptions
) -> Parsed:
    """Files of records with a text or tokens keep their fields. Any others are replies."""
    from haremeval.formats.records.objects import parse_table
    from haremeval.formats.records.table import table_of

    rows: list[dict[str, Any]] = []
    lines: list[int] = []
    tables = [each[2] if isinstance(each, tuple) and each[0] == "records" else None for each in found]
    is_whole = any(table and _holds_documents(table, content) for table, content in zip(tables, contents))
    for stem, content, table, each, first in zip(stems, contents, tables, found, name.first_lines):
        if not is_whole:
            rows.append({"doc_id": stem, "reply": content.text})
            lines.append(first)
        elif table:
            rows += [{**dict(zip(table.columns, row)), "doc_id": stem} for row in zip(*table.columns.values())]
            lines += [first + line - 1 for line in table.lines]
        else:
            raise (
                each
                if isinstance(each, InputError)
                else InputError("it is not in the format of the folder's other files", content.name, 1)
            )
    return parse_table(table_of(name, rows, lines), options)


def _holds_documents(table: "Table", content: Content) -> bool:
    from haremeval.formats.records import names

    is_nested = any(isinstance(values[0], list | dict) for values in table.columns.values())
    has_text = names.first_of(table.columns, (*names.TEXT, *names.TOKENS, "paragraphs")) is not None
    return (is_nested and has_text) or _split(content.name)[1] in (".csv", ".tsv")


def _together(
    name: FolderName, stems: list[str], parts: list[Parsed], layer_name: str
) -> Callable[[ReadOptions], Marked]:
    def moved(document: Document, shift: int) -> Document:
        return document.with_entities(lambda entity: entity._replace(line=entity.line + shift))._replace(
            line=document.line + shift
        )

    def read(options: ReadOptions) -> Marked:
        documents: list[Document] = []
        notices: list[Notice] = []
        collections = []
        for stem, part, first in zip(stems, parts, name.first_lines):
            layer = next((each for each in part.layers if each.name == layer_name), None)
            collection = layer and layer.read(options)
            if not isinstance(collection, Collection):
                raise InputError(f"it lacks {layer_name}, which the folder's first file has", part.name, 1)
            own = [moved(document, first - 1) for document in collection.documents]
            documents += [each._replace(id=each.id or stem) for each in own] if len(own) == 1 else own
            notices += [
                notice._replace(file=name, line=notice.line + first - 1) for notice in collection.origin.notices
            ]
            collections.append(collection)
        waiting = next((each for each in collections if each.counting), collections[0])
        return waiting.changed(documents=documents, origin=waiting.origin._replace(notices=notices))

    return read
