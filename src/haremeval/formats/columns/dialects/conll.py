"""Plain columns, and the corpora that differ from them only in what their columns mean."""

import re
from collections.abc import Mapping
from functools import partial

from haremeval.formats.columns import Lines, lines_of
from haremeval.formats.columns.grid import Grid
from haremeval.formats.columns.layout import Layout, find_layout, plain_columns
from haremeval.formats.dialect import Dialect, Layer, Marked, Parsed, Rank, once
from haremeval.formats.options import ReadOptions, Role
from haremeval.formats.sides import sides_named

_Meanings = Mapping[int, tuple[Rank, Role | None]]


def _parsed(grid: Grid, format: str, meanings: _Meanings) -> Parsed:
    def read(column: int, options: ReadOptions) -> Marked:
        return grid.side(column, options.tag_names, format)

    layers = [
        Layer(
            grid.describe(column),
            (str(column + 1), *map(str.lower, grid.headings[column : column + 1])),
            once(partial(read, column)),
            *meanings.get(column, (Rank.LAYER, None)),
            values=partial(grid.values, column),
        )
        for column in range(grid.layout.columns)
        if column != grid.layout.token
    ]
    return Parsed(grid.name, layers, in_columns=True, has_known_layers=format == "germeval")


def _read_conll(lines: Lines, format: str = "conll") -> Parsed:
    lines = plain_columns(lines)
    grid = Grid(lines, layout := find_layout(lines))
    sides = sides_named(grid.headings) or [None] * layout.columns
    meanings = {column: (Rank.USUAL, sides[column]) for column in layout.tags}
    for column in layout.numbered:
        # Numbers before the tags are features, such as a word's head or its cluster.
        is_last = column > max(layout.tags, default=layout.columns - 3)
        meanings[column] = Rank.UNKNOWN if is_last or sides[column] else Rank.ASIDE, sides[column]
    for column, side in enumerate(sides):
        if side and not re.search("score|prob|conf|word|token|text", grid.headings[column].lower()):
            meanings.setdefault(column, (Rank.USUAL, side))
    return _parsed(grid, format, meanings)


def _germeval_columns(lines: Lines) -> int:
    rows = [line.split("\t") for line in lines.sample]
    columns = len(rows[0]) if rows else 0
    fits = columns in (4, 6) and all(len(row) >= columns and row[0].isdecimal() for row in rows)
    is_marked = fits and re.search(r"^#\t.*\[\d{4}|\t[BI]-\w+(?:deriv|part)\b", lines.text[:20_000], re.MULTILINE)
    return columns if is_marked else 0


def _read_germeval(lines: Lines) -> Parsed:
    """The task's scorer takes the gold's two levels and then the run's, in one file."""
    columns = _germeval_columns(lines) or 4
    meanings: _Meanings = {2: (Rank.USUAL, "gold"), 4: (Rank.USUAL, "run")} if columns == 6 else {2: (Rank.USUAL, None)}
    return _parsed(Grid(lines, Layout(columns, 1, list(range(2, columns)), [], None)), "germeval", meanings)


_LANGUAGE = re.compile(r"^[a-z]{2,3}(?:-[a-z-]+)?:(?=\S)", re.MULTILINE)


def _is_wikiann(lines: Lines) -> bool:
    return bool(lines.sample) and all(map(_LANGUAGE.match, lines.sample))


DIALECTS = [
    Dialect(
        name="conll",
        title="CoNLL: a token and its tags on each line, also as CSV",
        sample={"run.conll": "Ana B-PER\nSousa I-PER\nvive O\nem O\nÉvora B-LOC\n. O\n"},
        recognises=None,
        read=_read_conll,
        in_parts=True,
    ),
    Dialect(
        name="germeval",
        title="GermEval 2014: the outer level, or both with `--gold-column 3,4`",
        sample={
            "run.tsv": "#\td1\t[2014-01-01]\n1\tAna\tB-PER\tO\n2\tSousa\tI-PER\tB-LOC\n3\tvive\tO\tO\n"
            "4\tem\tO\tO\n5\tÉvora\tB-LOC\tO\n6\t.\tO\tO\n"
        },
        recognises=_germeval_columns,
        read=_read_germeval,
        in_parts=True,
    ),
    Dialect(
        name="wikiann",
        title="WikiANN's raw files",
        sample={"run.txt": "pt:Ana\tB-PER\npt:Sousa\tI-PER\npt:vive\tO\npt:em\tO\npt:Évora\tB-LOC\npt:.\tO\n"},
        recognises=_is_wikiann,
        read=lambda lines: _read_conll(lines_of(lines.name, _LANGUAGE.sub("", lines.text)), "wikiann"),
        in_parts=True,
    ),
]
