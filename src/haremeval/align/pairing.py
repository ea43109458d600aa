"""Deciding how a run's documents pair with the gold's, and aligning them."""

from collections.abc import Sequence

from haremeval.align.by_id import align_pairs
from haremeval.align.checks import count_labels, label_notices, refuse_other_tagset, repeated_ids
from haremeval.align.gold import Gold
from haremeval.align.placement import Alignment
from haremeval.errors import InputError
from haremeval.formats.mentions import attach_text
from haremeval.model.document import Collection, Document
from haremeval.model.notices import Notice


def align(gold: Gold, run: Collection, *, only_run_documents: bool = False) -> Alignment:
    alignment = Alignment(gold, run)
    alignment.notices += run.notices
    pairs = _pair(gold.collection, run, alignment.notices)
    if pairs is None:
        from haremeval.align.by_text import align_by_text

        align_by_text(alignment, only_run_documents=only_run_documents)
    else:
        align_pairs(alignment, pairs, only_run_documents=only_run_documents)
    entities = [entity for marks in alignment.marks for entity in marks.entities]
    written = count_labels(entities)
    refuse_other_tagset(written, entities, gold.labeller, run.name)
    alignment.notices += label_notices(written, entities, gold.labeller, run.name)
    alignment.notices += repeated_ids(run)
    if not entities:
        alignment.note("the run marks no entity")
    return alignment


def _has_ids(documents: Sequence[Document]) -> bool:
    return all(document.id is not None for document in documents)


def _pair(gold: Collection, run: Collection, notices: list[Notice]) -> dict[int, Document] | None:
    """The run's document for each gold index, by ID or by order; None when only the text can tell."""
    has_text = all(document.has_text for side in (gold, run) for document in side.documents)
    if _has_ids(gold.documents) and _has_ids(run.documents):
        indices = {document.id: index for index, document in enumerate(gold.documents)}
        pairs = {indices[document.id]: document for document in run.documents if document.id in indices}
        # Row numbers may coincide by chance, so they count only where the texts bear them out.
        loose = has_text and (gold.loose_ids or run.loose_ids)
        if loose and not _open_alike(gold, pairs):
            return None
        if not pairs:
            examples = f"{run.documents[0].id!r} here, {gold.documents[0].id!r} there"
            problem = f"none of its document IDs is in the gold {gold.name} ({examples})"
            raise InputError(problem, run.name, run.documents[0].line)
        problem = "a document that the gold lacks is ignored"
        notices += [
            Notice(problem, run.name, d.line, str(d.id)) for d in run.documents if d.id not in indices
        ]
        return pairs
    if not has_text:
        for side, other in ((run, gold), (gold, run)):
            nameless = [document for document in side.documents if document.id is None]
            if 0 < len(nameless) < len(side.documents) and any(d.id for d in other.documents):
                problem = "this document has no ID, though others do, and no text to pair it by"
                raise InputError(problem, side.name, nameless[0].line)
        if len(run.documents) != len(gold.documents):
            counts = f"it has {len(run.documents)} documents and the gold {len(gold.documents)}"
            problem = f"with no text and no shared IDs, documents pair by order, but {counts}"
            raise InputError(problem, run.name, run.documents[0].line if run.documents else 0)
        return dict(enumerate(run.documents))
    return None


def _open_alike(gold: Collection, pairs: dict[int, Document]) -> bool:
    """Whether most pairs of documents share most of their first words."""
    alike = 0
    for index, document in pairs.items():
        ours, theirs = (
            set(text[:200].lower().split()) for text in (document.text, gold.documents[index].text)
        )
        alike += 2 * len(ours & theirs) >= len(ours)
    return 2 * alike > len(pairs)


def lend_text(gold: Collection, run: Collection) -> Collection:
    """A gold that was given without text, with the text of the run's documents where they have it."""
    if all(document.has_text for document in gold.documents) or not any(d.has_text for d in run.documents):
        return gold
    pairs = _pair(gold, run, []) or {}
    documents = [
        attach_text(document, pairs[index].text, gold.name, [])
        if not document.has_text and index in pairs and pairs[index].has_text
        else document
        for index, document in enumerate(gold.documents)
    ]
    return gold.with_documents(documents)
