"""Exact counts by label straight from tags: the flat shortcut, less what a training loop has no use for."""

import warnings
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import starmap
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from haremeval.errors import HaremevalWarning, UsageError
from haremeval.model.document import Origin
from haremeval.model.labels import spelt_as
from haremeval.model.notices import summarise
from haremeval.tags.decoder import Chunks, Decoded, Steps, Tags, same_span, steps_of, walked
from haremeval.tags.strays import are_plain
from haremeval.tags.tagged import Tagged
from haremeval.text.joined import Ints

LabelCounts = dict[str, tuple[float, float, float]]
"""Gold, system and correct, by label, in alphabetical order."""
_FEW_SENTENCES, _FEW_TOKENS = 50, 400


class Judging(NamedTuple):
    scheme: str | None = None
    repair: str = "conlleval"
    suffix: bool | None = None


def _layers(gold: Tags, run: Tags, judging: Judging) -> tuple[list[Chunks], list[Chunks]]:
    if judging.repair == "conlleval" and are_plain(gold.names, judging.suffix) and are_plain(run.names, judging.suffix):
        # Every entity stays, so no scheme need be found.
        return [Decoded(gold, judging.suffix).chunks], [Decoded(run, judging.suffix).chunks]
    ours, theirs = (
        Tagged(Origin(name, "tags"), [tags], suffix=judging.suffix)
        for name, tags in (("gold", gold), ("prediction", run))
    )
    wanted = ours.settle(judging.scheme, judging.repair)
    given = theirs.settle(judging.scheme, judging.repair, wanted.as_gold())
    for message in summarise([*wanted.notices, *given.notices], "warning"):
        warnings.warn(message, HaremevalWarning, stacklevel=4)
    return wanted.layers, given.layers


@lru_cache(maxsize=256)
def _numbered(gold: tuple[tuple[str, ...], ...], run: tuple[tuple[str, ...], ...]) -> tuple[list[str], list[Ints]]:
    """Every label, with the run's spelt as the gold does; and for each layer, the numbers of its own."""
    known = sorted({label for layer in gold for label in layer})
    layers = [*gold, *([spelt_as(label, known) for label in layer] for layer in run)]
    labels = sorted({label for layer in layers for label in layer})
    numbers = {label: number for number, label in enumerate(labels)}
    return labels, [np.array([numbers[label] for label in layer], np.intp) for layer in layers]


@lru_cache(maxsize=1024)
def _plain_steps(gold: frozenset[Any], run: frozenset[Any], suffix: bool | None) -> tuple[Steps, Steps] | None:
    """None if any tag needs more than decoding."""
    if not all(type(name) is str and name for name in gold | run):
        return None
    sides = [tuple(sorted(names - {"O"})) for names in (gold, run)]
    if not all(are_plain(names, suffix) for names in sides):
        return None
    wanted, given = (steps_of(names, suffix) for names in sides)
    known = sorted({label for _, label, _ in wanted.values()})
    return (wanted, given) if all(spelt_as(label, known) == label for _, label, _ in given.values()) else None


def count_few(gold: Any, run: Any, judging: Judging) -> LabelCounts | None:
    """`count_tags` for a sentence or a small batch of plain lists. None for anything else."""
    if type(gold) is not list or type(run) is not list or len(gold) > _FEW_SENTENCES or judging.repair != "conlleval":
        return None
    if {*map(type, gold), *map(type, run)} != {list} or (sizes := [*map(len, gold)]) != [*map(len, run)]:
        return None
    try:
        steps = sum(sizes) <= _FEW_TOKENS and _plain_steps(
            frozenset().union(*gold), frozenset().union(*run), judging.suffix
        )
    except TypeError:
        return None
    if not steps:
        return None
    wanted, given = walked(gold, steps[0]), walked(run, steps[1])
    gold_labels, run_labels = [each[1] for each in wanted.values()], [each[1] for each in given.values()]
    shared = [each[1] for place, each in wanted.items() if given.get(place) == each]
    labels = sorted({*gold_labels, *run_labels})
    return {label: (gold_labels.count(label), run_labels.count(label), shared.count(label)) for label in labels}


def count_tags(gold: Tags, run: Tags, judging: Judging, weights: Sequence[float] | None = None) -> LabelCounts:
    """`weights` has one for each sentence."""
    sides = _layers(gold, run, judging)
    labels, numbers = _numbered(*(tuple(tuple(chunks.labels) for chunks in side) for side in sides))
    coded = [(chunks, own.take(chunks.codes)) for chunks, own in zip((*sides[0], *sides[1]), numbers)]
    wanted, given = coded[: len(sides[0])], coded[len(sides[0]) :]
    shared = []
    for ours, codes in wanted:
        for theirs, other_codes in given:
            partners = same_span(ours, theirs)
            found = partners >= 0
            found[found] = codes[found] == other_codes[partners[found]]
            shared.append((ours.starts[found], codes[found]))
    groups = [[(chunks.starts, codes) for chunks, codes in side] for side in (wanted, given)] + [shared]

    def counted(each: NDArray[np.float64] | None) -> list[list[float]]:
        def by_label(starts: Ints, codes: Ints) -> NDArray[Any]:
            own = None if each is None else each[gold.bounds.searchsorted(starts, "right") - 1]
            return np.bincount(codes, own, len(labels))

        return [reduce(add, starmap(by_label, group)).tolist() for group in groups]

    columns = counted(None)
    present = [gold_count or run_count for gold_count, run_count, _ in zip(*columns)]
    if weights is not None:
        each = np.asarray(weights, float)
        if each.shape != (len(gold.bounds) - 1,) or not (np.isfinite(each) & (each >= 0)).all():
            raise UsageError(f"sample_weight needs a number from 0 up for each of the {len(gold.bounds) - 1} sentences")
        columns = counted(each)
    return {label: counts for label, counts, is_present in zip(labels, zip(*columns), present) if is_present}
