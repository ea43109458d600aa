"""The commands. Their options come from the engine, which also checks their values."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from haremeval.version import VERSION

_TABLES = ("table", "json", "csv", "markdown", "latex")
_FOR_ONE_FILE = {"run_format": "--from", "run_column": "--column"}
_EXAMPLES = """\
examples:
  haremeval demo
  haremeval score gold.xml predictions.conll --scenario five --alt relaxed
  haremeval score tokens-gold-prediction.conll
  haremeval explain gold.xml run.xml --outcome errors
  haremeval report gold.xml a.jsonl b.jsonl -o report.html

An input is a file in any of the formats, gzipped or not; a folder; or - for standard input.
Exit status: 0 done, 1 bad input, 2 bad usage, 3 below --fail-under."""


def _formatter(prog: str) -> RawDescriptionHelpFormatter:
    # A fixed width spares asking the terminal once for every option.
    return RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def _format(parser: ArgumentParser, choices: tuple[str, ...]) -> None:
    parser.add_argument("--format", choices=choices, default="table", type=str.lower, help="default: table")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto", help="default: auto")


def _declared(parser: ArgumentParser, command: str) -> None:
    """The options that the engine declares for this command."""
    from haremeval.engine.options import ConvertOptions, ExplainOptions, declared

    groups: dict[str, Any] = {}
    for name, option in declared(ConvertOptions, ExplainOptions).items():
        if command not in option.commands:
            continue
        flags = [option.short] * bool(option.short and command == "score") + [f"--{name.replace('_', '-')}"]
        text = option.help
        if command in ("convert", "stats") and name in _FOR_ONE_FILE:
            flags, text = ([_FOR_ONE_FILE[name], *flags], declared(ConvertOptions)[name.replace("run", "gold")].help)
        default = ",".join(map(str, option.default)) if isinstance(option.default, tuple) else option.default
        text += (
            f" (default: {default})" * bool(option.takes and default not in (None, ""))
            + "; repeatable" * option.repeats
        )
        how = (
            {"metavar": option.takes, "action": "append" if option.repeats else "store"}
            if option.takes
            else {"action": "store_true"}
        )
        if option.group not in groups:
            groups[option.group] = parser.add_argument_group(option.group)
        groups[option.group].add_argument(*flags, dest=name, default=None, help=text.replace("%", "%%"), **how)


def _runs(parser: ArgumentParser, alone: str = "") -> None:
    parser.add_argument("gold", metavar="GOLD", help=f"the reference; alone, a campaign (.toml){alone}")
    parser.add_argument("runs", metavar="RUN", nargs="*", help="a system's output")


def _tables(parser: ArgumentParser, formats: tuple[str, ...]) -> None:
    _format(parser, formats)
    parser.add_argument("--breakdown", action="store_true", help="add each result's rows by label")
    parser.add_argument("--confusion", action="store_true", help="add each result's confusion matrix")
    parser.add_argument("--fail-under", metavar="F1", help="exit with 3 if any result's F1 is below this, from 0 to 1")


def _demo(parser: ArgumentParser) -> None:
    _format(parser, _TABLES)
    parser.add_argument("--copy", metavar="FOLDER", help="put the example's files in a folder, to try other commands")


def _score(parser: ArgumentParser) -> None:
    _runs(parser, " or a file with a gold and a prediction")
    _tables(parser, (*_TABLES, "conlleval"))


def _explain(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the reference; alone, a file with a gold and a prediction")
    parser.add_argument("run", metavar="RUN", nargs="?", help="a system's output")
    _format(parser, _TABLES[:3])


def _compare(parser: ArgumentParser) -> None:
    _runs(parser)
    _tables(parser, _TABLES)


def _report(parser: ArgumentParser) -> None:
    _runs(parser, " or a file with a gold and a prediction")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the HTML page to write")
    parser.epilog = "On a HAREM gold, the default here is every named scenario and both ALT modes."


def _validate(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="of several, each gets one line")
    parser.add_argument("--gold", help="also check that FILE lines up as a run of this gold")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--format", choices=_TABLES[:2], default="table", help="default: table")


def _convert(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN")
    parser.add_argument("output", metavar="OUT", help=".xml, .jsonl, .conll or .txt; - for standard output")


def _stats(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    _format(parser, _TABLES)


def _formats(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="show a sample of this one")
    parser.add_argument("--markdown", action="store_true", help="list them as the manual's table")


_COMMANDS: dict[str, tuple[str, str, Callable[[ArgumentParser], None]]] = {
    "demo": ("", "score the bundled example", _demo),
    "score": ("GOLD [RUN ...]", "score runs against a gold", _score),
    "explain": ("GOLD [RUN]", "show every decision, with its arithmetic and file:line", _explain),
    "compare": ("GOLD [RUN ...]", "rank runs, with intervals and significance", _compare),
    "report": ("GOLD [RUN ...] -o FILE", "write one self-contained HTML page", _report),
    "validate": ("FILE ...", "list every problem in a file", _validate),
    "convert": ("IN OUT", "write a file in another format", _convert),
    "stats": ("FILE", "count what a file holds", _stats),
    "formats": ("[NAME]", "list the formats that are read", _formats),
}


def parse_arguments(arguments: list[str]) -> dict[str, Any]:
    """The command's name under `command`, and the options given. Only that command's parser is built."""
    if not arguments or arguments[0] not in _COMMANDS:
        parser = ArgumentParser(
            "haremeval",
            description="Score named-entity recognition by the HAREM rules, or by the everyday measures.",
            epilog=_EXAMPLES,
            formatter_class=_formatter,
        )
        parser.add_argument("--version", action="version", version=f"haremeval {VERSION}")
        commands = parser.add_subparsers(title="commands", metavar="COMMAND")
        for name, (_, summary, _) in _COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(arguments)
        parser.exit(2, parser.format_help())
    command = arguments[0]
    usage, summary, add_own = _COMMANDS[command]
    parser = ArgumentParser(
        f"haremeval {command}",
        usage=" ".join(filter(None, ["%(prog)s", usage, "[options]"])),
        description=f"{summary[0].upper()}{summary[1:]}.",
        allow_abbrev=False,
        formatter_class=_formatter,
    )
    add_own(parser)
    _declared(parser, command)
    given = vars(parser.parse_intermixed_args(arguments[1:]))
    return {"command": command, **{name: value for name, value in given.items() if value is not None}}
