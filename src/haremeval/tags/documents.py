"""From tokens and their entities to the document model."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise

import numpy as np

from haremeval.model.document import Collection, Document
from haremeval.model.labels import parse_labels
from haremeval.model.packed import Packed, Spans
from haremeval.tags.decoder import Chunks
from haremeval.tags.tagged import BLANK, DocumentMark, Settled, Tagged
from haremeval.text.joined import Joined, running_total
from haremeval.text.positions import Span
from haremeval.text.words import holds

_IN_TREEBANK = re.compile("-(?:LRB|RRB|LSB|lrb|rrb)-")
_LINE = re.compile("[^\n]+")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = {**_BRACKETS, "``": '"', "''": '"', "\\/": "/", "\\*": "*"}
_ESCAPE = r"-[LR][RSC]B-|-[lr][rsc]b-|(?<!\S)(?:``|'')(?!\S)|\\[/*]"


def _is_treebank(text: str) -> bool:
    return bool(_IN_TREEBANK.search(text)) or holds(text, "``")


def _plain(text: str, *, is_treebank: bool) -> str:
    if is_treebank:
        text = re.sub(_ESCAPE, lambda found: _ESCAPES[found[0].upper()], text)
    return text.replace("▁", BLANK)


def unescaped(text: str) -> str:
    """Lines of tokens without Treebank's escapes, if they have any, and without SentencePiece's `▁`."""
    return _plain(text, is_treebank=_is_treebank(text))


def _confidences(tagged: Tagged, chunks: Chunks) -> list[float] | None:
    """An entity's is the mean of its tokens', as in a Hugging Face pipeline."""
    if not tagged.confidences or tagged.lines is None:
        return None
    each = iter(tagged.confidences(tagged.lines[chunks.tokens()]))
    return [round(sum(islice(each, size)) / size, 12) for size in (chunks.ends - chunks.starts).tolist()]


def _merged(layers: Sequence[Chunks]) -> Chunks:
    """In the order of their starts, with only the labels that are used."""
    labels = sorted({each.labels[code] for each in layers for code in np.bincount(each.codes).nonzero()[0].tolist()})
    numbers = {label: number for number, label in enumerate(labels)}
    codes = [np.array([numbers.get(label, 0) for label in each.labels], np.intp)[each.codes] for each in layers]
    starts, ends = (np.concatenate([each[side] for each in layers]) for side in (0, 1))
    merged = Chunks(starts, ends, np.concatenate(codes), labels)
    return merged if len(layers) == 1 else merged.only(starts.argsort(kind="stable"))


class _Documents:
    """Those of some tags. Words are parted by spaces, and sentences by line ends."""

    def __init__(self, tagged: Tagged, chunks: Chunks) -> None:
        self._tagged, self._chunks = tagged, chunks
        marks, count = tagged.marks, len(tagged.bounds) - 1
        self._firsts = [*(mark.first_sentence for mark in marks), count] if marks else range(count + 1)
        self._written = self._texts(tagged.sentences)
        whole = "\n".join(tagged.sentences)
        is_treebank = _is_treebank(whole)
        plain = _plain(whole, is_treebank=is_treebank)
        self.unescaped = is_treebank if is_treebank or any(holds(whole, sign) for sign in _ESCAPES) else None
        self._plain = self._written if plain == whole else self._texts(plain.split("\n"))

    def _texts(self, sentences: list[str]) -> list[str]:
        if not self._tagged.marks:
            return sentences
        return ["\n".join(filter(None, sentences[first:last])) for first, last in pairwise(self._firsts)]

    def metadata(self) -> list[Mapping[str, str]]:
        return [mark.metadata for mark in self._tagged.marks] or [{}] * len(self._plain)

    def packed(self) -> Packed:
        tagged, chunks, joined = self._tagged, self._chunks, Joined(self._plain)
        gaps = ((joined.codes == ord(" ")) | (joined.codes == ord("\n"))).nonzero()[0]
        firsts = tagged.bounds[self._firsts]
        bounds = chunks.starts.searchsorted(firsts)
        # A document with no token still has its gap.
        skipped, origins = (
            each[:-1].repeat(np.diff(bounds)) for each in (running_total(np.diff(firsts) == 0), joined.origins)
        )
        lines = np.zeros_like(chunks.starts) if tagged.lines is None else tagged.lines[chunks.starts]
        edges = gaps[chunks.starts + skipped] + 1 - origins, gaps[chunks.ends + skipped] - origins
        spans = Spans(bounds, *edges, chunks.codes, list(map(parse_labels, chunks.labels)), lines)
        ids = [mark.id for mark in tagged.marks] or [None] * len(self._plain)
        lends = self._plain is self._written and not any(mark.written for mark in tagged.marks)
        return Packed(ids, self._plain, self.metadata, spans, self.unpack, lends=lends).changed(joined=joined)

    def unpack(self, packed: Packed) -> list[Document]:
        tagged, chunks, spans = self._tagged, self._chunks, packed.spans
        wording = tagged.own_wording and map(tagged.own_wording, chunks.starts.tolist(), chunks.ends.tolist())
        entities = spans.by_document(spans.entities(None, wording, _confidences(tagged, chunks)))
        marks = tagged.marks or [DocumentMark(row, None, line) for row, line in enumerate(tagged.sentence_lines())]
        return [
            Document(
                id=mark.id,
                text=text,
                entities=own,
                paragraphs=_paragraphs(text),
                metadata=mark.metadata,
                line=mark.line,
                written=mark.written or (written if written != text else None),
            )
            for mark, text, written, own in zip(marks, self._plain, self._written, entities)
        ]


def _paragraphs(text: str) -> list[Span]:
    if "\n" not in text:
        return [(0, len(text))] if text else []
    return [found.span() for found in _LINE.finditer(text)]


def collection_of(tagged: Tagged, settled: Settled) -> Collection:
    documents = _Documents(tagged, _merged(settled.layers))
    tagging = settled.tagging()._replace(unescaped=documents.unescaped)
    origin = tagged.origin.noting(*settled.notices)
    return Collection(origin, documents.packed(), tagging=tagging, of_sentences=not tagged.marks)
