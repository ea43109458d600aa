"""Results as the public functions return them, with the ways to print them."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from haremeval.errors import HaremevalWarning
from haremeval.render import scores
from haremeval.render.escapes import for_terminal
from haremeval.statistics import results
from haremeval.statistics.results import Scoreboard


class Result(results.Result):
    __doc__ = str(results.Result.__doc__)
    __slots__ = ()

    def to_pandas(self, *, breakdown: bool = True) -> Any:
        """A row for each score, and for each of its labels, slices and thresholds."""
        return Results(self.run, [self], ()).to_pandas(breakdown=breakdown)

    def _repr_html_(self) -> str:
        return Results(self.run, [self], ())._repr_html_()


class Results(Scoreboard):
    """Results in the order run × scenario × ALT mode.

    Attributes:
        results: one `Result` each.
        warnings: what their user should act on.
        failures: the errors of the runs that could not be scored.
        comparisons: from `compare`, each pair of runs in each scenario and ALT mode.
        groups, group_comparisons: the same for systems, where runs were grouped.
    """

    results: Sequence[Result]

    @classmethod
    def of(cls, board: Scoreboard) -> "Results":
        own = list(map(Result._make, board.results))
        return cls(board.gold, own, board.warnings, board.failures, board.comparisons, board.group_comparisons)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __str__(self) -> str:
        return scores.render(self, "table")

    def _repr_html_(self) -> str:
        return scores.render(self, "html")

    def to_json(self) -> str:
        return scores.render(self, "json")

    def to_csv(self, *, breakdown: bool = False) -> str:
        return scores.render(self, "csv", scores.Extras(breakdown))

    def to_markdown(self, *, breakdown: bool = False) -> str:
        return scores.render(self, "markdown", scores.Extras(breakdown))

    def to_latex(self, *, breakdown: bool = False) -> str:
        """Tables for the `booktabs` package."""
        return scores.render(self, "latex", scores.Extras(breakdown))

    def to_pandas(self, *, breakdown: bool = False) -> Any:
        """The rows of `to_csv`."""
        from haremeval.render.notebooks import frame
        from haremeval.render.score_data import board_rows

        return frame(board_rows(self, breakdown=breakdown))


def warn(board: Scoreboard) -> None:
    """Tell the caller of a public function."""
    for message in (*board.warnings, *board.failures):
        warnings.warn(for_terminal(message), HaremevalWarning, stacklevel=3)
