"""The shortcut for spans: two sides of flat entities on the very same texts need no aligning."""

from collections.abc import Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple
from unicodedata import is_normalized

import numpy as np

from haremeval.align.gold import NO_ALTS, document_digest
from haremeval.model.document import Collection, Document, Entity, Labels
from haremeval.model.labels import parse_labels, show
from haremeval.tags.decoder import Chunks, Ints

_text, _id, _entities = attrgetter("text"), attrgetter("id"), attrgetter("entities")
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


class FlatSpans(NamedTuple):
    """Offsets are in the ink of all the texts end to end. `starts` has each document's first."""

    gold: Chunks
    run: Chunks
    starts: Ints
    digests: list[int]
    entities: tuple[list[Entity], list[Entity]]


def _are_plain(documents: Sequence[Document]) -> bool:
    has_more = any(map(attrgetter("alts"), documents)) or any(map(attrgetter("omitted"), documents))
    return not has_more and all(map(attrgetter("has_text"), documents))


def _chunks(documents: Sequence[Document], entities: list[Entity], origins: Ints, spaces: Ints) -> Chunks | None:
    """None unless each has one label, and no two overlap."""
    if not entities:
        return None
    starts, ends, written, _, _, mentions, _, gaps = zip(*entities)
    distinct: list[Labels] = sorted(set(written), key=show)
    if any(mentions) or any(gaps) or any(len(each) != 1 or parse_labels(show(each)) != each for each in distinct):
        return None
    base = origins[:-1].repeat(np.fromiter(map(len, map(_entities, documents)), np.intp, len(documents)))
    first, last = (np.fromiter(each, np.intp, len(base)) + base for each in (starts, ends))
    first, last = first - spaces.searchsorted(first), last - spaces.searchsorted(last)
    codes = np.fromiter(
        map({each: code for code, each in enumerate(distinct)}.__getitem__, written), np.intp, len(base)
    )
    chunks = Chunks(first, last, codes, list(map(show, distinct))).only(first.argsort(kind="stable"))
    return chunks if (chunks.starts < chunks.ends).all() and (chunks.ends[:-1] <= chunks.starts[1:]).all() else None


def _digests(gold: Chunks, starts: Ints) -> list[int]:
    bounds = gold.starts.searchsorted(starts)
    origins = starts[:-1].repeat(np.diff(bounds))
    first, last = ((each - origins).astype("<u8").tobytes() for each in (gold.starts, gold.ends))
    labels = list(map(gold.labels.__getitem__, gold.codes.tolist()))
    return [
        document_digest(NO_ALTS, first[8 * low : 8 * high] + last[8 * low : 8 * high], labels[low:high])
        for low, high in pairwise(bounds.tolist())
    ]


def flat_spans(gold: Collection, run: Collection) -> FlatSpans | None:
    ours, theirs = gold.documents, run.documents
    texts, names = list(map(_text, ours)), list(map(_id, ours))
    is_same = names == list(map(_id, theirs)) and texts == list(map(_text, theirs))
    are_distinct = not any(names) or (None not in names and len(set(names)) == len(names))
    if not is_same or not are_distinct or gold.tagging or not _are_plain(ours) or not _are_plain(theirs):
        return None
    whole = "\n".join(texts)
    try:
        codes = np.frombuffer(whole.encode("latin-1"), np.uint8)
    except UnicodeEncodeError:
        if not is_normalized("NFC", whole):
            return None
        codes = np.frombuffer(whole.encode("utf-32-le", "surrogatepass"), "<u4").clip(max=len(_IS_SPACE) - 1)
    spaces = _IS_SPACE[codes].nonzero()[0]
    origins = np.fromiter(chain([-1], map(len, texts)), np.intp, len(texts) + 1).cumsum() + np.arange(1, len(texts) + 2)
    entities = list(chain.from_iterable(map(_entities, ours))), list(chain.from_iterable(map(_entities, theirs)))
    wanted, given = _chunks(ours, entities[0], origins, spaces), _chunks(theirs, entities[1], origins, spaces)
    if not wanted or not given:
        return None
    starts = origins - spaces.searchsorted(origins)
    return FlatSpans(wanted, given, starts[:-1], _digests(wanted, starts), entities)
