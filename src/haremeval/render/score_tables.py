"""Which tables tell a scoreboard best."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from haremeval.align.placement import BY_ID, Coverage
from haremeval.errors import counted
from haremeval.measures.catalog import MEASURES
from haremeval.measures.counts import Counts, Score
from haremeval.measures.evaluation import LABELS_DIFFER, NOTHING
from haremeval.render.tables import Bold, Table, amount, figure
from haremeval.statistics.results import SIGNIFICANCE, Result, Scoreboard, View

_FEW_RUNS = 4
_FEW_THRESHOLDS = 12
_MOST_COLUMNS = 30
_DEFAULT_COUNTS = ("gold", "system", "correct")


def short_names(board: Scoreboard) -> dict[str, str]:
    """Runs by their file names alone, where that tells them apart."""
    names = {
        result.run: os.path.basename(result.run) if os.path.isfile(result.run) else result.run
        for result in board.results
    }
    return names if len(set(names.values())) == len(names) else {run: run for run in names}


def coverage_text(coverage: Coverage) -> str:
    def percent(share: float) -> str:
        # Never round a loss away.
        return "100%" if share >= 1 else f"{min(share, 0.999):.1%}"

    paired = f"{coverage.paired_documents:,} of {coverage.gold_documents:,} gold documents paired"
    run, gold = percent(coverage.run_aligned), percent(coverage.gold_aligned)
    return f"{paired}{_rungs(coverage)}; {run} of the run's text aligned, covering {gold} of the gold's."


def _rungs(coverage: Coverage) -> str:
    told = [f"{count:,} by {'ID' if rung == BY_ID else rung}" for rung, count in coverage.rungs.items()]
    return f" ({', '.join(told)})" if told else ""


def _figures(counts: Counts) -> list[str]:
    return [figure(counts.precision), figure(counts.recall), figure(counts.f1)]


def _score_columns(names: Sequence[str]) -> list[str]:
    """Precision, recall and F1 for one or two scores; F1 alone for more."""
    if len(names) == 1:
        return ["precision", "recall", "F1"]
    if len(names) == 2:
        return [f"{name[:5] + '.' if len(name) > 7 else name}\n{part}" for name in names for part in ("P", "R", "F1")]
    return [f"{name}\nF1" for name in names]


def _score_cells(scores: Mapping[str, Counts]) -> list[str]:
    return [cell for counts in scores.values() for cell in _figures(counts)[0 if len(scores) <= 2 else 2 :]]


def _signatures(results: Sequence[Result]) -> list[str]:
    """Many signatures are told as one, with the scenario and ALT mode left to the rows."""
    signatures = list(dict.fromkeys(result.signature for result in results))
    if len(signatures) > 4:
        signatures = list(
            dict.fromkeys(
                result.signature.replace(f"|alt:{result.alt}|scenario:{result.scenario}|", "|alt:…|scenario:…|")
                for result in results
            )
        )
    return [f"Signature: {signature}" for signature in signatures]


def _pairing(result: Result) -> str:
    if not result.tokens:
        return coverage_text(result.coverage)
    accuracy = figure(result.tokens.agreeing / (result.tokens.total or 1))
    return f"{result.tokens.total:,} tokens, accuracy {accuracy}; sentences paired{_rungs(result.coverage)}."


def notes_on(results: Sequence[Result], names: Mapping[str, str], is_brief: bool) -> list[str]:
    """How the files were read and paired. A paper's table has only what bears on its figures."""
    by_run = {result.run: result for result in results}
    notes = [] if is_brief else [layout for result in by_run.values() for layout in result.layouts]
    for run, result in by_run.items():
        own = f"{names[run]}: " * (len(by_run) > 1)
        if not is_brief or min(result.coverage.run_aligned, result.coverage.gold_aligned) < 1:
            notes.append(own + _pairing(result))
        if result.failed_replies and (is_brief or len(by_run) > _FEW_RUNS):
            notes.append(f"{own}{counted(result.failed_replies, 'reply', 'replies')} failed, and count as no entities.")
        notes += result.notes if not is_brief and len(by_run) <= _FEW_RUNS else []
    for result in results if len(results) <= _FEW_RUNS else ():
        if result.once:
            own = f"{names[result.run]}, {setting(result)}: " * (len(results) > 1)
            f1 = figure(result.once[result.headline].f1)
            notes.append(f"{own}The run lists each name once, and the gold does not; with --mentions once, F1 is {f1}.")
    if leakage := results[0].leakage:
        notes.append(f"The training data has {leakage.in_training:,} of the gold's {leakage.sentences:,} sentences.")
    return [*dict.fromkeys(notes), *_signatures(results)]


def setting(result: Result) -> str:
    return f"scenario {result.scenario}" + f", {result.alt} ALT" * MEASURES[result.measure].has_alt_modes


def single(board: Scoreboard, names: Mapping[str, str], is_brief: bool) -> Table:
    result = board.results[0]
    outcomes = [
        dict(details) for s in result.scores.values() if isinstance(details := s.details.get("outcomes"), Mapping)
    ]
    rows = []
    for index, (name, score) in enumerate(result.scores.items()):
        counts = outcomes[index].values() if outcomes else (score.gold, score.system, score.correct)
        precision, recall, f1 = _figures(score)
        rows.append([name, precision, recall, Bold(f1) if name == result.headline else f1, *map(amount, counts)])
    against = "" if result.run == board.gold else f" against {os.path.basename(board.gold)}"
    title = f"{names[result.run]}{against}: {result.measure}, {setting(result)}"
    headings = ["score", "precision", "recall", "F1", *(outcomes[0] if outcomes else _DEFAULT_COUNTS)]
    return Table(title, headings, rows, notes=notes_on([result], names, is_brief))


def grid(title: str, results: Sequence[Result], names: Mapping[str, str], is_brief: bool) -> Table:
    rows = [[names[r.run], r.scenario, r.alt, *_score_cells(r.scores)] for r in results]
    return Table(
        title,
        ["run", "scenario", "ALT", *_score_columns(list(results[0].scores))],
        rows,
        3,
        notes_on(results, names, is_brief),
    )


def ranking(results: Sequence[Result], names: Mapping[str, str], is_brief: bool) -> Table:
    first = results[0]
    others = [name for name in first.scores if name != first.headline]
    rows = []
    for result in sorted(results, key=lambda each: -each.f1):
        score, standing = result.scores[result.headline], result.standing
        assert standing and score.interval, "only compared results are ranked"
        p = standing.p_against_best
        precision, recall, f1 = _figures(score)
        marked = Bold(f1) if standing.rank == 1 else f1 + "†" * (p is not None and p < SIGNIFICANCE)
        interval = "–".join(map(figure, score.interval))
        more = [figure(result.scores[name].f1) for name in others]
        rows.append([str(standing.rank), names[result.run], precision, recall, marked, interval, p_text(p), *more])
    headings = [
        "rank",
        "run",
        "precision",
        "recall",
        "F1",
        "95% interval",
        "p against\nthe best",
        *(f"{n}\nF1" for n in others),
    ]
    legend = f"† is below the best at p < {SIGNIFICANCE} (paired approximate randomization, Holm's correction)."
    title = f"Ranking by {first.headline} F1: {setting(first)}"
    return Table(title, headings, rows, 2, [legend] * (len(results) > 1) + notes_on(results, names, is_brief))


def p_text(value: float | None) -> str:
    return "" if value is None else figure(value) if value >= 0.00005 else f"{value:.0e}"


def pairs(board: Scoreboard, view: View, names: Mapping[str, str]) -> Table:
    rows = [
        [names[each.a], names[each.b], f"{each.difference:+.4f}", p_text(each.p_value), p_text(each.p_adjusted)]
        for each in board.comparisons or ()
        if each.view == view
    ]
    return Table("Each pair", ["a", "b", "F1 of a − b", "p", "p adjusted"], rows, 2)


def _parts(title: str, heading: str, parts: Mapping[str, Mapping[str, Counts]], result: Result) -> Table:
    scores = list(result.scores)
    rows = [
        [name, *_score_cells(each), amount(each[scores[0]].gold), amount(each[scores[0]].system)]
        for name, each in parts.items()
    ]
    return Table(title, [heading, *_score_columns(scores), "gold", "system"], rows)


def _of(result: Result, names: Mapping[str, str], is_alone: bool) -> str:
    return "" if is_alone else f": {names[result.run]}, {setting(result)}"


def _average(score: Score, name: str) -> Iterable[float]:
    mean = score.details.get(name)
    return mean.values() if isinstance(mean, Mapping) else (score.precision, score.recall, score.f1)


def breakdown(result: Result, names: Mapping[str, str], is_alone: bool) -> Table:
    headline = result.scores[result.headline]
    parts = {label: {name: score.labels[label] for name, score in result.scores.items()} for label in headline.labels}
    differing = parts.pop(LABELS_DIFFER, {})
    heading = "category" if result.headline == "classification" else "label"
    table = _parts(f"By {heading}{_of(result, names, is_alone)}", heading, parts, result)
    averages = [
        [
            Bold(f"{name} average"),
            *(figure(value) for score in result.scores.values() for value in _average(score, name)),
            amount(headline.gold),
            amount(headline.system),
        ]
        for name in ("micro", "macro", "weighted")
        if "macro" in headline.details
    ]
    earned = ", ".join(f"{amount(counts.correct)} in {name}" for name, counts in differing.items() if counts.correct)
    notes = [f"Entities found under another {heading} earn, beyond these rows, {earned}."] * bool(earned)
    return table._replace(rows=[*table.rows, *averages], notes=notes)


def slices(result: Result, names: Mapping[str, str], is_alone: bool) -> Iterator[Table]:
    for key, parts in result.slices.items():
        yield _parts(f"By {key}{_of(result, names, is_alone)}", key, parts, result)


def curve(result: Result, names: Mapping[str, str], is_alone: bool, *, is_whole: bool) -> Table:
    points, best = result.curve or (), result.best_point
    step = 1 if is_whole else len(points) // _FEW_THRESHOLDS + 1
    rows = [
        [
            Bold(cell) if point is best else cell
            for cell in (repr(point.threshold), *_figures(point.counts), amount(point.counts.system))
        ]
        for number, point in enumerate(points)
        if point is best or not number % step
    ]
    notes = (
        [f"The best threshold, {best.threshold}, is tuned on this set; choose it on other data before you publish."]
        if best
        else []
    )
    notes += [f"{len(rows)} of {len(points):,} thresholds; --breakdown, CSV and JSON have them all."] * (step > 1)
    title = f"{result.headline.capitalize()} by confidence{_of(result, names, is_alone)}"
    return Table(title, ["threshold", "precision", "recall", "F1", "system"], rows, 1, notes)


def confusion(result: Result, names: Mapping[str, str], is_alone: bool) -> Table:
    cells = result.confusion
    labels = [*sorted({*cells, *(run for row in cells.values() for run in row)} - {NOTHING}), NOTHING]
    if len(labels) > _MOST_COLUMNS:
        wrong = sorted((-n, gold, run) for gold, row in cells.items() for run, n in row.items() if gold != run)
        listed = [[gold, run, amount(-n)] for n, gold, run in wrong[:_MOST_COLUMNS]]
        note = f"{len(listed)} of {len(wrong):,}, among {len(labels) - 1:,} labels; JSON has the whole matrix."
        return Table(
            f"Commonest confusions{_of(result, names, is_alone)}", ["gold", "run", "entities"], listed, 2, [note]
        )
    rows = [
        [gold, *(amount(cells[gold][run]) if run in cells.get(gold, ()) else "·" for run in labels)] for gold in labels
    ]
    return Table(f"Confusion, gold down and run across{_of(result, names, is_alone)}", ["", *labels], rows)
