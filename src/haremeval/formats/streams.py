"""Large files, read a block at a time or, failing that, whole."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO, Any, TypeVar

from haremeval.errors import FolderName, HaremevalError, InputError
from haremeval.formats.source import MOST_BYTES, Source, TooLarge, is_path, reading_errors, source_in

Outcome = TypeVar("Outcome")
LARGE = 8 * 2**20
_GZIP_RATIO = 4


class Uncuttable(Exception):
    """Why the files must be read whole."""


class ShardName(FolderName):
    """That of a piece of a file, whose lines are numbered as in the whole."""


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
            real = os.path.realpath(self.name)
            is_plain = path != "-" and not self._is_gzip and os.path.isfile(real) and not real.startswith("/dev/")
        self.path = real if is_plain else None
        """Where another process on this machine finds the same bytes."""
        self.likely_size = self.size * (_GZIP_RATIO if self._is_gzip else 1)

    def whole(self) -> Source:
        self._file.seek(0)
        return source_in(self._file, self.name)

    @property
    def position(self) -> int:
        return self._file.tell()

    def blocks(self, size: int) -> Iterator[bytes]:
        import gzip

        self._file.seek(0)
        data = gzip.GzipFile(fileobj=self._file, mode="rb") if self._is_gzip else self._file
        with reading_errors(self.name):
            yield from iter(lambda: data.read(size), b"")


def sharded_or_whole(
    paths: Sequence[Any], work: Callable[[Mapping[Any, Stream]], Outcome]
) -> tuple[Outcome | None, dict[Any, Source]]:
    """What `work` makes of the files; or, where they are small or `Uncuttable`, each of them whole."""
    with ExitStack() as stack:
        streams, why = {path: Stream(path, stack) for path in dict.fromkeys(paths)}, None
        try:
            if any(stream.likely_size >= LARGE for stream in streams.values()):
                return work(streams), {}
        except Uncuttable as error:
            why = error.args[0]
        try:
            return None, {path: stream.whole() for path, stream in streams.items()}
        except TooLarge as error:
            if isinstance(why, HaremevalError):
                raise why from None
            raise InputError(f"{error.problem}, as these must be: {why}", error.file) from None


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
