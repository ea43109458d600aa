"""Flattened documents out, a sentence at a time: CoNLL, JSON tokens with tags, or bare text."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from haremeval.model.document import Collection, Document
from haremeval.model.labels import show
from haremeval.model.tokenising import sentences_among, tokens_of
from haremeval.text.json_text import to_json

# The prefixes of a lone token and of a first, middle and last one. A second letter is for where another
# entity with the same label touches that side.
_PREFIXES = {
    "IOB2": "B B I I",
    "IOBES": "S B I E",
    "BILOU": "U B I L",
    "BMES": "S B M E",
    "IOE2": "E I I E",
    "IO": "I I I I",
    "IOB1": "IB IB I I",
    "IOE1": "IE I I IE",
}


class Sentence(NamedTuple):
    text: str
    words: list[str]
    tags: list[str]


def sentences(document: Document, scheme: str, *, tokenised: bool) -> Iterator[Sentence]:
    text, spans = document.text, tokens_of(document, tokenised=tokenised)
    starts = [start for start, _ in spans]
    chunks = [(bisect_left(starts, e.start), bisect_left(starts, e.end), show(e.labels)) for e in document.entities]
    ranges = sentences_among(document, spans, tokenised=tokenised)
    tags = ["O"] * len(spans)
    lone, opening, middle, closing = _PREFIXES[scheme].split()
    twin_edges = {a[1] for a, b in pairwise(chunks) if a[1] == b[0] and a[2] == b[2]} - {first for first, _ in ranges}
    for first, last, label in chunks:
        prefixes = [lone] if last - first == 1 else [opening, *[middle] * (last - first - 2), closing]
        touched = (first if scheme == "IOB1" else last) in twin_edges
        tags[first:last] = [f"{prefix[-1 if touched else 0]}-{label}" for prefix in prefixes]
    for first, last in ranges:
        words = [text[start:end] for start, end in spans[first:last]]
        yield Sentence(" ".join(text[spans[first][0] : spans[last - 1][1]].split()), words, tags[first:last])


def _heading(collection: Collection, document: Document) -> str:
    if document.id:
        return f"# doc_id = {' '.join(document.id.split())}\n"
    return "" if collection.of_sentences else "-DOCSTART-\tO\n\n"


def write_conll(collection: Collection, scheme: str) -> Iterator[str]:
    for document in collection.documents:
        yield _heading(collection, document)
        for sentence in sentences(document, scheme, tokenised=bool(collection.tagging)):
            yield "\n".join([*map("\t".join, zip(sentence.words, sentence.tags)), "\n"])


def write_tokens(collection: Collection, scheme: str) -> Iterator[str]:
    for document in collection.documents:
        identifier = {"doc_id": document.id} if document.id else {}
        for sentence in sentences(document, scheme, tokenised=bool(collection.tagging)):
            yield to_json({**identifier, "tokens": sentence.words, "ner_tags": sentence.tags}) + "\n"


def write_text(collection: Collection, scheme: str) -> Iterator[str]:
    for document in collection.documents:
        yield _heading(collection, document) if document.id else ""
        for sentence in sentences(document, scheme, tokenised=bool(collection.tagging)):
            yield sentence.text + "\n"
        yield "" if collection.of_sentences else "\n"
