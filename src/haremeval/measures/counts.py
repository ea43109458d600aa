"""The one kind of total that every measure yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True)
class Counts:
    """What the gold holds, what the system claimed, and what it earned. 0/0 is 0."""

    gold: float = 0
    system: float = 0
    correct: float = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.gold + other.gold, self.system + other.system, self.correct + other.correct)

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.system)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, self.gold + self.system)


@dataclass(frozen=True)
class Score(Counts):
    """A total and its parts.

    Attributes:
        labels: the counts of each label; they add up to the total.
        details: what the measure adds, such as `macro` and `weighted` averages or SemEval's `outcomes`.
        interval: the bootstrap 95% interval of F1, from `compare`.
    """

    labels: Mapping[str, Counts] = field(default_factory=dict, repr=False)
    details: Mapping[str, float | Mapping[str, float]] = field(default_factory=dict, repr=False)
    interval: tuple[float, float] | None = None


def averages(labels: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    """The plain mean over labels, and the mean weighted by their gold counts."""
    rows = labels.values()
    return {
        name: {
            figure: ratio(
                sum(getattr(row, figure) * weight for row, weight in zip(rows, weights)), sum(weights)
            )
            for figure in ("precision", "recall", "f1")
        }
        for name, weights in (("macro", [1.0] * len(rows)), ("weighted", [row.gold for row in rows]))
    }
