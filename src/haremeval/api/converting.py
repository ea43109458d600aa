"""`convert`: from any format to any that can be written."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Unpack

from haremeval.engine.inputs import Input
from haremeval.engine.inspecting import opened
from haremeval.engine.options import ConvertOptions, check
from haremeval.engine.options.option import Path
from haremeval.errors import InputError, UsageError, choose, excerpt
from haremeval.formats.writers.catalog import WRITERS, format_for, written
from haremeval.formats.writers.flatten import ALT_POLICIES, VAGUE_POLICIES, Flattener, Policy
from haremeval.formats.writers.output import refuse_overwrite, write_whole
from haremeval.model.document import Collection
from haremeval.model.notices import summarise
from haremeval.model.scenario import parse_scenario


class Conversion(NamedTuple):
    """What was written, under which policy, and how many of each thing that dropped."""

    format: str
    documents: int
    entities: int
    policy: Mapping[str, str]
    dropped: Mapping[str, int]
    warnings: Sequence[str]


def convert(source: Input, output: Path, **options: Unpack[ConvertOptions]) -> Conversion:
    """Write a collection in another format, keeping its document IDs.

    Args:
        to: `xml`, `jsonl`, `conll`, `tokens`, `spans` or `text`; by default, as `output` is named.
        alt_policy: the reading to keep: `first`, `last`, `longest`, `most` or `fewest`.
        vague_policy: the label to keep, `first` or `last`; or `drop` the entity, or `keep` them all.
        bare: write the text with no marks, for a system to tag.

    XML and JSON Lines keep everything unless a policy is given. The flat formats default to the first
    reading, the first label, and `level="category"`.
    """
    name, checked = os.fspath(output), check(options, ConvertOptions)
    refuse_overwrite(name, [source, checked["tagset"]])
    format = choose("format", checked["to"], WRITERS) if checked["to"] else format_for(name)
    writer, scheme, bare = WRITERS[format], checked["to_scheme"], checked["bare"] or format == "text"
    default = "first" if writer.flat else None
    alt = choose("ALT policy", checked["alt_policy"], ALT_POLICIES) if checked["alt_policy"] else default
    vague = choose("vague policy", checked["vague_policy"], VAGUE_POLICIES) if checked["vague_policy"] else default
    level = checked["level"] if "level" in checked.given or writer.flat else None
    if len(checked["scenario"]) > 1:
        raise UsageError("convert takes one scenario")
    collection, labeller = opened(source, checked)
    _refuse_what_is_lost(collection, format, keeps_marks=not writer.flat and not bare)
    policy = Policy(alt, vague, level, parse_scenario(checked["scenario"][0], labeller.tagset), writer.flat)
    flattener = Flattener(policy, labeller)
    if bare:
        documents = [document._replace(entities=(), alts=(), omitted=()) for document in collection.documents]
    else:
        documents = list(map(flattener.flatten, collection.documents))
    result = collection.changed(documents=documents)
    if scheme == "IO" and format in ("conll", "tokens"):
        flattener.dropped["boundaries between neighbours with one label, which IO cannot mark"] = _twins(result)
    write_whole(name, written(result, writer, scheme, name))
    stated = {
        "alt": alt,
        "vague": vague,
        "level": level,
        "scenario": None if policy.scenario.total else policy.scenario.name,
    }
    return Conversion(
        format=format,
        documents=len(documents),
        entities=sum(len(document.all_entities()) for document in documents),
        policy={} if bare else {key: value for key, value in stated.items() if value},
        dropped=dict(+Counter(flattener.dropped)),
        warnings=[*summarise(collection.origin.notices, "warning"), *summarise(collection.origin.failures, "note")],
    )


def _refuse_what_is_lost(collection: Collection, format: str, *, keeps_marks: bool) -> None:
    is_in_characters = not collection.counting or collection.counting.is_plain
    for document in collection.documents:
        if not document.has_text and (format != "jsonl" or not is_in_characters):
            problem = (
                "this document has no text, which only JSON Lines can do without, and only for offsets in characters"
            )
            raise InputError(problem, collection.name, document.line)
        for entity in (each for each in document.entities if each.gaps and keeps_marks):
            problem = f"{format} cannot hold the discontinuous entity {excerpt(document.wording(entity))}"
            raise InputError(f"{problem}; a flat format drops it", collection.name, entity.line)


def _twins(collection: Collection) -> int:
    return sum(
        first.labels == second.labels and not document.text[first.end : second.start].strip()
        for document in collection.documents
        for first, second in pairwise(document.entities)
    )
