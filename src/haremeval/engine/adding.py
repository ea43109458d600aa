"""Adding up what one run yields in each shard. Whatever might differ from the whole file's result is `Uncuttable`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np

from haremeval.align.checks import outside_tagset
from haremeval.align.pairing import TokenCounts
from haremeval.align.placement import RUNGS, Coverage
from haremeval.engine.pipeline import DIGEST_TO_COME, Scored
from haremeval.errors import located
from haremeval.formats.streams import Uncuttable
from haremeval.model.notices import Notice, summarise
from haremeval.model.tagset import Tree, fold
from haremeval.statistics.units import in_id_order

NOT_ALIKE = "its parts are not all read in the same way"


class Agreement:
    """Shards add up only if all were read in one manner, and no ID is in two."""

    def __init__(self) -> None:
        self._manner: dict[int, object] = {}
        self._ids = bytearray()

    def add(self, manner: Sequence[object], ids: bytes) -> None:
        """None in `manner` stands for what a shard gave no sign of."""
        if any(each is not None and self._manner.setdefault(at, each) != each for at, each in enumerate(manner)):
            raise Uncuttable(NOT_ALIKE)
        self._ids += ids

    def conclude(self) -> None:
        ids = np.sort(np.frombuffer(self._ids, np.uint64))
        if (ids[1:] == ids[:-1]).any():
            raise Uncuttable("an ID repeats")


class Piece(NamedTuple):
    """`names` go with the documents of `scored.parts`."""

    scored: Scored
    names: list[str]
    labels: Tree
    has_own_tagset: bool
    needs_all_labels: bool
    manner: Sequence[object]


def one_of_each(notices: Sequence[Notice]) -> list[Notice]:
    """The first of each kind, with the count of all, and its real line."""
    kept: dict[tuple[object, ...], Notice] = {}
    for notice in notices:
        key = notice.file, notice.problem, notice.kind, notice.topic == "unknown label" and notice.detail
        if earlier := kept.get(key):
            times = earlier.times + notice.times if notice.line else earlier.times
            notice = min(earlier, notice, key=attrgetter("line"))._replace(times=times)
        kept[key] = notice
    return [
        each._replace(file=file, line=line) for each in kept.values() for file, line in [located(each.file, each.line)]
    ]


def packed_ids(ids: Sequence[str | None]) -> bytes:
    """Eight bytes for each distinct one. Two that collide only have the files read whole."""
    names = "\0".join(filter(None, set(ids))).encode(errors="replace")
    both_ways = names.split(b"\0"), reversed(names[::-1].split(b"\0"))
    return np.array([list(map(crc32, each)) for each in both_ways], np.uint32).T.tobytes() if names else b""


class Sum:
    def __init__(self, first: Piece) -> None:
        self._first, self._labels = first, set[str]()
        self._notices: list[Notice] = []
        self._names: list[str] = []
        self._parts = [[each] for each in first.scored.parts]
        self._counts, self._rungs, self._repaired = Counter[str](), Counter[str](), Counter[str]()

    @property
    def documents(self) -> int:
        return self._counts["documents"]

    def add(self, piece: Piece) -> None:
        first, own, result = self._first.scored, piece.scored, piece.scored.results[0]
        if own is not first:
            for tally, other in zip(first.tallies, own.tallies):
                tally.merge(other)
            for parts, more in zip(self._parts, own.parts):
                parts.append(more)
            for found, further in zip(filter(None, first.taken), own.taken):
                found.extend(further)
        self._names += piece.names
        self._labels.update(piece.labels)
        self._counts.update(other_labels=piece.labels != self._first.labels, needing_labels=piece.needs_all_labels)
        if self._counts["other_labels"] and self._counts["needing_labels"]:
            raise Uncuttable("how it is scored depends on the gold's labels, and its parts do not all have them all")
        self._notices += own.notices
        self._rungs.update(result.coverage.rungs)
        self._repaired.update(result.repaired)
        self._counts.update(documents=result.coverage.gold_documents, failed=result.failed_replies, shards=1)
        self._counts.update(result.tokens._asdict() if result.tokens else {})

    def _whole_notices(self) -> Iterator[Notice]:
        """What one shard lacks, another may have."""
        strange = {each.detail for each in self._notices if each.topic == "unknown label"} - self._labels
        if self._first.has_own_tagset and len(set(map(fold, strange | self._labels))) < len(strange | self._labels):
            raise Uncuttable("its labels differ from the gold's in their spelling")
        kinds = {(each.file, each.problem, each.kind) for each in self._notices if each.kind != "quirk"}
        if len({each[:2] for each in kinds}) < len(kinds):
            raise Uncuttable(NOT_ALIKE)
        unplaced = Counter(each for each in self._notices if not each.line)
        lists = [each for each in unplaced if each.topic == "short labels"]
        told = set()
        for notice in self._notices:
            if notice.topic == "short labels":
                items = {item for each in lists if each[:2] == notice[:2] for item in each.detail.split(", ")}
                notice = notice._replace(detail=", ".join(sorted(items)))
            elif notice.topic == "unknown label":
                if notice.detail not in strange:
                    continue
                notice = notice._replace(problem=outside_tagset(strange, is_own=self._first.has_own_tagset, role="run"))
            if notice not in told and (notice.topic != "no entity" or unplaced[notice] == self._counts["shards"]):
                yield notice
            told |= set() if notice.line else {notice}

    def scored(self, digest: str) -> Scored:
        first, counts, notices = self._first.scored, self._counts, list(self._whole_notices())
        rungs = {rung: self._rungs[rung] for rung in RUNGS if self._rungs[rung]}
        results = [
            result._replace(
                signature=result.signature.replace(DIGEST_TO_COME, digest),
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
        parts = [in_id_order(self._names, np.concatenate(each, axis=-1)) for each in self._parts]
        return first._replace(results=results, parts=parts, digest=digest)
