"""Choosing, once for a whole file, the key that holds this side's entities or tags."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from haremeval.errors import InputError, excerpt
from haremeval.formats import json_keys as keys
from haremeval.formats.options import ReadOptions
from haremeval.formats.sides import side_named

_CONFIDENCE = re.compile("score|prob|conf|logit")
_OTHER_LAYER = re.compile("^[ux]?pos(?:_|$)|chunk|head|mask|offset|(?:input|word|type|token)_ids")
_DESCRIPTION = re.compile("(?:time|date|_at|_by|file|path|_id|model|predictor|name|lang|language)$")
_SAMPLE = 200
_NOT_MARKS = frozenset({*keys.TOKENS, *keys.METADATA, *keys.OWN, "relations"})


class Choice(NamedTuple):
    """`keys` may hold this side's marks. `passed_over` hold the other side's, and are never read."""

    keys: Sequence[str]
    passed_over: Sequence[str] = ()


def choose_keys(records: Sequence[dict[str, Any]], options: ReadOptions, file: str) -> Choice:
    kinds = dict.fromkeys((key, type(value)) for fields in records for key, value in fields.items())
    held = list(dict.fromkeys(key for key, kind in kinds if _may_hold_marks(key, kind)))
    samples = {key: [fields[key] for fields in records[:_SAMPLE] if fields.get(key)] for key in held}
    option = f"--{options.role}-column"
    if options.column is not None:
        wanted = str(options.column).lower()
        if (wanted, list) not in kinds and (wanted, dict) not in kinds:
            raise InputError(f"{option}: no list has the key {excerpt(wanted)}; there is {held}", file, 1)
        return Choice([wanted], [key for key in held if key != wanted])
    own = [key for key in held if side_named(key) == options.role]
    plain = [key for key in keys.MARKS if key in held]
    other = [key for key in held if side_named(key) not in (None, options.role)]
    chosen = own or plain or other
    # A gold is where its key says. A prediction may have been added beside it under any name.
    rivals = own or [key for key in held if key in chosen or (options.role == "run" and key not in other)]
    for key in rivals if len(rivals) > 1 and chosen else ():
        together = any(
            fields.get(key) not in (None, fields.get(chosen[0], fields.get(key))) for fields in records
        )
        if together and _share_labels(samples[chosen[0]], samples[key]):
            problem = (
                f"both {chosen[0]!r} and {excerpt(key)} may hold the {options.role}; choose with {option}"
            )
            raise InputError(problem, file, 1)
    return Choice(chosen, [key for key in (*plain, *other) if key not in chosen])


def _may_hold_marks(key: str, kind: type) -> bool:
    if key in _NOT_MARKS or _CONFIDENCE.search(key):
        return False
    if issubclass(kind, list | dict):
        return bool(side_named(key)) or not _OTHER_LAYER.search(key)
    # A model's answer that failed, or was left unparsed, must not give way to the gold beside it.
    return kind in (str, type(None)) and side_named(key) == "run" and not _DESCRIPTION.search(key)


def _share_labels(chosen: list[Any], rival: list[Any]) -> bool:
    ours, theirs = ({re.sub("^[BIMELSU]-", "", name) for name in _labels(each)} for each in (chosen, rival))
    return theirs == {"O"} or bool((ours & theirs) - {"O"})


def _labels(values: list[Any]) -> Iterator[str]:
    for value in values:
        for item in value if isinstance(value, list | dict) else ():
            if type(item) is int:
                item = str(item)
            elif isinstance(item, dict):
                item = [item.get(key) for key in (*keys.LABEL, "entity")]
            yield from (
                each for each in (item if isinstance(item, list | tuple) else [item]) if type(each) is str
            )
