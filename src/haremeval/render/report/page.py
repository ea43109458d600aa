"""The report's page. Users' text reaches it only as data, or through the template's escaping."""

import os
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from haremeval.measures.evaluation import LABELS_DIFFER, NOTHING
from haremeval.render.report.data import pack, pack_json
from haremeval.render.score_data import result_data
from haremeval.render.score_tables import coverage_text, short_names
from haremeval.statistics.results import SIGNIFICANCE, Scoreboard
from haremeval.version import VERSION

_FOLDER = Path(__file__).parent


def render(
    board: Scoreboard,
    label_intervals: Sequence[Mapping[str, tuple[float, float]]],
    documents: str,
    decisions: Sequence[str],
) -> str:
    """`label_intervals` and the packed `decisions` go with the board's results."""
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
    # Read from where plotly keeps it, since importing plotly would cost more than the rest of the report.
    plotly = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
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
        documents=documents,
        decisions=decisions,
        plotly=pack(plotly),
    )
