"""What the run covers of the gold, and what becomes of the rest."""

from itertools import pairwise

from haremeval.align.gold import GoldDocument
from haremeval.align.placement import RUNGS, Alignment, Coverage
from haremeval.errors import InputError, excerpt, place
from haremeval.model.document import Document
from haremeval.text.spans import Cover, covered_size

_ADVICE = "(see --only-run-documents)"


def with_coverage(alignment: Alignment, *, is_by_id: bool, only_run_documents: bool) -> Alignment:
    """Documents that pair by ID are taken whole. By text, a test split may be some of their sentences."""
    gold, origin = alignment.gold, alignment.run.origin
    total, reached = gold.ink_starts[-1], covered_size(alignment.covered)
    shares = (
        1 - alignment.run_lost / (alignment.run_size or 1),
        (reached - alignment.gold_lost) / total if total else 1,
    )
    parts = {index: gold.documents[index].document for index in sorted(alignment.paired)}
    if not is_by_id and reached == total:
        parts = dict(enumerate(gold.collection.documents))
    elif not is_by_id:
        covered = Cover(alignment.covered)
        for index, extent in enumerate(pairwise(gold.ink_starts)):
            if covered.overlaps(extent) or alignment.marks[index].spans:
                parts[index] = _covered_part(gold.documents[index], extent[0], covered)
    rungs = {rung: alignment.rungs[rung] for rung in RUNGS if alignment.rungs[rung]}
    alignment.coverage = Coverage(len(gold.documents), len(parts), shares[0], max(shares[1], 0), rungs)
    if only_run_documents:
        if origin.lists_only_entities or (alignment.failures and not is_by_id):
            why = (
                "leaves out the documents in which it found nothing"
                if origin.lists_only_entities
                else "has failed replies with no ID"
            )
            raise InputError(f"it {why}, so --only-run-documents cannot tell what it covers", origin.name)
        return alignment.on(gold.part(list(parts.values())), [alignment.marks[index] for index in parts])
    for index, whole in enumerate(() if origin.lists_only_entities else gold.collection.documents):
        if is_by_id and index not in parts and whole.scored_entities():
            alignment.note(f"a gold document is missing, and its entities count as missed {_ADVICE}", 0, str(whole.id))
        elif not is_by_id and parts.get(index) is not whole and not alignment.failures:
            kept = set(map(id, parts[index].scored_entities())) if index in parts else set()
            for entity in (each for each in whole.scored_entities() if id(each) not in kept):
                problem = f"a gold entity stands in text that the run lacks, and counts as missed {_ADVICE}"
                alignment.note(
                    problem, 0, f"{excerpt(whole.wording(entity))} at {place(gold.collection.name, entity.line)}"
                )
    return alignment


def _covered_part(gold: GoldDocument, base: int, covered: Cover) -> Document:
    document, text = gold.document, gold.text

    def is_covered(start: int, end: int) -> bool:
        low, high = text.trim((text.ink_at[start], text.ink_at[end]))
        return covered.overlaps((base + low, base + max(high, low + 1)))

    entities = [entity for entity in document.entities if is_covered(entity.start, entity.end)]
    alts = [alt for alt in document.alts if any(is_covered(*e[:2]) for reading in alt.readings for e in reading)]
    is_whole = len(entities) == len(document.entities) and len(alts) == len(document.alts)
    return document if is_whole else document._replace(entities=entities, alts=alts)
