"""Getting an input's bytes, and its text."""

import json
import os
import re
import sys
from typing import BinaryIO, NamedTuple

from haremeval.errors import InputError, UsageError

MOST_BYTES = 256 * 2**20
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""", re.IGNORECASE)
_FIRST_HAREM = re.compile(rb"(?!\xef\xbb\xbf)[^<]*<DOC>\s*<DOCID>", re.IGNORECASE)


class Source(NamedTuple):
    """An input held in memory, so that it can be read twice or sent to another machine."""

    name: str
    data: bytes


def fetch(path: str | os.PathLike[str]) -> Source:
    """Read a file, or standard input for `-`, and undo gzip."""
    name = os.fspath(path)
    try:
        if name == "-":
            name = "<stdin>"
            data = _bounded(sys.stdin.buffer, name)
        else:
            with open(name, "rb") as stream:
                data = _bounded(stream, name)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", name) from None
    return Source(name, _gunzip(data, name) if data.startswith(b"\x1f\x8b") else data)


def _bounded(stream: BinaryIO, name: str) -> bytes:
    pieces: list[bytes] = []
    piece_size = 16 * 2**20
    while piece := stream.read(piece_size):
        pieces.append(piece)
        if len(pieces) * piece_size > MOST_BYTES:
            raise InputError(f"it is larger than the limit of {MOST_BYTES // 2**20} MiB", name)
    return b"".join(pieces)


def _gunzip(data: bytes, name: str) -> bytes:
    import gzip
    import io
    import zlib

    try:
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), name)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged or cut short ({error})", name) from None


def encoding_for(name: str, choices: tuple[str, ...]) -> str | None:
    """The `--encoding` that applies to a file: its own `FILE=NAME`, or else a plain `NAME`."""
    by_file = {file: encoding for file, _, encoding in (choice.rpartition("=") for choice in choices)}
    return by_file.get(name) or by_file.get("")


def decode(source: Source, encoding: str | None = None) -> str:
    """The text, in the given encoding, or the one that the file or its format states, or Unicode."""
    name, data = source
    declared = _DECLARATION.match(data)
    stated = declared[1].decode() if declared else "ISO-8859-1" if _FIRST_HAREM.match(data) else None
    chosen = encoding or stated or json.detect_encoding(data)
    try:
        text = data.decode(chosen)
    except LookupError:
        if encoding:
            raise UsageError(f"unknown encoding {encoding!r}") from None
        raise InputError(f"it declares the unknown encoding {chosen!r}; see --encoding", name, 1) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        advice = f"name the real one, as in --encoding {name}=cp1252"
        raise InputError(f"its encoding is not {chosen}; {advice}", name, line) from None
    if len(text) == len(data) and not text.isascii() and (line := _first_utf8_line(data)):
        problem = f"its encoding is UTF-8, not {chosen}, which garbles its accents"
        raise InputError(f"{problem}; pass --encoding {name}=utf-8", name, line)
    if (at := text.find("\0")) >= 0:
        problem = f"this is a binary file, or its encoding is not {chosen} (see --encoding)"
        raise InputError(problem, name, text.count("\n", 0, at) + 1)
    text = text.removeprefix("\ufeff")
    return text if "\n" in text else text.replace("\r", "\n")


def _first_utf8_line(data: bytes) -> int:
    """The line of the first accent if the bytes are valid UTF-8, as real Latin-1 never is; else 0."""
    try:
        lines = data.decode().split("\n")
    except UnicodeDecodeError:
        return 0
    return next((number for number, line in enumerate(lines, 1) if not line.isascii()), 0)
