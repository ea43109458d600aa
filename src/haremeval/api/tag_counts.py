"""Exact counts by label straight from tags: the least that a training loop needs."""

import warnings
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haremeval.errors import HaremevalWarning, UsageError
from haremeval.formats.tagged import Tagged
from haremeval.formats.tags import Chunks, Decoded, Tags
from haremeval.measures.flat import same_span
from haremeval.model.notices import summarise

LabelCounts = dict[str, tuple[float, float, float]]
"""Gold, system and correct, by label, in alphabetical order."""


class Judging(NamedTuple):
    scheme: str | None = None
    repair: str = "conlleval"
    suffix: bool | None = None


def _chunks(gold: Tags, run: Tags, judging: Judging) -> Sequence[Chunks]:
    if judging.repair == "conlleval":
        # Every entity stays, so no scheme need be found.
        decoded = Decoded(gold, judging.suffix), Decoded(run, judging.suffix)
        if not any(side.mixes_prefixes() for side in decoded):
            return [side.chunks for side in decoded]
    wanted = Tagged("gold", "tags", gold, suffix=judging.suffix).settle(judging.scheme, judging.repair)
    given = Tagged("prediction", "tags", run, suffix=judging.suffix).settle(
        judging.scheme, judging.repair, wanted.scheme
    )
    # A model's invalid tags are what the policy is for; the gold's are a fault in the data.
    for message in summarise(notice for notice in (*wanted.notices, *given.notices) if not notice.routine):
        warnings.warn(message, HaremevalWarning, stacklevel=4)
    return wanted.chunks, given.chunks


def count_tags(
    gold: Tags, run: Tags, judging: Judging, weights: Sequence[float] | None = None
) -> LabelCounts:
    """`weights` has one for each sentence."""
    wanted, given = _chunks(gold, run, judging)
    labels = wanted.labels if wanted.labels == given.labels else sorted({*wanted.labels, *given.labels})
    gold_codes, run_codes = (
        side.codes
        if side.labels == labels
        else np.array([bisect_left(labels, label) for label in side.labels], np.intp).take(side.codes)
        for side in (wanted, given)
    )
    partners = same_span(wanted, given)
    found = partners >= 0
    found[found] = gold_codes[found] == run_codes[partners[found]]
    groups = (gold_codes, wanted.starts), (run_codes, given.starts), (gold_codes[found], wanted.starts[found])
    columns = [np.bincount(codes, minlength=len(labels)).tolist() for codes, _ in groups]
    present = [gold_count or run_count for gold_count, run_count, _ in zip(*columns)]
    if weights is not None:
        each = np.asarray(weights, float)
        if each.shape != (len(gold.bounds) - 1,) or not (np.isfinite(each) & (each >= 0)).all():
            raise UsageError(
                f"sample_weight needs a number from 0 up for each of the {len(gold.bounds) - 1} sentences"
            )
        columns = [
            np.bincount(codes, each[gold.bounds.searchsorted(starts, "right") - 1], len(labels)).tolist()
            for codes, starts in groups
        ]
    return {label: counts for label, counts, is_present in zip(labels, zip(*columns), present) if is_present}
