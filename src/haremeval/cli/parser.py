"""The commands and their options. Values are checked by the Python interface, which takes the same."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from haremeval.version import VERSION

_TABLES = ("table", "json", "csv", "markdown", "latex")
_EXAMPLES = """\
examples:
  haremeval demo
  haremeval score gold.xml predictions.conll --scenario five --alt relaxed
  haremeval score tokens-gold-prediction.conll
  haremeval explain gold.xml run.xml --outcome errors
  haremeval report gold.xml a.jsonl b.jsonl -o report.html

Inputs may be HAREM XML or SGML, CoNLL, JSON or JSON Lines; gzipped; or - for standard input.
Exit status: 0 done, 1 bad input, 2 bad usage."""


def _formatter(prog: str) -> RawDescriptionHelpFormatter:
    # A fixed width spares asking the terminal once for every option.
    return RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def _format(parser: ArgumentParser, choices: tuple[str, ...]) -> None:
    parser.add_argument("--format", choices=choices, default="table", type=str.lower, help="default: table")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto", help="default: auto")


def _reading(parser: ArgumentParser, *, has_gold: bool = True) -> None:
    add = parser.add_argument_group("reading").add_argument
    formats = "xml, sgml, conll or json (default: from the content)"
    column = "the CoNLL tag column, from 1 or by its heading; or the JSON key"
    if has_gold:
        add("--gold-format", metavar="NAME", help=formats)
        add("--gold-column", metavar="N|NAME", help=column)
    add("--run-format" if has_gold else "--from", dest="run_format", metavar="NAME", help=formats)
    add("--run-column" if has_gold else "--column", dest="run_column", metavar="N|NAME", help=column)
    add(
        "--encoding",
        metavar="[FILE=]NAME",
        action="append",
        help="of every input, or of one (default: as declared, else UTF-8)",
    )
    add(
        "--scheme",
        metavar="NAME",
        help="IOB1, IOB2, IOE1, IOE2, IOBES, BILOU, BMES or IO (default: the gold's)",
    )
    add("--repair", metavar="POLICY", help="for invalid tags: conlleval (default), discard or error")
    add("--tag-names", metavar="O,B-PER,…", help="what the tags 0, 1, 2… stand for")
    add("--tagset", metavar="FILE", help="a harem.conf, or harem2, harem1 or miniharem (default: the gold's)")
    add("--map", metavar="A=B", action="append", help="rename a label, on both sides; repeatable")


def _scoring(parser: ArgumentParser, *, several: bool, default: str = "total", alt: str = "strict") -> None:
    add = parser.add_argument_group("scoring").add_argument
    action, more = ("append", "; repeatable") if several else ("store", "")
    names = "total, five, selective2 to 6" + (", all," if several else "")
    add(
        "--measure",
        metavar="NAME",
        help="harem (default on a HAREM gold), exact (on any other), semeval, tempo or relations",
    )
    add(
        "--scenario",
        action=action,
        help=f"{names} or an expression such as 'PESSOA(*):LOCAL' (default: {default}){more}",
    )
    add("--alt", metavar="MODE", action=action, help=f"strict or relaxed (default: {alt}){more}")
    add("--rules", metavar="NAME", help="harem2 (default), or lampada for the original program's figures")
    add("--participation", metavar="SCENARIO", help="the scenario that the system entered (default: total)")
    add(
        "--out-of-scenario",
        metavar="POLICY",
        help="a run's entity outside the scenario: drop (default) or spurious",
    )
    add("--weights", metavar="1,1,0.5,0.25", help="of identification, category, type and subtype")
    add("--level", metavar="NAME", help="for exact and semeval: category (default), type or subtype")
    add("--tempo-mode", metavar="MODE", help="complete (default), reference or normalisation")
    add(
        "--relations",
        metavar="A,B",
        help="all (default), basic, identity, inclusion, location, or relation names",
    )
    add(
        "--only-run-documents",
        action="store_true",
        default=None,
        help="score only the part of the gold that the run covers",
    )
    if several:
        add(
            "--by",
            metavar="FIELD",
            action="append",
            help="also slice by document, length, or a field such as genre",
        )
        add("--metadata", metavar="FILE", help="documents' fields, such as colSegundoHAREM-meta.xml")
        add(
            "--jobs",
            metavar="N",
            type=int,
            help="processes to use; 0 for every core (default: that, from four runs up)",
        )
    _reading(parser)


def _runs(parser: ArgumentParser, alone: str = "") -> None:
    parser.add_argument("gold", metavar="GOLD", help=f"the reference; alone, a campaign (.toml){alone}")
    parser.add_argument("runs", metavar="RUN", nargs="*", help="a system's output")


def _tables(parser: ArgumentParser, formats: tuple[str, ...]) -> None:
    _format(parser, formats)
    parser.add_argument("--breakdown", action="store_true", help="add each result's rows by label")
    parser.add_argument("--confusion", action="store_true", help="add each result's confusion matrix")


def _resampling(parser: ArgumentParser) -> None:
    parser.add_argument("--resamples", metavar="N", type=int, help="default: 10000")
    parser.add_argument("--seed", metavar="N", type=int, help="default: 0")


def _demo(parser: ArgumentParser) -> None:
    _format(parser, _TABLES)
    parser.add_argument(
        "--copy", metavar="FOLDER", help="put the example's files in a folder, to try other commands"
    )


def _score(parser: ArgumentParser) -> None:
    _runs(parser, " or a CoNLL file with gold and prediction columns")
    _tables(parser, (*_TABLES, "conlleval"))
    _scoring(parser, several=True)


def _explain(parser: ArgumentParser) -> None:
    parser.add_argument(
        "gold", metavar="GOLD", help="the reference; alone, a CoNLL file with gold and prediction columns"
    )
    parser.add_argument("run", metavar="RUN", nargs="?", help="a system's output")
    _format(parser, _TABLES[:3])
    add = parser.add_argument_group("filters, each repeatable").add_argument
    errors = "incomplete-label, wrong-label, wrong-boundary, missing, spurious"
    add("--document", metavar="ID", action="append")
    add("--outcome", action="append", help=f"correct, errors ({errors}), other-reading, veiled or omitted")
    add("--label", action="append", help="such as PESSOA or LOCAL/HUMANO, on either side")
    _scoring(parser, several=False)


def _compare(parser: ArgumentParser) -> None:
    _runs(parser)
    _tables(parser, _TABLES)
    _resampling(parser)
    _scoring(parser, several=True)


def _report(parser: ArgumentParser) -> None:
    _runs(parser, " or a CoNLL file with gold and prediction columns")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the HTML page to write")
    _resampling(parser)
    _scoring(parser, several=True, default="all on a HAREM gold, else total", alt="both, if the gold has ALT")


def _validate(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--gold", help="also check that FILE lines up as a run of this gold")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument(
        "--only-run-documents", action="store_true", default=None, help="FILE may cover part of the gold"
    )
    parser.add_argument("--format", choices=_TABLES[:2], default="table", help="default: table")
    _reading(parser)


def _convert(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="IN")
    add("output", metavar="OUT", help=".xml, .jsonl, .conll or .txt; - for standard output")
    add("--to", metavar="NAME", help="xml, jsonl, conll, tokens, spans or text (default: as OUT is named)")
    add("--bare", action="store_true", help="write the text with no marks, for a system to tag")
    add("--to-scheme", metavar="NAME", help="the tag scheme to write (default: IOB2)")
    add = parser.add_argument_group("flattening (xml and jsonl keep everything by default)").add_argument
    add(
        "--alt-policy",
        metavar="NAME",
        help="the reading to keep: first (default), last, longest, most or fewest",
    )
    add(
        "--vague-policy",
        metavar="NAME",
        help="first label (default), last label, drop the entity, or keep all",
    )
    add("--scenario", help="keep only this scenario's labels")
    add("--level", metavar="NAME", help="category (default), type or subtype")
    _reading(parser, has_gold=False)


def _stats(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--level", metavar="NAME", help="count labels by category (default), type or subtype")
    _format(parser, _TABLES)
    _reading(parser, has_gold=False)


_COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "demo": ("score the bundled example", _demo),
    "score": ("score runs against a gold", _score),
    "explain": ("show every decision, with its arithmetic and file:line", _explain),
    "compare": ("rank runs, with intervals and significance", _compare),
    "report": ("write one self-contained HTML page", _report),
    "validate": ("list every problem in a file", _validate),
    "convert": ("write a file in another format", _convert),
    "stats": ("count what a file holds", _stats),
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
        for name, (summary, _) in _COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(arguments)
        parser.exit(2, parser.format_help())
    summary, add_options = _COMMANDS[arguments[0]]
    parser = ArgumentParser(
        f"haremeval {arguments[0]}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        allow_abbrev=False,
        formatter_class=_formatter,
    )
    add_options(parser)
    names = [
        f"[{a.metavar}{' ...' * (a.nargs == '*')}]" if a.nargs else str(a.metavar)
        for a in parser._actions
        if not a.option_strings
    ]
    parser.usage = " ".join(["%(prog)s", *names, "[options]"])
    given = vars(parser.parse_intermixed_args(arguments[1:]))
    return {"command": arguments[0], **{name: value for name, value in given.items() if value is not None}}
