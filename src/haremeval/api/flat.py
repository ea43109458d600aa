"""Preparing two sides of flat tags for scoring without the document model."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from haremeval.align.checks import label_notices, refuse_other_tagset
from haremeval.align.placement import Coverage
from haremeval.api.options import Plan
from haremeval.api.trial import Reference
from haremeval.formats.tagged import Tagged
from haremeval.formats.tags import Chunks
from haremeval.measures.flat import FlatCases
from haremeval.model.document import Entity, Labels, ids_repeat
from haremeval.model.labels import Labeller, parse_labels, tagset_for
from haremeval.model.notices import Notice
from haremeval.statistics.results import TokenCounts


def _count_labels(chunks: Chunks) -> Counter[Labels]:
    written: Counter[Labels] = Counter()
    for label, times in zip(chunks.labels, np.bincount(chunks.codes).tolist()):
        if times:
            written[parse_labels(label)] += times
    return written


def _entities(side: Tagged, chunks: Chunks) -> Iterator[Entity]:
    labels = list(map(parse_labels, chunks.labels))
    lines = np.zeros_like(chunks.starts) if side.lines is None else side.lines[chunks.starts]
    for code, line in zip(chunks.codes.tolist(), lines.tolist()):
        yield Entity(0, 0, labels[code], line)


def flat_reference(gold: Tagged, run: Tagged, plan: Plan) -> Reference | None:
    """None where the short cut does not hold, and the documents must be built."""
    if (
        not gold.has_tokens_of(run)
        or ids_repeat(mark.id for mark in gold.marks)
        or plan.settings.out_of_scenario != "drop"
    ):
        return None
    wanted = gold.settle(plan.gold.scheme, plan.gold.repair)
    given = run.settle(plan.run.scheme, plan.run.repair, wanted.scheme)
    counts = _count_labels(wanted.chunks), _count_labels(given.chunks)
    labeller = Labeller(plan.tagset or tagset_for(counts[0], None, plan.mapping), plan.mapping)
    starts = gold.document_starts()
    cases = FlatCases(wanted.chunks, given.chunks, labeller, starts, gold.widths)
    if not cases.is_plain():
        return None
    refuse_other_tagset(counts[1], _entities(run, given.chunks), labeller, run.name)
    notices: list[Notice] = []
    for role, side, settled, written in zip(("gold", "run"), (gold, run), (wanted, given), counts):
        notices += settled.notices + label_notices(
            written, _entities(side, settled.chunks), labeller, side.name
        )
        notices += [] if written else [Notice(f"the {role} marks no entity", side.name)]
    taggings = {"gold": gold.tagging(wanted), "run": run.tagging(given)}
    return Reference(
        material=cases,
        gold_name=gold.name,
        tagset=labeller.tagset,
        digest=taggings["gold"].digest,
        taggings=taggings,
        notices=list(dict.fromkeys(notices)) if gold.name == run.name else notices,
        coverage=Coverage(len(starts), len(starts)),
        documents=len(starts),
        tokens=TokenCounts(int(gold.tags.bounds[-1]), gold.tags.agreement(run.tags)),
    )
