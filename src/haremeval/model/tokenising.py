"""A document's tokens and sentences: its own if it came with them, else those that `convert` writes."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from haremeval.model.document import Document, Entity
from haremeval.text.positions import Span
from haremeval.text.sentences import sentence_starts, tokens


def _one_reading(document: Document) -> list[Entity]:
    firsts = (next(filter(None, alt.readings), ()) for alt in document.alts)
    return [*document.entities, *(entity for reading in firsts for entity in reading)]


def tokens_of(document: Document, *, tokenised: bool) -> list[Span]:
    """No token crosses an entity's edge."""
    spans = (*document.paragraphs, *document.tokens, *(entity[:2] for entity in _one_reading(document)))
    edges = [edge for span in spans for edge in span]
    return tokens(document.text, edges, at_spaces_only=tokenised or bool(document.tokens))


def sentences_among(document: Document, spans: list[Span], *, tokenised: bool) -> Sequence[Span]:
    """Each sentence's range of these tokens. No sentence ends inside an entity."""
    starts = [start for start, _ in spans]
    breaks = {0, len(spans), *(bisect_left(starts, edge) for paragraph in document.paragraphs for edge in paragraph)}
    if not tokenised and not document.tokens:
        breaks.update(sentence_starts(document.text, spans, lines_matter=not document.paragraphs))
    for entity in _one_reading(document):
        breaks.difference_update(range(bisect_left(starts, entity.start) + 1, bisect_left(starts, entity.end)))
    return list(pairwise(sorted(breaks)))
