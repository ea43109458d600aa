"""Tokens and sentences, good enough to train a tagger on Portuguese."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from haremeval.text.positions import Span

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|[\w\u0300-\u036f]+|\.{2,}|\S")
_CHUNK = re.compile(r"\S+")
_ENDS = frozenset(".!?…")
_CLOSERS = frozenset("\"'”’»)]")
_CONTINUES = frozenset(",;:.!?…")
_TITLES = (
    "al apt art arts av cap cf cia dr dra drs eng ex exa exma exmo fig fl fls gen inc jr mr mrs nº pag pe "
    "pp prof profa pág sr sra srs srta st sta sto tel vol vs"
)
_ABBREVIATIONS = frozenset(_TITLES.split())


def tokens(text: str, cuts: Iterable[int], *, at_spaces_only: bool = False) -> list[Span]:
    """Token spans, none of which crosses one of the `cuts`."""
    pattern = _CHUNK if at_spaces_only else _TOKEN
    edges = sorted({0, len(text), *cuts})
    return [token.span() for start, end in pairwise(edges) for token in pattern.finditer(text, start, end)]


def sentence_starts(text: str, spans: list[Span], *, lines_matter: bool) -> Iterator[int]:
    """The index of each token that seems to open a sentence, the first aside."""
    words = [text[start:end] for start, end in spans]
    ended = False
    for index in range(1, len(spans)):
        before, word = words[index - 1], words[index]
        if before[0] in _ENDS:
            stem = words[index - 2] if index > 1 and spans[index - 2][1] == spans[index - 1][0] else ""
            initial = len(stem) == 1 and stem.isalpha() and stem != "é"
            ended = before != "." or not (initial or stem.lower() in _ABBREVIATIONS)
        elif before not in _CLOSERS:
            ended = False
        gap = text[spans[index - 1][1] : spans[index][0]]
        if not gap or word[0].islower() or word[0] in _CONTINUES or word in "”’»)]":
            continue
        # A line that stops on a short lower-case word or a comma was wrapped, not finished.
        wrapped = before == "," or (before.islower() and len(before) <= 3)
        if ended or (lines_matter and "\n" in gap and not wrapped):
            ended = False
            yield index
