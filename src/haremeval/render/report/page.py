"""The report's page. Users' text reaches it only as data, or through the template's escaping."""

import base64
import os
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from haremeval.render.report import figures
from haremeval.render.report.data import View, pack_json
from haremeval.render.score_tables import short_names
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import Scoreboard
from haremeval.version import VERSION

_ASSETS = Path(__file__).with_name("assets")


def _modules() -> dict[str, str]:
    """An import map lets the scripts stay modules inside one file, with no bundler."""
    return {
        f"report/{script.stem}": f"data:text/javascript;base64,{base64.b64encode(script.read_bytes()).decode()}"
        for script in sorted(_ASSETS.glob("*.js"))
    }


def render(board: Scoreboard, views: Sequence[View], resampler: Resampler) -> str:
    """`views` go with the board's results."""
    names = figures.telling_names(short_names(board))
    data = {"summary": pack_json(figures.summary(board, names)), "documents": views[0].documents}
    for number, (result, view) in enumerate(zip(board.results, views)):
        data[f"figures-{number}"] = pack_json(figures.of_result(result, names, view, resampler))
        data[f"decisions-{number}"] = view.decisions
    of_runs = {warning for result in board.results for warning in result.warnings}
    template = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True).get_template("page.html")
    return template.render(
        title=os.path.basename(board.gold),
        measure=board.results[0].measure,
        warnings=[warning for warning in board.warnings if warning in of_runs],
        cautions=[warning for warning in board.warnings if warning not in of_runs],
        failures=board.failures,
        version=VERSION,
        modules={"imports": _modules()},
        data=data,
    )
