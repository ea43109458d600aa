"""Choosing the CoNLL column that holds this side's tags."""

from haremeval.errors import InputError, excerpt
from haremeval.formats.conll_layout import Layout
from haremeval.formats.options import ReadOptions
from haremeval.formats.sides import HOLDS_BOTH, side_named
from haremeval.model.notices import Notice


def choose_column(
    layout: Layout, headings: list[str], options: ReadOptions, file: str, *, holds_both: bool
) -> tuple[int, Notice | None]:
    """The column, from 0, and a remark if another might have been meant."""
    if options.column is not None:
        return _asked_for(options.column, layout, headings, file), None
    columns, paired = layout.tags, layout.paired
    if options.tag_names and layout.numbered:
        columns = sorted({*columns, *layout.numbered} - {layout.token})
        paired = len(columns) > 1
    if holds_both and len(columns) < 2:
        if layout.columns < 3 or layout.prefixed or columns[-1] - 1 == layout.token:
            problem = "a file scored alone needs a gold column and a prediction column; or give GOLD and RUN"
            raise InputError(problem, file, 1)
        columns = [columns[-1] - 1, columns[-1]]
    if holds_both or paired:
        named = {side_named(headings[column]): column for column in columns} if headings else {}
        own = named.get(options.role)
        other = named.get("run" if options.role == "gold" else "gold")
        if own is None:
            rest = [column for column in columns if column != other]
            own = rest[-2] if options.role == "gold" and other is None else rest[-1]
        detail = f"column {own + 1} is read as the {options.role}; --{options.role}-column chooses"
        return own, None if holds_both else Notice(HOLDS_BOTH, file, 0, detail)
    if layout.numbered and layout.numbered[-1] > columns[-1] and options.role == "run":
        detail = f"column {columns[-1] + 1} is read; if the numbers are tags, add --tag-names"
        return columns[-1], Notice("a column of numbers follows the tags", file, 0, detail)
    return columns[-1], None


def _asked_for(column: int | str, layout: Layout, headings: list[str], file: str) -> int:
    if isinstance(column, int):
        if column > layout.columns:
            raise InputError(f"there is no column {column}, only {layout.columns}", file)
        return column - 1
    if column.lower() not in headings:
        raise InputError(f"no column has the heading {excerpt(column)}", file, 1)
    return headings.index(column.lower())
