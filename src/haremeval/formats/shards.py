"""Large files that come line by line, cut into pieces that hold the same documents on both sides."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import IO

from haremeval.errors import FolderName, InputError
from haremeval.formats.source import MOST_BYTES, Source, is_path, reading_errors, source_in

LARGE = 8 * 2**20
SHARD = 2 * 2**20
_FIRST_SHARD = 2**17
"""Small, so that files in different orders are found out at little cost."""
_GZIP_RATIO = 4
_DOCUMENT_MARKS = (b"\n# doc_id", b"\n# newdoc", b"\n# document_id", b"\n#begin document", b"\n-DOCSTART-")


class Uncuttable(Exception):
    """Why the files must be read whole."""


def may_be_large(source: object) -> bool:
    if not is_path(source):
        return False
    return source == "-" or (os.path.isfile(source) and os.path.getsize(source) * _GZIP_RATIO >= LARGE)


class Stream:
    """A file that can be read in pieces, and then again whole. Standard input is kept on disk for that."""

    def __init__(self, path: str | os.PathLike[str], stack: ExitStack) -> None:
        self.name = "<stdin>" if path == "-" else os.fspath(path)
        with reading_errors(self.name):
            self._file = _spooled(stack) if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: SIM115
            self.size = self._file.seek(0, os.SEEK_END)
            self._file.seek(0)
            self._is_gzip = self._file.read(2) == b"\x1f\x8b"
        self.is_large = self.size * (_GZIP_RATIO if self._is_gzip else 1) >= LARGE

    def whole(self) -> Source:
        self._file.seek(0)
        return source_in(self._file, self.name)

    @property
    def position(self) -> int:
        return self._file.tell()

    def blocks(self) -> Iterator[bytes]:
        import gzip

        self._file.seek(0)
        data = gzip.GzipFile(fileobj=self._file, mode="rb") if self._is_gzip else self._file
        with reading_errors(self.name):
            yield from iter(lambda: data.read(SHARD), b"")


def _spooled(stack: ExitStack) -> IO[bytes]:
    import shutil
    import tempfile

    if sys.stdin is None:
        raise InputError("standard input is closed", "<stdin>")
    kept = stack.enter_context(tempfile.SpooledTemporaryFile(LARGE))  # noqa: SIM115
    start = sys.stdin.buffer.read(MOST_BYTES // 16)
    kept.write(start)
    # What has no lines cannot be cut, so no more of it is taken than could be held.
    if b"\n" in start or start.startswith(b"\x1f\x8b"):
        shutil.copyfileobj(sys.stdin.buffer, kept)
    else:
        kept.write(sys.stdin.buffer.read(MOST_BYTES))
    return kept


class _Cutter:
    def __init__(self, stream: Stream) -> None:
        self._name, self._blocks = stream.name, stream.blocks()
        self._held, self._line = next(self._blocks, b""), 1
        head = self._held[:_FIRST_SHARD]
        blank = b"\r\n\r\n" if b"\r\n" in head else b"\n\n"
        mark = next((each for each in _DOCUMENT_MARKS if each in b"\n" + head), None)
        if b"\0" in head or re.match(rb"\s*(?:\xef\xbb\xbf)?(?:<\?|<\w+>|<DOC|\[|PAR1)", head):
            raise Uncuttable("it does not come line by line")
        is_json = re.match(rb"(?:\xef\xbb\xbf)?\{.*\}\r?\n", head)
        self._separator = b"\n" if is_json else mark or blank
        self._kept = 1 if self._separator is mark else len(self._separator)
        """How much of a separator belongs to the unit before it."""

    def _more(self) -> bool:
        block = next(self._blocks, b"")
        self._held += block
        if len(self._held) > MOST_BYTES // 8:
            raise Uncuttable(f"a line or a document is over {MOST_BYTES // 2**23} MiB, or nothing parts its sentences")
        return bool(block)

    def _take(self, end: int) -> Source:
        name = FolderName(self._name)
        name.files, name.first_lines = [self._name], [2 - self._line]
        data, self._held = self._held[:end], self._held[end:]
        self._line += data.count(b"\n")
        return Source(name, data)

    def about(self, size: int) -> tuple[Source, int | None]:
        """Whole units, and how many. None for the last piece, which takes along any small rest."""
        while len(self._held) < 1.5 * size or (at := self._held.find(self._separator, size, -8)) < 0:
            if not self._more():
                return self._take(len(self._held)), None
        count = self._held.count(self._separator, 0, at + len(self._separator))
        return self._take(at + self._kept), count

    def exactly(self, count: int | None) -> Source:
        while (
            count is None or len(self._held) < 1.2 * SHARD or self._held.count(self._separator) < count
        ) and self._more():
            pass
        found = re.finditer(re.escape(self._separator), self._held)
        last = None if count is None else next(islice(found, count - 1, None), None)
        return self._take(last.start() + self._kept if last else len(self._held))


def shards(streams: Sequence[Stream]) -> Iterator[list[Source]]:
    """A piece of each stream, with as many records, documents or sentences. Their lines are numbered as in the file."""
    first, *others = map(_Cutter, streams)
    size = _FIRST_SHARD
    while True:
        piece, count = first.about(size)
        yield [piece, *(other.exactly(count) for other in others)]
        if count is None:
            return
        size = SHARD
