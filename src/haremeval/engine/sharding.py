"""A large gold and its runs in one order, scored a shard at a time, in flat memory and on every core.

Each shard goes through the usual pipeline, with every check. Their counts add only if all were read in the same way
and paired whole. Otherwise the files are scored whole, so sharding can change the cost and never the figure.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from haremeval.align.placement import BY_POSITION, Alignment
from haremeval.engine.adding import NOT_ALIKE, Agreement, Piece, Sum, one_of_each, packed_ids
from haremeval.engine.deciding import Wanted
from haremeval.engine.gold_hash import Annotations, GoldHash
from haremeval.engine.options import Checked
from haremeval.engine.pipeline import Run, Scored, Scorer
from haremeval.engine.workers import WORKER_DIED, in_order
from haremeval.errors import HaremevalError, InputError, located
from haremeval.formats.shards import Shard, shards
from haremeval.formats.source import Source
from haremeval.formats.streams import Stream, Uncuttable
from haremeval.model.document import Collection
from haremeval.model.packed import ids_of
from haremeval.statistics.units import unit_names

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome = TypeVar("Outcome")
_NOT_IN_STEP = "its documents do not pair one by one, in order"


class Workers(NamedTuple):
    jobs: int
    executor: "Executor | None" = None
    progress: Callable[[int, int], None] | None = None


def _attempt(work: Callable[[Shard], Outcome], shard: Shard) -> Outcome | Uncuttable:
    try:
        return work(shard)
    except Uncuttable as why:
        return why.with_traceback(None)
    except HaremevalError as error:
        return Uncuttable(error.with_traceback(None))


def on_shards(
    streams: Sequence[Stream], work: Callable[[Shard], Outcome], workers: Workers, stack: ExitStack
) -> Iterator[Outcome]:
    """Raises `Uncuttable` where the files must be read whole; its cause is then any error that a shard met."""
    tasks = (partial(_attempt, work, shard) for shard in shards(streams, stays_here=not workers.executor))
    # The first is done here, so that workers start with everything imported.
    first = next(tasks)()
    if not isinstance(first, Uncuttable):
        # Once it has freed one large block, glibc keeps memory for the next shard. Asking anew costs a fifth more.
        bytes(30 * 2**20)
    for outcome in chain([first], stack.enter_context(in_order(tasks, *workers[:2]))):
        if outcome is None:
            raise InputError(WORKER_DIED, streams[-1].name)
        if isinstance(outcome, Uncuttable):
            raise outcome
        yield outcome
        if workers.progress:
            workers.progress(streams[0].position // 2**20, streams[0].size // 2**20)


def opens_inside_document(first_id: str | None, source: Source) -> bool:
    """Of a shard of tags that marks its documents."""
    return not first_id and located(source.name, 1)[1] > 1 and not source.data.startswith((b"-DOCSTART-", b"{"))


class _Yield(NamedTuple):
    pieces: list[Piece]
    annotations: Annotations
    ids: bytes
    first: int


def _piece(scorer: Scorer, run: Run, wanted: Wanted) -> Piece:
    scored = scorer.score(run, wanted)
    pair, marked, first = scorer.last_pair, scorer.pairer.marked, scored.results[0]
    coverage, tagset, topics = first.coverage, pair.labeller.tagset, {each.topic for each in scored.notices}
    is_whole = coverage.paired_documents == coverage.gold_documents and coverage[2:4] == (1, 1)
    # Row numbers place a row only among all the others.
    if not is_whole or (pair.has_only_ids and BY_POSITION in coverage.rungs) or "unpaired" in topics or first.once:
        raise Uncuttable(_NOT_IN_STEP)
    rows = marked.documents if isinstance(marked, Collection) else marked.marks
    signatures = [result.signature for result in scored.results]
    escapes = [each and each.unescaped for each in map(pair.taggings.get, ("gold", "run"))]
    return Piece(
        scored._replace(notices=one_of_each(scored.notices)),
        sorted(unit_names(pair.aligned)) if wanted.by_document else [],
        tagset.tree,
        tagset.own,
        first.measure == "harem" or pair.origins[1].of_replies or "stray" in topics,
        (first.layouts, signatures, tagset.name, first.tokens is None, any(ids_of(rows)), bool(rows), *escapes),
    )


def _score_shard(runs: Sequence[Run], options: Checked, wanted: Wanted, shard: Shard) -> _Yield:
    """Each run's `source` is the index of its file, where it has one."""
    sources = shard.sources()
    scorer = Scorer(sources[0], options, holds_both=any(run.source is None for run in runs))
    marked, settled = scorer.pairer.marked, scorer.pairer.settled
    ids = ids_of(marked.documents if isinstance(marked, Collection) else marked.marks)
    if settled and (len(settled.layers) > 1 or (ids and opens_inside_document(ids[0], sources[0]))):
        raise Uncuttable(_NOT_IN_STEP)
    wanted = wanted._replace(explained=wanted.explained and wanted.explained._replace(first=shard.first), to_add=True)
    own = (run._replace(source=sources[run.source]) if isinstance(run.source, int) else run for run in runs)
    pieces = [_piece(scorer, run, wanted) for run in own]
    aligned = scorer.last_pair.aligned
    annotations: Annotations
    if settled:
        annotations = settled.layers[0], settled.tags.bounds
    elif isinstance(aligned, Alignment):
        annotations = array("I", aligned.gold.digests())
    else:
        annotations = array("I", aligned.spans.digests if aligned.spans else ())
    return _Yield(pieces, annotations, packed_ids(ids), shard.first)


def score_in_shards(
    streams: Sequence[Stream], runs: Sequence[Run], options: Checked, wanted: Wanted, workers: Workers
) -> list[Scored]:
    """The gold is the first of `streams`, which each run's `source` indexes."""
    with ExitStack() as stack:
        sums: list[Sum] = []
        gold_hash, agreement = GoldHash(stack), Agreement()
        for each in on_shards(streams, partial(_score_shard, runs, options, wanted), workers, stack):
            agreement.add([part for piece in each.pieces for part in piece.manner], each.ids)
            sums = sums or list(map(Sum, each.pieces))
            # A document with no ID is explained under its number.
            if wanted.explained and each.first != sums[0].documents and not _have_ids(each):
                raise Uncuttable(NOT_ALIKE)
            for total, piece in zip(sums, each.pieces):
                total.add(piece)
            gold_hash.add(each.annotations)
        agreement.conclude()
        digest = gold_hash.digest()
        return [total.scored(digest) for total in sums]


def _have_ids(shard: _Yield) -> bool:
    return len(shard.ids) == 8 * shard.pieces[0].scored.results[0].coverage.gold_documents
