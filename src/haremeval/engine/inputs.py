"""The first step: whatever a user gives, read into a gold or a run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from haremeval.align.answer import fingerprints
from haremeval.align.pairing import decoded
from haremeval.align.units import repeated_documents
from haremeval.engine.options import Checked
from haremeval.engine.options.option import Path
from haremeval.errors import InputError, UsageError, raise_first
from haremeval.formats.dialect import Layer, Marked, Parsed, one_layer
from haremeval.formats.options import ReadOptions
from haremeval.formats.reading import parse
from haremeval.formats.sides import candidates, gold_layers, read_together, run_layers
from haremeval.formats.source import decode, fetch, fetch_file, is_path
from haremeval.model.document import Collection
from haremeval.model.tagset import BUILT_IN, Tagset, built_in, parse_conf


class Frame(Protocol):
    """A pandas, Polars or Arrow table."""

    @property
    def columns(self) -> object: ...


class Annotated(Protocol):
    """A document of spaCy or Stanza."""

    @property
    def ents(self) -> object: ...


Input = Path | Collection | Frame | Annotated | Mapping[str, object] | Iterable[object]
"""A path, a loaded collection, tag lists, records, a data frame or data set, or spaCy's or Stanza's documents."""


class Loaded(NamedTuple):
    """What `load` keeps beside a collection's documents."""

    marked: Marked
    options: ReadOptions
    held: frozenset[int]
    has_other_layers: bool
    parsed: Parsed | None
    """Kept where a gold might yet show another layer to be the answer."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Loaded, (*self[:-1], None)


def fetched(value: object) -> object:
    return fetch(value) if is_path(value) else value


def with_files_fetched(options: Checked) -> Checked:
    """So that the options can go to another machine."""
    tagset = options["tagset"]
    if isinstance(tagset, str):
        source = None if tagset in BUILT_IN else fetch_file(tagset)
        tagset = parse_conf(decode(source, options["encoding"]), source.name) if source else built_in(tagset)
    assert isinstance(tagset, Tagset | None)
    options = options.changed(tagset=tagset, metadata=fetched(options["metadata"]), train=_training(options))
    return options.changed(by=tuple(dict.fromkeys([*options["by"], "seen"]))) if options["train"] else options


def _training(options: Checked) -> object:
    if not options["train"]:
        return None
    from haremeval.statistics.seen import training_of

    plain = options.reading("gold")._replace(format=None, columns=(), offsets=None, scheme=None, repair="conlleval")
    collections = [read_collection(each, plain) for each in options["train"]]
    for collection in collections:
        if collection.format == "tags" or not all(document.has_text for document in collection.documents):
            raise InputError("training data needs its text or tokens", collection.name)
    return training_of(collections)


def loaded_of(collection: Collection, options: ReadOptions) -> Loaded | None:
    """What was loaded is decided, so an option that would have read it otherwise cannot be honoured."""
    loaded, tagging = collection.loaded, collection.tagging
    if not isinstance(loaded, Loaded):
        return None
    differs = {
        "role": loaded.has_other_layers and loaded.options.role != options.role,
        "columns": options.columns not in ((), loaded.options.columns),
        "offsets": options.offsets not in (None, loaded.options.offsets),
        "scheme": tagging and options.scheme not in (None, tagging.scheme),
        "repair": tagging and tagging.repaired and options.repair not in ("conlleval", tagging.repair),
    }
    for name in filter(differs.get, differs):
        raise UsageError(f"{collection.name} is loaded already; pass its {name.replace('columns', 'column')} to load")
    return loaded


def read_one(source: object, options: ReadOptions) -> tuple[Parsed, Sequence[Layer], Marked]:
    """With no other side at hand."""
    if isinstance(source, Collection):
        loaded_of(
            source, options._replace(role=source.loaded.options.role) if isinstance(source.loaded, Loaded) else options
        )
        parsed = one_layer(source.name, lambda _: source)
        return parsed, parsed.layers, source
    parsed = parse(fetched(source), options)
    layers = (gold_layers if options.role == "gold" else run_layers)(parsed, options)
    return parsed, layers, read_together(layers, options)


def read_collection(source: object, options: ReadOptions) -> Collection:
    """With its rows as they were, and its mentions not yet placed."""
    parsed, layers, marked = read_one(source, options)
    if isinstance(source, Collection):
        return source
    collection = decoded(marked, options)
    raise_first(repeated_documents(collection))
    has_others = len(candidates(parsed)) > len(layers) and not options.columns
    is_open = (len(parsed.layers) > len(layers) or bool(parsed.fields)) and not options.columns
    collection.loaded = Loaded(marked, options, fingerprints(parsed, layers), has_others, parsed if is_open else None)
    return collection


def held_by(parsed: Parsed, layers: Sequence[Layer]) -> Callable[[], frozenset[int]]:
    return cache(lambda: fingerprints(parsed, layers))


def with_metadata(gold: Collection, source: object, options: ReadOptions) -> Collection:
    """The gold, with the fields that a file in any format gives to documents of the same ID."""
    plain = options._replace(format=None, columns=(), offsets=None)
    parsed = parse(source, plain)
    fields = {
        row.id: row.metadata for row in decoded(read_together(gold_layers(parsed, plain), plain), plain).documents
    }
    if not any(fields.get(document.id) for document in gold.documents if document.id):
        raise InputError(f"it describes none of the documents of {gold.name}", parsed.name)
    return gold.changed(documents=[d._replace(metadata={**d.metadata, **fields.get(d.id, {})}) for d in gold.documents])
