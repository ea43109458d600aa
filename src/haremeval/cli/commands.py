"""Each command: one call to the Python interface, and printing. Each returns its exit status."""

import sys
from collections.abc import Callable
from typing import Any

import haremeval
from haremeval.cli.terminal import progress_bar, show, tell, wants_colour
from haremeval.engine.values import number
from haremeval.formats.streams import may_be_large
from haremeval.render import scores
from haremeval.statistics.results import Scoreboard

_MANY_RUNS = 4
_TOO_LOW = 3


def _call(function: Callable[..., Scoreboard], gold: Any, runs: list[Any], options: dict[str, Any]) -> Scoreboard:
    """Call with the given runs, or a campaign's, or the prediction in the gold's own file."""
    if not runs and gold.lower().endswith(".toml"):
        gold, runs, of_campaign = haremeval.load_campaign(gold)
        options = {**of_campaign, **options}
    is_light = "output" not in options and 1 < len(runs) < _MANY_RUNS and "group" not in options
    options.setdefault("jobs", 1 if is_light and not any(map(may_be_large, (gold, *runs))) else 0)
    with progress_bar() as progress:
        return function(gold, runs if runs or "group" in options else [None], progress=progress, **options)


def _finish(board: Scoreboard) -> int:
    tell("warning", board.warnings)
    tell("error", board.failures)
    return 1 if board.failures else 0


def _print(board: Scoreboard, format: str, color: str, breakdown: bool = False, confusion: bool = False) -> int:
    text = scores.render(board, format, scores.Extras(breakdown, confusion, wants_colour(color)))
    status = _finish(board)
    show(text, for_programs=format != "table")
    return status


def _tables(
    function: Callable[..., Scoreboard], gold: str, runs: list[str], fail_under: str | None = None, **options: Any
) -> int:
    least = 0 if fail_under is None else number("--fail-under", 0, 1)(fail_under)
    shown = {name: options.pop(name) for name in ("format", "color", "breakdown", "confusion")}
    board = _call(function, gold, runs, options)
    status = _print(board, **shown)
    low = [each for each in board.results if each.f1 < least]
    tell(
        "below --fail-under",
        [f"{each.run} has F1 {each.f1:.6g} in scenario {each.scenario}, {each.alt} ALT" for each in low[:5]],
    )
    return status or _TOO_LOW * bool(low)


def score(**arguments: Any) -> int:
    return _tables(haremeval.score_all, **arguments)


def compare(**arguments: Any) -> int:
    return _tables(haremeval.compare, **arguments)


def report(gold: str, runs: list[str], output: str, **options: Any) -> int:
    from haremeval.formats.writers.output import refuse_overwrite

    refuse_overwrite(output, [gold])
    status = _finish(_call(haremeval.report, gold, runs, {"output": output, **options}))
    tell("", [f"Wrote {output}"])
    return status


def explain(gold: str, format: str, color: str, **options: Any) -> int:
    from haremeval.render import explanations

    with progress_bar() as progress:
        result, decisions = haremeval.explain(gold, progress=progress, **{"jobs": 0, **options})
    tell("warning", result.warnings)
    show(explanations.render(result, decisions, format, colour=wants_colour(color)), for_programs=format != "table")
    return 0


def validate(files: list[str], strict: bool, format: str, gold: str | None = None, **options: Any) -> int:
    from haremeval.engine.inspecting import problems_in
    from haremeval.engine.options import check
    from haremeval.render import problems

    found = problems_in(files, gold, check(options))
    show(problems.render(files, found, format), for_programs=format != "table")
    if not sys.stdout.isatty():
        tell("error", [str(error) for each in found for error in each.errors][:1])
    return 1 if any(each.errors or (strict and each.warnings) for each in found) else 0


def convert(source: str, output: str, **options: Any) -> int:
    is_on_screen = output == "-" and sys.stdout.isatty()
    with progress_bar("Converting") as progress:
        done = haremeval.convert(source, output, progress=None if is_on_screen else progress, **{"jobs": 0, **options})
    tell("warning", done.warnings)
    policy = ", ".join(f"{name} {value}" for name, value in done.policy.items())
    name = "standard output" if output == "-" else output
    written = f"Wrote {name} as {done.format}: {done.documents:,} documents, {done.entities:,} entities"
    tell("", [written + f" ({policy})" * bool(policy)])
    tell("dropped", [f"{count:,} {what}" for what, count in done.dropped.items()])
    return 0


def stats(file: str, format: str, color: str, **options: Any) -> int:
    from haremeval.render import descriptions

    description = haremeval.stats(file, **options)
    tell("warning", description.warnings)
    show(descriptions.render(description, format, colour=wants_colour(color)), for_programs=format != "table")
    return 0


def formats(markdown: bool, name: str | None = None) -> int:
    from haremeval.render import dialects

    show(dialects.sample(name) if name else dialects.manual_table() if markdown else dialects.listing())
    return 0


def demo(format: str, color: str, copy: str | None = None) -> int:
    from haremeval import demo as example

    if copy:
        tell("", [f"Wrote {', '.join(example.copy_to(copy))}"])
        return 0
    board = haremeval.score_all(example.GOLD, [example.RUN], scenario=["total", "five"], alt=["strict", "relaxed"])
    if format != "table":
        return _print(board, format, color)
    show(example.INTRODUCTION)
    show(scores.render(board, format, scores.Extras(colour=wants_colour(color), brief=True)))
    show(example.NEXT_STEPS)
    return 0
