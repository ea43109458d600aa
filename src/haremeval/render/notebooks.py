"""Rows as a pandas frame, and tables as HTML for Jupyter."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from haremeval.errors import UsageError
from haremeval.render.tables import Bold, Table


def frame(rows: Iterable[Sequence[object]]) -> Any:
    """The first row is the headings, and an empty cell is a missing value."""
    try:
        import pandas
    except ImportError:
        raise UsageError("to_pandas needs pandas: pip install 'haremeval[pandas]'") from None
    headings, *body = rows
    return pandas.DataFrame([[None if cell == "" else cell for cell in row] for row in body], columns=list(headings))


def to_html(tables: Iterable[Table]) -> str:
    def line(cells: Sequence[str], tag: str, text_columns: int) -> str:
        shown = (f"<b>{escape(cell)}</b>" if isinstance(cell, Bold) else escape(cell) for cell in cells)
        aligned = ("left" if column < text_columns else "right" for column in range(len(cells)))
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align: {side}">{cell}</{tag}>' for cell, side in zip(shown, aligned))
            + "</tr>"
        )

    # Jupyter would typeset text between dollar signs, outside these classes.
    return "".join(
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(table.title)}</b></p><table>'
        f"<thead>{line(table.headings, 'th', table.text_columns)}</thead>"
        f"<tbody>{''.join(line(row, 'td', table.text_columns) for row in table.rows)}</tbody></table>"
        f"<p><small>{'<br>'.join(map(escape, table.notes))}</small></p></div>"
        for table in tables
    )
