"""What each placeholder, such as `<unk>`, stands for in the text that it was made from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from haremeval.text.positions import Span
from haremeval.text.subsequence import common_stretches
from haremeval.text.words import atoms, loose

PLACEHOLDER = re.compile(
    r"(?=[<\[\-@$_HU⁇])(?:(?i:[<\[$](?:unk|unknown|oov|mask|url|user|num|number|email)[>\]$])"
    r"|-(?:UNK|[LR][RSC]B)-|\b(?:_?UNK_?|HTTPURL)\b|@USER\b|⁇)"
)
_CLUES = ("<", "[", "$", "UNK", "B-", "HTTPURL", "@USER", "⁇")
_MOST_WORDS = 3
"""That one placeholder may stand for."""

Edit = tuple[int, int, str]
"""A span, and what to write in its place."""
Key = Callable[[str], str]


def has_placeholders(text: str) -> bool:
    return any(clue in text for clue in _CLUES) and PLACEHOLDER.search(text) is not None


def known_words(text: str, key: Key = loose) -> list[str]:
    """The words and symbols beside the placeholders."""
    text = PLACEHOLDER.sub(" ", text)
    return [word for start, end in atoms(text) if (word := key(text[start:end]))]


def _atoms(text: str) -> tuple[list[Span], set[Span]]:
    masks = {found.span() for found in PLACEHOLDER.finditer(text)}
    blanked = PLACEHOLDER.sub(lambda found: " " * len(found[0]), text) if masks else text
    return sorted([*atoms(blanked), *masks]), masks


def fills(source: str, target: str, key: Key = loose) -> list[Edit]:
    """For the placeholders of `source`, in order, the target's wording in their place."""
    (ours, masks), (theirs, _) = _atoms(source), _atoms(target)
    keys = ([key(text[a:b]) for a, b in spans] for text, spans in ((source, ours), (target, theirs)))
    edits: list[Edit] = []
    at = other = 0
    for start, other_start, size in [*common_stretches(*keys, replacing=True), (len(ours), len(theirs), 0)]:
        gap = ours[at:start]
        if other < other_start and not masks.isdisjoint(gap):
            edits += _share_out(source, gap, masks, target[theirs[other][0] : theirs[other_start - 1][1]], key)
        at, other = start + size, other_start + size
    return edits


def _share_out(source: str, gap: list[Span], masks: set[Span], wording: str, key: Key) -> Iterator[Edit]:
    """Words beside the placeholders keep their own part of the wording."""
    first = next(index for index, span in enumerate(gap) if span in masks)
    last = next(index for index in range(len(gap), 0, -1) if gap[index - 1] in masks)
    head, tail = ("".join(source[a:b] for a, b in part) for part in (gap[:first], gap[last:]))
    if head:
        wording = wording[len(head) :] if key(wording[: len(head)]) == key(head) else _but_first(wording)
    if tail:
        is_there = key(wording[-len(tail) :]) == key(tail)
        wording = wording[: -len(tail)] if is_there else _but_first(wording[::-1])[::-1]
    gap, parts = gap[first:last], wording.split()
    if len(parts) < len(gap):
        parts = [wording[start:end] for start, end in atoms(wording)]
    elif len(parts) > _MOST_WORDS * len(gap):
        return
    for index, span in enumerate(gap):
        own = parts[index * len(parts) // len(gap) : (index + 1) * len(parts) // len(gap)]
        if own and span in masks:
            yield *span, " ".join(own)


def _but_first(wording: str) -> str:
    return "".join(wording.split(None, 1)[1:])


def edited(text: str, edits: Sequence[Edit], spans: Sequence[Span] = ()) -> tuple[str, list[Span]]:
    """The text after these edits, which are in order, and where the spans then stand."""
    pieces: list[str] = []
    at = 0
    for start, end, wording in edits:
        pieces += text[at:start], wording
        at = end
    ends = [end for _, end, _ in edits]
    growth = list(accumulate((len(wording) - end + start for start, end, wording in edits), initial=0))

    def moved(offset: int, *, is_end: bool) -> int:
        done = bisect_right(ends, offset)
        if done < len(edits) and edits[done][0] < offset:
            return ends[done] + growth[done + 1] if is_end else edits[done][0] + growth[done]
        return offset + growth[done]

    return "".join(pieces) + text[at:], [(moved(a, is_end=False), moved(b, is_end=True)) for a, b in spans]
