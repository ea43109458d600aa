"""The one kind of total that every measure yields."""

from collections.abc import Mapping

Details = Mapping[str, float | Mapping[str, float]]


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Counts:
    """What the gold holds, what the system claimed, and what it earned. 0/0 is 0."""

    def __init__(self, gold: float = 0, system: float = 0, correct: float = 0) -> None:
        self.gold = gold
        self.system = system
        self.correct = correct

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        names = ("gold", "system", "correct", "precision", "recall", "f1")
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name):.6g}' for name in names)})"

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


class Score(Counts):
    """A total and its parts.

    Attributes:
        labels: the counts of each label; they add up to the total.
        details: what the measure adds, such as `macro` and `weighted` averages or SemEval's `outcomes`.
        interval: the bootstrap 95% interval of F1, from `compare`.
    """

    def __init__(
        self, total: Counts, labels: Mapping[str, Counts], details: Details, interval: tuple[float, float] | None = None
    ) -> None:
        super().__init__(total.gold, total.system, total.correct)
        self.labels = labels
        self.details = details
        self.interval = interval


def averages(labels: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    """The plain mean over labels, and the mean weighted by their gold counts."""
    rows = labels.values()
    return {
        name: {
            figure: ratio(sum(getattr(row, figure) * weight for row, weight in zip(rows, weights)), sum(weights))
            for figure in ("precision", "recall", "f1")
        }
        for name, weights in (("macro", [1.0] * len(rows)), ("weighted", [row.gold for row in rows]))
    }
