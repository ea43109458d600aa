"""The signature: every setting that can move a figure, so that two papers can tell whether theirs compare."""

from collections.abc import Mapping

from haremeval.engine.options import Options, declared
from haremeval.version import VERSION


def _spelt(value: object) -> str:
    if type(value) is tuple:
        return ",".join("=".join(each) if isinstance(each, tuple) else _spelt(each) for each in value)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def signature(values: Mapping[str, object], gold: str) -> str:
    """From each option's value as it took effect; None for one that did not. One that is not named has its default."""
    fields = {}
    for name, option in declared(Options).items():
        value = values[name]
        is_signed = option.signed == "always" or (option.signed and value != option.default)
        if is_signed and value is not None and (not option.measures or values["measure"] in option.measures):
            fields[name.replace("_", "-")] = _spelt(value)
    parts = (
        "documents:run" if name == "only-run-documents" else f"{name}:{value.replace('|', '+')}"
        for name, value in fields.items()
    )
    return "|".join([*parts, f"gold:{gold}", f"version:{VERSION}"])
