"""The first rung: finding a field, of any name, whose values identify the rows of both sides."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from haremeval.model.packed import Row, ids_of, metadata_of

_Values = list[str | None]
_EXTENSION = re.compile(r"\.(?:txt|ann|xml|json|conll|tsv|html)$")
_NUMBERED = re.compile(r"(.*?)(\d{1,9})")


class Ids(NamedTuple):
    """Each row's ID on either side, and the run's field if it is not its usual one."""

    gold: _Values
    run: _Values
    field: str = ""

    def groups(self) -> list[tuple[list[int], list[int]]]:
        """For each ID of the run, the rows that have it on either side."""
        found: dict[str | None, tuple[list[int], list[int]]] = {}
        for row, identifier in enumerate(self.run):
            found.setdefault(identifier, ([], []))[1].append(row)
        for row, identifier in enumerate(self.gold):
            if identifier is not None and identifier in found:
                found[identifier][0].append(row)
        return list(found.values())

    def are_row_numbers(self) -> bool:
        return all(value and value.isdecimal() for value in self.run) and row_numbers(self.run) is not None

    def are_the_same(self) -> bool:
        return set(self.gold) == set(self.run)


def row_numbers(values: _Values) -> list[int] | None:
    """From 0, if these are `3`, or `request-3`, and so on with none left out, from 0 or from 1."""
    found = [_NUMBERED.fullmatch(value or "") for value in values]
    numbers = [int(each[2]) for each in found if each]
    if len(numbers) < len(values) or len({each[1] for each in found if each}) != 1 or (first := min(numbers)) > 1:
        return None
    return [number - first for number in numbers] if len(set(numbers)) == max(numbers) - first + 1 else None


def _fields(rows: Sequence[Row]) -> dict[str, _Values]:
    """Those that every row has. The usual ID has the empty name."""
    metadata = metadata_of(rows)
    fields: dict[str, _Values] = {name: [own.get(name) for own in metadata] for name in metadata[0]}
    fields = {name: values for name, values in fields.items() if None not in values}
    usual = ids_of(rows)
    return {"": usual, **fields} if any(usual) else fields


def _stems(values: _Values) -> _Values:
    return [value and _EXTENSION.sub("", value) for value in values]


def match_ids(gold: Sequence[Row], run: Sequence[Row], *, has_text: bool) -> Ids | None:
    """With a text to bear it out, the usual ID will do. Without, the field that tells the most rows apart."""
    if not gold or not run:
        return None
    usual = Ids(ids_of(gold), ids_of(run))
    if has_text and usual.gold == usual.run and any(usual.run):
        return usual
    shared = (set(usual.gold) & set(usual.run)) - {None}
    if shared and (has_text or (len(shared) == len(run) and not usual.are_row_numbers())):
        return usual
    if not shared and any(usual.gold) and any(usual.run):
        stems = Ids(_stems(usual.gold), _stems(usual.run))
        if (set(stems.gold) & set(stems.run)) - {None} and all(
            len(set(a)) == len(set(b)) for a, b in zip(stems[:2], usual)
        ):
            return stems
    ours, theirs = _fields(gold), _fields(run)
    # A document's ID and a sentence's number may do together what neither does alone.
    if len(both := [name for name in ours if name in theirs]) > 1:
        counting = [name for name in both if not name or all((value or "").isdecimal() for value in theirs[name])]
        for names in (counting, both):
            for side in (ours, theirs):
                side["+".join(names) or "+"] = [
                    "\t".join(map(str, row)) for row in zip(*(side[name] for name in names))
                ]
    distinct = [{name: set(values) - {None} for name, values in side.items()} for side in (ours, theirs)]
    best: tuple[tuple[bool, int, bool, bool, bool], Ids] | None = None
    for name, values in distinct[0].items():
        for run_name, run_values in distinct[1].items():
            matched, is_usual = len(values & run_values), not name and not run_name
            identifies = (not name or len(values) == len(gold)) and (not run_name or len(run_values) == len(run))
            if matched and (
                is_usual or (identifies and matched == min(len(values), len(run_values)) and len(gold) > 1)
            ):
                ids = Ids(ours[name], theirs[run_name], run_name)
                is_position = ids.are_row_numbers()
                merit = (not is_position or ids.are_the_same(), matched, not is_position, is_usual, name == run_name)
                best = max(best or (merit, ids), (merit, ids), key=lambda each: each[0])
    return best[1] if best else None
