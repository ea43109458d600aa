"""Getting an input's bytes, and its text."""

import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, TypeGuard

from haremeval.errors import InputError, UsageError

MOST_BYTES = 256 * 2**20
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""", re.IGNORECASE)
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]
_OFTEN_FALSE = re.compile(r"utf.?(?:8|16|32).*|(?:us.)?ascii|iso.?8859.1|latin.?1|(?:windows|cp).?1252", re.IGNORECASE)


class TooLarge(InputError):
    pass


class Source(NamedTuple):
    """A file held in memory, so that it can be read twice or sent to another machine."""

    name: str
    data: bytes


class Folder(NamedTuple):
    """A folder's files, less the hidden ones, which `hidden` counts."""

    name: str
    files: list[Source]
    hidden: int = 0


def is_path(value: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(value, str | os.PathLike)


def text_beside(path: str | os.PathLike[str]) -> str | None:
    """The `.txt` that is read with a brat `.ann`."""
    stem, extension = os.path.splitext(path)
    return f"{stem}.txt" if extension == ".ann" and os.path.isfile(f"{stem}.txt") else None


def fetch(path: str | os.PathLike[str]) -> Source | Folder:
    """A file or a folder. A brat `.ann` brings the `.txt` beside it."""
    name = os.fspath(path)
    if name != "-" and os.path.isdir(name):
        return _fetch_folder(name)
    if text := text_beside(name):
        return Folder(name, [fetch_file(name), fetch_file(text)])
    return fetch_file(name)


def _fetch_folder(name: str) -> Folder:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read it: {error.strerror}", error.filename)

    files: list[Source] = []
    hidden = size = 0
    for parent, folders, names in os.walk(name, onerror=refuse):
        folders[:] = sorted(folder for folder in folders if not folder.startswith((".", "__")))
        for path in (os.path.join(parent, each) for each in sorted(names)):
            if os.path.basename(path).startswith(".") or not os.path.isfile(path):
                hidden += 1
                continue
            files.append(fetch_file(path))
            size += len(files[-1].data)
            if size > MOST_BYTES:
                raise InputError(f"its files are larger than the limit of {MOST_BYTES // 2**20} MiB", name)
    return Folder(name.rstrip(os.sep) or name, files, hidden)


@contextmanager
def reading_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None)
        problem = f"cannot read it: {reason}" if reason else f"the gzip data is damaged or cut short ({error})"
        raise InputError(problem, name) from None


def fetch_file(path: str | os.PathLike[str]) -> Source:
    """Read a file, or standard input for `-`."""
    name = os.fspath(path)
    if name != "-":
        with reading_errors(name), open(name, "rb") as stream:
            return source_in(stream, name)
    if sys.stdin is None:
        raise InputError("standard input is closed", "<stdin>")
    return source_in(sys.stdin.buffer, "<stdin>")


def source_in(stream: IO[bytes], name: str) -> Source:
    """With gzip undone."""
    with reading_errors(name):
        data = _bounded(stream.read, name)
        if data.startswith(b"\x1f\x8b"):
            import gzip
            import io

            data = _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)).read, name)
    return Source(name, data)


def _bounded(read: Callable[[int], bytes], name: str) -> bytes:
    pieces: list[bytes] = []
    piece_size = 16 * 2**20
    while piece := read(piece_size):
        pieces.append(piece)
        if len(pieces) * piece_size > MOST_BYTES:
            raise TooLarge(
                f"it is larger than the limit of {MOST_BYTES // 2**20} MiB for a file that is read whole", name
            )
    return b"".join(pieces)


def decode(source: Source, choices: tuple[str, ...] = ()) -> str:
    """The text, in the encoding that `choices` (`NAME` or `FILE=NAME`) or an XML declaration names.

    With neither, it is Unicode or else Windows-1252. Files are saved anew among those without their
    declaration being changed, so a declaration of one of them says no more than that.
    """
    from charset_normalizer import from_bytes

    name, data = source
    by_file = {file: encoding for file, _, encoding in (choice.rpartition("=") for choice in choices)}
    given = by_file.get(name) or by_file.get(os.path.dirname(name)) or by_file.get("")
    declared = found[1].decode() if (found := _DECLARATION.match(data)) else ""
    named = given or ("" if _OFTEN_FALSE.fullmatch(declared) else declared)
    try:
        if named:
            text = data.decode(named)
        else:
            # With no sample to judge, it takes the first of these in which every byte is valid.
            matches = from_bytes(
                data, steps=1, chunk_size=1, threshold=float("inf"), cp_isolation=_USUAL, preemptive_behaviour=False
            )
            text = str(matches.best() or "\0") if data else ""
    except LookupError:
        if given:
            raise UsageError(f"unknown encoding {given!r}") from None
        raise InputError(f"it declares the unknown encoding {named!r}; see --encoding", name, 1) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"its encoding is not {named}; name the real one with --encoding", name, line) from None
    if (at := text.find("\0")) >= 0:
        problem = f"this is not text in {named or 'UTF-8, UTF-16 or Windows-1252'}; --encoding names another"
        raise InputError(problem, name, text.count("\n", 0, at) + 1)
    text = text.removeprefix("\ufeff")
    return text if "\n" in text else text.replace("\r", "\n")
