"""What a test set shares with the training data: entities' wordings, and whole sentences."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from haremeval.model.document import Collection
from haremeval.model.tokenising import sentences_among, tokens_of
from haremeval.text.positions import ink_of

SEEN, UNSEEN = "seen", "unseen"
_EDGES = re.compile(r"\A[\W_]+|(?<=[^\W_])[\W_]+\Z")


class Leakage(NamedTuple):
    """How many sentences the gold has, and how many of those the training data has too."""

    sentences: int
    in_training: int


class Training(NamedTuple):
    wordings: frozenset[str]
    sentences: frozenset[str]

    def __str__(self) -> str:
        return f"{crc32(ascii(sorted(self.wordings)).encode()):08x}"

    def slice_of(self, wording: str) -> str:
        return SEEN if _key(wording) in self.wordings else UNSEEN

    def leakage(self, gold: Collection) -> Leakage:
        own = list(_sentences(gold))
        return Leakage(len(own), sum(map(self.sentences.__contains__, own)))


def _key(wording: str) -> str:
    """Without spacing, or punctuation at the edges, which tokenizers and measures treat differently."""
    ink = ink_of(wording)
    return _EDGES.sub("", ink) or ink


def _sentences(collection: Collection) -> Iterator[str]:
    for document in collection.documents:
        text = document.text
        if collection.tagging:
            yield from filter(None, map(ink_of, text.split("\n")))
            continue
        spans = tokens_of(document, tokenised=False)
        ranges = sentences_among(document, spans, tokenised=False)
        yield from (ink_of(text[spans[first][0] : spans[last - 1][1]]) for first, last in ranges)


def training_of(collections: Sequence[Collection]) -> Training:
    documents = [document for collection in collections for document in collection.documents]
    wordings = (_key(document.wording(entity)) for document in documents for entity in document.scored_entities())
    return Training(frozenset(wordings), frozenset(each for own in collections for each in _sentences(own)))
