"""Rewriting one file in another format: whole, or a shard at a time where it is large."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from haremeval.engine.inspecting import opened
from haremeval.engine.options import Checked
from haremeval.engine.runs import Progress, jobs_in, may_shard
from haremeval.errors import InputError, excerpt
from haremeval.formats.streams import Stream, Uncuttable, sharded_or_whole
from haremeval.formats.writers.catalog import WRITERS, is_one_value, written
from haremeval.formats.writers.flatten import Flattener, Policy
from haremeval.model.document import Collection
from haremeval.model.notices import Notice
from haremeval.model.packed import ids_of
from haremeval.model.scenario import parse_scenario

if TYPE_CHECKING:
    from haremeval.formats.shards import Shard


class Plan(NamedTuple):
    """What to write, and under which policies."""

    output: str
    format: str
    bare: bool
    alt: str | None
    vague: str | None
    level: str | None


class Converted(NamedTuple):
    """`counts` has the documents and entities that were written. `scenario` is None for the total one."""

    scenario: str | None
    counts: Counter[str]
    dropped: Counter[str]
    notices: list[Notice]
    failures: list[Notice]


def _converted(source: object, options: Checked, plan: Plan) -> tuple[bytes, Converted, Collection, str]:
    """With what was read, and the name of its tagset."""
    writer, scheme = WRITERS[plan.format], options["to_scheme"]
    collection, labeller = opened(source, options)
    _refuse_what_is_lost(collection, plan.format, keeps_marks=not writer.flat and not plan.bare)
    scenario = parse_scenario(options["scenario"][0], labeller.tagset)
    flattener = Flattener(Policy(plan.alt, plan.vague, plan.level, scenario, writer.flat), labeller)
    if plan.bare:
        documents = [document._replace(entities=(), alts=(), omitted=()) for document in collection.documents]
    else:
        documents = list(map(flattener.flatten, collection.documents))
    result, origin = collection.changed(documents=documents), collection.origin
    if scheme == "IO" and plan.format in ("conll", "tokens"):
        flattener.dropped["boundaries between neighbours with one label, which IO cannot mark"] = _twins(result)
    counts = Counter(documents=len(documents), entities=sum(len(document.all_entities()) for document in documents))
    told = Converted(
        None if scenario.total else scenario.name, counts, flattener.dropped, [*origin.notices], [*origin.failures]
    )
    return written(result, writer, scheme, plan.output).encode(errors="replace"), told, collection, labeller.tagset.name


def _convert_shard(options: Checked, plan: Plan, shard: "Shard") -> tuple[bytes, Converted, bytes, Sequence[object]]:
    """With its IDs, and how it was read."""
    from haremeval.engine.adding import NOT_ALIKE, one_of_each, packed_ids
    from haremeval.engine.sharding import opens_inside_document

    (source,) = shard.sources()
    data, told, read, tagset = _converted(source, options, plan)
    ids, tagging = ids_of(read.documents), read.tagging
    has_marks = bool(tagging and not read.of_sentences)
    if (has_marks and opens_inside_document(ids[0], source)) or any(each.topic for each in told.notices):
        raise Uncuttable(NOT_ALIKE)
    manner = read.origin.layout, read.tagset, tagset, told.scenario, tagging and tagging.scheme, has_marks, any(ids)
    told = told._replace(notices=one_of_each(told.notices), failures=one_of_each(told.failures))
    return data, told, packed_ids(ids), (manner, tagging and tagging.unescaped)


def _in_shards(
    options: Checked, plan: Plan, sink: IO[bytes], progress: Progress | None, streams: Mapping[Any, Stream]
) -> Converted:
    from haremeval.engine.adding import Agreement
    from haremeval.engine.sharding import Workers, on_shards

    total, agreement = Converted(None, Counter(), Counter(), [], []), Agreement()
    work, workers = partial(_convert_shard, options, plan), Workers(jobs_in(options, by_default=1), None, progress)
    with ExitStack() as stack:
        for data, told, ids, manner in on_shards(list(streams.values()), work, workers, stack):
            agreement.add(manner, ids)
            sink.write(data)
            total.counts.update(told.counts)
            total.dropped.update(told.dropped)
            total.notices.extend([each for each in told.notices if each.line or each not in total.notices])
            total.failures.extend(told.failures)
    agreement.conclude()
    return total._replace(scenario=told.scenario)


def convert_into(sink: IO[bytes], source: object, options: Checked, plan: Plan, progress: Progress | None) -> Converted:
    if plan.format != "xml" and not is_one_value(WRITERS[plan.format], plan.output) and may_shard([source]):
        told, whole = sharded_or_whole([source], partial(_in_shards, options, plan, sink, progress))
        if told:
            return told
        source = whole[source]
        sink.seek(0)
        sink.truncate()
    data, told, _, _ = _converted(source, options, plan)
    sink.write(data)
    return told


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
