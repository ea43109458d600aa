"""How sure a run is of each entity, and the run less those that it is not sure of."""

from contextlib import suppress
from math import isfinite

from haremeval.align.placement import Alignment, Marks
from haremeval.errors import InputError
from haremeval.model.document import CONFIDENCE_NAMES, Entity


def confidence_of(entity: Entity, file: str) -> float:
    written = entity.confidence
    if written is None:
        with suppress(ValueError, StopIteration):
            written = float(next(filter(None, map(entity.attributes.get, CONFIDENCE_NAMES))))
    if written is None or not isfinite(written):
        where = "a `score` in JSON or XML, or one column of probabilities, from 0 to 1, after the tags"
        raise InputError(
            f"this entity has no confidence to set a threshold on; give each one {where}", file, entity.line
        )
    return written


def at_least(alignment: Alignment, threshold: float) -> Alignment:
    def is_kept(entity: Entity) -> bool:
        return confidence_of(entity, alignment.run.name) >= threshold

    kept = [[each for each in zip(*marks) if is_kept(each[1])] for marks in alignment.marks]
    changed = alignment.on(alignment.gold, [Marks([s for s, _ in own], [e for _, e in own]) for own in kept])
    changed.mentions = {scope: list(filter(is_kept, listed)) for scope, listed in alignment.mentions.items()}
    return changed
