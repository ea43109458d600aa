import re

from haremeval.errors import excerpt
from haremeval.formats.columns import DOCUMENT_ID, Lines
from haremeval.formats.columns.rows import Rows
from haremeval.formats.dialect import Dialect, Parsed, Rank
from haremeval.formats.sides import sides_named
from haremeval.model.document import Origin
from haremeval.tags.schemes import has_affix, is_outside

_HEADINGS = (
    *("TOKEN", "NE-COARSE-LIT", "NE-COARSE-METO", "NE-FINE-LIT", "NE-FINE-METO", "NE-FINE-COMP", "NE-NESTED"),
    *("NEL-LIT", "NEL-METO", "MISC"),
)
_HEADER = re.compile(r'^"?TOKEN"?[\t ]+"?NE-.*', re.MULTILINE | re.IGNORECASE)
_COMMENT = re.compile(r"#\s*[\w:.-]+ *=|# \S")
_FLAGS = re.compile(r"\t(?:NoSpaceAfter|EndOfLine|EndOfSentence)|^# hipe2022:", re.MULTILINE)


def _is_hipe(lines: Lines) -> bool:
    is_wide = all(line.count("\t") == len(_HEADINGS) - 1 for line in lines.sample[:20])
    return bool(_HEADER.search(lines.head) or (is_wide and _FLAGS.search(lines.text, 0, 20_000)))


def _read(lines: Lines) -> Parsed:
    """As in the task's scorer, an entity may run on through a blank line, a comment or a sentence's end."""
    header = _HEADER.search(lines.head)
    headings = header[0].replace('"', "").upper().split() if header else list(_HEADINGS)
    rows = Rows(Origin(lines.name, "hipe", "HIPE columns", id_field="document_id"))
    has_ids = re.search(r"^#[^\n=]*(?:document|doc)_id", lines.text, re.MULTILINE) is not None
    skipped = lines.text.count("\n", 0, header.start()) if header else 0
    for number, line in enumerate(lines.text.split("\n"), 1):
        cells = line.rstrip("\r").split("\t") if "\t" in line else line.split()
        if not line.strip():
            if not has_ids:
                rows.start_document(None, number + 1)
        elif _COMMENT.match(line) and not (cells[0] == "#" and len(cells) == len(headings) and "=" not in line):
            rows.take_comment(re.sub(r"(?:\t[_O]?)+\s*$", "", line) if DOCUMENT_ID.match(line) else "", number)
        elif number > skipped and not _HEADER.match(line):
            if len(cells) < 2 or any(cells[len(headings) :]):
                found = f"{len(cells)} columns where the heading has {len(headings)}"
                raise rows.error(f"this line has {found}: {excerpt(line)}", number)
            cells += [""] * (len(headings) - len(cells))
            # An unused column is filled with `_`.
            rows.add(cells[0], ["O" if cell.strip() in ("_", "") else cell.strip() for cell in cells], number)
    main = "NE-COARSE-LIT" if "NE-COARSE-LIT" in headings else headings[1]

    def rank(column: int, name: str) -> Rank:
        is_added = name not in _HEADINGS and _holds_tags(lines, column)
        return Rank.USUAL if name == main else Rank.UNKNOWN if is_added else Rank.LAYER

    layers = [
        rows.layer(column, name, (name, str(column + 1)), rank(column, name), side)
        for column, (name, side) in enumerate(zip(headings, sides_named(headings)))
        if column
    ]
    return Parsed(lines.name, layers, in_columns=True, has_known_layers=True)


def _holds_tags(lines: Lines, column: int) -> bool:
    cells = (cell for line in lines.sample for cell in line.split("\t")[column : column + 1])
    return any(has_affix(cell) or is_outside(cell) for cell in cells)


DIALECTS = [
    Dialect(
        name="hipe",
        title="HIPE 2020 and 2022: `NE-COARSE-LIT`, or the layer that `--gold-column` names",
        sample={
            "run.tsv": "TOKEN\tNE-COARSE-LIT\tNE-FINE-LIT\tMISC\n# hipe2022:document_id = d1\n"
            "Ana\tB-PER\tB-PER.ind\t_\nSousa\tI-PER\tI-PER.ind\t_\nvive\tO\tO\t_\nem\tO\tO\t_\n"
            "Évora\tB-LOC\tB-LOC.adm\tNoSpaceAfter\n.\tO\tO\tEndOfSentence\n"
        },
        recognises=_is_hipe,
        read=_read,
    )
]
