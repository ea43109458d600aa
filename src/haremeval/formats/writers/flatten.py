"""Reducing a document to fewer answers, by a stated policy, and counting what that drops."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Alt, Document, Entity, Labels, Omitted
from haremeval.model.labels import LEVELS, Labeller
from haremeval.model.scenario import Scenario

Reading = Sequence[Entity]
ALT_POLICIES: dict[str, Callable[[list[Reading]], Reading]] = {
    "first": lambda readings: readings[0],
    "last": lambda readings: readings[-1],
    "longest": lambda readings: max(readings, key=lambda each: max(e.end - e.start for e in each)),
    "most": lambda readings: max(readings, key=len),
    "fewest": lambda readings: min(readings, key=len),
}
"""Each chooses among the readings that hold an entity."""
VAGUE_POLICIES = ("first", "last", "drop", "keep")


class Policy(NamedTuple):
    """None leaves that matter as it is. `flat` also removes whatever one tag a token cannot say."""

    alt: str | None
    vague: str | None
    level: str | None
    scenario: Scenario
    flat: bool


class Flattener:
    def __init__(self, policy: Policy, labeller: Labeller) -> None:
        self._policy, self._labeller = policy, labeller
        self.dropped: Counter[str] = Counter()
        self._fates: Memo[Labels, tuple[Labels | None, str, int]] = Memo(self._fate)

    def flatten(self, document: Document) -> Document:
        entities, alts = self._marks(document.entities, document.alts)
        if not self._policy.flat:
            omitted = [Omitted(part.start, part.end, *self._marks(*part[2:])) for part in document.omitted]
            return document._replace(entities=entities, alts=alts, omitted=omitted)
        if document.omitted:
            self.dropped["omitted stretches (their text stays, unmarked)"] += len(document.omitted)
            self.dropped["entities in omitted stretches"] += len(document.omitted_entities())
        return document._replace(entities=self._disjoint(entities, document.text), alts=(), omitted=())

    def _marks(self, entities: Reading, alts: Sequence[Alt]) -> tuple[list[Entity], list[Alt]]:
        kept = self._entities(entities)
        alts = [alt._replace(readings=list(map(self._entities, alt.readings))) for alt in alts]
        if self._policy.alt is None:
            return kept, alts
        for alt in alts:
            if filled := [reading for reading in alt.readings if reading]:
                chosen = ALT_POLICIES[self._policy.alt](filled)
                kept += chosen
                self.dropped["ALT readings"] += len(alt.readings) - 1
                self.dropped["entities in those readings"] += sum(map(len, filled)) - len(chosen)
        return sorted(kept, key=lambda entity: entity.start), []

    def _entities(self, entities: Reading) -> list[Entity]:
        return [kept for kept in map(self._entity, entities) if kept]

    def _entity(self, entity: Entity) -> Entity | None:
        labels, loss, count = self._fates[entity.labels]
        if count:
            self.dropped[loss] += count
        if (
            labels is not None
            and self._policy.flat
            and entity.attributes
            and (lost := entity.attributes.keys() - {"ID"})
        ):
            self.dropped["entities' attributes"] += len(lost)
        return None if labels is None else entity if labels == entity.labels else entity._replace(labels=labels)

    def _fate(self, written: Labels) -> tuple[Labels | None, str, int]:
        """The labels that are kept, or None if the entity is not; and what that drops, and how many."""
        policy, labels = self._policy, self._labeller.resolved[written]
        if not labels and (policy.flat or not policy.scenario.total):
            return None, "bare entities", 1
        if not policy.scenario.total or policy.level:
            depth = LEVELS.index(policy.level or LEVELS[-1]) + 1
            seen = (policy.scenario.veil(self._labeller.tagset.cut(label)) for label in labels)
            labels = tuple(dict.fromkeys(label[:depth] for label in seen if label))
        if written and not labels:
            return None, "entities outside the scenario", 1
        if len(labels) > 1 and policy.vague == "drop":
            return None, "vague entities", 1
        if len(labels) > 1 and policy.vague in ("first", "last"):
            return (
                labels[:1] if policy.vague == "first" else labels[-1:],
                "other labels of vague entities",
                len(labels) - 1,
            )
        return labels, "", 0

    def _disjoint(self, entities: list[Entity], text: str) -> list[Entity]:
        """Of entities that overlap, the one that starts first, and then the longest."""
        kept: list[Entity] = []
        for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
            if entity.start == UNPLACED or not text[entity.start : entity.end].strip():
                self.dropped["entities that mark no text"] += 1
            elif entity.gaps:
                self.dropped["discontinuous entities"] += 1
            elif kept and entity.start < kept[-1].end:
                self.dropped["nested or overlapping entities"] += 1
            else:
                kept.append(entity)
        return kept
