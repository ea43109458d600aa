"""Every option, declared once. The command line, the Python keywords, campaign files and the signature follow."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple, TypedDict

from haremeval.engine import values
from haremeval.errors import choose, unknown
from haremeval.formats.options import ReadOptions, Role, Spelling
from haremeval.measures.catalog import MEASURES
from haremeval.measures.settings import ALT_MODES, OUT_OF_SCENARIO, RULES, Settings
from haremeval.model.labels import LEVELS, parse_map
from haremeval.tags.schemes import REPAIRS, parse_scheme

Path = str | os.PathLike[str]
Strings = str | Iterable[str]
Columns = int | str | Iterable[int | str]

_MANY = ("score", "compare", "report")
_SCORING = (*_MANY, "explain")
_WITH_GOLD = (*_SCORING, "validate")
_ALL = (*_WITH_GOLD, "convert", "stats")


class Option(NamedTuple):
    """What an option takes and means.

    Attributes:
        takes: what the help calls its value; empty for a switch.
        check: from what a user gives to the checked value.
        signed: `always`, `changed` (from its default), or empty if the gold's hash already covers it.
        measures: those that use it, if not all.
        short: conlleval's letter for it.
        is_path: whether a campaign file's folder is where to look for it.
    """

    takes: str
    help: str
    check: Callable[[Any], Any] = str
    default: Any = None
    group: str = "scoring"
    commands: tuple[str, ...] = _SCORING
    repeats: bool = False
    signed: str = ""
    measures: tuple[str, ...] = ()
    is_path: bool = False
    short: str = ""


def _choice(kind: str, names: Iterable[str]) -> Callable[[Any], str]:
    return partial(choose, kind, valid=tuple(names))


_reading = partial(Option, group="reading", commands=_ALL)
_experiment = partial(Option, group="experiments")
_converting = partial(Option, group="converting (xml and jsonl keep everything by default)", commands=("convert",))
_BY_LEVEL = ("exact", "semeval", "token", "overlap")
_BY_RULES = tuple(name for name in MEASURES if name != "harem1")


class Options(TypedDict, total=False):
    """Keyword options. Each takes what its command-line namesake takes; None means the default."""

    measure: Annotated[
        str | None,
        Option(
            "NAME",
            f"{', '.join(MEASURES)} (default: harem on a HAREM gold, else exact)",
            _choice("measure", MEASURES),
            signed="always",
        ),
    ]
    rules: Annotated[
        str | None,
        Option(
            "NAME",
            "harem2, or lampada for the original program's figures",
            _choice("rules", RULES),
            "harem2",
            signed="always",
            measures=_BY_RULES,
        ),
    ]
    alt: Annotated[
        Strings | None,
        Option(
            "MODE",
            "strict, relaxed, or all that can differ",
            values.each_of("ALT mode", (*ALT_MODES, "all")),
            ("strict",),
            repeats=True,
            signed="always",
        ),
    ]
    scenario: Annotated[
        Strings | None,
        Option(
            "NAME",
            "total, five, selective2 to 6, all, applicable, or an expression such as 'PESSOA(*):LOCAL'",
            values.several,
            ("total",),
            commands=(*_SCORING, "convert"),
            repeats=True,
            signed="always",
        ),
    ]
    weights: Annotated[
        str | Sequence[float] | None,
        Option(
            "A,B,C,D",
            "of identification, category, type and subtype",
            values.weights,
            (1, 1, 0.5, 0.25),
            signed="changed",
            measures=("harem", "tempo"),
        ),
    ]
    level: Annotated[
        str | None,
        Option(
            "NAME",
            "how deep labels go: category, type or subtype",
            _choice("level", LEVELS),
            "category",
            commands=(*_SCORING, "convert", "stats"),
            signed="always",
            measures=_BY_LEVEL,
        ),
    ]
    min_overlap: Annotated[
        float | str | None,
        Option(
            "SHARE",
            "for overlap, the least share of characters; 0 for any",
            values.number("--min-overlap", 0, 1),
            0,
            signed="always",
            measures=("overlap",),
        ),
    ]
    tempo_mode: Annotated[
        str | None,
        Option(
            "MODE",
            "complete, reference or normalisation",
            values.tempo_mode,
            "complete",
            signed="always",
            measures=("tempo",),
        ),
    ]
    relations: Annotated[
        Strings | None,
        Option(
            "A,B",
            "all, basic, identity, inclusion, location, or relation names",
            lambda given: ",".join(values.several(given)),
            "all",
            signed="always",
            measures=("relations",),
        ),
    ]
    participation: Annotated[
        str | None, Option("SCENARIO", "the scenario that the system entered", default="total", signed="changed")
    ]
    out_of_scenario: Annotated[
        str | None,
        Option(
            "POLICY",
            "a run's entity outside the scenario: drop or spurious",
            _choice("policy", OUT_OF_SCENARIO),
            "drop",
            signed="changed",
            measures=_BY_RULES,
        ),
    ]
    tagset: Annotated[
        Path | None,
        _reading(
            "FILE",
            "a harem.conf, or harem2, harem1 or miniharem (default: the gold's)",
            os.fspath,
            signed="changed",
            is_path=True,
        ),
    ]
    map: Annotated[
        Strings | Mapping[str, str] | None,
        _reading("A=B", "rename a label, on both sides", parse_map, (), repeats=True, signed="changed"),
    ]
    scheme: Annotated[
        str | None,
        _reading(
            "NAME",
            "IOB1, IOB2, IOE1, IOE2, IOBES, BILOU, BMES or IO (default: the gold's)",
            parse_scheme,
            signed="always",
        ),
    ]
    repair: Annotated[
        str | None,
        _reading(
            "POLICY",
            "for invalid tags: conlleval, discard or error",
            _choice("repair policy", REPAIRS),
            "conlleval",
            signed="always",
        ),
    ]
    mentions: Annotated[
        str | None,
        Option(
            "each|once",
            "count every occurrence of a name, or each name once in a document",
            _choice("way to count mentions", ("each", "once")),
            "each",
            signed="always",
        ),
    ]
    only_run_documents: Annotated[
        bool | None,
        Option(
            "",
            "score only the part of the gold that the run covers",
            values.switch,
            False,
            commands=_WITH_GOLD,
            signed="changed",
        ),
    ]
    by: Annotated[
        Strings | None,
        Option(
            "FIELD",
            "also slice by document, length, seen, or a field such as genre",
            values.listed,
            (),
            commands=_MANY,
            repeats=True,
        ),
    ]
    train: Annotated[
        object,
        _experiment(
            "FILE",
            "training data, to slice by seen and unseen entities",
            values.inputs,
            commands=_MANY,
            repeats=True,
            signed="changed",
            is_path=True,
        ),
    ]
    min_confidence: Annotated[
        float | str | None,
        _experiment(
            "X", "keep the entities whose confidence is X or more", values.number("--min-confidence"), signed="changed"
        ),
    ]
    curve: Annotated[
        bool | None,
        _experiment("", "add the score at each threshold of confidence", values.switch, False, commands=_MANY),
    ]
    group: Annotated[
        Strings | Mapping[str, object] | None,
        _experiment(
            "NAME=PATTERN",
            "a system's seeds, as in 'bert=runs/bert-*.conll'",
            values.groups,
            (),
            commands=_MANY,
            repeats=True,
        ),
    ]
    metadata: Annotated[
        Path | None,
        Option("FILE", "documents' fields, such as colSegundoHAREM-meta.xml", os.fspath, commands=_MANY, is_path=True),
    ]
    seed: Annotated[
        int | None, Option("N", "of the resampling", values.whole("--seed", 0), 0, commands=_MANY[1:], signed="always")
    ]
    resamples: Annotated[
        int | None,
        Option(
            "N",
            "for intervals and tests",
            values.whole("--resamples", 100, 1_000_000),
            10_000,
            commands=_MANY[1:],
            signed="always",
        ),
    ]
    jobs: Annotated[
        int | None,
        Option(
            "N",
            "processes to use; 0 for every core (default: that, from four runs up or on a large file)",
            values.whole("--jobs", 0),
            commands=_MANY,
        ),
    ]
    gold_format: Annotated[
        str | None,
        _reading(
            "NAME",
            "one that `haremeval formats` lists (default: from the content)",
            values.dialect,
            commands=_WITH_GOLD,
        ),
    ]
    run_format: Annotated[str | None, _reading("NAME", "the same for the run", values.dialect)]
    gold_column: Annotated[
        Columns | None,
        _reading(
            "N|NAME",
            "the column, from 1, or the key to read; several, as in 3,4, nest",
            values.columns,
            (),
            commands=_WITH_GOLD,
        ),
    ]
    run_column: Annotated[Columns | None, _reading("N|NAME", "the same for the run", values.columns, ())]
    offsets: Annotated[
        Strings | None,
        _reading(
            "KIND",
            "the run's: characters, tokens, utf16 or utf8; inclusive; from-1; or ignore (default: as the text shows)",
            values.offsets,
        ),
    ]
    gold_offsets: Annotated[
        Strings | None, _reading("KIND", "the same for the gold", values.offsets, commands=_WITH_GOLD)
    ]
    tag_names: Annotated[
        Strings | None, _reading("O,B-PER,…", "what the tags 0, 1, 2… stand for", values.tag_names, ())
    ]
    raw: Annotated[
        bool | None,
        _reading(
            "",
            "CoNLL tags have no prefixes, and each marks one token",
            values.switch,
            False,
            signed="changed",
            short="-r",
        ),
    ]
    outside: Annotated[
        str | None, _reading("TAG", "the CoNLL tag for no entity", values.symbol, "O", signed="changed", short="-o")
    ]
    delimiter: Annotated[
        str | None, _reading("TEXT", "what parts CoNLL columns (default: as they show)", values.symbol, short="-d")
    ]
    encoding: Annotated[
        Strings | None,
        _reading(
            "[FILE=]NAME",
            "of every input, or of one (default: Unicode or Windows-1252)",
            values.several,
            (),
            repeats=True,
        ),
    ]


class ConvertOptions(Options, total=False):
    to: Annotated[
        str | None, _converting("NAME", "xml, jsonl, conll, tokens, spans or text (default: as OUT is named)")
    ]
    bare: Annotated[
        bool | None, _converting("", "write the text with no marks, for a system to tag", values.switch, False)
    ]
    to_scheme: Annotated[str | None, _converting("NAME", "the tag scheme to write", parse_scheme, "IOB2")]
    alt_policy: Annotated[
        str | None, _converting("NAME", "the reading to keep: first (default), last, longest, most or fewest")
    ]
    vague_policy: Annotated[
        str | None, _converting("NAME", "first label (default), last label, drop the entity, or keep all")
    ]


class ExplainOptions(Options, total=False):
    document: Annotated[
        Strings | None, Option("ID", "only this document", values.several, (), "filters", ("explain",), True)
    ]
    outcome: Annotated[
        Strings | None,
        Option(
            "NAME",
            "correct, errors, or one such as wrong-label, wrong-boundary, too-long, split or missing",
            values.outcomes,
            (),
            "filters",
            ("explain",),
            True,
        ),
    ]
    right_in: Annotated[
        object,
        Option(
            "RUN", "only the errors that this other run does not make", lambda run: run, None, "filters", ("explain",)
        ),
    ]
    label: Annotated[
        Strings | None,
        Option(
            "NAME", "such as PESSOA or LOCAL/HUMANO, on either side", values.listed, (), "filters", ("explain",), True
        ),
    ]


@cache
def declared(*kinds: type) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for kind in kinds for name, hint in kind.__annotations__.items()}


@cache
def _defaults(kind: type) -> dict[str, Any]:
    return {name: option.default for name, option in declared(kind).items()}


class Checked(dict[str, Any]):
    """Every option's checked value, or its default. `given` names those that the user set."""

    given: frozenset[str]

    def changed(self, **settings: Any) -> "Checked":
        changed = Checked(self, **settings)
        changed.given = self.given
        return changed

    def settings(self) -> Settings:
        return Settings(*map(self.__getitem__, Settings._fields))

    def reading(self, role: Role) -> ReadOptions:
        return ReadOptions(
            role=role,
            format=self[f"{role}_format"],
            encodings=self["encoding"],
            columns=self[f"{role}_column"],
            offsets=self["offsets" if role == "run" else "gold_offsets"],
            tag_names=self["tag_names"],
            scheme=self["scheme"],
            repair=self["repair"],
            spelling=Spelling(*map(self.__getitem__, Spelling._fields)),
        )


def check(options: Mapping[str, object], kind: type = Options) -> Checked:
    known = declared(kind)
    checked = Checked(_defaults(kind))
    for name, value in options.items():
        if name not in known:
            raise unknown("option", name, known)
        if value is not None:
            checked[name] = values.checked(name, known[name].check, value)
    checked["scenario"], checked["alt"] = (checked[name] or known[name].default for name in ("scenario", "alt"))
    checked.given = frozenset(name for name, value in options.items() if value is not None)
    return checked
