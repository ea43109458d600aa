"""Several test sets: each is scored by itself, and the boards are put together."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from haremeval.engine.options import Checked, check
from haremeval.engine.pipeline import Run
from haremeval.errors import UsageError, unknown
from haremeval.statistics.results import Scoreboard


class TestSets(dict[str, Any]):
    """Golds by name. Each `Run` names its `test_set`. `options` may give a set its own, such as a scenario."""

    __test__ = False

    def __init__(self, golds: Mapping[str, Any], options: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        super().__init__(golds)
        self.options = options or {}


def on_each_set(
    gold: object,
    runs: list[Run],
    options: Mapping[str, object],
    board_of: Callable[[object, list[Run], Checked], Scoreboard],
) -> Scoreboard:
    if not isinstance(gold, TestSets):
        return board_of(gold, runs, check(options))
    for name in {str(run.test_set) for run in runs} - gold.keys():
        raise unknown("test set", name, gold)
    given = {name: value for name, value in options.items() if value is not None}
    boards = {
        name: board_of(source, own, check({**gold.options.get(name, {}), **given}))
        for name, source in gold.items()
        if (own := [run for run in runs if run.test_set == name])
    }
    results = [result._replace(test_set=name) for name, board in boards.items() for result in board.results]
    if len(measures := sorted({result.measure for result in results})) > 1:
        raise UsageError(
            f"the test sets call for different measures ({', '.join(measures)}); choose one with --measure"
        )

    def joined(field: str) -> Sequence[Any] | None:
        lists = {name: getattr(board, field) for name, board in boards.items()}
        named = [each._replace(test_set=name) for name, own in lists.items() for each in own or ()]
        return None if all(own is None for own in lists.values()) else named

    warnings, failures = (
        [each for board in boards.values() for each in getattr(board, f)] for f in ("warnings", "failures")
    )
    return Scoreboard(
        ", ".join(boards),
        results,
        list(dict.fromkeys(warnings)),
        failures,
        joined("comparisons"),
        joined("group_comparisons"),
    )
