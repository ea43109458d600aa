"""One file by itself: what it holds, and what is wrong with it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from haremeval.align.checks import count_labels, label_notices, repeated_ids
from haremeval.align.occurrences import with_mentions_placed
from haremeval.align.pairing import decoded
from haremeval.align.placement import Alignment, Coverage
from haremeval.align.units import in_documents, repeated_documents
from haremeval.engine.inputs import fetched, read_one, with_files_fetched
from haremeval.engine.options import Checked
from haremeval.engine.pipeline import Scorer
from haremeval.errors import InputError, excerpt, place, raise_first
from haremeval.formats.pairs import oriented
from haremeval.measures.catalog import MEASURES
from haremeval.measures.explanation import document_name
from haremeval.model.document import UNPLACED, Collection
from haremeval.model.labels import Labeller, tagset_for
from haremeval.model.notices import Notice
from haremeval.text.spans import Cover


class Validation(NamedTuple):
    """A file with `errors` cannot be scored; one with only `warnings` can.

    Attributes:
        coverage: how it lines up with the gold, if one was given.
        layout: how it was read.
    """

    errors: list[Notice]
    warnings: list[Notice]
    coverage: Coverage | None = None
    layout: str = ""


def _labeller(collection: Collection, options: Checked) -> Labeller:
    written = count_labels([entity for document in collection.documents for entity in document.all_entities()])
    return Labeller(options["tagset"] or tagset_for(written, collection.tagset, options["map"]), options["map"])


def _rows(file: object, options: Checked) -> Collection:
    reading = options.reading("run")
    return oriented(decoded(read_one(file, reading)[2], reading))


def opened(file: object, options: Checked) -> tuple[Collection, Labeller]:
    """In whole documents, with its mentions placed."""
    options = with_files_fetched(options)
    rows = _rows(file, options)
    raise_first(repeated_documents(rows))
    collection = in_documents(rows.changed(documents=list(map(with_mentions_placed, rows.documents))))
    return collection, _labeller(collection, options)


def _as_notices(errors: Sequence[InputError]) -> list[Notice]:
    return [Notice(each.problem, each.file, each.line) for error in errors for each in (error, *error.others)]


def _own_notices(collection: Collection, labeller: Labeller) -> Iterator[Notice]:
    yield from (*collection.origin.notices, *collection.origin.failures, *repeated_ids(collection))
    for document in collection.documents:
        for entity in document.all_entities() if document.has_text else ():
            wording = document.wording(entity)
            if entity.start != UNPLACED and not any(map(str.isalnum, wording)):
                yield Notice("an entity holds no letter or digit", collection.name, entity.line, excerpt(wording))
    for measure in MEASURES.values():
        yield from measure.track().survey(collection, labeller).notices if measure.track else ()


def _alone(file: object, options: Checked) -> Validation:
    collection = _rows(file, options)
    if not any(
        document.text.strip() or not document.has_text or document.entities for document in collection.documents
    ):
        raise InputError("it holds no text and no entity", collection.name, 1)
    labeller = _labeller(collection, options)
    entities = [entity for document in collection.documents for entity in document.all_entities()]
    warnings = [
        *_own_notices(collection, labeller),
        *(label_notices(count_labels(entities), entities, labeller, collection.name, "gold") if entities else ()),
    ]
    return Validation(_as_notices(repeated_documents(collection)), warnings, None, collection.origin.layout)


def _lacking(alignment: Alignment) -> Iterator[Notice]:
    """A blind file has no entity whose loss would tell that the run lacks some of it."""
    gold, covered = alignment.gold, Cover(alignment.covered)
    for index, extent in enumerate(() if alignment.run.origin.lists_only_entities else pairwise(gold.ink_starts)):
        if extent[0] < extent[1] and index not in alignment.paired and not covered.overlaps(extent):
            where = place(gold.collection.name, gold.documents[index].document.line)
            yield Notice(
                "a document of the gold is missing",
                alignment.run.name,
                0,
                f"{document_name(alignment, index)} at {where}",
            )


def _against(file: object, scorer: Scorer) -> Validation:
    pair = scorer.pair(fetched(file), needs_documents=True)
    assert isinstance(pair.aligned, Alignment), "documents were asked for"
    of_gold = set(pair.aligned.gold.notices)
    warnings = [*_own_notices(pair.aligned.run, pair.labeller), *(each for each in pair.notices if each not in of_gold)]
    if not pair.aligned.gold.labels:
        warnings += _lacking(pair.aligned)
    # A note with no line only says how the file was read.
    warnings = [each for each in warnings if each.line or each.kind != "note"]
    return Validation([], list(dict.fromkeys(warnings)), pair.coverage, pair.origins[1].layout)


def problems_in(files: Sequence[object], gold: object, options: Checked) -> list[Validation]:
    options = with_files_fetched(options)
    scorer = None if gold is None else Scorer(fetched(gold), options, may_be_blind=True)
    found = []
    for file in files:
        try:
            each = _against(file, scorer) if scorer else _alone(file, options)
            found.append(each._replace(warnings=sorted(each.warnings, key=lambda notice: notice.line)))
        except InputError as error:
            found.append(Validation(_as_notices([error]), []))
    return found
