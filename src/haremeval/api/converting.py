"""`convert`: from any format to any that can be written."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Unpack

from haremeval.api.batch import no_cycle_collection
from haremeval.api.inspecting import labeller_for
from haremeval.api.options import Input, Options, Path, make_plan
from haremeval.errors import InputError, choose
from haremeval.formats.flatten import ALT_POLICIES, VAGUE_POLICIES, Flattener, Policy
from haremeval.formats.options import parse_scheme
from haremeval.formats.output import refuse_overwrite, write_whole
from haremeval.formats.reading import finish, parse
from haremeval.formats.writing import WRITERS, format_for, written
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


def convert(
    source: Input,
    output: Path,
    *,
    to: str | None = None,
    alt_policy: str | None = None,
    vague_policy: str | None = None,
    scenario: str = "total",
    to_scheme: str = "IOB2",
    bare: bool = False,
    **options: Unpack[Options],
) -> Conversion:
    """Write a collection in another format, keeping its document IDs.

    Args:
        to: `xml`, `jsonl`, `conll`, `tokens`, `spans` or `text`; by default, as `output` is named.
        alt_policy: the reading to keep: `first`, `last`, `longest`, `most` or `fewest`.
        vague_policy: the label to keep, `first` or `last`; or `drop` the entity, or `keep` them all.
        bare: write the text with no marks, for a system to tag.

    XML and JSON Lines keep everything unless a policy is given. The flat formats default to the first
    reading, the first label, and `level="category"`.
    """
    name = os.fspath(output)
    refuse_overwrite(name, [source, options.get("tagset")])
    format = choose("format", to, WRITERS) if to else format_for(name)
    writer, plan, scheme = WRITERS[format], make_plan(options), parse_scheme(to_scheme)
    bare = bare or format == "text"
    default = "first" if writer.flat else None
    alt = choose("ALT policy", alt_policy, ALT_POLICIES) if alt_policy else default
    vague = choose("vague policy", vague_policy, VAGUE_POLICIES) if vague_policy else default
    level = plan.settings.level if options.get("level") or writer.flat else None
    with no_cycle_collection():
        collection = finish(parse(source, plan.run), plan.run)
        for document in collection.documents:
            if not document.has_text and format != "jsonl":
                raise InputError(
                    "this document has no text, which only JSON Lines can do without",
                    collection.name,
                    document.line,
                )
        labeller = labeller_for(collection, plan)
        policy = Policy(alt, vague, level, parse_scenario(scenario, labeller.tagset), writer.flat)
        flattener = Flattener(policy, labeller)
        if bare:
            documents = [
                document._replace(entities=(), alts=(), omitted=()) for document in collection.documents
            ]
        else:
            documents = list(map(flattener.flatten, collection.documents))
        result = collection.with_documents(documents)
        if scheme == "IO" and format in ("conll", "tokens"):
            flattener.dropped["boundaries between neighbours with one label, which IO cannot mark"] = _twins(
                result
            )
        write_whole(name, written(result, writer, scheme, name))
    stated = {
        "alt": alt,
        "vague": vague,
        "level": level,
        "scenario": None if policy.scenario.total else policy.scenario.name,
    }
    return Conversion(
        format,
        len(documents),
        sum(len(document.all_entities()) for document in documents),
        {} if bare else {key: value for key, value in stated.items() if value},
        dict(+Counter(flattener.dropped)),
        summarise(collection.notices),
    )


def _twins(collection: Collection) -> int:
    return sum(
        first.labels == second.labels and not document.text[first.end : second.start].strip()
        for document in collection.documents
        for first, second in pairwise(document.entities)
    )
