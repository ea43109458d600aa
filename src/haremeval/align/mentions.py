"""Mentions without offsets. A list has no positions, so it is matched with the gold's entities by its wording."""

import itertools
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from haremeval.align.gold import Gold
from haremeval.align.occurrences import Occurrences
from haremeval.align.placement import Alignment, Marks
from haremeval.memo import Memo
from haremeval.model.document import UNPLACED, Alt, Document, Entity, Labels
from haremeval.text.positions import Span, Text, ink_of
from haremeval.text.spans import fragments
from haremeval.text.words import loose


class _Target(NamedTuple):
    """A gold entity that a mention may take. `name` is its wording, without spaces."""

    span: Span
    document: int
    name: str
    labels: Labels


_Kind = tuple[str, Labels]
"""A wording and labels: mentions, or gold entities, that are alike."""


def _accepts(gold: Labels, given: Labels) -> bool:
    return not gold or any(ours[0] == theirs[0] for ours in gold for theirs in given)


class _Matching:
    """The mentions of one wording, whatever its case, against gold entities that are offered one by one.

    An entity that has a mention keeps one, but may be given another so that one more entity can be served.
    """

    def __init__(self, mentions: dict[_Kind, list[Entity]]) -> None:
        self.mentions = dict(sorted(mentions.items()))
        self.free = Counter({kind: len(each) for kind, each in self.mentions.items()})
        self.holders: dict[_Kind, dict[_Kind, list[_Target]]] = {kind: {} for kind in self.mentions}
        self._options: Memo[_Kind, list[list[_Kind]]] = Memo(self._by_closeness)

    def _by_closeness(self, target: _Kind) -> list[list[_Kind]]:
        """Those with its very wording and labels, those with its very wording, and all that it accepts."""
        accepted = [kind for kind in self.mentions if _accepts(target[1], kind[1])]
        accepted.sort(
            key=lambda kind: (kind[0] != target[0], set(kind[1]) != set(target[1]), not set(kind[1]) <= set(target[1]))
        )
        verbatim = [kind for kind in accepted if kind[0] == target[0]]
        return [[kind for kind in verbatim if set(kind[1]) == set(target[1])], verbatim, accepted]

    def _path(self, target: _Kind, closeness: int) -> list[tuple[_Kind, _Kind]] | None:
        """Who moves to which kind of mention, from the one that is free back to this target."""
        reached: dict[_Kind, list[tuple[_Kind, _Kind]]] = {
            kind: [(target, kind)] for kind in self._options[target][closeness]
        }
        queue = deque(reached)
        while queue:
            if self.free[kind := queue.popleft()]:
                return reached[kind]
            for holder, held in self.holders[kind].items():
                for other in self._options[holder][closeness] if held else ():
                    if other not in reached:
                        reached[other] = [(holder, other), *reached[kind]]
                        queue.append(other)
        return None

    def can_serve(self, target: _Target) -> bool:
        return self._path((target.name, target.labels), 2) is not None

    def serve(self, target: _Target, closeness: int) -> bool:
        path = self._path((target.name, target.labels), closeness)
        if path is None:
            return False
        self.free[path[0][1]] -= 1
        for (holder, kind), (_, left) in itertools.pairwise(path):
            self.holders[kind].setdefault(holder, []).append(self.holders[left][holder].pop())
        self.holders[path[-1][1]].setdefault(path[-1][0], []).append(target)
        return True


class _List:
    """The mentions about one part of the gold."""

    def __init__(self, mentions: Sequence[Entity], resolved: Memo[Labels, Labels]) -> None:
        kinds: dict[str, dict[_Kind, list[Entity]]] = {}
        for entity in mentions:
            name = ink_of(entity.mention or "")
            kinds.setdefault(loose(name), {}).setdefault((name, resolved[entity.labels]), []).append(entity)
        self.matchings = {key: _Matching(each) for key, each in sorted(kinds.items())}
        self._of: Memo[str, _Matching | None] = Memo(lambda name: self.matchings.get(loose(name)))
        self.unserved: list[_Target] = []

    def serve(self, targets: Iterable[_Target]) -> None:
        waiting = [(target, matching) for target in targets if (matching := self._of[target.name])]
        for closeness in range(3):
            waiting = [(target, matching) for target, matching in waiting if not matching.serve(target, closeness)]
        self.unserved += [target for target, _ in waiting]

    def _fit(self, reading: list[_Target]) -> tuple[bool, int, int]:
        """Whether the remaining mentions hold the whole reading; how much of its text; and how many of it."""
        wanted = Counter(id(self._of[target.name]) for target in reading)
        served = [
            target
            for target in reading
            if (matching := self._of[target.name])
            and matching.can_serve(target)
            and matching.free.total() >= wanted[id(matching)]
        ]
        return (bool(served) and len(served) == len(reading), sum(len(target.name) for target in served), len(served))

    def serve_alts(self, alts: list[list[list[_Target]]]) -> None:
        """Those that one reading fits whole go first, the longest first, since their mentions fit nowhere else."""

        def urgency(alt: list[list[_Target]]) -> tuple[object, ...]:
            whole = [fit for fit in map(self._fit, alt) if fit[0]]
            return not whole, -max((fit[1] for fit in whole), default=0), len(whole)

        others = []
        for alt in sorted(alts, key=urgency):
            chosen = max(alt, key=self._fit, default=[])
            self.serve(chosen)
            others += [target for reading in alt if reading is not chosen for target in reading]
        self.unserved += others


def _targets(gold: Gold, index: int) -> tuple[list[int], list[tuple[int, list[list[_Target]]]]]:
    """A document's entities by their start, each as its tier and its readings."""
    own, resolved = gold.documents[index], gold.labeller.resolved
    ink = own.text.ink

    def targets(entities: Sequence[Entity]) -> list[_Target]:
        return [
            _Target(span, index, "".join(ink[a:b] for a, b in fragments(span)), resolved[entity.labels])
            for span, entity in zip(own.spans(entities), entities)
        ]

    found = [(0, [[target]]) for target in targets(own.document.entities)]
    found += [(1, list(map(targets, alt.readings))) for alt in own.document.alts if any(alt.readings)]
    found += [(2, [[target]]) for target in targets(own.document.omitted_entities())]

    def start(each: tuple[int, list[list[_Target]]]) -> int:
        return min(target.span[0] for reading in each[1] for target in reading)

    found.sort(key=start)
    return list(map(start, found)), found


def place_mentions(alignment: Alignment) -> None:
    gold, starts = alignment.gold, alignment.gold.ink_starts
    by_document: Memo[int, tuple[list[int], list[tuple[int, list[list[_Target]]]]]] = Memo(
        lambda index: _targets(gold, index)
    )
    for (low, high), mentions in alignment.mentions.items():
        first = max(bisect_right(starts, low, 0, len(starts) - 1) - 1, 0)
        last = max(bisect_left(starts, high, 0, len(starts) - 1) - 1, first)
        parts = {i: (max(low - starts[i], 0), min(high, starts[i + 1]) - starts[i]) for i in range(first, last + 1)}
        tiers: tuple[list[list[list[_Target]]], ...] = [], [], []
        for index, (start, end) in parts.items():
            at, found = by_document[index]
            for tier, readings in found[bisect_left(at, start) : bisect_left(at, end)]:
                tiers[tier].append(readings)
        listed = _List(mentions, gold.labeller.resolved)
        listed.serve(readings[0][0] for readings in tiers[0])
        listed.serve_alts(tiers[1])
        listed.serve(readings[0][0] for readings in tiers[2])
        _place(alignment, listed, parts)


def _place(alignment: Alignment, listed: _List, parts: dict[int, Span]) -> None:
    """A mention that is left takes a free gold entity with its wording, or else a free place in the text."""
    taken: set[tuple[int, Span]] = set()

    def add(index: int, span: Span, entity: Entity, name: str) -> None:
        taken.add((index, span))
        alignment.add(index, span, entity._replace(mention=None) if ink_of(entity.mention or "") == name else entity)

    left: list[tuple[str, Entity]] = []
    for matching in listed.matchings.values():
        for kind, entities in matching.mentions.items():
            targets = [target for held in matching.holders[kind].values() for target in held]
            # Which of several alike is right is unknown, so the surest is.
            entities = sorted(entities, key=lambda entity: -(entity.confidence or 0))
            for target, entity in zip(targets, entities):
                add(target.document, target.span, entity, target.name)
            left += [(kind[0], entity) for entity in entities[len(targets) :]]
    for key in (str, loose):
        free: dict[str, deque[_Target]] = {}
        for target in listed.unserved if left else ():
            free.setdefault(key(target.name), deque()).append(target)
        still_left = []
        for name, entity in left:
            own = free.get(key(name), deque())
            while own and (own[0].document, own[0].span) in taken:
                own.popleft()
            if own:
                add(own[0].document, own[0].span, entity, own[0].name)
            else:
                still_left.append((name, entity))
        left = still_left
    for index, part in parts.items():
        if left:
            left = _place_in_text(alignment, index, part, left, taken, add)
    index, (near, _) = next(iter(parts.items()))
    for _, entity in left:
        alignment.set_adrift(object(), index, near, " ".join((entity.mention or "").split()), entity)


def _place_in_text(
    alignment: Alignment,
    index: int,
    part: Span,
    mentions: list[tuple[str, Entity]],
    taken: set[tuple[int, Span]],
    add: Callable[[int, Span, Entity, str], None],
) -> list[tuple[str, Entity]]:
    """Returns those that have no free place in this part of a document."""
    text = alignment.gold.documents[index].text
    origin, end = text.raw_span(part) if part != (0, len(text.ink)) else (0, len(text.raw))
    occurrences = Occurrences(text.raw[origin:end])
    for document, span in taken:
        if document == index:
            low, high = text.raw_span(span)
            occurrences.occupy((low - origin, min(high, end) - origin))
    mentions = sorted(mentions, key=lambda mention: -len(mention[0]))
    found = [occurrences.take(entity.mention or "") for _, entity in mentions]
    at = Text(text.raw[origin:end], [edge for span in found if span for edge in span]).ink_at
    for place, (_, entity) in zip(found, mentions):
        if place:
            span = part[0] + at[place[0]], part[0] + at[place[1]]
            add(index, span, entity, text.ink[span[0] : span[1]])
    return [mention for place, mention in zip(found, mentions) if not place]


def _distinct(document: Document, key_of: Callable[[str, Entity], object]) -> Document:
    """Each wording and label once. An ALT that repeats an earlier one goes whole."""
    seen: set[object] = set()

    def key(entity: Entity) -> object:
        return key_of(document.wording(entity), entity)

    def new(entities: Iterable[Entity]) -> Iterator[Entity]:
        for entity in entities:
            if key(entity) not in seen:
                seen.add(key(entity))
                yield entity

    entities, alts = list(new(document.entities)), []
    for alt in document.alts:
        readings = [[entity for entity in reading if key(entity) not in seen] for reading in alt.readings]
        seen.update(key(entity) for reading in readings for entity in reading)
        alts += [Alt(alt.start, alt.end, readings)] * any(readings)
    return document._replace(entities=entities, alts=alts)


def as_mentions(alignment: Alignment, depth: int | None) -> Alignment:
    """The run's entities without their places. With `depth`, both sides have each wording and label once."""
    gold, resolved = alignment.gold, alignment.gold.labeller.resolved

    def key(wording: str, entity: Entity) -> object:
        return ink_of(wording), frozenset(label[:depth] for label in resolved[entity.labels])

    if depth:
        documents = [_distinct(document, key) for document in gold.collection.documents]
        gold = Gold(gold.collection.changed(documents=documents), gold.labeller, gold.notices, is_part=True)
    relisted = alignment.on(gold, [Marks([], []) for _ in gold.documents])
    relisted.mentions, relisted.notices = {}, []
    for index, marks in enumerate(alignment.marks):
        wordings = [alignment.wording(index, span).replace(" … ", " ") for span in marks.spans]
        listed = [
            entity._replace(start=UNPLACED, end=UNPLACED, mention=wording, gaps=())
            for wording, entity in zip(wordings, marks.entities)
        ]
        if depth:
            by_confidence = sorted(listed, key=lambda entity: entity.confidence or 0)
            listed = list({key(entity.mention or "", entity): entity for entity in by_confidence}.values())
        relisted.mentions.setdefault((gold.ink_starts[index], gold.ink_starts[index + 1]), []).extend(listed)
    place_mentions(relisted)
    relisted.notices = alignment.notices
    return relisted


def lists_each_name_once(alignment: Alignment) -> bool:
    """Whether the run never repeats a name in a document, and the gold does."""

    def repeats(names: Iterable[object]) -> bool:
        listed = list(names)
        return len(set(listed)) < len(listed)

    lists, documents = alignment.mentions.values(), alignment.gold.collection.documents
    if not lists or any(repeats((e.mention, e.labels) for e in each) for each in lists):
        return False
    return any(repeats((document.wording(e), e.labels) for e in document.entities) for document in documents)
