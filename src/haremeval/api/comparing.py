"""`compare`: rankings, intervals and significance."""

from typing import TYPE_CHECKING, Unpack

from haremeval.api.results import Results, warn
from haremeval.engine.deciding import Wanted
from haremeval.engine.inputs import Input
from haremeval.engine.options import Checked, Options
from haremeval.engine.pipeline import Run
from haremeval.engine.ranking import ranked
from haremeval.engine.runs import Progress, Runs, as_runs, score_runs
from haremeval.engine.sets import on_each_set
from haremeval.statistics.results import Scoreboard

if TYPE_CHECKING:
    from concurrent.futures import Executor


def compare(
    gold: Input,
    runs: Runs | Input = (),
    *more_runs: Input,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Results:
    """Rank runs by F1 in each scenario and ALT mode. The arguments are those of `score_all`.

    Each score gains a bootstrap 95% `interval` over documents, or over sentences where the gold marks no
    documents. `comparisons` tests each pair by approximate randomization, with Holm's correction.
    With `group`, `groups` has each system's mean, and `group_comparisons` tests them over seeds and documents.
    """

    def board_of(gold: object, entered: list[Run], checked: Checked) -> Scoreboard:
        return ranked(score_runs(gold, entered, checked, Wanted(by_document=True), executor, progress), checked)[0]

    board = on_each_set(gold, as_runs([runs, *more_runs] if more_runs else runs), options, board_of)
    warn(board)
    return Results.of(board)
