"""First HAREM's identification measure: half credit, at most, for entities that share words."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from haremeval.align.gold import GoldDocument
from haremeval.measures import evaluation as outcomes
from haremeval.measures.cases import Cases, Group, Layout, by_span
from haremeval.measures.counts import Details, Score, ratio
from haremeval.measures.entities import NOT_CHOSEN, VEILED, in_text_order, item_of, omitted_decisions
from haremeval.measures.evaluation import Decision, Entry, Evaluation, Valuation, places_of, tidy
from haremeval.measures.judge import Veil
from haremeval.model.document import Entity, Labels
from haremeval.model.labels import NO_LABEL
from haremeval.text.positions import Span
from haremeval.text.spans import Cover

_TOKEN = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+|\d")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a à ao as às com como da das de do dos e em for mais na não no nos o os ou para pela pelo por que se um uma",
    )
)
_UNCOUNTED = Valuation(outcomes.OMITTED, working="in an omitted stretch, or on a gold entity of unknown category")
_DROPPED = Valuation(
    outcomes.OTHER_READING, working="in a later reading of the run's ALT, or overlaps another of its entities"
)

_Share = tuple[int, int]
"""The tokens in both entities and in either; (0, 0) for an exact pair."""
_EXACT = 0, 0


def _credit(share: _Share) -> float:
    return share[0] / share[1] / 2 if share[1] else 1


@lru_cache(maxsize=2**16)
def _valuation(
    gold: Labels | None, run: Labels | None, share: _Share = _EXACT, counts: tuple[int, int] = (1, 1)
) -> Valuation:
    """An entity in several pairs `counts` in its first alone."""
    names = (
        () if each is None else tuple(dict.fromkeys(label[0] for label in each)) or (NO_LABEL,) for each in (gold, run)
    )
    places = places_of(*names)
    if gold is None or run is None:
        outcome, amounts = (outcomes.SPURIOUS, (0, 1, 0)) if gold is None else (outcomes.MISSING, (1, 0, 0))
        return Valuation(outcome, amounts, places, gold, run, "it shares no word but stop words with the other side")
    if share == _EXACT:
        return Valuation(outcomes.CORRECT, (*counts, 1), places, gold, run, "an exact pair")
    working = f"0.5 × {share[0]} tokens in both / {share[1]} in either"
    return Valuation(outcomes.WRONG_BOUNDARY, (*counts, _credit(share)), places, gold, run, working)


def _tokens(gold: GoldDocument, span: Span) -> dict[Span, str]:
    return {token.span(): token[0] for token in _TOKEN.finditer(gold.document.text, *gold.raw_span(span))}


class _Member(NamedTuple):
    """A gold entity. `labels` is None if the veil removes it, and `pairs` are those before the veil."""

    span: Span
    entities: Sequence[Entity]
    labels: Labels | None
    pairs: Mapping[Span, _Share]
    readings: tuple[int, ...] = ()


_Found = tuple[Valuation, _Member | None, Span | None]


class _Document:
    def __init__(self, cases: Cases, veil: Veil, index: int, later_readings: Container[object]) -> None:
        self._gold, self._veil = cases.alignment.gold.documents[index], veil
        self._resolved, self._layout = cases.alignment.gold.labeller.resolved, cases.layouts[index]
        self.written = self.run = cases.run[index]
        if later_readings:
            marks = [(s, e) for s, own in self.run.items() for e in own if e[:4] not in later_readings]
            self.run = by_span([span for span, _ in marks], [entity for _, entity in marks])
        self.run = {span: self.run[span] for span in _without_overlaps(list(self.run))}
        self._cover = Cover(span for span in self.run if span[1] >= 0)
        seen = {span: self._seen(own, veil.keeps_bare_run) for span, own in self.run.items()}
        self._live = {span: labels for span, labels in seen.items() if labels is not None}

    def _seen(self, entities: Sequence[Entity], keeps_bare: bool) -> Labels | None:
        written = self._resolved[entities[0].labels]
        if len(entities) > 1:
            written = tuple(label for entity in entities for label in self._resolved[entity.labels])
        return self._veil.seen[written] or (() if keeps_bare and not written else None)

    def _member(self, span: Span, entities: Sequence[Entity], readings: tuple[int, ...] = ()) -> _Member:
        pairs = {span: _EXACT} if span in self.run else dict(self._partial_pairs(span))
        return _Member(span, entities, self._seen(entities, self._veil.scenario.total), pairs, readings)

    def _partial_pairs(self, span: Span) -> Iterator[tuple[Span, _Share]]:
        for other in sorted(self._cover.overlapping(span)):
            ours, theirs = _tokens(self._gold, span), _tokens(self._gold, other)
            both = ours.keys() & theirs.keys()
            if any(ours[token].lower() not in _STOP_WORDS for token in both):
                yield other, (len(both), len(ours | theirs))

    def _readings(self, group: Group) -> list[list[_Member]]:
        slots = group.structure.slots
        return [
            [self._member(group.spans[slots[member]], group.entities[member], (number,)) for member in reading]
            for number, reading in enumerate(group.structure.readings, 1)
        ]

    def _paired(self, members: Sequence[_Member], *, veiled: bool) -> set[Span]:
        return {s for each in members if (each.labels is None) == veiled for s in each.pairs if s in self._live}

    def _spurious_in(self, reading: Sequence[_Member], runs: set[Span]) -> set[Span]:
        return (self._paired(reading, veiled=True) if reading else runs) - self._paired(reading, veiled=False)

    def _merit(self, reading: Sequence[_Member], spurious: int) -> tuple[float, ...]:
        """With one imaginary exact pair."""
        live = [member for member in reading if member.labels is not None]
        credits = [[_credit(share) for span, share in each.pairs.items() if span in self._live] for each in live]
        correct, system = sum(map(sum, credits)) + 1, len(self._paired(live, veiled=False)) + spurious + 1
        decisions = sum(len(each) or 1 for each in credits) + spurious + 1
        return round(correct / (len(live) + 1 + system), 9), round(correct / decisions, 9), len(live) + spurious

    def decide(self) -> Iterator[_Found]:
        layout: Layout = self._layout
        counted = [self._member(*each) for each in layout.lone.items()]
        alts = list(map(self._readings, layout.groups))
        everyone = [*counted, *(member for alt in alts for reading in alt for member in reading)]
        excused = {m.span for m in everyone if m.labels is None and not any(e.labels for e in m.entities)}
        if layout.omitted:
            excused |= set(filter(layout.omitted.overlaps, self.run)).difference(*(m.pairs for m in everyone))
        spurious, ignored = self._paired(counted, veiled=True), set[Span]()
        for alt in alts:
            runs = {span for reading in alt for member in reading for span in member.pairs if span in self._live}
            wrong = [self._spurious_in(reading, runs) - excused for reading in alt]
            best = max(zip(map(self._merit, alt, map(len, wrong)), count()))[1]
            spurious, ignored = spurious | wrong[best], ignored | runs
            counted += alt[best]
            yield from ((NOT_CHOSEN, member, None) for reading in alt if reading is not alt[best] for member in reading)
        paired: set[Span] = set()
        for member in counted:
            pairs = [each for each in member.pairs.items() if each[0] in self._live]
            if member.labels is None or not pairs:
                yield VEILED if member.labels is None else _valuation(member.labels, None), member, None
                continue
            for number, (span, share) in enumerate(pairs):
                yield (
                    _valuation(member.labels, self._live[span], share, (+(not number), +(span not in paired))),
                    member,
                    span,
                )
                paired.add(span)
        for span in self.written.keys() - paired:
            if span not in self._live:
                yield VEILED if span in self.run else _DROPPED, None, span
            elif span in excused or (span in ignored and span not in spurious):
                yield _UNCOUNTED if span in excused else NOT_CHOSEN, None, span
            else:
                yield _valuation(None, self._live[span]), None, span


def _without_overlaps(spans: list[Span]) -> Iterator[Span]:
    """From the left, and the longest first."""
    reached = 0
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if span[0] >= reached or span[1] < 0:
            reached = max(reached, span[1])
            yield span


class FirstHaremEvaluation(Evaluation):
    score_names = ("identification",)

    def __init__(self, cases: Cases, veil: Veil) -> None:
        self._cases, self._veil = cases, veil

    def _documents(self) -> Iterator[tuple[int, _Document]]:
        alts = [alt for document in self._cases.alignment.run.documents for alt in document.all_alts()]
        later = {entity[:4] for alt in alts for reading in alt.readings[1:] for entity in reading}
        later -= {entity[:4] for alt in alts for reading in alt.readings[:1] for entity in reading}
        for index in range(len(self._cases.layouts)):
            yield index, _Document(self._cases, self._veil, index, later)

    def entries(self) -> list[Entry]:
        return self._entries

    @cached_property
    def _entries(self) -> list[Entry]:
        found: dict[Valuation, list[int]] = {}
        for index, document in self._documents():
            for valuation, _, _ in document.decide():
                found.setdefault(valuation, []).append(index)
        return [(valuation, 1, documents) for valuation, documents in found.items() if valuation.amounts]

    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        for index, document in self._documents():
            found = omitted_decisions(self._cases, index)
            for each, member, span in document.decide():
                if with_veiled or each is not VEILED:
                    gold = member and item_of(member.span, member.entities, each.gold)
                    run = span and item_of(span, document.written[span], each.run)
                    weight, readings = +bool(each.amounts), member.readings if member else ()
                    found.append(Decision(index, each.outcome, gold, run, each, weight, readings))
            yield from sorted(found, key=in_text_order)

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        kinds = {
            "exact": outcomes.CORRECT,
            "partial": outcomes.WRONG_BOUNDARY,
            "missing": outcomes.MISSING,
            "spurious": outcomes.SPURIOUS,
        }
        counts = {
            kind: tidy(sum(n for each, n in weights.items() if each.outcome == outcome))
            for kind, outcome in kinds.items()
        }
        return {
            "over_generation": ratio(counts["spurious"], score.system),
            "under_generation": ratio(counts["missing"], score.gold),
            "combined_error": ratio(sum(counts.values()) - score.correct, sum(counts.values())),
            "pairs": counts,
        }
