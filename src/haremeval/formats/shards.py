"""Large files that come a line or a document at a time, cut into pieces that hold the same documents."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from haremeval.errors import InputError
from haremeval.formats.source import MOST_BYTES, Source, reading_errors
from haremeval.formats.streams import ShardName, Stream, Uncuttable
from haremeval.text.joined import Ints

SHARD = 2 * 2**20
_FIRST_SHARD = 2**16
"""Small, so that files in different orders are found out at little cost."""
_HEAD = 2**17
_DOCSTART = b"-DOCSTART-"
_DOCUMENT_MARKS = (b"# doc_id", b"# newdoc", b"# document_id", b"#begin document", _DOCSTART)
_XML_MARK = b"<DOC "
_XML_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?[^<>]*>|<!--[^<>]*-->|<!DOCTYPE[^<>\[]*>)*+"
    rb"(?:<(?!DOC )([\w.:-]+)[^<>]*>\s*)?(?=<DOC )"
)
_LONE_LINE = re.compile(rb".*\n\r?\n")
_NEWLINE, _RETURN = b"\n\r"


class _Stretch(NamedTuple):
    """Of a file. A process on the same machine reads that sooner than it could be sent."""

    name: str
    path: str
    offset: int
    size: int
    around: tuple[bytes, bytes]

    def read(self) -> Source:
        with reading_errors(self.name), open(self.path, "rb") as file:
            file.seek(self.offset)
            data = file.read(self.size)
        if len(data) < self.size:
            raise InputError("it changed while it was read", self.name)
        return Source(self.name, data.join(self.around))


class Shard(NamedTuple):
    """A piece of each file. `first` is how many of the first file's documents are thought to come before it."""

    pieces: list[Source | _Stretch]
    first: int

    def sources(self) -> list[Source]:
        return [each if isinstance(each, Source) else each.read() for each in self.pieces]


class _Cutter:
    """A *row* is a record or a sentence. Where a file marks its documents, each holds some rows."""

    def __init__(self, stream: Stream, *, stays_here: bool) -> None:
        self._name, self._size, self._blocks = stream.name, stream.likely_size, stream.blocks(SHARD // 4)
        self._path = stream.path if stays_here else None
        self._held, self._line, self._offset = bytearray(), 1, 0
        self._fill(_HEAD)
        head = self._held[:_HEAD]
        xml = _XML_OPENING.match(bytes(head))
        self._around = (xml[0], b"</%s>" % xml[1] if xml[1] else b"") if xml else (b"", b"")
        """What makes a piece of XML a file."""
        if b"\0" in head or (
            not xml and re.match(rb"\s*(?:\xef\xbb\xbf)?(?:<[?!]|<\w+>|<DOC|<colHAREM|\[|PAR1)", head)
        ):
            raise Uncuttable("it does not come line by line")
        self.is_json = bool(re.match(rb"(?:\xef\xbb\xbf)?\{(?:.*\}\r?\n|\s*\".*\Z)", head))
        marks = (each for each in _DOCUMENT_MARKS if not self.is_json and b"\n" + each in b"\n" + head)
        self.mark = _XML_MARK if xml else next(marks, None)
        if self.mark == _DOCSTART and self._fill(SHARD) and len(self._marks(_DOCSTART)) == 1:
            # Some tools write one at the top, where it parts nothing.
            self.mark = None
        self.documents = 0
        """How many have been taken."""

    def _fill(self, size: float) -> bool:
        """False once the file has ended short of that size."""
        while len(self._held) < size:
            if len(self._held) > MOST_BYTES // 8:
                limit = MOST_BYTES // 2**23
                raise Uncuttable(f"a line or a document is over {limit} MiB, or nothing parts its sentences")
            if not (block := next(self._blocks, b"")):
                return False
            self._held += block
        return True

    def _bytes(self) -> Ints:
        return np.frombuffer(self._held, np.uint8)

    def _marks(self, mark: bytes) -> list[int]:
        if mark == _XML_MARK:
            return [found.start() for found in re.finditer(mark, self._held)]
        data = self._bytes()
        likely = ((data[:-1] == _NEWLINE) & (data[1:] == mark[0])).nonzero()[0] + 1
        first = [0] * self._held.startswith((mark, b"\xef\xbb\xbf" + mark))
        return first + [at for at in likely.tolist() if self._held.startswith(mark, at)]

    def _rows(self) -> list[int]:
        if self.mark == _XML_MARK:
            return self._marks(self.mark)
        data = self._bytes()
        ends = data[:-1] == _NEWLINE
        if self.is_json:
            starts = ends.nonzero()[0] + 1
        elif _RETURN in self._held:
            starts = (ends[2:] & (ends[1:-1] | (ends[:-2] & (data[1:-2] == _RETURN)))).nonzero()[0] + 3
        else:
            starts = (ends[1:] & ends[:-1]).nonzero()[0] + 2
        starts = np.append(0, starts) if len(data) else starts
        rows: list[int] = starts[(data[starts] != _NEWLINE) & (data[starts] != _RETURN)].tolist()
        alone = {at for at in self._marks(self.mark) if _LONE_LINE.match(self._held, at)} if self.mark else None
        return [at for at in rows if at not in alone] if alone else rows

    def _starts(self, *, by_document: bool) -> list[int]:
        """Of the documents or the rows that are held."""
        return self._marks(self.mark) if by_document and self.mark else self._rows()

    def likely_count(self, *, by_document: bool) -> float:
        """In the whole file, going by its head."""
        return self._size * len(self._starts(by_document=by_document)) / (len(self._held) or 1)

    def _take(self, end: int, documents: int = 0) -> Source | _Stretch:
        """With no count of `documents`, it takes the end of the file."""
        # A piece with a single such mark would be read as sentences.
        marks = [] if self.is_json or self.mark not in (None, _DOCSTART) else self._marks(_DOCSTART)
        if bisect_left(marks, end) == 1 and (self.mark or self._offset):
            raise Uncuttable("its documents are too long to be told apart in a part of it")
        around = self._around[0] * bool(self._offset), self._around[1] * bool(documents)
        name = ShardName(self._name)
        name.files, name.first_lines = [self._name], [2 - self._line + around[0].count(b"\n")]
        piece: Source | _Stretch
        if self._path:
            piece = _Stretch(name, self._path, self._offset, end, around)
        else:
            piece = Source(name, bytes(self._held[:end]).join(around))
        self._line += int(np.count_nonzero(self._bytes()[:end] == _NEWLINE))
        self._offset += end
        self.documents += documents
        del self._held[:end]
        return piece

    def about(self, size: int) -> tuple[Source | _Stretch, tuple[int, int] | None]:
        """Whole documents, with how many rows and documents. None for the last piece, which takes any small rest."""
        wanted = 1.2 * size
        while self._fill(wanted):
            starts = self._starts(by_document=True)
            if (count := max(bisect_left(starts, size), 2)) < len(starts):
                rows = bisect_left(self._rows(), starts[count]) if self.mark else count
                return self._take(starts[count], count), (rows, count)
            wanted = 1.5 * len(self._held)
        return self._take(len(self._held)), None

    def exactly(self, count: int | None, likely_size: int, *, by_document: bool) -> Source | _Stretch:
        """None takes all that is left."""
        wanted = 1.2 * likely_size
        while True:
            has_more = self._fill(wanted)
            if count is not None and count < len(starts := self._starts(by_document=by_document)):
                return self._take(starts[count], count)
            if not has_more:
                return self._take(len(self._held))
            wanted = 1.5 * len(self._held)


def _holds_documents(cutter: _Cutter, leader: _Cutter) -> bool:
    """A record may be a document or a sentence of the other file. A wrong guess only has the files read whole."""
    if not cutter.is_json or not leader.mark:
        return bool(cutter.mark)
    counts = (leader.likely_count(by_document=each) for each in (False, True))
    return cutter.likely_count(by_document=False) < sqrt(prod(counts))


def shards(streams: Sequence[Stream], *, stays_here: bool) -> Iterator[Shard]:
    """Each piece has as many records, documents or sentences. Their lines are numbered as in the file."""
    cutters = [_Cutter(stream, stays_here=stays_here) for stream in streams]
    leader = next((each for each in cutters if each.mark), cutters[0])
    by_document = [_holds_documents(each, leader) for each in cutters]
    size = _FIRST_SHARD
    while True:
        first = cutters[0].documents
        piece, counts = leader.about(size)
        if counts is None and not leader.documents:
            raise Uncuttable("nothing parts it into documents or sentences")
        pieces = (
            piece if cutter is leader else cutter.exactly(counts and counts[whole], size, by_document=whole)
            for cutter, whole in zip(cutters, by_document)
        )
        yield Shard(list(pieces), first)
        if counts is None:
            return
        size = SHARD
