"""Campaign files: a gold, and each run with its system and participation scenario, in TOML."""

import os
import re
import tomllib
from typing import Any, NamedTuple

from haremeval.engine.options import Options, Path, check, declared
from haremeval.engine.pipeline import Run
from haremeval.errors import InputError, UsageError, unknown
from haremeval.formats.source import decode, fetch_file
from haremeval.model.tagset import BUILT_IN

_RUN_KEYS = ("file", "system", "name", "participation")


class Campaign(NamedTuple):
    """`options` holds keyword arguments for `score_all`, `compare` or `report`."""

    gold: str
    runs: list[Run]
    options: dict[str, Any]


def load_campaign(path: Path) -> Campaign:
    """Read a campaign file. Its paths are relative to its own folder."""
    source = fetch_file(path)
    text = decode(source)

    def error(problem: object, near: str = "") -> InputError:
        found = re.search(rf"^[ \t\[\"]*{re.escape(near)}\b", text, re.MULTILINE) if near else None
        return InputError(str(problem), source.name, text.count("\n", 0, found.start()) + 1 if found else 1)

    def beside(name: str) -> str:
        return os.path.join(os.path.dirname(source.name), os.path.expanduser(name))

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        line = re.search(r"at line (\d+)", str(problem))
        raise InputError(f"not valid TOML: {problem}", source.name, int(line[1]) if line else 1) from None
    gold, entries = table.pop("gold", None), table.pop("runs", None) or table.pop("run", None)
    known = declared(Options)
    options: dict[str, Any] = {"scenario": "all", "alt": ["strict", "relaxed"]}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in known:
            raise error(unknown("key", key, ["gold", "runs", *known]), key)
        try:
            check({name: value})
        except UsageError as problem:
            raise error(problem, key) from None
        options[name] = beside(value) if known[name].is_path and value not in BUILT_IN else value
    if not isinstance(gold, str):
        raise error('a campaign needs gold = "FILE"', "gold")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise error('a campaign needs a [[runs]] table, with file = "FILE", for each run', "runs")
    for number, entry in enumerate(entries, 1):
        for key, value in entry.items():
            if key not in _RUN_KEYS or not isinstance(value, str):
                raise error(unknown("key", key, _RUN_KEYS) if key not in _RUN_KEYS else f"{key} must be text", key)
        if "file" not in entry:
            raise error(f'run {number} needs file = "FILE"', "runs")
    systems = [entry.get("system") for entry in entries]
    runs = [
        Run(
            beside(entry["file"]),
            _name(entry, systems),
            entry.get("participation", options.get("participation", "total")),
        )
        for entry in entries
    ]
    return Campaign(beside(gold), runs, options)


def _name(entry: dict[str, str], systems: list[str | None]) -> str:
    """A system with several runs tells them apart by their files."""
    system, file = entry.get("system"), entry["file"]
    return entry.get("name") or (file if not system else system if systems.count(system) == 1 else f"{system} ({file})")
