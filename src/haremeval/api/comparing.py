"""`compare`: rankings, intervals and significance."""

from typing import TYPE_CHECKING, Unpack

from haremeval.api.results import Results, warn
from haremeval.engine.inputs import Input
from haremeval.engine.options import Options, check
from haremeval.engine.pipeline import Wanted
from haremeval.engine.ranking import ranked
from haremeval.engine.runs import Progress, Runs, as_runs, score_runs

if TYPE_CHECKING:
    from concurrent.futures import Executor


def compare(
    gold: Input,
    runs: Runs | Input,
    *more_runs: Input,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Results:
    """Rank runs by F1 in each scenario and ALT mode. The arguments are those of `score_all`.

    Each score gains a bootstrap 95% `interval` over documents, or over sentences where the gold marks no
    documents. `comparisons` tests each pair by approximate randomization, with Holm's correction.
    """
    checked, entered = check(options), as_runs([runs, *more_runs] if more_runs else runs)
    board = ranked(score_runs(gold, entered, checked, Wanted(by_document=True), executor, progress), checked)[0]
    warn(board)
    return Results.of(board)
