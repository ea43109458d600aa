"""Tables of systems: the mean over each one's seeds, on one test set or several. Figures are percentages."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from haremeval.render.score_tables import notes_on, p_text, setting, short_names
from haremeval.render.tables import Bold, Table
from haremeval.statistics.results import SIGNIFICANCE, Group, Scoreboard

_TEST = "Clark's quasi-F test over seeds and documents, with Holm's correction"
_FEW_SYSTEMS = 6


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"


def _cell(board: Scoreboard, group: Group, rivals: Sequence[Group]) -> str:
    text = _percent(group.mean) + ("" if group.sd is None else f" ± {_percent(group.sd)}")
    if len(rivals) > 1 and group.mean == max(each.mean for each in rivals):
        return Bold(text)
    return text + "†" * ((board.p_against_best(group) or 1) < SIGNIFICANCE)


def _legend(board: Scoreboard) -> list[str]:
    sizes = {len(group.runs) for group in board.groups}
    return [
        *["Mean ± sample standard deviation over each system's runs."] * (max(sizes) > 1),
        *[f"† is below the best at p < {SIGNIFICANCE} ({_TEST})."] * bool(board.group_comparisons),
        *["A system with one run is taken as deterministic."] * (bool(board.group_comparisons) and 1 in sizes),
    ]


def by_seeds(board: Scoreboard, *, is_brief: bool) -> Iterator[Table]:
    names = short_names(board)
    for view, results in board.views().items():
        groups = sorted((group for group in board.groups if group.view == view), key=lambda group: -group.mean)
        tests = [each for each in board.group_comparisons or () if each.view == view]
        rows = [
            [
                names.get(group.name, group.name),
                str(len(group.runs)),
                _percent(group.precision),
                _percent(group.recall),
                _cell(board, group, groups),
            ]
            + [p_text(board.p_against_best(group))] * bool(tests)
            for group in groups
        ]
        headings = ["system", "runs", "precision", "recall", "F1", *["p against\nthe best"] * bool(tests)]
        title = f"Systems by {results[0].headline} F1 (%): {setting(results[0])}"
        yield Table(title, headings, rows, 1, _legend(board) + notes_on(results, names, is_brief=True))
        if not is_brief and 2 < len(groups) <= _FEW_SYSTEMS and tests:
            pairs = [
                [names.get(a, a), names.get(b, b), f"{100 * gap:+.2f}", p_text(p), p_text(adjusted)]
                for a, b, gap, p, adjusted, *_ in tests
            ]
            yield Table("Each pair", ["a", "b", "F1 of a − b", "p", "p adjusted"], pairs, 2)


def means_over_sets(board: Scoreboard) -> dict[str, float]:
    """For each system that has a result on every test set, where each set is scored in one way."""
    views, by_name = board.views(), dict[str, list[float]]()
    for group in board.groups if len({view.test_set for view in views}) == len(views) > 1 else ():
        by_name.setdefault(group.name, []).append(group.mean)
    return {name: fmean(means) for name, means in by_name.items() if len(means) == len(views)}


def by_sets(board: Scoreboard) -> Table:
    views, groups, means = board.views(), board.groups, means_over_sets(board)
    is_plain = len({view.test_set for view in views}) == len(views)
    headings = [view.test_set if is_plain else f"{view.test_set}\n{view.scenario}, {view.alt}" for view in views]
    rivals = {view: [group for group in groups if group.view == view] for view in views}
    cells = {(group.name, group.view): _cell(board, group, rivals[group.view]) for group in groups}
    rows = []
    for name in dict.fromkeys(group.name for group in groups):
        mean = _percent(means[name]) if name in means else "–"
        is_best = len(means) > 1 and means.get(name) == max(means.values())
        rows.append(
            [name, *(cells.get((name, view), "–") for view in views), *[Bold(mean) if is_best else mean] * bool(means)]
        )
    notes = [
        f"{view.test_set}: {note}"
        for view, results in views.items()
        for note in notes_on(results, short_names(board), is_brief=True)
    ]
    title = f"{board.results[0].headline.capitalize()} F1 (%) on each test set"
    return Table(title, ["system", *headings, *["mean"] * bool(means)], rows, 1, _legend(board) + notes)
