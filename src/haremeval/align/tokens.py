"""Laying a run's tags on the gold's own tokens, where both sides are tokens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from haremeval.align.ids import match_ids, row_numbers
from haremeval.align.placement import BY_ID, BY_POSITION, SAME_TEXT, SIMILAR_TEXT
from haremeval.align.same_text import UNPAIRED, Partners, disagreement, loose_key
from haremeval.errors import InputError, counted
from haremeval.tags.pieces import merged_tags, without_padding
from haremeval.tags.tagged import Tagged
from haremeval.text.joined import Ints
from haremeval.text.masks import Key, edited, fills, has_placeholders
from haremeval.text.words import has_zeroed_digits, lower


class Laid(NamedTuple):
    """`rungs` is None unless the run now has exactly the gold's tokens."""

    run: Tagged
    rungs: Counter[str] | None


def _sentences_by_mark(side: Tagged) -> list[range]:
    return [range(*each) for each in pairwise([*(mark.first_sentence for mark in side.marks), len(side.bounds) - 1])]


def _by_id(gold: Tagged, run: Tagged, *, has_text: bool) -> list[int] | None:
    """For each of the run's sentences, the gold's that has its place in the document with its ID."""
    ids = match_ids(gold.marks, run.marks, has_text=has_text)
    if not ids or (ids.are_row_numbers() and not ids.are_the_same()):
        return None
    if (
        ids.gold == ids.run
        and [mark[0] for mark in gold.marks] == [mark[0] for mark in run.marks]
        and len(gold.bounds) == len(run.bounds)
    ):
        return list(range(len(run.bounds) - 1))
    expected = [UNPAIRED] * (len(run.bounds) - 1)
    ours, theirs = _sentences_by_mark(gold), _sentences_by_mark(run)
    for gold_rows, run_rows in ids.groups():
        wanted, given = ([at for row in gold_rows for at in ours[row]], [at for row in run_rows for at in theirs[row]])
        if len(wanted) == len(given):
            for at, other in zip(given, wanted):
                expected[at] = other
        elif wanted and not has_text:
            counts = f"{counted(len(given), 'sentence')}, and the gold's has {len(wanted)}"
            raise InputError(
                f"the document {ids.run[run_rows[0]]!r} has {counts}", run.name, run.marks[run_rows[0]].line
            )
    return expected


def _relaid(gold: Tagged, run: Tagged, partners: Sequence[int], firsts: dict[int, list[int]]) -> Tagged:
    """The run in the gold's words wherever it has a partner; in the gold's order too, if they all have.

    `firsts` gives, for a sentence in pieces, the piece that opens each of the gold's tokens.
    """
    others = np.array(partners, np.intp)
    is_whole = len(others) == len(gold.bounds) - 1 and UNPAIRED not in partners
    rows = others.argsort() if is_whole else np.arange(len(others))
    sizes = np.where(others == UNPAIRED, np.diff(run.bounds), np.append(np.diff(gold.bounds), 0)[others])[rows]
    bounds = np.concatenate([[0], sizes.cumsum()])
    first = np.arange(bounds[-1], dtype=np.int32)
    first += (run.bounds[rows] - bounds[:-1]).astype(np.int32).repeat(sizes)
    last = first.copy() if firsts else first
    for row, own in firsts.items():
        start, origin = bounds[partners[row] if is_whole else row], run.bounds[row]
        first[start : start + len(own)] = origin + np.array(own)
        last[start : start + len(own)] = np.append(origin + np.array(own[1:], np.intp), run.bounds[row + 1]) - 1
    laid = run.changed(
        layers=[merged_tags(layer, first, last, bounds) for layer in run.layers],
        lines=None if run.lines is None else run.lines[first],
        marks=gold.marks if is_whole else run.marks,
        text=gold.text
        if is_whole
        else lambda: "\n".join(
            run.sentences[row] if at == UNPAIRED else gold.sentences[at] for row, at in enumerate(partners)
        ),
    )
    return _with_own_wording(laid, run, first, last)


def _with_own_wording(laid: Tagged, run: Tagged, first: Ints, last: Ints) -> Tagged:
    @cache
    def words() -> list[list[str]]:
        return [" ".join(filter(None, side.sentences)).split(" ") for side in (laid, run)]

    def own_wording(start: int, end: int) -> str | None:
        ours, theirs = words()[0][start:end], words()[1][first[start] : last[end - 1] + 1]
        return None if "".join(ours) == "".join(theirs) else " ".join(theirs)

    return laid.changed(own_wording=own_wording if run.text else None)


def _lay_tags_alone(gold: Tagged, run: Tagged) -> Laid:
    """Where one side has no tokens, only IDs and the sentences' lengths can bear a pairing out."""
    if run.text is None and run.bounds[-1] > gold.bounds[-1]:
        run = without_padding(run)
    expected = _by_id(gold, run, has_text=False)
    ours, theirs = np.diff(gold.bounds), np.diff(run.bounds)
    if expected is None:
        if len(theirs) == 1 < len(ours) and gold.bounds[-1] == run.bounds[-1] and run.lines is not None:
            layers = [layer._replace(bounds=gold.bounds) for layer in run.layers]
            return Laid(run.changed(layers=layers, text=gold.text, marks=gold.marks), Counter({BY_POSITION: len(ours)}))
        if len(ours) != len(theirs):
            raise InputError(f"the gold has {counted(len(ours), 'sentence')}, the prediction {len(theirs)}", run.name)
        names = [mark.id for mark in run.marks]
        if any(names) and any(mark.id for mark in gold.marks) and row_numbers(names) != list(range(len(names))):
            raise InputError(
                f"none of its IDs is in the gold {gold.name}, and it has no tokens to pair by",
                run.name,
                run.marks[0].line,
            )
    partners = np.arange(len(theirs)) if expected is None else np.array(expected, np.intp)
    wrong = ((np.append(ours, 0)[partners] != theirs) & (partners != UNPAIRED)).nonzero()[0]
    for row in wrong[:1].tolist():
        wanted = int(ours[partners[row]])
        cause = (
            "; was it cut at the model's length limit?"
            if theirs[row] < wanted
            else "; is there a tag for each word piece?"
        )
        problem = f"sentence {row}: the gold has {wanted} tags, the prediction {theirs[row]}"
        raise InputError(problem + cause * (run.lines is not None), run.name, run.sentence_lines()[row])
    rungs = Counter({BY_POSITION if expected is None else BY_ID: len(theirs)})
    if len(ours) == len(theirs) and (expected is None or expected == list(range(len(ours)))):
        return Laid(run.changed(text=gold.text or run.text, marks=gold.marks), rungs)
    is_whole = len(ours) == len(theirs) and UNPAIRED not in partners
    return Laid(_relaid(gold, run, partners.tolist(), {}), rungs if is_whole else None)


def _is_shifted(gold: list[str], run: list[str]) -> bool:
    """Whether a token was split and another lost or joined, so that those between stand one place off."""
    off = [at for at, (ours, theirs) in enumerate(zip(gold, run)) if ours != theirs]
    beside = [at for at in off if run[at] in (*gold[max(at - 1, 0) : at], *gold[at + 1 : at + 2])]
    return any(at + 1 in off or at - 1 in off for at in beside) and len(beside) > sum(map(has_placeholders, run))


def _first_pieces(gold: str, run: str, key: Key, *, in_pieces: bool) -> list[int] | None:
    """The run's token that opens each of the gold's; None if the two are not cut alike."""
    ours, theirs = [key(word) for word in gold.split(" ")], run.split(" ")
    keyed = list(map(key, theirs))
    if len(ours) == len(theirs) and (
        ours == keyed or not (in_pieces or "".join(ours) == "".join(keyed) or _is_shifted(ours, keyed))
    ):
        return list(range(len(ours)))
    if not in_pieces:
        return None
    if has_placeholders(run):
        starts = accumulate((len(word) + 1 for word in theirs), initial=0)
        text, spans = edited(run, fills(run, gold, key), [(at, at + len(word)) for at, word in zip(starts, theirs)])
        keyed = [key(text[start:end]) for start, end in spans]
    opening = {at: piece for piece, at in reversed(list(enumerate(accumulate(map(len, keyed[:-1]), initial=0))))}
    firsts = [opening.get(at, UNPAIRED) for at in accumulate(map(len, ours[:-1]), initial=0)]
    if "".join(ours) == "".join(keyed):
        return firsts if UNPAIRED not in firsts and len(set(firsts)) == len(firsts) else None
    return list(range(len(ours))) if len(ours) == len(theirs) and not _is_shifted(ours, keyed) else None


def _words(side: Tagged) -> Iterator[str]:
    return (word for sentence in side.sentences if sentence for word in sentence.split(" "))


def _as_one_stream(gold: Tagged, run: Tagged, key: Key) -> Laid | None:
    """The same tokens, with other sentence breaks. No three in a row may differ."""
    differing, streak = 0, 0
    for a, b in zip(_words(gold), _words(run)):
        is_other = a != b and key(a) != key(b) and not has_placeholders(b)
        differing, streak = differing + is_other, streak + 1 if is_other else 0
        if streak == 3:
            return None
    if 10 * differing > gold.bounds[-1]:
        return None
    ours = list(_words(gold))
    text = "\n".join(" ".join(ours[start:end]) for start, end in pairwise(run.bounds.tolist()))
    places = np.arange(len(ours))
    laid = _with_own_wording(run.changed(text=lambda: text, marks=()), run, places, places)
    return Laid(laid, Counter({BY_POSITION: len(run.bounds) - 1}))


def has_tokens_of(gold: Tagged, run: Tagged) -> bool:
    return np.array_equal(gold.bounds, run.bounds) and (gold.text == run.text or gold.sentences == run.sentences)


def lay_on(gold: Tagged, run: Tagged, *, in_pieces: bool = False) -> Laid:
    if gold.text is None or run.text is None:
        return _lay_tags_alone(gold, run)
    count = len(run.bounds) - 1
    by_id = _by_id(gold, run, has_text=True)
    expected = by_id or (list(range(count)) if np.array_equal(gold.bounds, run.bounds) else [])
    if expected == list(range(count)) and has_tokens_of(gold, run):
        return Laid(run.changed(text=gold.text, marks=gold.marks), Counter({BY_ID if by_id else BY_POSITION: count}))
    ours, theirs = gold.sentences, run.sentences
    key = loose_key(has_zeroed_digits("\n".join(theirs), "\n".join(ours)))
    if not expected and gold.bounds[-1] == run.bounds[-1] and (laid := _as_one_stream(gold, run, key)):
        return laid
    partners = Partners(ours, theirs, key, are_tokens=True, expected=expected)
    left = [row for row in partners.left() if expected and partners.is_free[expected[row]]]
    left = [row for row in left if ours[expected[row]].count(" ") == theirs[row].count(" ")]
    differing = sum(disagreement(ours[expected[row]], theirs[row], key)[0] for row in left)
    if 2 * differing < run.bounds[-1] and all(
        other in (UNPAIRED, wanted) for other, wanted in zip(partners.of, expected)
    ):
        for row in left:
            partners.pair(row, expected[row])
    firsts = {}
    for row, other in enumerate(partners.of):
        if other != UNPAIRED and ours[other] != theirs[row] and lower(ours[other]) != lower(theirs[row]):
            own = _first_pieces(ours[other], theirs[row], key, in_pieces=in_pieces)
            if own is None:
                partners.of[row] = UNPAIRED
            elif len(own) != theirs[row].count(" ") + 1:
                firsts[row] = own
    relaid = _relaid(gold, run, partners.of, firsts)
    if UNPAIRED in partners.of or count != len(ours):
        return Laid(relaid, None)
    in_place = sum(map(int.__eq__, partners.of, expected)) if by_id or partners.of == expected else 0
    similar = sum(not in_place or partners.of[row] != expected[row] for row in partners.similar)
    rungs = {BY_ID if by_id else BY_POSITION: in_place, SAME_TEXT: count - in_place - similar, SIMILAR_TEXT: similar}
    return Laid(relaid, +Counter(rungs))
