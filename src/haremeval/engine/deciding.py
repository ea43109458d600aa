"""Deciding a run that has been paired, in each scenario and ALT mode, and keeping what is wanted of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from haremeval.align.pairing import Pair
from haremeval.align.placement import Alignment
from haremeval.engine.options import Checked
from haremeval.engine.totals import Total
from haremeval.measures.catalog import MEASURES, Grouped
from haremeval.measures.evaluation import Evaluation
from haremeval.model.scenario import Scenario

if TYPE_CHECKING:
    from haremeval.align.flat import FlatPair
    from haremeval.measures.selection import Filter, Findings


class Wanted(NamedTuple):
    """What is kept of each result beyond its counts.

    Attributes:
        by_document: F1's parts in each document, for resampling.
        decisions: takes what it needs from an evaluation of all documents at once. It must be picklable.
        explained: the decisions to explain. Unlike `decisions`, it needs only the documents that have one.
        to_add: what is needed to add it to other shards' results.
    """

    by_document: bool = False
    decisions: Callable[[Alignment, Evaluation, str], Any] | None = None
    explained: "Filter | None" = None
    to_add: bool = False


COUNTS_ALONE = Wanted()


def decide(pair: Pair, options: Checked, scenarios: Sequence[Scenario], wanted: Wanted) -> list[Total]:
    """Decide a stream of batches, and keep of each only what adds up."""
    aligned, alts, measure = pair.aligned, options["alt"], MEASURES[options["measure"]]
    aligned = aligned.within_documents() if measure.by_word and isinstance(aligned, Alignment) else aligned
    totals = [
        Total(scenario, alt, options, aligned, by_document=wanted.by_document) for scenario in scenarios for alt in alts
    ]
    is_batched = not wanted.decisions and not wanted.explained
    for batch in aligned.batches() if isinstance(aligned, Alignment) and is_batched else [aligned]:
        grouped = Grouped(batch, options.settings(), pair.labeller.tagset)
        evaluations: Iterator[Evaluation] = (
            each for scenario in scenarios for each in measure.evaluate(grouped, scenario, alts)
        )
        for total, evaluation in zip(totals, evaluations):
            total.add(batch, evaluation)
            if total.curve and isinstance(batch, Alignment):
                total.curve.add(batch, partial(_evaluate, options, total))
            if wanted.decisions and isinstance(batch, Alignment):
                total.taken = wanted.decisions(batch, evaluation, measure.headline)
            elif wanted.explained:
                total.taken = _explained(wanted.explained, batch, evaluation, partial(_evaluate, options, total))
    return totals


def _explained(
    wanted: "Filter",
    aligned: "Alignment | FlatPair",
    evaluation: Evaluation,
    evaluate: Callable[[Alignment], Evaluation],
) -> "Findings":
    if isinstance(aligned, Alignment):
        return wanted.find(aligned, evaluation)
    documents, found = wanted.survey(aligned, evaluation)
    assert aligned.spans, "the words were asked for"
    alignment = aligned.spans.alignment(documents, aligned.labeller)
    own = wanted.find(alignment, evaluate(alignment))
    return own._replace(documents=found.documents, labels=found.labels | own.labels)


def _evaluate(options: Checked, total: Total, alignment: Alignment) -> Evaluation:
    grouped = Grouped(alignment, options.settings(), alignment.gold.tagset)
    return MEASURES[options["measure"]].evaluate(grouped, total.scenario, [total.alt])[0]
