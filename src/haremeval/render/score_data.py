"""A scoreboard for programs: JSON, CSV, and conlleval's layout."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from haremeval.errors import UsageError
from haremeval.measures.counts import Counts, ratio
from haremeval.render.escapes import for_terminal
from haremeval.statistics.results import Result, Scoreboard
from haremeval.text.json_text import to_json

if TYPE_CHECKING:
    from haremeval.statistics.curve import Point

_FIGURES = ("gold", "system", "correct", "precision", "recall", "f1")


def counts_data(counts: Counts) -> dict[str, Any]:
    return {
        "gold": counts.gold,
        "system": counts.system,
        "correct": counts.correct,
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
    }


def _each(parts: Mapping[str, Counts]) -> dict[str, Any]:
    return {name: counts_data(counts) for name, counts in parts.items()}


def _point_data(point: "Point") -> dict[str, Any]:
    return {"threshold": point.threshold, **counts_data(point.counts)}


def _with_set(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name != "view" and (name != "test_set" or value)}


def result_data(result: Result) -> dict[str, Any]:
    scores = {
        name: {
            **counts_data(score),
            **({"interval": list(score.interval)} if score.interval else {}),
            **score.details,
            "labels": _each(score.labels),
        }
        for name, score in result.scores.items()
    }
    optional = {
        "rank": result.standing and result.standing.rank,
        "group": result.group,
        "test_set": result.test_set,
        "leakage": result.leakage and result.leakage._asdict(),
        "best_threshold": (best := result.best_point) and {**_point_data(best), "tuned_on_this_set": True},
        "own_scenario": result.own_scenario,
        "repaired": result.repaired,
        "once": result.once and _each(result.once),
        "tokens": result.tokens and result.tokens._asdict(),
        "slices": {key: {name: _each(each) for name, each in parts.items()} for key, parts in result.slices.items()},
    }
    return {
        **{name: getattr(result, name) for name in ("run", "measure", "scenario", "alt", "signature")},
        "scores": scores,
        "confusion": result.confusion,
        "coverage": result.coverage._asdict(),
        "layouts": list(result.layouts),
        "notes": list(result.notes),
        "failed_replies": result.failed_replies,
        **({} if result.curve is None else {"curve": list(map(_point_data, result.curve))}),
        **{name: value for name, value in optional.items() if value},
    }


def json_pieces(fields: Mapping[str, Any]) -> Iterator[str]:
    """An object whose iterators and long lists have an item a line, which is far quicker than indenting."""
    for number, (name, value) in enumerate(fields.items()):
        yield ("," if number else "{") + f"\n  {to_json(name)}: "
        if isinstance(value, Iterator) or (isinstance(value, list) and len(value) > 1):
            yield "["
            yield from ("," * bool(index) + f"\n    {to_json(item)}" for index, item in enumerate(value))
            yield "\n  ]"
        else:
            yield to_json(value, indent=2).replace("\n", "\n  ")
    yield "\n}\n"


def json_object(fields: Mapping[str, Any]) -> str:
    return "".join(json_pieces(fields))


def board_json(board: Scoreboard) -> str:
    fields: dict[str, Any] = {"results": list(map(result_data, board.results))}
    if board.comparisons is not None:
        fields["comparisons"] = [_with_set(comparison._asdict()) for comparison in board.comparisons]
    if board.groups:
        from haremeval.render.systems import means_over_sets

        fields["groups"] = [_with_set(group._asdict() | group.view._asdict()) for group in board.groups]
        fields |= {"means": means} if (means := means_over_sets(board)) else {}
    if board.group_comparisons is not None:
        fields["group_comparisons"] = [_with_set(comparison._asdict()) for comparison in board.group_comparisons]
    fields["layouts"] = list(dict.fromkeys(layout for result in board.results for layout in result.layouts))
    fields["warnings"] = list(board.warnings)
    if board.failures:
        fields["failures"] = list(board.failures)
    return json_object(fields)


def board_rows(board: Scoreboard, *, breakdown: bool) -> Iterator[list[object]]:
    """A row for each score. Those of a label, a slice, a threshold or a group's mean say so in `by` and `value`."""
    compared = ["interval_low", "interval_high", "rank", "p_against_best"] * (board.comparisons is not None)
    grouped = ["group", "test_set", "f1_sd"] * bool(board.groups)
    yield ["run", "measure", "scenario", "alt", "score", "by", "value", *_FIGURES, *compared, "signature", *grouped]
    for result in board.results:
        for name, score in result.scores.items():
            parts: list[tuple[str, str, Counts]] = [("", "", score)]
            parts += [("label", label, counts) for label, counts in score.labels.items() if breakdown]
            parts += [(key, value, each[name]) for key in result.slices for value, each in result.slices[key].items()]
            parts += [
                ("threshold", repr(each.threshold), each.counts)
                for each in result.curve or ()
                if name == result.headline
            ]
            for by, value, counts in parts:
                tested: list[object] = [""] * len(compared)
                if score.interval and result.standing and not by:
                    tested = [*score.interval, *(result.standing if name == result.headline else ("", ""))]
                where = [result.run, result.measure, result.scenario, result.alt, name, by, value]
                yield [
                    *where,
                    *counts_data(counts).values(),
                    *tested,
                    result.signature,
                    *[result.group, result.test_set, ""][: len(grouped)],
                ]
    for group in board.groups:
        first, sd = board.views()[group.view][0], "" if group.sd is None else group.sd
        where = [group.name, first.measure, first.scenario, first.alt, first.headline, "group", "mean"]
        means = [
            "",
            "",
            "",
            group.precision,
            group.recall,
            group.mean,
            *["", "", "", board.p_against_best(group) or ""][: len(compared)],
        ]
        yield [*where, *means, first.signature, group.name, first.test_set, sd]


def conlleval_text(result: Result) -> str:
    if result.tokens is None or result.measure != "exact":
        raise UsageError(
            "--format conlleval needs the exact measure, and a run whose tags pair with the gold's token for token"
        )
    score = result.scores["exact"]

    def rates(counts: Counts) -> str:
        precision, recall, f1 = (100 * rate for rate in (counts.precision, counts.recall, counts.f1))
        return f"precision: {precision:6.2f}%; recall: {recall:6.2f}%; FB1: {f1:6.2f}"

    phrases = f"{score.gold} phrases; found: {score.system} phrases; correct: {score.correct}."
    lines = [
        f"processed {result.tokens.total} tokens with {phrases}",
        f"accuracy: {100 * ratio(result.tokens.agreeing, result.tokens.total):6.2f}%; {rates(score)}",
        *(f"{for_terminal(label):>17}: {rates(counts)}  {counts.system}" for label, counts in score.labels.items()),
    ]
    return "\n".join(lines) + "\n"
