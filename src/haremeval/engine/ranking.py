"""From scored runs to their ranking."""

from haremeval.engine.options import Checked
from haremeval.engine.runs import ScoredRuns
from haremeval.errors import InputError
from haremeval.statistics.ranking import rank
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import Scoreboard


def ranked(runs: ScoredRuns, options: Checked) -> tuple[Scoreboard, Resampler]:
    first = runs.scored[0]
    for run in runs.scored:
        if run.digest != first.digest or run.parts[0].shape != first.parts[0].shape:
            problem = f"it covers another part of the gold than {first.results[0].run}, so the two do not compare"
            raise InputError(
                f"{problem}; leave out --only-run-documents, and give the gold its text", run.results[0].run
            )
    if not first.parts[0].shape[-1]:
        raise InputError("it holds no documents", first.gold)
    resampler = Resampler(first.parts[0].shape[-1], options["resamples"], options["seed"])
    return rank(runs.board, [each for run in runs.scored for each in run.parts], resampler, runs.jobs), resampler
