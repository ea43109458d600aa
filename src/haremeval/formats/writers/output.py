"""Writing a file whole or not at all, and never over an input."""

import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator

from haremeval.errors import InputError, UsageError
from haremeval.formats.source import is_path, text_beside

_GZIP = 16 + zlib.MAX_WBITS
PathLike = str | os.PathLike[str]


def _is_or_holds(source: str | os.PathLike[str], path: PathLike) -> bool:
    """Whether an output is this input, the file behind standard input, or a file of this folder."""
    try:
        target = os.stat(path)
        if not stat.S_ISREG(target.st_mode):
            return False
        if os.fspath(source) == "-":
            return os.path.samestat(target, os.fstat(sys.stdin.fileno()))
        is_inside = os.path.realpath(path).startswith(os.path.join(os.path.realpath(source), ""))
        files = filter(None, (source, text_beside(source)))
        return is_inside or any(os.path.samestat(target, os.stat(file)) for file in files)
    except (OSError, ValueError, AttributeError):
        return False


def refuse_overwrite(path: PathLike, inputs: Iterable[object]) -> None:
    for each in inputs if os.fspath(path) != "-" else ():
        if is_path(each) and _is_or_holds(each, path):
            raise UsageError(f"the output {os.fspath(path)} would overwrite the input {os.fspath(each)}")


def write_out(data: bytes) -> None:
    """To standard output. An unbuffered stream may take only part of what it is given."""
    sys.stdout.flush()
    left = memoryview(data)
    while left:
        left = left[sys.stdout.buffer.write(left) or 0 :]


def _gzipped(blocks: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(9, wbits=_GZIP)
    yield from map(packer.compress, blocks)
    yield packer.flush()


def write_whole(path: PathLike, content: str | Iterable[bytes]) -> None:
    """UTF-8, gzipped if the name ends in `.gz`; `-` is standard output."""
    name = os.fspath(path)
    data = [content.encode(errors="replace")] if isinstance(content, str) else content
    if name == "-":
        for block in data:
            write_out(block)
        return
    data = _gzipped(data) if name.endswith(".gz") else data
    try:
        if os.path.exists(name) and not os.path.isfile(name):
            # A device or a pipe cannot be replaced.
            with open(name, "wb") as stream:
                stream.writelines(data)
        else:
            _replace(os.path.realpath(name), data)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", name) from None


def _replace(target: str, data: Iterable[bytes]) -> None:
    draft = os.path.join(os.path.dirname(target), f".haremeval-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            stream.writelines(data)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
