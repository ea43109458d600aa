"""The options of the Python interface, which are the command line's, checked once."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from haremeval.errors import UsageError, choose, excerpt, unknown
from haremeval.formats.options import READABLE, REPAIRS, ReadOptions, Role, parse_scheme
from haremeval.formats.source import Source, decode, encoding_for, fetch
from haremeval.measures.catalog import MEASURES
from haremeval.measures.settings import ALT_MODES, OUT_OF_SCENARIO, RULES, TEMPO_MODES, Settings
from haremeval.model.labels import LEVELS, parse_map
from haremeval.model.tagset import BUILT_IN, Tagset, built_in, parse_conf

Path = str | os.PathLike[str]
Input = Any
"""A path, a loaded collection, tag lists, JSON-like records, or spaCy Docs."""
Strings = str | Iterable[str]


class Options(TypedDict, total=False):
    """Keyword options. Each takes what its command-line namesake takes; None means the default."""

    measure: str | None
    rules: str | None
    participation: str | None
    out_of_scenario: str | None
    weights: str | Sequence[float] | None
    tagset: Path | None
    map: Strings | Mapping[str, str] | None
    level: str | None
    scheme: str | None
    repair: str | None
    only_run_documents: bool
    tempo_mode: str | None
    relations: Strings | None
    by: Strings | None
    metadata: Path | None
    encoding: Strings | None
    gold_format: str | None
    run_format: str | None
    gold_column: int | str | None
    run_column: int | str | None
    tag_names: Strings | None


class Plan(NamedTuple):
    """Checked options. An empty measure in `settings` leaves the choice to the gold."""

    settings: Settings
    scenarios: tuple[str, ...]
    alts: tuple[str, ...]
    gold: ReadOptions
    run: ReadOptions
    tagset: Tagset | None
    mapping: tuple[tuple[str, str], ...]
    only_run_documents: bool
    by: tuple[str, ...]
    metadata: Source | None


def several(value: Strings | None) -> tuple[str, ...]:
    return () if value is None else (value,) if isinstance(value, str) else tuple(map(str, value))


def _listed(value: Strings | None) -> tuple[str, ...]:
    return tuple(item.strip() for each in several(value) for item in each.split(",") if item.strip())


def make_plan(options: Options, scenario: Strings | None = None, alt: Strings | None = None) -> Plan:
    for name in options.keys() - Options.__annotations__.keys():
        raise unknown("option", name, Options.__annotations__)
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if str(given.get("tempo_mode")).lower() == "normalization":
        given["tempo_mode"] = "normalisation"
    choices: dict[str, Iterable[str]] = {
        "measure": MEASURES,
        "rules": RULES,
        "out_of_scenario": OUT_OF_SCENARIO,
        "level": LEVELS,
        "tempo_mode": TEMPO_MODES,
    }
    settings: dict[str, Any] = {
        n: choose(n.replace("_", " "), given[n], choices[n]) for n in choices if n in given
    }
    if "weights" in given:
        settings["weights"] = _weights(given["weights"])
    if "participation" in given:
        settings["participation"] = str(given["participation"])
    if "relations" in given:
        settings["relations"] = ",".join(several(given["relations"]))
    if given.get("only_run_documents", False) not in (True, False):
        raise UsageError("only_run_documents is True or False")
    gold, run = _reading(given, "gold"), _reading(given, "run")
    return Plan(
        Settings(**{"measure": "", **settings}),
        several(scenario) or ("total",),
        tuple(dict.fromkeys(choose("ALT mode", mode, ALT_MODES) for mode in _listed(alt))) or ("strict",),
        gold,
        run,
        _tagset(given["tagset"], gold.encodings) if "tagset" in given else None,
        parse_map(given.get("map", ())),
        bool(given.get("only_run_documents")),
        tuple(dict.fromkeys(_listed(given.get("by")))),
        fetch(given["metadata"]) if "metadata" in given else None,
    )


def _weights(value: str | Sequence[float]) -> tuple[float, ...]:
    try:
        weights = tuple(map(float, value.split(",") if isinstance(value, str) else value))
    except (TypeError, ValueError):
        weights = ()
    if len(weights) != 4 or not all(0 <= weight <= 1e6 for weight in weights):
        wanted = "four numbers from 0 up (identification, category, type, subtype), as in 1,1,0.5,0.25"
        raise UsageError(f"--weights takes {wanted}; found {excerpt(value)}")
    return weights


def _reading(given: dict[str, Any], role: Role) -> ReadOptions:
    format, column = given.get(f"{role}_format"), given.get(f"{role}_column")
    column = int(column) if isinstance(column, str) and column.isdecimal() and len(column) < 9 else column
    if column is not None and not isinstance(column, str) and (not isinstance(column, int) or column < 1):
        raise UsageError(f"--{role}-column takes a name, or a number from 1; found {excerpt(column)}")
    return ReadOptions(
        role,
        format and choose("format", "json" if format == "jsonl" else format, READABLE),
        several(given.get("encoding")),
        column,
        _listed(given.get("tag_names")),
        parse_scheme(str(given["scheme"])) if "scheme" in given else None,
        choose("repair policy", given.get("repair", "conlleval"), REPAIRS),
    )


def _tagset(name: Path, encodings: tuple[str, ...]) -> Tagset:
    if name in BUILT_IN:
        return built_in(name)
    source = fetch(name)
    return parse_conf(decode(source, encoding_for(source.name, encodings)), source.name)
