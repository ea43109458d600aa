"""The formats that can be written."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from haremeval.errors import UsageError
from haremeval.formats.writers.records import write_jsonl, write_spans
from haremeval.formats.writers.tokens import write_conll, write_text, write_tokens
from haremeval.formats.writers.xml import write_xml
from haremeval.model.document import Collection


class Writer(NamedTuple):
    write: Callable[[Collection, str], Iterator[str]]
    """Takes a collection and a tag scheme."""
    extensions: tuple[str, ...] = ()
    flat: bool = True
    is_json: bool = False


WRITERS = {
    "xml": Writer(lambda collection, _: write_xml(collection), (".xml",), flat=False),
    "jsonl": Writer(lambda collection, _: write_jsonl(collection), (".jsonl", ".json"), flat=False, is_json=True),
    "conll": Writer(write_conll, (".conll", ".tsv", ".iob", ".bio")),
    "tokens": Writer(write_tokens, is_json=True),
    "spans": Writer(lambda collection, _: write_spans(collection), is_json=True),
    "text": Writer(write_text, (".txt",)),
}


def format_for(path: str) -> str:
    for name, writer in WRITERS.items():
        if path.lower().removesuffix(".gz").endswith(writer.extensions):
            return name
    raise UsageError(f"cannot tell the format of {path} from its name; add --to {'|'.join(WRITERS)}")


def is_one_value(writer: Writer, path: str) -> bool:
    """A file named `.json` gets one array in place of lines."""
    return writer.is_json and path.lower().removesuffix(".gz").endswith(".json")


def written(collection: Collection, writer: Writer, scheme: str, path: str) -> str:
    pieces = writer.write(collection, scheme)
    if is_one_value(writer, path):
        return "[\n" + ",\n".join(line.rstrip("\n") for line in pieces) + "\n]\n"
    return "".join(pieces)
