"""`convert`: from any format to any that can be written."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Unpack

from haremeval.engine.converting import Plan, convert_into
from haremeval.engine.inputs import Input
from haremeval.engine.options import ConvertOptions, check
from haremeval.engine.options.option import Path
from haremeval.engine.runs import Progress
from haremeval.errors import UsageError, choose
from haremeval.formats.writers.catalog import WRITERS, format_for
from haremeval.formats.writers.flatten import ALT_POLICIES, VAGUE_POLICIES
from haremeval.formats.writers.output import refuse_overwrite, write_whole
from haremeval.model.notices import summarise

_MOST_HELD = 2**24


class Conversion(NamedTuple):
    """What was written, under which policy, and how many of each thing that dropped."""

    format: str
    documents: int
    entities: int
    policy: Mapping[str, str]
    dropped: Mapping[str, int]
    warnings: Sequence[str]


def convert(
    source: Input, output: Path, *, progress: Progress | None = None, **options: Unpack[ConvertOptions]
) -> Conversion:
    """Write a collection in another format, keeping its document IDs.

    Args:
        to: `xml`, `jsonl`, `conll`, `tokens`, `spans` or `text`; by default, as `output` is named.
        alt_policy: the reading to keep: `first`, `last`, `longest`, `most` or `fewest`.
        vague_policy: the label to keep, `first` or `last`; or `drop` the entity, or `keep` them all.
        bare: write the text with no marks, for a system to tag.
        progress: for a large file, called with the megabytes that are done and those in all.

    XML and JSON Lines keep everything unless a policy is given. The flat formats default to the first
    reading, the first label, and `level="category"`.
    """
    name, checked = os.fspath(output), check(options, ConvertOptions)
    refuse_overwrite(name, [source, checked["tagset"]])
    format = choose("format", checked["to"], WRITERS) if checked["to"] else format_for(name)
    writer, bare = WRITERS[format], checked["bare"] or format == "text"
    default = "first" if writer.flat else None
    alt = choose("ALT policy", checked["alt_policy"], ALT_POLICIES) if checked["alt_policy"] else default
    vague = choose("vague policy", checked["vague_policy"], VAGUE_POLICIES) if checked["vague_policy"] else default
    level = checked["level"] if "level" in checked.given or writer.flat else None
    if len(checked["scenario"]) > 1:
        raise UsageError("convert takes one scenario")
    # The output waits aside, so that a fault far into the input leaves nothing written.
    with SpooledTemporaryFile(_MOST_HELD) as draft:
        told = convert_into(draft, source, checked, Plan(name, format, bare, alt, vague, level), progress)
        draft.seek(0)
        write_whole(name, iter(partial(draft.read, _MOST_HELD), b""))
    stated = {"alt": alt, "vague": vague, "level": level, "scenario": told.scenario}
    return Conversion(
        format=format,
        documents=told.counts["documents"],
        entities=told.counts["entities"],
        policy={} if bare else {key: value for key, value in stated.items() if value},
        dropped=dict(+told.dropped),
        warnings=[*summarise(told.notices, "warning"), *summarise(told.failures, "note")],
    )
