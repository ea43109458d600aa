"""A scoreboard in the format that was asked for."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from haremeval.statistics.results import Scoreboard

if TYPE_CHECKING:
    from haremeval.render.tables import Table

_FEW_RESULTS = 4
_FEW_RUNS = 6


class Extras(NamedTuple):
    breakdown: bool = False
    confusion: bool = False
    colour: bool = False
    brief: bool = False
    """No breakdown, even for few results."""


def render(board: Scoreboard, format: str, extras: Extras = Extras()) -> str:  # noqa: B008
    from haremeval.render import score_data

    if format == "json":
        return score_data.board_json(board)
    if format == "conlleval":
        return "\n".join(map(score_data.conlleval_text, board.results))
    from haremeval.render import tables

    if format == "csv":
        return tables.to_csv(score_data.board_rows(board, breakdown=extras.breakdown))
    if format == "html":
        from haremeval.render.notebooks import to_html

        return to_html(_tables(board, extras, on_screen=True))
    return tables.draw(_tables(board, extras, on_screen=format == "table"), format, colour=extras.colour)


def _tables(board: Scoreboard, extras: Extras, *, on_screen: bool) -> "Iterator[Table]":
    from haremeval.render import score_tables as make

    results, names = board.results, make.short_names(board)
    is_alone, is_brief = len(results) == 1, extras.brief or not on_screen
    if board.groups:
        from haremeval.render import systems

        yield from [systems.by_sets(board)] if results[0].test_set else systems.by_seeds(board, is_brief=is_brief)
    elif board.comparisons is not None:
        for number, (view, ranked) in enumerate(board.views().items(), 1):
            yield make.ranking(ranked, names, is_brief or number < len(board.views()))
            if on_screen and 2 < len(ranked) <= _FEW_RUNS:
                yield make.pairs(board, view, names)
    elif is_alone:
        yield make.single(board, names, is_brief)
    else:
        yield make.grid(f"Against {os.path.basename(board.gold)}: {results[0].measure}", results, names, is_brief)
    if own := [result for result in results if result.own_scenario]:
        yield make.grid("Each run in its own scenario", own, names, True)
    by_default = (
        not extras.brief
        and not board.groups
        and board.comparisons is None
        and len(results) <= (_FEW_RESULTS if on_screen else 1)
    )
    for result in results:
        if extras.breakdown or by_default:
            yield make.breakdown(result, names, is_alone)
        yield from make.slices(result, names, is_alone)
        if result.curve is not None:
            yield make.curve(result, names, is_alone, is_whole=extras.breakdown)
        if extras.confusion:
            yield make.confusion(result, names, is_alone)
