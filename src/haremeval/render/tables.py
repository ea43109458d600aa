"""A table with no format yet, and the formats that it can take."""

from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import NamedTuple

from haremeval.render.escapes import for_csv, for_latex, for_markdown, for_terminal


class Bold(str):
    """A cell to stress."""


class Table(NamedTuple):
    """The first `text_columns` are aligned left, the rest right. A heading may have two lines."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    notes: Sequence[str] = ()


def figure(value: float) -> str:
    return f"{value:.4f}"


def amount(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) else f"{value:,.2f}"


def to_terminal(tables: Iterable[Table], *, colour: bool) -> str:
    """No figure is ever cut or wrapped to fit the window."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    def cell(text: str, column: int) -> Text:
        return Text(" " * bool(column) + for_terminal(text), "bold" if isinstance(text, Bold) else "")

    output = StringIO()
    console = Console(
        file=output,
        width=10_000,
        force_terminal=colour,
        color_system="standard" if colour else None,
        legacy_windows=False,
    )
    for number, table in enumerate(tables):
        output.write("\n" * bool(number))
        console.print(Text(for_terminal(table.title), "bold"))
        # With widths given, and gaps in the cells, rich need not measure and pad each cell.
        drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=0, header_style="")
        rows = [[cell(text, column) for column, text in enumerate(row)] for row in table.rows]
        for column, heading in enumerate(table.headings):
            lines = [cell(line, column) for line in heading.split("\n")]
            drawn.add_column(
                Text("\n").join(lines),
                justify="left" if column < table.text_columns else "right",
                no_wrap=True,
                width=max(each.cell_len for each in (*lines, *(row[column] for row in rows))),
            )
        for row in rows:
            drawn.add_row(*row)
        console.print(drawn)
        for note in table.notes:
            console.print(Text(for_terminal(note), "dim"))
    return "".join(f"{line.rstrip()}\n" for line in output.getvalue().splitlines())


def _one_line(heading: str) -> str:
    return " ".join(heading.split())


def to_markdown(tables: Iterable[Table]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    def blocks() -> Iterator[str]:
        for table in tables:
            yield f"**{for_markdown(table.title)}**"
            rules = (":--" if index < table.text_columns else "--:" for index in range(len(table.headings)))
            rows = [
                [f"**{for_markdown(c)}**" if isinstance(c, Bold) else for_markdown(c) for c in row]
                for row in table.rows
            ]
            yield "\n".join(map(line, [[for_markdown(_one_line(each)) for each in table.headings], rules, *rows]))
            yield from map(for_markdown, table.notes)

    return "\n\n".join(blocks()) + "\n"


def to_latex(tables: Iterable[Table]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "  " + " & ".join(cells) + r" \\"

    def heading(text: str) -> str:
        lines = [for_latex(each) for each in text.split("\n") if each]
        return r"\shortstack[r]{" + r"\\".join(lines) + "}" if len(lines) > 1 else "".join(lines)

    lines = [r"% Needs \usepackage{booktabs}"]
    for table in tables:
        columns = "l" * table.text_columns + "r" * (len(table.headings) - table.text_columns)
        rows = [
            [rf"\textbf{{{for_latex(c)}}}" if isinstance(c, Bold) else for_latex(c) for c in row] for row in table.rows
        ]
        # A signature has no spaces, so its bars are where a line may break.
        caption = for_latex(" ".join([f"{table.title}.", *table.notes])).replace(
            r"\textbar{}", r"\textbar{}\allowbreak{}"
        )
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"  \toprule",
        ]
        lines += [line(map(heading, table.headings)), r"  \midrule", *map(line, rows), r"  \bottomrule"]
        lines += [r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}", ""]
    return "\n".join(lines)


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    import csv

    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(for_csv, row) for row in rows)
    return output.getvalue()


def draw(tables: Iterable[Table], format: str, *, colour: bool = False) -> str:
    if format == "table":
        return to_terminal(tables, colour=colour)
    return to_markdown(tables) if format == "markdown" else to_latex(tables)
