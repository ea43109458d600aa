"""Writing a file whole or not at all, and never over an input."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable

from haremeval.errors import InputError, UsageError

PathLike = str | os.PathLike[str]


def refuse_overwrite(path: PathLike, inputs: Iterable[object]) -> None:
    for each in inputs:
        if (
            isinstance(each, str | os.PathLike)
            and all(map(os.path.exists, (path, each)))
            and os.path.samefile(path, each)
        ):
            raise UsageError(f"the output {os.fspath(path)} would overwrite the input {os.fspath(each)}")


def write_whole(path: PathLike, text: str) -> None:
    """UTF-8, gzipped if the name ends in `.gz`; `-` is standard output."""
    name = os.fspath(path)
    data = text.encode(errors="replace")
    if name == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    if name.endswith(".gz"):
        data = gzip.compress(data, mtime=0)
    try:
        if os.path.exists(name) and not os.path.isfile(name):
            # A device or a pipe cannot be replaced.
            with open(name, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(name), data)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", name) from None


def _replace(target: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(target), f".haremeval-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
