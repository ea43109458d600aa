"""`validate` and `stats`: looking at one file."""

from typing import NamedTuple, Unpack

from haremeval.align.checks import count_labels, label_notices, repeated_ids
from haremeval.align.placement import Coverage
from haremeval.api.batch import no_cycle_collection
from haremeval.api.options import Input, Options, Plan, make_plan
from haremeval.api.scorer import Run, Scorer, fetched
from haremeval.errors import InputError, excerpt
from haremeval.formats.reading import decoded, finish, parse, repeated_documents
from haremeval.measures.catalog import MEASURES
from haremeval.model.document import UNPLACED, Collection
from haremeval.model.labels import Labeller, tagset_for
from haremeval.model.notices import Notice, summarise
from haremeval.statistics.description import Description, describe


class Validation(NamedTuple):
    """A file with `errors` cannot be scored; one with only `warnings` can."""

    errors: list[Notice]
    warnings: list[Notice]
    coverage: Coverage | None = None
    """How it lines up with the gold, if one was given."""


def labeller_for(collection: Collection, plan: Plan) -> Labeller:
    written = count_labels(
        [entity for document in collection.documents for entity in document.all_entities()]
    )
    return Labeller(plan.tagset or tagset_for(written, collection.tagset, plan.mapping), plan.mapping)


def _as_notices(errors: list[InputError]) -> list[Notice]:
    return [Notice(each.problem, each.file, each.line) for error in errors for each in (error, *error.others)]


def _own_notices(collection: Collection, labeller: Labeller) -> list[Notice]:
    entities = [entity for document in collection.documents for entity in document.all_entities()]
    notices = [
        *collection.notices,
        *label_notices(count_labels(entities), entities, labeller, collection.name),
    ]
    notices += repeated_ids(collection)
    for document in collection.documents:
        for entity in document.all_entities() if document.has_text else ():
            wording = document.wording(entity)
            if entity.start != UNPLACED and not any(map(str.isalnum, wording)):
                notices.append(
                    Notice(
                        "an entity holds no letter or digit", collection.name, entity.line, excerpt(wording)
                    )
                )
    for measure in MEASURES.values():
        notices += measure.track().survey(collection, labeller).notices if measure.track else ()
    return notices


def validate(file: Input, *, gold: Input = None, **options: Unpack[Options]) -> Validation:
    """Every problem in a file, with its line; with `gold`, also whether it lines up as a run of that gold."""
    plan = make_plan(options)
    with no_cycle_collection():
        scorer = None if gold is None else Scorer(fetched(gold), plan)
        tagging = scorer.collection.tagging if scorer else None
        try:
            collection = decoded(parse(file, plan.run), plan.run, tagging.scheme if tagging else None)
        except InputError as error:
            return Validation(_as_notices([error]), [])
        errors = repeated_documents(collection)
        warnings = _own_notices(
            collection, scorer.gold.labeller if scorer else labeller_for(collection, plan)
        )
        coverage = None
        if scorer and not errors:
            try:
                alignment = scorer.trial(Run(collection)).alignment
                said = set(warnings)
                warnings += [notice for notice in alignment.notices if notice not in said]
                coverage = alignment.coverage
            except InputError as error:
                errors.append(error)
    return Validation(_as_notices(errors), sorted(warnings, key=lambda notice: notice.line), coverage)


def stats(file: Input, **options: Unpack[Options]) -> Description:
    """Count a file's documents, entities by label (to the depth of `level`), ALT, vague and omitted parts."""
    plan = make_plan(options)
    with no_cycle_collection():
        collection = finish(parse(file, plan.run), plan.run)
        description = describe(collection, labeller_for(collection, plan), plan.settings.level)
    return description._replace(warnings=summarise(collection.notices))
