"""`explain`."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

from haremeval.api.results import Result, warn
from haremeval.api.scoring import one_view
from haremeval.engine.deciding import Wanted
from haremeval.engine.inputs import Input, fetched
from haremeval.engine.options import ExplainOptions, check
from haremeval.engine.pipeline import Run
from haremeval.engine.runs import Progress, score_runs
from haremeval.measures.explanation import Explanation
from haremeval.measures.selection import Filter
from haremeval.render import explanations
from haremeval.render.notebooks import frame, to_html
from haremeval.statistics.errors import ErrorSummary, right_in, summarise_errors


class Decisions(list[Explanation]):
    """A list that can also show itself as a table."""

    def summary(self, most: int = 10) -> ErrorSummary:
        """The errors by kind, and the commonest by wording."""
        return summarise_errors(self, most)

    def to_pandas(self) -> Any:
        return frame(explanations.rows(self))

    def _repr_html_(self) -> str:
        return to_html([explanations.table(self)])


class Explained(NamedTuple):
    """A result and its decisions. Unfiltered, their counts add up to its scores."""

    result: Result
    decisions: Decisions

    def to_pandas(self) -> Any:
        return self.decisions.to_pandas()

    def _repr_html_(self) -> str:
        return self.decisions._repr_html_()


def explain(
    gold: Input, run: Input | None = None, *, progress: Progress | None = None, **options: Unpack[ExplainOptions]
) -> Explained:
    """Every decision behind a score, or only those of some `document`, `outcome` or `label`.

    The outcome `errors` stands for all that lose points. The label `LOCAL` takes in `LOCAL/HUMANO`.
    `right_in` is another run, and leaves only the errors that it does not make. `progress` is that of `score_all`.
    """
    checked = one_view(check(options, ExplainOptions))
    wanted, other = Filter(checked["document"], checked["outcome"], checked["label"]), checked["right_in"]
    source: object = list(gold) if isinstance(gold, Iterator) else gold
    # A pipe can be read only once.
    source = source if other is None else fetched(source)
    board, (scored,), _ = score_runs(source, [Run(run)], checked, Wanted(explained=wanted), progress=progress)
    decisions = wanted.checked(scored.taken[0])
    if other is not None:
        rival = score_runs(source, [Run(other)], checked, Wanted(explained=Filter()))
        decisions, board.warnings = (
            right_in(rival.scored[0].taken[0].decisions, decisions),
            [*board.warnings, *rival.board.warnings],
        )
    warn(board)
    return Explained(Result._make(board.results[0]), Decisions(decisions))
