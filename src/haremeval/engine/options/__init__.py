"""Every option, declared once. The command line, the Python keywords, campaign files and the signature follow."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Annotated, Any

from haremeval.engine import values
from haremeval.engine.options.experiments import ExperimentOptions
from haremeval.engine.options.option import Option, Strings
from haremeval.engine.options.reading import ReadingOptions
from haremeval.engine.options.scoring import ScoringOptions
from haremeval.errors import unknown
from haremeval.formats.options import ReadOptions, Role, Spelling
from haremeval.measures.settings import Settings
from haremeval.tags.schemes import parse_scheme

_converting = partial(Option, group="converting (xml and jsonl keep everything by default)", commands=("convert",))


class Options(ScoringOptions, ReadingOptions, ExperimentOptions, total=False):
    """Keyword options. Each takes what its command-line namesake takes; None means the default."""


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
