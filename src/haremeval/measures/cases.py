"""Gold and run entities grouped by span into cases, before any scenario.

A case is a lone entity, or a whole ALT, with the run's entities on its spans. Its *shape* is all that
scoring needs to know of it. Shapes are far fewer than cases, and each is decided once.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import compress, count, islice, repeat
from operator import not_
from typing import Any, NamedTuple

from haremeval.align.gold import Gold, GoldDocument
from haremeval.align.placement import Alignment
from haremeval.memo import Memo
from haremeval.model.document import Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.text.positions import Span
from haremeval.text.spans import Cover


class Sight(NamedTuple):
    """What a measure sees of an entity."""

    letters_only: bool
    """Whether punctuation at an entity's edge is ignored, and entities on one span are one."""
    details: Callable[[Sequence[Entity], Labeller], Hashable] | None = None


class Side:
    """One side's entities on one span, less their place. Equal sides are the same object."""

    __slots__ = ("details", "labels", "near_alt", "omitted", "repeats")

    def __init__(
        self,
        labels: Labels,
        details: Hashable = None,
        repeats: tuple[Labels, ...] = (),
        omitted: bool = False,
        near_alt: tuple["Side", ...] = (),
    ) -> None:
        self.labels = labels
        self.details = details
        self.repeats = repeats
        """The labels of each repeat of the span in the run's ALT."""
        self.omitted = omitted
        self.near_alt = near_alt
        """The entities of the gold ALTs that a spurious span overlaps."""


class Structure:
    """The readings of a case. A *member* indexes its gold sides, and a *slot* its spans and run sides.

    Equal structures are the same object.
    """

    __slots__ = ("is_alt", "readings", "slots")

    def __init__(self, readings: tuple[tuple[int, ...], ...], slots: tuple[int, ...], is_alt: bool) -> None:
        self.readings = readings
        """The members of each reading."""
        self.slots = slots
        """The slot of each member."""
        self.is_alt = is_alt


LONE = Structure(((0,),), (0,), False)
UNMATCHED = Structure((), (), False)
Shape = tuple[Structure, tuple[Side, ...], tuple[Side | None, ...]]


OnSpans = dict[Span, Sequence[Entity]]


class Group(NamedTuple):
    """The gold's half of a case."""

    structure: Structure
    sides: tuple[Side, ...]
    spans: Sequence[Span]
    entities: Sequence[Sequence[Entity]]


class Sides:
    def __init__(self, labeller: Labeller, sight: Sight) -> None:
        self._labeller, self._details = labeller, sight.details
        self._made: Memo[tuple[Any, ...], Side] = Memo(lambda key: Side(*key))
        self.structures: Memo[tuple[Any, ...], Structure] = Memo(lambda key: Structure(*key))
        self._plain: Memo[Labels, Side] = Memo(lambda labels: Side(labeller.resolved[labels]))

    def each(self, groups: Iterable[Sequence[Entity]], otherwise: Callable[[Any], Side]) -> list[Side]:
        """The side of each group, calling `otherwise` only where it is not one plain entity."""
        if self._details:
            return list(map(otherwise, groups))
        plain = self._plain
        return [plain[group[0].labels] if len(group) == 1 else otherwise(group) for group in groups]

    def of(self, entities: Sequence[Entity], *context: Hashable) -> Side:
        resolved = self._labeller.resolved
        labels = tuple(label for entity in entities for label in resolved[entity.labels])
        return self._made[labels, self._details(entities, self._labeller) if self._details else None, *context]


def by_span(spans: Sequence[Span], entities: Sequence[Entity]) -> OnSpans:
    found: OnSpans = dict(zip(spans, zip(entities)))
    if len(found) < len(entities):
        shared: defaultdict[Span, list[Entity]] = defaultdict(list)
        for span, entity in zip(spans, entities):
            shared[span].append(entity)
        found.update(shared)
    return found


def _distinct(entities: Sequence[Entity]) -> list[list[Entity]]:
    """Entities on one span that stay apart: one for each set of labels."""
    distinct = {tuple(sorted(entity.labels)): entity for entity in entities}
    return [[distinct[labels]] for labels in sorted(distinct)]


class Layout:
    """A gold document's half of every case."""

    def __init__(self, gold: GoldDocument, sides: Sides, sight: Sight) -> None:
        self._gold, self._sides, self._sight = gold, sides, sight
        document = gold.document
        spans = iter(self.trimmed(gold.spans(document.scored_entities())))

        def next_of(entities: Sequence[Entity]) -> OnSpans:
            return by_span(list(islice(spans, len(entities))), entities)

        self.lone = next_of(document.entities)
        self.groups = [self._group(list(map(next_of, alt.readings)), True) for alt in document.alts]
        if not sight.letters_only and len(self.lone) < len(gold.document.entities):
            shared = [span for span, entities in self.lone.items() if len(entities) > 1]
            self.groups += [self._group([{span: self.lone.pop(span)}], False) for span in shared]
        self.lone_sides = list(zip(sides.each(self.lone.values(), sides.of)))
        self.spans = {*self.lone, *(span for group in self.groups for span in group.spans)}
        self.omitted = Cover(self.trimmed(gold.omitted_spans()))

    def trimmed(self, spans: list[Span]) -> list[Span]:
        return self._gold.text.trim_all(spans) if self._sight.letters_only else spans

    def _group(self, readings: list[OnSpans], is_alt: bool) -> Group:
        spans = sorted(set().union(*readings))
        slot_of = dict(zip(spans, count()))
        members: list[Sequence[Entity]] = []
        slots: list[int] = []
        numbers = []
        for reading in readings:
            first = len(members)
            for span, entities in sorted(reading.items()):
                for member in [entities] if self._sight.letters_only else _distinct(entities):
                    members.append(member)
                    slots.append(slot_of[span])
            numbers.append(tuple(range(first, len(members))))
        sides = tuple(self._sides.each(members, self._sides.of))
        return Group(self._sides.structures[tuple(numbers), tuple(slots), is_alt], sides, spans, members)

    @cached_property
    def _cover(self) -> Cover:
        return Cover(self.spans)

    def is_omitted(self, span: Span) -> bool:
        """Whether a run's span overlaps an omitted stretch, and no gold entity outside one."""
        return bool(self.omitted.spans) and self.omitted.overlaps(span) and not self._cover.overlaps(span)

    @cached_property
    def _alts(self) -> tuple[Cover, dict[Span, Group]]:
        groups = {span: group for group in self.groups if group.structure.is_alt for span in group.spans}
        return Cover(groups), groups

    def near_alt(self, span: Span) -> tuple[Side, ...]:
        cover, groups = self._alts
        return tuple(dict.fromkeys(side for near in cover.overlapping(span) for side in groups[near].sides))


def layouts(gold: Gold, sight: Sight) -> list[Layout]:
    if sight not in gold.cache:
        sides = Sides(gold.labeller, sight)
        gold.cache[sight] = [Layout(document, sides, sight) for document in gold.documents]
    found: list[Layout] = gold.cache[sight]
    return found


def _on_spans(alignment: Alignment, layouts: Sequence[Layout], index: int) -> OnSpans:
    spans, entities = alignment.marks[index]
    return by_span(layouts[index].trimmed(spans), entities)


class Cases:
    """`shapes` lists, for each shape, the document of each case that has it."""

    def __init__(self, alignment: Alignment, sight: Sight, *, near_alts: bool = False) -> None:
        self.alignment = alignment
        self.layouts = layouts(alignment.gold, sight)
        self._sides = Sides(alignment.gold.labeller, sight)
        self._near_alts = near_alts
        self.run: Memo[int, OnSpans] = Memo(partial(_on_spans, alignment, self.layouts))
        """Each document's, kept only once it is asked for."""

    @cached_property
    def shapes(self) -> Mapping[Shape, Sequence[int]]:
        shapes: defaultdict[Shape, list[int]] = defaultdict(list)
        for index in range(len(self.layouts)):
            for shape, _ in self._walk(index, self.run.get(index) or self.run.compute(index)):
                shapes[shape].append(index)
        return shapes

    @cached_property
    def _in_alt(self) -> set[tuple[object, ...]]:
        alts = (alt for document in self.alignment.run.documents for alt in document.all_alts())
        return {entity[:4] for alt in alts for reading in alt.readings for entity in reading}

    def _side(self, entities: Sequence[Entity], *context: Hashable) -> Side:
        repeats: tuple[Labels, ...] = ()
        if len(entities) > 1:
            resolved = self.alignment.gold.labeller.resolved
            repeats = tuple(resolved[entity.labels] for entity in entities if entity[:4] in self._in_alt)
        return self._sides.of(entities, repeats, *context)

    def walk(self, index: int) -> Iterator[tuple[Shape, Span | Group]]:
        """A document's cases: each one's shape, and its group or its only span."""
        return self._walk(index, self.run[index])

    def _walk(self, index: int, run: OnSpans) -> Iterator[tuple[Shape, Span | Group]]:
        layout, sides = self.layouts[index], self._sides.each(run.values(), self._side)
        is_golds = list(map(layout.spans.__contains__, run))
        side_at = dict(compress(zip(run, sides), is_golds)).get
        yield from zip(zip(repeat(LONE), layout.lone_sides, zip(map(side_at, layout.lone))), layout.lone)
        for group in layout.groups:
            yield (group.structure, group.sides, tuple(map(side_at, group.spans))), group
        for span, side in compress(zip(run, sides), map(not_, is_golds)):
            omitted, near = layout.is_omitted(span), layout.near_alt(span) if self._near_alts else ()
            yield ((UNMATCHED, (), (self._side(run[span], omitted, near) if omitted or near else side,)), span)
