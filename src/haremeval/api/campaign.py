"""Campaign files: a gold or several test sets, and each run with its system and participation scenario, in TOML."""

import os
import re
import tomllib
from typing import Any, NamedTuple

from haremeval.engine.options import Options, check, declared
from haremeval.engine.options.option import Path
from haremeval.engine.pipeline import Run
from haremeval.engine.runs import matching
from haremeval.engine.sets import TestSets
from haremeval.engine.values import checked, several
from haremeval.errors import InputError, UsageError, unknown
from haremeval.formats.source import decode, fetch_file
from haremeval.model.scenario import APPLICABLE
from haremeval.model.tagset import BUILT_IN

_RUN_KEYS = ("file", "system", "name", "participation", "group", "set")


class Campaign(NamedTuple):
    """`options` holds keyword arguments for `score_all`, `compare` or `report`."""

    gold: str | TestSets
    runs: list[Run]
    options: dict[str, Any]


class _Reader:
    def __init__(self, path: Path) -> None:
        source = fetch_file(path)
        self._name, self._text = source.name, decode(source)

    def _error(self, problem: object, near: str = "") -> InputError:
        found = re.search(rf"^[ \t\[\"]*{re.escape(near)}\b", self._text, re.MULTILINE) if near else None
        return InputError(str(problem), self._name, self._text.count("\n", 0, found.start()) + 1 if found else 1)

    def _beside(self, name: str) -> str:
        return os.path.join(os.path.dirname(self._name), os.path.expanduser(name))

    def campaign(self) -> Campaign:
        try:
            table = tomllib.loads(self._text)
        except (ValueError, RecursionError) as problem:
            line = re.search(r"at line (\d+)", str(problem))
            raise InputError(f"not valid TOML: {problem}", self._name, int(line[1]) if line else 1) from None
        gold, sets = table.pop("gold", None), table.pop("sets", None)
        entries = self._entries(table.pop("runs", None) or table.pop("run", None))
        options = self._options(table)
        if gold is None and isinstance(sets, dict) and sets:
            own = {name: dict(each) if isinstance(each, dict) else {"gold": each} for name, each in sets.items()}
            golds = {name: self._gold(each.pop("gold", None), "sets") for name, each in own.items()}
            test_sets = TestSets(golds, {name: options | self._options(each) for name, each in own.items()})
            return Campaign(test_sets, self._runs(entries, list(sets), None), {})
        runs = self._runs(entries, [], options.get("participation", "total"))
        # A paper's seeds need one table, and a shared task every scenario that applies.
        usual = {} if any(run.group for run in runs) else {"scenario": APPLICABLE, "alt": "all"}
        return Campaign(self._gold(None if sets else gold, "gold"), runs, usual | options)

    def _gold(self, name: object, near: str) -> str:
        if not isinstance(name, str):
            raise self._error('a campaign needs gold = "FILE", or else [sets] with NAME = "FILE" for each', near)
        return self._beside(name)

    def _options(self, table: dict[str, Any]) -> dict[str, Any]:
        known, options = declared(Options), {}
        for key, value in table.items():
            name = key.replace("-", "_")
            if name not in known or name == "group":
                raise self._error(unknown("key", key, ["gold", "sets", "runs", *known.keys() - {"group"}]), key)
            try:
                check({name: value})
                if known[name].is_path:
                    paths = [each if each in BUILT_IN else self._beside(each) for each in checked(name, several, value)]
                    value = paths if isinstance(value, list) else paths[0]
            except UsageError as problem:
                raise self._error(problem, key) from None
            options[name] = value
        return options

    def _entries(self, entries: object) -> list[dict[str, str]]:
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise self._error('a campaign needs a [[runs]] table, with file = "FILE", for each run', "runs")
        for number, entry in enumerate(entries, 1):
            for key, value in entry.items():
                if key not in _RUN_KEYS or not isinstance(value, str):
                    raise self._error(
                        unknown("key", key, _RUN_KEYS) if key not in _RUN_KEYS else f"{key} must be text", key
                    )
            if "file" not in entry:
                raise self._error(f'run {number} needs file = "FILE"', "runs")
        return entries

    def _runs(self, entries: list[dict[str, str]], sets: list[str], participation: str | None) -> list[Run]:
        """A file may be a pattern in a group, and `{set}` in it stands for each test set's name."""
        if not any("participation" in entry for entry in entries):
            participation = None
        runs = []
        for number, entry in enumerate(entries, 1):
            if "set" in entry and entry["set"] not in sets:
                raise self._error(unknown("test set", entry["set"], sets), "set")
            if sets and "set" not in entry and "{set}" not in entry["file"]:
                raise self._error(f'run {number} needs set = "NAME", or {{set}} in its file', "runs")
            for test_set in [entry["set"]] if "set" in entry else sets or [""]:
                path = self._beside(entry["file"].replace("{set}", test_set))
                name, group = _name(entry, entries), entry.get("group")
                own = entry.get("participation", participation)
                files = matching(path) if group else [path]
                runs += [Run(file, None if group else name, own, group, test_set or None) for file in files]
        return runs


def _name(entry: dict[str, str], entries: list[dict[str, str]]) -> str:
    """A system with several runs on one test set tells them apart by their files."""
    system, file = entry.get("system"), entry["file"]
    rivals = sum((other.get("system"), other.get("set")) == (system, entry.get("set")) for other in entries)
    return entry.get("name") or (file if not system else system if rivals == 1 else f"{system} ({file})")


def load_campaign(path: Path) -> Campaign:
    """Read a campaign file. Its paths are relative to its own folder."""
    return _Reader(path).campaign()
