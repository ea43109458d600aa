"""The signature: every setting that can move a figure, so that two papers can tell whether theirs compare."""

from collections.abc import Mapping

from haremeval.measures.catalog import MEASURES
from haremeval.measures.settings import Settings
from haremeval.version import VERSION

_ALWAYS_NAMED = ("level", "tempo_mode", "relations")


def signature(settings: Settings, scenario: str, alt: str, further: Mapping[str, str], gold: str) -> str:
    """A setting that is not named has its default. `further` holds those of reading and pairing."""
    fields = {"measure": settings.measure, "rules": settings.rules, "alt": alt, "scenario": scenario}
    for name in (*MEASURES[settings.measure].settings, "participation", "out_of_scenario"):
        value = getattr(settings, name)
        if name in _ALWAYS_NAMED or value != Settings._field_defaults[name]:
            written = value if isinstance(value, str) else ",".join(f"{weight:.15g}" for weight in value)
            fields[name.replace("_", "-")] = written
    fields |= {**further, "gold": gold, "version": VERSION}
    return "|".join(f"{name}:{value.replace('|', '+')}" for name, value in fields.items())


def with_fields(signature: str, **fields: object) -> str:
    """A signature with more settings, which go before the gold's hash."""
    settings, _, ending = signature.rpartition("|gold:")
    return "|".join([settings, *(f"{name}:{value}" for name, value in fields.items()), f"gold:{ending}"])
