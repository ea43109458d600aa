"""The report's tables and charts, as data. Every figure is written here, by the code that writes the terminal's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from haremeval.measures.boundaries import KINDS
from haremeval.measures.evaluation import ERRORS, LABELS_DIFFER, OUTCOMES, WRONG_BOUNDARY
from haremeval.model.scenario import NAMED
from haremeval.model.tagset import fold
from haremeval.render import score_tables, systems
from haremeval.render.report.data import View
from haremeval.render.tables import Bold, Table, amount, figure, to_csv, to_latex
from haremeval.statistics.resampling import Resampler
from haremeval.statistics.results import Result, Scoreboard

_LONG_NAME = 28
_MOST_POINTS = 500
_MOST_LABELS_ACROSS = 12


def _shared(lists: Sequence[Sequence[str]]) -> int:
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*lists)))


def telling_names(names: Mapping[str, str]) -> Mapping[str, str]:
    """Long names less the words that all of them open and close with."""
    if len(names) < 2 or max(map(len, names.values())) <= _LONG_NAME:
        return names
    words = [re.split(r"(?<=[\W_])", name) for name in names.values()]
    head = _shared([each[:-1] for each in words])
    tail = _shared([each[:head:-1] for each in words])
    cut = ["…" * bool(head) + "".join(each[head : len(each) - tail]) + "…" * bool(tail) for each in words]
    return dict(zip(names, cut)) if len(set(cut)) == len(cut) else names


def _table(table: Table) -> dict[str, Any]:
    rows = enumerate(table.rows)
    return {
        "title": table.title,
        "headings": table.headings,
        "rows": table.rows,
        "bold": [(down, across) for down, row in rows for across, cell in enumerate(row) if isinstance(cell, Bold)],
        "words": table.text_columns,
        "notes": table.notes,
        "csv": to_csv([[" ".join(heading.split()) for heading in table.headings], *table.rows]),
        "latex": to_latex([table]),
    }


def _f1_first(table: Table) -> Table:
    """So that it is in view on a phone."""
    at = table.headings.index("F1")
    order = [*range(table.text_columns), at, *(n for n in range(table.text_columns, len(table.headings)) if n != at)]
    return table._replace(
        headings=[table.headings[n] for n in order], rows=[[row[n] for n in order] for row in table.rows]
    )


def _view_tables(board: Scoreboard, results: Sequence[Result], names: Mapping[str, str]) -> Iterator[Table]:
    if board.groups:
        own = Scoreboard(board.gold, results, (), (), board.comparisons, board.group_comparisons)
        first, *others = systems.by_seeds(own, is_brief=False)
        yield from (_f1_first(first), *others)
    yield _f1_first(score_tables.ranking(results, names, True))
    if len(results) > 1:
        yield score_tables.pairs(board, results[0].view, names)
    if entered := [result for result in board.results if result.own_scenario]:
        yield score_tables.grid("Each run in its own scenario", entered, names, True)


def _described(scenario: str) -> str:
    if scenario == "total":
        return "The total scenario counts every label."
    return f"The scenario {scenario} counts only {NAMED.get(scenario, scenario).replace(':', ', ')}."


def summary(board: Scoreboard, names: Mapping[str, str]) -> dict[str, Any]:
    scenarios = Counter(result.scenario for result in board.results)
    return {
        "gold": board.gold,
        "headline": board.results[0].headline,
        "outcomes": [name for outcome in OUTCOMES for name in (outcome, *KINDS * (outcome == WRONG_BOUNDARY))],
        "errors": ERRORS,
        "scenarios": {name: _described(name) * (list(scenarios) != ["total"]) for name in scenarios},
        "results": [
            {
                "scenario": result.scenario,
                "alt": result.alt,
                "name": names[result.run],
                "file": result.run,
                "bars": {
                    name: {
                        "name": names[result.run],
                        "value": score.f1,
                        "text": figure(score.f1),
                        "interval": score.interval,
                    }
                    for name, score in result.scores.items()
                },
            }
            for result in board.results
        ],
        "views": [
            {
                "scenario": view.scenario,
                "alt": view.alt,
                "tables": list(map(_table, _view_tables(board, results, names))),
            }
            for view, results in board.views().items()
        ],
    }


def of_result(result: Result, names: Mapping[str, str], view: View, resampler: Resampler) -> dict[str, Any]:
    tables = [score_tables.breakdown(result, names, True), *score_tables.slices(result, names, True)]
    if result.curve:
        tables.append(score_tables.curve(result, names, True, is_whole=False))
    if len(result.scores[result.headline].labels) <= _MOST_LABELS_ACROSS:
        tables.append(score_tables.confusion(result, names, True))
    parts = list(view.by_label.values())
    intervals = {result.headline: dict(zip(view.by_label, resampler.intervals(np.array(parts)) if parts else ()))}
    cells = sorted((-n, gold, run) for gold, row in result.confusion.items() for run, n in row.items() if gold != run)
    points = result.curve or ()
    return {
        "notes": score_tables.notes_on([result], names, False),
        "tables": list(map(_table, tables)),
        "labels": {
            name: [
                {
                    "name": label,
                    "value": counts.f1,
                    "text": figure(counts.f1),
                    "interval": intervals.get(name, {}).get(label),
                    "cell": [fold(label)],
                }
                for label, counts in sorted(score.labels.items(), key=lambda each: each[1].f1)
                if label != LABELS_DIFFER
            ]
            for name, score in result.scores.items()
        },
        "confusions": [
            {"name": f"{gold} → {run}", "value": -n, "text": amount(-n), "cell": (gold, run)} for n, gold, run in cells
        ],
        "curve": [
            (threshold, counts.precision, counts.recall, counts.f1)
            for threshold, counts in (*points[: -1 : len(points) // _MOST_POINTS + 1], *points[-1:])
        ],
    }
