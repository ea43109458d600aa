"""`explain`."""

from typing import NamedTuple, Unpack

from haremeval.api.results import warn
from haremeval.api.scoring import one_view
from haremeval.engine.inputs import Input
from haremeval.engine.options import ExplainOptions, check
from haremeval.engine.pipeline import Run, Wanted
from haremeval.engine.runs import score_runs
from haremeval.measures.explanation import Explanation, Filter
from haremeval.statistics.results import Result


class Explained(NamedTuple):
    """A result and its decisions. Unfiltered, their counts add up to its scores."""

    result: Result
    decisions: list[Explanation]


def explain(gold: Input, run: Input | None = None, **options: Unpack[ExplainOptions]) -> Explained:
    """Every decision behind a score, or only those of some `document`, `outcome` or `label`.

    The outcome `errors` stands for all that lose points. The label `LOCAL` takes in `LOCAL/HUMANO`.
    """
    checked = one_view(check(options, ExplainOptions))
    wanted = Filter(checked["document"], checked["outcome"], checked["label"])
    board, (scored,), _ = score_runs(gold, [Run(run)], checked, Wanted(decisions=wanted.explain))
    warn(board)
    return Explained(board.results[0], scored.taken[0])
