"""What every measure hands on: valuations to add up, and the decisions that they came from."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from haremeval.measures.counts import Counts, Details, Score
from haremeval.model.document import Labels
from haremeval.model.notices import Notice
from haremeval.text.positions import Span

CORRECT = "correct"
INCOMPLETE_LABEL = "incomplete-label"
WRONG_LABEL = "wrong-label"
WRONG_BOUNDARY = "wrong-boundary"
MISSING = "missing"
SPURIOUS = "spurious"
OTHER_READING = "other-reading"
VEILED = "veiled"
OMITTED = "omitted"
ERRORS = (INCOMPLETE_LABEL, WRONG_LABEL, WRONG_BOUNDARY, MISSING, SPURIOUS)
OUTCOMES = (CORRECT, *ERRORS, OTHER_READING, VEILED, OMITTED)

NOTHING = "(none)"
"""The confusion matrix's row for spurious entities, and its column for missing ones."""

LABELS_DIFFER = "(labels differ)"
"""The row for what a run earns by finding an entity under a label that the gold does not give it."""

Confusion = dict[str, dict[str, float]]


class Places:
    """Where a valuation counts: under which labels, and in which (gold, run) cells of the confusion matrix.

    `run_rows` is filled only if the two sides share no label. Several labels or cells share equally.
    """

    __slots__ = ("cells", "rows", "run_rows")

    def __init__(
        self, rows: Sequence[str] = (), run_rows: Sequence[str] = (), cells: Sequence[tuple[str, str]] = ()
    ) -> None:
        self.rows = rows
        self.run_rows = run_rows
        self.cells = cells

    def share_out(self, amounts: Sequence[float]) -> list[tuple[str, Sequence[float]]]:
        """Each label's part of the amounts."""
        if not self.run_rows:
            each = amounts if len(self.rows) == 1 else [amount / len(self.rows) for amount in amounts]
            return [(row, each) for row in self.rows]
        parts: list[tuple[str, Sequence[float]]] = []
        for part, names in enumerate((self.rows, self.run_rows, (LABELS_DIFFER,))):
            own = [0.0] * len(amounts)
            own[part::3] = [amount / len(names) for amount in amounts[part::3]]
            if any(own):
                parts += [(name, own) for name in names]
        return parts


@lru_cache(maxsize=2**14)
def places_of(gold: tuple[str, ...], run: tuple[str, ...]) -> Places:
    """From each side's label names; a side that is absent has none."""
    if not gold:
        return Places(run, (), [(NOTHING, name) for name in run])
    if shared := [name for name in gold if name in run]:
        return Places(shared, (), [(name, name) for name in shared])
    return Places(gold, run, [(name, run[0] if run else NOTHING) for name in gold])


_NOWHERE = Places()


class Valuation:
    """What one kind of decision is worth. Like decisions share one, so each is worked out once.

    Attributes:
        amounts: gold, system and correct, for each of the measure's scores in turn.
        gold, run: each side's labels after the veil.
        working: the arithmetic, in words and figures.
    """

    __slots__ = ("amounts", "gold", "outcome", "places", "run", "working")

    def __init__(
        self,
        outcome: str,
        amounts: tuple[float, ...] = (),
        places: Places = _NOWHERE,
        gold: Labels | None = None,
        run: Labels | None = None,
        working: str = "",
    ) -> None:
        self.outcome = outcome
        self.amounts = amounts
        self.places = places
        self.gold = gold
        self.run = run
        self.working = working


Entry = tuple[Valuation, float, Sequence[int]]
"""A valuation and its weight, counted once for each document index in the list."""


class Item(NamedTuple):
    """One side of a decision: an entity (one ink span) or a relation (two).

    `wording` is the run's own, where that differs from the gold's. `whole` is the entity that a word is of.
    """

    spans: tuple[Span, ...]
    label: str
    line: int
    wording: str | None = None
    whole: Span | None = None


class Decision(NamedTuple):
    document: int
    outcome: str
    gold: Item | None
    run: Item | None
    valuation: Valuation
    weight: float = 1
    readings: tuple[int, ...] = ()
    """The ALT readings, numbered from 1, that the gold entity stands in."""


class Survey(NamedTuple):
    """What a track finds in one collection: the problems and the counts of its own annotations."""

    notices: Sequence[Notice]
    counts: Mapping[str, int]


class Evaluation(ABC):
    """One run under one measure, scenario and ALT mode."""

    score_names: tuple[str, ...]
    notices: Sequence[Notice] = ()
    """What scoring found wrong with the inputs, once the entries have been made."""

    @abstractmethod
    def entries(self) -> Iterable[Entry]: ...

    @abstractmethod
    def decisions(self, *, with_veiled: bool = True) -> Iterator[Decision]:
        """The same amounts as `entries`, one by one, in document order, and what counts neither way."""

    def located(self) -> Iterator[tuple[int, Span, Valuation, float]]:
        """The same amounts again, each with its document and the span at which it counts."""
        for decision in self.decisions(with_veiled=False):
            if decision.weight and (item := decision.gold or decision.run):
                yield decision.document, item.whole or item.spans[0], decision.valuation, decision.weight

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        return {}


class Tally:
    """Evaluations of one kind, added up. It keeps no more than how often each valuation counts."""

    def __init__(self) -> None:
        self._weights: defaultdict[Valuation, float] = defaultdict(int)

    def add(self, evaluation: Evaluation) -> None:
        self.score_names, self._details = evaluation.score_names, evaluation.details
        weights = self._weights
        for valuation, weight, documents in evaluation.entries():
            weights[valuation] += weight * len(documents)

    def merge(self, other: "Tally") -> None:
        """One from another process, whose valuations are other objects though they are worth the same."""

        def worth(each: Valuation) -> object:
            return each.outcome, each.amounts, *map(tuple, (each.places.rows, each.places.run_rows, each.places.cells))

        own = {worth(each): each for each in self._weights}
        for valuation, weight in other._weights.items():
            self._weights[own.setdefault(worth(valuation), valuation)] += weight

    def totals(self) -> tuple[dict[str, Score], Confusion]:
        weights = self._weights
        alike: defaultdict[Places, list[Valuation]] = defaultdict(list)
        for valuation in weights:
            alike[valuation.places].append(valuation)
        rows: defaultdict[str, list[Sequence[float]]] = defaultdict(list)
        confusion: Confusion = {}
        for places, valuations in alike.items():
            times = [weights[valuation] for valuation in valuations]
            columns = zip(*[valuation.amounts for valuation in valuations])
            for row, amounts in places.share_out([sum(map(mul, times, column)) for column in columns]):
                rows[row].append(amounts)
            for gold, run in places.cells:
                cells = confusion.setdefault(gold, {})
                cells[run] = cells.get(run, 0) + sum(times) / len(places.cells)
        sums = {row: list(map(sum, zip(*rows[row]))) for row in sorted(rows)}
        total = list(map(sum, zip(*sums.values()))) or [0] * 3 * len(self.score_names)
        scores = {}
        for index, name in enumerate(self.score_names):
            part = slice(3 * index, 3 * index + 3)
            labels = {row: Counts(*map(tidy, amounts[part])) for row, amounts in sums.items()}
            score = scores[name] = Score(Counts(*map(tidy, total[part])), labels, {})
            score.details = self._details(name, score, weights)
        return scores, {
            gold: {run: tidy(n) for run, n in sorted(confusion[gold].items())} for gold in sorted(confusion)
        }


def tidy(amount: float) -> float:
    """Drop the noise of floating-point sums, so that the order of adding never shows; whole stays whole."""
    amount = round(amount, 8)
    return int(amount) if amount == int(amount) else amount
