"""The dialects, family by family. A family's modules are imported only for a file that may be its own.

A family is a package with `material(content, is_forced)`, which gives None for a file of another family.
Each module in its `dialects` folder lists its own entries in `DIALECTS`.
"""

import os
from functools import cache
from importlib import import_module
from typing import Any

from haremeval.errors import choose
from haremeval.formats.dialect import Content, Dialect

FAMILIES = ("harem", "records", "standoff", "replies", "columns")
_SYNONYMS = {"jsonl": "json"}


@cache
def dialects(family: str) -> list[Dialect[Any]]:
    """The most general comes last."""
    folder = os.path.join(os.path.dirname(__file__), family, "dialects")
    names = sorted({name.partition(".")[0] for name in os.listdir(folder) if not name.startswith(("_", "."))})
    modules = (import_module(f"{__package__}.{family}.dialects.{name}") for name in names)
    return sorted((each for module in modules for each in module.DIALECTS), key=lambda d: not d.recognises)


def every_dialect() -> dict[str, tuple[str, Dialect[Any]]]:
    """By name, each with its family."""
    return {dialect.name: (family, dialect) for family in FAMILIES for dialect in dialects(family)}


def dialect_name(given: object) -> str:
    return choose("format", _SYNONYMS.get(str(given).lower(), given), every_dialect())


def dialect_for(family: str, material: object, forced: str | None = None) -> Dialect[Any] | None:
    """Naming a family's most general dialect leaves the choice open within that family."""
    for dialect in dialects(family):
        if dialect.name == forced and dialect.recognises:
            return dialect
    return next((each for each in dialects(family) if not each.recognises or each.recognises(material)), None)


def recognise(content: Content, forced: str | None = None) -> tuple[str, Dialect[Any], Any] | None:
    """A text's family, its dialect, and the material that the dialect reads."""
    for family in [every_dialect()[forced][0]] if forced else FAMILIES:
        material = import_module(f"{__package__}.{family}").material(content, bool(forced))
        if material is not None and (dialect := dialect_for(family, material, forced)):
            return family, dialect, material
    return None
