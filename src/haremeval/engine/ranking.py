"""From scored runs to their ranking."""

from haremeval.engine.options import Checked
from haremeval.engine.runs import ScoredRuns, refuse_other_golds
from haremeval.errors import InputError
from haremeval.statistics.ranking import rank
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import Scoreboard


def ranked(runs: ScoredRuns, options: Checked) -> tuple[Scoreboard, Resampler]:
    first = runs.scored[0]
    refuse_other_golds(runs.scored)
    if not first.parts[0].shape[-1]:
        raise InputError("it holds no documents", first.gold)
    resampler = Resampler(first.parts[0].shape[-1], options["resamples"], options["seed"])
    return rank(runs.board, [each for run in runs.scored for each in run.parts], resampler, runs.jobs), resampler
