"""`report`: one HTML page."""

from typing import TYPE_CHECKING, Unpack

from haremeval.api.results import Results, warn
from haremeval.engine.deciding import Wanted
from haremeval.engine.inputs import Input
from haremeval.engine.options import Checked, Options, check
from haremeval.engine.options.option import Path
from haremeval.engine.pipeline import Scorer
from haremeval.engine.ranking import ranked
from haremeval.engine.runs import Progress, Runs, as_runs, score_runs, with_groups
from haremeval.engine.sets import TestSets
from haremeval.errors import UsageError
from haremeval.formats.writers.output import refuse_overwrite, write_whole
from haremeval.model.scenario import APPLICABLE
from haremeval.render.report import data, page

if TYPE_CHECKING:
    from concurrent.futures import Executor


def _defaults(scorer: Scorer) -> Checked:
    """Every scenario for the classic measure, and both ALT modes wherever they can differ."""
    options = scorer.options
    wanted = {"scenario": (APPLICABLE if scorer.measure == "harem" else "total",), "alt": ("all",)}
    return options.changed(**{name: value for name, value in wanted.items() if name not in options.given})


def report(
    gold: Input,
    runs: Runs,
    output: Path,
    *,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Results:
    """Write one HTML page that works offline, and return what `compare` would.

    By default it holds every named scenario (for the `harem` measure) and both ALT modes.
    """
    if isinstance(gold, TestSets):
        raise UsageError("a report is of one test set; compare gives the table of several")
    checked, entered = check(options), as_runs(runs)
    sources = (run.source for run in with_groups(entered, checked["group"]))
    refuse_overwrite(output, [gold, *sources, checked["tagset"], checked["metadata"], *(checked["train"] or ())])
    scored = score_runs(gold, entered, checked, Wanted(True, data.view), executor, progress, _defaults)
    board, resampler = ranked(scored, checked)
    write_whole(output, page.render(board, [view for run in scored.scored for view in run.taken], resampler))
    warn(board)
    return Results.of(board)
