"""From tokens and their entities to the document model."""

import re
from array import array
from collections.abc import Iterable
from itertools import accumulate, islice, pairwise, repeat
from operator import add, itemgetter

from haremeval.model.document import Collection, Document, Entity
from haremeval.model.labels import parse_labels
from haremeval.tags.decoder import Chunks
from haremeval.tags.tagged import BLANK, DocumentMark, Settled, Tagged

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = {**_BRACKETS, "``": '"', "''": '"', "\\/": "/", "\\*": "*"}
_ESCAPE = r"-[LR][RSC]B-|-[lr][rsc]b-|(?<!\S)(?:``|'')(?!\S)|\\[/*]"


def unescaped(text: str) -> str:
    """Lines of tokens without Treebank's escapes, if they have any, and without SentencePiece's `▁`."""
    if any(sign in text for sign in ("-LRB-", "-RRB-", "-LSB-", "-lrb-", "-rrb-", "``")):
        text = re.sub(_ESCAPE, lambda found: _ESCAPES[found[0].upper()], text)
    return text.replace("▁", BLANK)


def _confidences(tagged: Tagged, chunks: Chunks) -> Iterable[float | None]:
    """An entity's is the mean of its tokens', as in a Hugging Face pipeline."""
    if not tagged.confidences or tagged.lines is None:
        return repeat(None)
    each = iter(tagged.confidences(tagged.lines[chunks.tokens()]))
    return [round(sum(islice(each, size)) / size, 12) for size in (chunks.ends - chunks.starts).tolist()]


def collection_of(tagged: Tagged, settled: Settled) -> Collection:
    """Documents whose words are parted by spaces, and whose sentences by line ends."""
    written = tagged.sentences
    sentences = unescaped("\n".join(written)).split("\n") if written else []
    bounds = tagged.bounds.tolist()
    widths = (map(len, sentence.split(" ")) for sentence in sentences if sentence)
    at = array("q", accumulate(map(add, (size for each in widths for size in each), repeat(1)), initial=0))
    marks = tagged.marks or [DocumentMark(row, None, tagged.line_of(row)) for row in range(len(sentences))]
    firsts = [*(mark.first_sentence for mark in marks), len(sentences)]
    entities: list[list[Entity]] = [[] for _ in marks]
    for chunks in settled.layers:
        labels = list(map(parse_labels, chunks.labels))
        lines = [0] * len(chunks.starts) if tagged.lines is None else tagged.lines[chunks.starts].tolist()
        found = list(
            zip(
                chunks.starts.tolist(), chunks.ends.tolist(), chunks.codes.tolist(), lines, _confidences(tagged, chunks)
            )
        )
        before = chunks.starts.searchsorted(tagged.bounds[firsts]).tolist()
        wording = tagged.own_wording
        for own, first, (low, high) in zip(entities, firsts, pairwise(before)):
            origin = at[bounds[first]]
            own += [
                Entity(
                    at[a] - origin,
                    at[b] - origin - 1,
                    labels[code],
                    line,
                    mention=wording and wording(a, b),
                    confidence=confidence,
                )
                for a, b, code, line, confidence in found[low:high]
            ]
    documents = []
    for mark, own, (first, last) in zip(marks, entities, pairwise(firsts)):
        origin = at[bounds[first]]
        text, as_written = ("\n".join(filter(None, each[first:last])) for each in (sentences, written))
        rows = pairwise(bounds[first : last + 1])
        documents.append(
            Document(
                id=mark.id,
                text=text,
                entities=own if len(settled.layers) == 1 else sorted(own, key=itemgetter(0)),
                paragraphs=[(at[a] - origin, at[b] - origin - 1) for a, b in rows if a < b],
                metadata=mark.metadata,
                line=mark.line,
                written=mark.written or (as_written if as_written != text else None),
            )
        )
    origin_noted = tagged.origin.noting(*settled.notices)
    return Collection(origin_noted, documents, tagging=settled.tagging(), of_sentences=not tagged.marks)
