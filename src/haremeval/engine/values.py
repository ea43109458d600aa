"""Checking what a user gives for an option, as a string or as a Python value."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from math import inf
from typing import Any

from haremeval.errors import HaremevalError, UsageError, choose, excerpt
from haremeval.formats.source import is_path
from haremeval.measures.boundaries import KINDS
from haremeval.measures.evaluation import ERRORS, OUTCOMES
from haremeval.measures.settings import TEMPO_MODES
from haremeval.model.document import Counting


def checked(name: str, check: Callable[[Any], Any], value: object) -> Any:
    try:
        return check(value)
    except HaremevalError:
        raise
    except (TypeError, ValueError, AttributeError):
        raise UsageError(f"{name} cannot be {excerpt(value)}") from None


def several(value: Any) -> tuple[str, ...]:
    found = (value,) if isinstance(value, str) else tuple(value)
    if isinstance(value, Mapping) or not all(isinstance(each, str) for each in found):
        raise TypeError
    return found


def listed(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tag_names(value)))


def tag_names(value: Any) -> tuple[str, ...]:
    """Also from a model's `id2label`."""
    if isinstance(value, Mapping):
        by_number = {int(number): str(tag) for number, tag in value.items()}
        return tuple(by_number.get(number, "[unnamed]") for number in range(min(max(by_number), 10_000) + 1))
    return tuple(item.strip() for each in several(value) for item in each.split(",") if item.strip())


def each_of(kind: str, names: Iterable[str]) -> Callable[[Any], tuple[str, ...]]:
    return lambda value: tuple(dict.fromkeys(choose(kind, name, names) for name in listed(value)))


def switch(value: object) -> bool:
    if value not in (True, False):
        raise TypeError
    return bool(value)


def whole(flag: str, lowest: int, highest: int | None = None) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        number = int(value) if isinstance(value, str) and value.isdecimal() else value
        if type(number) is not int or number < lowest or (highest and number > highest):
            raise UsageError(f"{flag} takes a whole number from {lowest} {f'to {highest:,}' if highest else 'up'}")
        return number

    return check


def number(flag: str, lowest: float = -inf, highest: float = inf) -> Callable[[Any], float]:
    def check(value: Any) -> float:
        with suppress(ValueError):
            if lowest <= (found := float(value.replace(",", ".") if isinstance(value, str) else value)) <= highest:
                return found
        limits = f" from {lowest:g} to {highest:g}" * (highest < inf)
        raise UsageError(f"{flag} takes a number{limits}; found {excerpt(value)}")

    return check


def weights(value: Any) -> tuple[float, ...]:
    try:
        found = tuple(map(float, value.split(",") if isinstance(value, str) else value))
    except (TypeError, ValueError):
        found = ()
    if len(found) != 4 or not all(0 <= weight <= 1e6 for weight in found):
        wanted = "four numbers from 0 up (identification, category, type, subtype), as in 1,1,0.5,0.25"
        raise UsageError(f"--weights takes {wanted}; found {excerpt(value)}")
    return found


def inputs(value: Any) -> tuple[object, ...]:
    """One input, or a list of paths."""
    are_paths = isinstance(value, list | tuple) and all(is_path(each) for each in value)
    return tuple(value) if are_paths else (value,)


def groups(value: Any) -> tuple[tuple[str, object], ...]:
    """Each group's name, with one of its patterns or runs."""
    if isinstance(value, Mapping):
        listed = {str(name): own if isinstance(own, list | tuple) else [own] for name, own in value.items()}
        return tuple((name, each) for name, own in listed.items() for each in own)
    parts = [each.partition("=") for each in several(value)]
    for name, sign, pattern in parts:
        if not name.strip() or not pattern:
            raise UsageError(
                f"--group takes NAME=PATTERN, as in 'bert=runs/bert-*.conll'; found {excerpt(name + sign + pattern)}"
            )
    return tuple((name.strip(), pattern) for name, _, pattern in parts)


def tempo_mode(value: object) -> str:
    return choose("tempo mode", str(value).lower().replace("ization", "isation"), TEMPO_MODES)


def columns(value: Any) -> tuple[str, ...]:
    found = listed([str(value)] if isinstance(value, int | str) else [str(each) for each in value])
    if any(name.lstrip("-").isdecimal() and not name.strip("0").isdecimal() for name in found):
        raise UsageError(f"a column is a name, or a number from 1; found {excerpt(value)}")
    return found


def dialect(value: object) -> str:
    from haremeval.formats.registry import dialect_name

    return dialect_name(value)


def offsets(value: Any) -> Counting:
    from haremeval.formats.conventions import parse_counting

    return parse_counting(listed(value))


def outcomes(value: Any) -> tuple[str, ...]:
    def each() -> Iterator[str]:
        for name in listed(value):
            outcome = choose("outcome", "-".join(name.replace("_", " ").split()), (*OUTCOMES, *KINDS, "errors"))
            yield from ERRORS if outcome == "errors" else [outcome]

    return tuple(each())


def symbol(given: Any) -> str:
    if not isinstance(given, str) or not given or "\n" in given:
        raise ValueError
    return given
