"""A scoreboard for programs: JSON, CSV, and conlleval's layout."""

from collections.abc import Iterator, Mapping
from typing import Any

from haremeval.errors import UsageError
from haremeval.measures.counts import Counts, ratio
from haremeval.render.escapes import for_terminal
from haremeval.statistics.results import Result, Scoreboard
from haremeval.text.json_text import to_json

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
        fields["comparisons"] = [comparison._asdict() for comparison in board.comparisons]
    fields["layouts"] = list(dict.fromkeys(layout for result in board.results for layout in result.layouts))
    fields["warnings"] = list(board.warnings)
    if board.failures:
        fields["failures"] = list(board.failures)
    return json_object(fields)


def board_rows(board: Scoreboard, *, breakdown: bool) -> Iterator[list[object]]:
    """A row for each score. Those of a label or a slice say so in `by` and `value`."""
    compared = ["interval_low", "interval_high", "rank", "p_against_best"] * (board.comparisons is not None)
    yield ["run", "measure", "scenario", "alt", "score", "by", "value", *_FIGURES, *compared, "signature"]
    for result in board.results:
        for name, score in result.scores.items():
            parts: list[tuple[str, str, Counts]] = [("", "", score)]
            parts += [("label", label, counts) for label, counts in score.labels.items() if breakdown]
            parts += [(key, value, each[name]) for key in result.slices for value, each in result.slices[key].items()]
            for by, value, counts in parts:
                tested: list[object] = [""] * len(compared)
                if score.interval and result.standing and not by:
                    tested = [*score.interval, *(result.standing if name == result.headline else ("", ""))]
                where = [result.run, result.measure, result.scenario, result.alt, name, by, value]
                yield [*where, *counts_data(counts).values(), *tested, result.signature]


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
