"""The gold's hash for the signature, from its shards."""

from array import array
from collections.abc import Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from zlib import crc32

import numpy as np

from haremeval.align.gold import digest_of
from haremeval.tags.decoder import Chunks
from haremeval.text.joined import Ints

Annotations = tuple[Chunks, Ints] | Sequence[int]
"""A shard's tags with the bounds of their sentences, or the hash of each of its documents."""


class GoldHash:
    """The hash that the whole gold would have. Tags wait on disk until every label is known."""

    def __init__(self, stack: ExitStack) -> None:
        self._documents = array("I")
        self._files = [stack.enter_context(TemporaryFile()) for _ in range(4)]  # noqa: SIM115
        self._labels: dict[str, int] = {}
        self._tokens = 0

    def add(self, of_gold: Annotations) -> None:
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
            return digest_of(np.sort(self._documents).tolist())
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
