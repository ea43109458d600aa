"""Many results, and the ways to print them."""

import warnings
from collections.abc import Iterator

from haremeval.errors import HaremevalWarning
from haremeval.render import scores
from haremeval.render.escapes import for_terminal
from haremeval.statistics.results import Result, Scoreboard


class Results(Scoreboard):
    """Results in the order run × scenario × ALT mode.

    Attributes:
        results: one `Result` each.
        warnings: what their user should act on.
        failures: the errors of the runs that could not be scored.
        comparisons: from `compare`, each pair of runs in each scenario and ALT mode.
    """

    @classmethod
    def of(cls, board: Scoreboard) -> "Results":
        return cls(board.gold, board.results, board.warnings, board.failures, board.comparisons)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __str__(self) -> str:
        return scores.render(self, "table")

    def to_json(self) -> str:
        return scores.render(self, "json")

    def to_csv(self, *, breakdown: bool = False) -> str:
        return scores.render(self, "csv", scores.Extras(breakdown))

    def to_markdown(self, *, breakdown: bool = False) -> str:
        return scores.render(self, "markdown", scores.Extras(breakdown))

    def to_latex(self, *, breakdown: bool = False) -> str:
        """Tables for the `booktabs` package."""
        return scores.render(self, "latex", scores.Extras(breakdown))


def warn(board: Scoreboard) -> None:
    """Tell the caller of a public function."""
    for message in (*board.warnings, *board.failures):
        warnings.warn(for_terminal(message), HaremevalWarning, stacklevel=3)
