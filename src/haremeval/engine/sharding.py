"""A large gold and run in one order, scored a shard at a time, in flat memory and on every core.

Each shard goes through the usual pipeline, with every check. Their counts add only if all were read in the same way
and paired whole. Otherwise the files are scored whole, so sharding can change the cost and never the figure.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from hashlib import blake2b
from itertools import chain
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from haremeval.align.checks import outside_tagset
from haremeval.align.gold import digest_of
from haremeval.align.pairing import TokenCounts
from haremeval.align.placement import BY_POSITION, RUNGS, Alignment, Coverage
from haremeval.engine.options import Checked
from haremeval.engine.pipeline import Run, Scored, Scorer, Wanted
from haremeval.engine.workers import WORKER_DIED, in_order
from haremeval.errors import HaremevalError, InputError, located
from haremeval.formats.dialect import Marked
from haremeval.formats.shards import Stream, Uncuttable, shards
from haremeval.formats.source import Source
from haremeval.model.document import Collection
from haremeval.model.notices import Notice, summarise
from haremeval.model.packed import ids_of
from haremeval.model.tagset import Tree, fold
from haremeval.tags.decoder import Chunks
from haremeval.text.joined import Ints

if TYPE_CHECKING:
    from concurrent.futures import Executor


class _Piece(NamedTuple):
    """What a shard yields. `of_gold` is what the gold's hash needs: tags with their sentences, or documents' hashes."""

    scored: Scored
    of_gold: tuple[Chunks, Ints] | Sequence[int]
    identifiers: bytes
    labels: Tree
    needs_all_labels: bool
    manner: tuple[object, ...]


def _score_shard(sources: Sequence[Source], run: Run, options: Checked) -> _Piece | HaremevalError | Uncuttable:
    try:
        scorer = Scorer(sources[0], options, holds_both=len(sources) == 1)
        scored = scorer.score(run._replace(source=sources[1] if sources[1:] else None), Wanted(to_add=True))
    except HaremevalError as error:
        return error.with_traceback(None)
    pair, marked, settled, first = scorer.last_pair, scorer.pairer.marked, scorer.pairer.settled, scored.results[0]
    coverage, aligned, tagset = first.coverage, pair.aligned, pair.labeller.tagset
    is_whole = coverage.paired_documents == coverage.gold_documents and coverage[2:4] == (1, 1)
    is_foreign = any(each.topic == "unpaired" for each in scored.notices)
    # Row numbers place a row only among all the others.
    is_whole = is_whole and not (pair.has_only_ids and BY_POSITION in coverage.rungs)
    if (
        not is_whole
        or _opens_inside_document(marked, sources[0])
        or is_foreign
        or first.once
        or (settled and len(settled.layers) > 1)
    ):
        return Uncuttable("its documents do not pair one by one, in order")
    digests = (
        aligned.gold.digests() if isinstance(aligned, Alignment) and not settled else getattr(aligned, "digests", ())
    )
    names = set(filter(None, ids_of(marked.documents if isinstance(marked, Collection) else marked.marks)))
    signatures = [result.signature.replace(scored.digest, "") for result in scored.results]
    return _Piece(
        scored._replace(notices=_one_of_each(scored.notices)),
        (settled.layers[0], settled.tags.bounds) if settled else array("I", digests),
        b"".join([blake2b(name.encode(errors="replace"), digest_size=8).digest() for name in names]),
        tagset.tree,
        first.measure == "harem" or pair.origins[1].of_replies or any(each.topic == "stray" for each in scored.notices),
        (
            first.layouts,
            signatures,
            tagset.name,
            first.tokens is None,
            bool(names),
            isinstance(marked, Collection) or bool(marked.marks),
        ),
    )


def _opens_inside_document(gold: Marked, source: Source) -> bool:
    if isinstance(gold, Collection) or not gold.marks or gold.marks[0].id or located(source.name, 1)[1] == 1:
        return False
    return not source.data.startswith((b"-DOCSTART-", b"{"))


def _one_of_each(notices: Sequence[Notice]) -> list[Notice]:
    """The first of each kind, with the count of all, and its real line."""
    kept: dict[tuple[object, ...], Notice] = {}
    for notice in sorted(notices, key=lambda each: each.line):
        key = notice.file, notice.problem, notice.topic == "unknown label" and notice.detail
        times = notice.times + kept[key].times * bool(notice.line) if key in kept else notice.times
        kept[key] = kept.get(key, notice)._replace(times=times)
    return [
        each._replace(file=file, line=line) for each in kept.values() for file, line in [located(each.file, each.line)]
    ]


class _GoldHash:
    """The hash that the whole gold would have. Tags wait on disk until every label is known."""

    def __init__(self, stack: ExitStack) -> None:
        self._documents = array("I")
        self._files = [stack.enter_context(TemporaryFile()) for _ in range(4)]  # noqa: SIM115
        self._labels: dict[str, int] = {}
        self._tokens = 0

    def add(self, of_gold: tuple[Chunks, Ints] | Sequence[int]) -> None:
        if not isinstance(of_gold, tuple):
            self._documents.extend(of_gold)
            return
        (starts, ends, codes, labels), bounds = of_gold
        used = np.bincount(codes, minlength=len(labels)).tolist()
        numbers = [
            self._labels.setdefault(label, len(self._labels)) if times else 0 for label, times in zip(labels, used)
        ]
        places = (each + self._tokens for each in (bounds[bool(self._tokens) :], starts, ends))
        for file, values in zip(self._files, (*places, np.array(numbers, np.intp)[codes])):
            file.write(values.astype("<i4").tobytes())
        self._tokens += int(bounds[-1])

    def digest(self) -> str:
        if not self._tokens:
            return digest_of(self._documents)
        labels = sorted(self._labels)
        ranks = np.array([labels.index(label) + 1 for label in self._labels], "<i4")
        digest = crc32(repr(labels).encode())
        for file in self._files:
            file.seek(0)
            while block := file.read(2**20):
                digest = crc32(
                    ranks[np.frombuffer(block, "<i4")].tobytes() if file is self._files[-1] else block, digest
                )
        return f"{digest:08x}"


class _Sum:
    def __init__(self, first: _Piece, stack: ExitStack) -> None:
        self._first, self._hash = first, _GoldHash(stack)
        self._identifiers, self._labels = bytearray(), set[str]()
        self._notices: list[Notice] = []
        self._counts, self._rungs, self._repaired = Counter[str](), Counter[str](), Counter[str]()

    def add(self, piece: _Piece) -> None:
        if piece.manner != self._first.manner:
            raise Uncuttable("its parts are not all read in the same way")
        for tally, own in zip(self._first.scored.tallies, piece.scored.tallies if piece is not self._first else ()):
            tally.merge(own)
        result = piece.scored.results[0]
        self._hash.add(piece.of_gold)
        self._identifiers += piece.identifiers
        self._labels.update(piece.labels)
        self._counts.update(other_labels=piece.labels != self._first.labels, needing_labels=piece.needs_all_labels)
        if self._counts["other_labels"] and self._counts["needing_labels"]:
            raise Uncuttable("how it is scored depends on the gold's labels, and its parts do not all have them all")
        self._notices += piece.scored.notices
        self._rungs.update(result.coverage.rungs)
        self._repaired.update(result.repaired)
        self._counts.update(documents=result.coverage.gold_documents, failed=result.failed_replies, shards=1)
        self._counts.update(result.tokens._asdict() if result.tokens else {})

    def _whole_notices(self) -> Iterator[Notice]:
        """What one shard lacks, another may have."""
        strange = {each.detail for each in self._notices if each.topic == "unknown label"} - self._labels
        if len(set(map(fold, strange | self._labels))) < len(strange | self._labels):
            raise Uncuttable("its labels differ from the gold's in their spelling")
        kinds = {(each.file, each.problem, each.kind) for each in self._notices}
        if len({each[:2] for each in kinds}) < len(kinds):
            raise Uncuttable("its parts are not all read in the same way")
        unplaced = Counter(each for each in self._notices if not each.line)
        yield from (
            each for each, times in unplaced.items() if each.topic != "no entity" or times == self._counts["shards"]
        )
        for notice in (each for each in self._notices if each.line):
            if notice.topic != "unknown label":
                yield notice
            elif notice.detail in strange:
                yield notice._replace(problem=outside_tagset(strange, is_own=True, role="run"))

    def scored(self) -> Scored:
        identifiers = np.sort(np.frombuffer(self._identifiers, np.uint64))
        if (identifiers[1:] == identifiers[:-1]).any():
            raise Uncuttable("an ID repeats")
        first, counts, digest, notices = (
            self._first.scored,
            self._counts,
            self._hash.digest(),
            list(self._whole_notices()),
        )
        rungs = {rung: self._rungs[rung] for rung in RUNGS if self._rungs[rung]}
        results = [
            result._replace(
                signature=result.signature.replace(f"gold:{first.digest}", f"gold:{digest}"),
                scores=scores,
                confusion=confusion,
                warnings=summarise(notices, "warning"),
                notes=summarise(notices, "note"),
                coverage=Coverage(counts["documents"], counts["documents"], rungs=rungs),
                repaired={role: self._repaired[role] for role in result.repaired},
                tokens=result.tokens and TokenCounts(counts["total"], counts["agreeing"]),
                failed_replies=counts["failed"],
            )
            for result, tally in zip(first.results, first.tallies)
            for scores, confusion in [tally.totals()]
        ]
        return first._replace(results=results, digest=digest)


def score_in_shards(
    streams: Sequence[Stream],
    run: Run,
    options: Checked,
    jobs: int,
    executor: "Executor | None",
    progress: Callable[[int, int], None] | None,
) -> Scored:
    """Raises `Uncuttable` where the files must be read whole; its cause is then any error that a shard met."""
    tasks = (partial(_score_shard, sources, run, options) for sources in shards(streams))
    with ExitStack() as stack:
        total = None
        # The first is scored here, so that workers start with everything imported.
        for piece in chain([next(tasks)()], stack.enter_context(in_order(tasks, jobs, executor))):
            if piece is None:
                raise InputError(WORKER_DIED, streams[-1].name)
            if isinstance(piece, Exception):
                raise piece if isinstance(piece, Uncuttable) else Uncuttable(piece)
            total = total or _Sum(piece, stack)
            total.add(piece)
            if progress:
                progress(streams[0].position // 2**20, streams[0].size // 2**20)
        assert total, "there is always a shard"
        return total.scored()
