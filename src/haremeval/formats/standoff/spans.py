"""What the stand-off dialects share."""

import itertools
import re

from haremeval.formats.dialect import Layer, Marked
from haremeval.formats.offsets import with_offsets_settled
from haremeval.formats.options import ReadOptions
from haremeval.model.document import Collection


def layer_of(collection: Collection, name: str = "its entities", *keys: str) -> Layer:
    def read(options: ReadOptions) -> Marked:
        return with_offsets_settled(collection, options)

    return Layer(name, keys, read)


def fragments_in(written: str) -> tuple[int, int, tuple[tuple[int, int], ...]] | None:
    """The start, end and gaps of `3 7;9 12`, or of `3~7,9~12`."""
    parts = [re.fullmatch(r"\s*(\d{1,15})[ ~](\d{1,15})\s*", part) for part in re.split("[;,]", written)]
    spans = sorted((int(part[1]), int(part[2])) for part in parts if part)
    if len(spans) < len(parts):
        return None
    start = spans[0][0]
    return (
        start,
        spans[-1][1],
        tuple((a[1] - start, b[0] - start) for a, b in itertools.pairwise(spans) if a[1] < b[0]),
    )
