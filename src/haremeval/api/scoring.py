"""`load`, `score` and `score_all`."""

from typing import TYPE_CHECKING, Unpack

from haremeval.api.results import Result, Results, warn
from haremeval.engine.inputs import Input, read_collection
from haremeval.engine.options import Checked, Options, check
from haremeval.engine.options.option import Columns, Strings
from haremeval.engine.pipeline import Run
from haremeval.engine.runs import Progress, Runs, as_runs, score_runs
from haremeval.engine.sets import on_each_set
from haremeval.errors import UsageError, choose
from haremeval.model.document import Collection
from haremeval.model.scenario import APPLICABLE
from haremeval.statistics.results import Scoreboard

if TYPE_CHECKING:
    from concurrent.futures import Executor


def load(
    source: Input,
    *,
    role: str = "gold",
    format: str | None = None,
    encoding: str | None = None,
    column: Columns | None = None,
    offsets: Strings | None = None,
    tag_names: Strings | None = None,
    scheme: str | None = None,
    repair: str | None = None,
) -> Collection:
    """Read a gold or a run once, to score it many times.

    `role` says which side to take from a file that holds both. Only a run may have stray tags or failed replies.
    """
    shared = {"encoding": encoding, "tag_names": tag_names, "scheme": scheme, "repair": repair}
    reading = check({"run_format": format, "run_column": column, "offsets": offsets, **shared}).reading("run")
    return read_collection(
        source, reading if choose("role", role, ("gold", "run")) == "run" else reading._replace(role="gold")
    )


def one_view(options: Checked) -> Checked:
    if (
        len(options["scenario"]) > 1
        or options["scenario"] in (("all",), (APPLICABLE,))
        or options["alt"][1:]
        or options["alt"] == ("all",)
        or options["group"]
    ):
        raise UsageError("this takes one run, one scenario and one ALT mode; score_all and compare take several")
    return options


def score(gold: Input, run: Input | None = None, **options: Unpack[Options]) -> Result:
    """Score one run.

    Args:
        gold, run: paths in any format, collections from `load`, lists of tags, records, data frames, or
            documents of spaCy or Stanza. Without `run`, `gold` holds both.
        options: those of the command line, with `_` for `-`, such as `scenario="five"` and `alt="relaxed"`.

    Raises:
        InputError: an input cannot be read, or is not a run of this gold.
        UsageError: an option makes no sense.
    """
    board = score_runs(gold, [Run(run)], one_view(check(options))).board
    warn(board)
    return Result._make(board.results[0])


def score_all(
    gold: Input,
    runs: Runs = (),
    *,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Results:
    """Score each run in each scenario (`all` gives every named one) and ALT mode.

    Args:
        runs: a list of inputs or of `Run`s, or a dictionary of them by name.
        executor: any `concurrent.futures.Executor` to use in place of `jobs` processes, such as a Dask client's.
        progress: called with the number of runs done and the number in all; for a large file, with its megabytes.

    A run that cannot be scored is warned of and listed in `failures`; the others keep their results.
    """

    def board_of(gold: object, entered: list[Run], checked: Checked) -> Scoreboard:
        return score_runs(gold, entered, checked, executor=executor, progress=progress).board

    board = on_each_set(gold, as_runs(runs), options, board_of)
    warn(board)
    return Results.of(board)
