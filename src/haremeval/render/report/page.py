"""The report's page. Users' text reaches it only as data, or through the template's escaping."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader
from plotly.offline import get_plotlyjs

from haremeval.measures.evaluation import LABELS_DIFFER, NOTHING
from haremeval.render.report.data import View, pack, pack_json
from haremeval.render.score_data import result_data
from haremeval.render.score_tables import coverage_text, short_names
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import SIGNIFICANCE, Scoreboard
from haremeval.version import VERSION

_FOLDER = Path(__file__).parent


def render(board: Scoreboard, views: Sequence[View], resampler: Resampler) -> str:
    """`views` go with the board's results."""
    label_intervals = [
        dict(zip(view.by_label, resampler.intervals(np.array(list(view.by_label.values()))))) if view.by_label else {}
        for view in views
    ]
    names = short_names(board)
    results = [
        {
            **result_data(result),
            "name": names[result.run],
            "p": result.standing and result.standing.p_against_best,
            "label_intervals": intervals,
            "alignment": coverage_text(result.coverage),
        }
        for result, intervals in zip(board.results, label_intervals)
    ]
    first = board.results[0]
    summary = {"gold": board.gold, "headline": first.headline, "results": results}
    template = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True).get_template("page.html")
    return template.render(
        title=os.path.basename(board.gold),
        measure=first.measure,
        headline=first.headline,
        level=SIGNIFICANCE,
        warnings=board.warnings,
        failures=board.failures,
        version=VERSION,
        summary=pack_json({**summary, "level": SIGNIFICANCE, "nothing": NOTHING, "differ": LABELS_DIFFER}),
        documents=views[0].documents,
        decisions=[view.decisions for view in views],
        plotly=pack(get_plotlyjs().encode()),
    )
