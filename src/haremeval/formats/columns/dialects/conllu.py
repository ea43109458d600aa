import re
from collections.abc import Iterator

from haremeval.errors import excerpt
from haremeval.formats.columns import Lines
from haremeval.formats.columns.rows import Rows
from haremeval.formats.dialect import Dialect, Parsed, Rank
from haremeval.formats.sides import sides_named
from haremeval.model.document import Origin
from haremeval.tags.decoder import split_tags
from haremeval.tags.schemes import is_tag

_COLUMNS = 10
_INDEX = re.compile(r"\d+(?:[-.]\d+)?\t")
_KEYED_TAG = re.compile(r"[\t|](\w+)=(?:O|[BIMELSU]-[^|\t\n]+)(?=[|\t\r]|$)", re.MULTILINE)
_USUAL_KEYS = ("name", "ne", "ner")
_Word = tuple[str, list[str], int]
"""Its form, its tag in each layer, and its line."""


def _is_conllu(lines: Lines) -> bool:
    """Tags that have a column of their own, with no multiword token, are plain CoNLL."""
    rows = [line.split("\t") for line in lines.sample]
    if not all(len(row) >= _COLUMNS and _INDEX.match(line) for row, line in zip(rows, lines.sample)):
        return False
    return bool(rows) and (len(rows[0]) == _COLUMNS or any(is_tag(row[-1]) for row in rows))


def _keys(lines: Lines) -> list[str]:
    """Those of MISC that hold tags; or the numbers of the last columns, where tags stand by themselves."""
    found = [
        key
        for key in dict.fromkeys(_KEYED_TAG.findall(lines.text))
        if key not in ("Lemma", "Translit", "LTranslit", "Gloss")
    ]
    rows = [line.split("\t") for line in lines.sample]
    alone = {
        column
        for row in rows
        for column in range(_COLUMNS - 1, len(row))
        if "=" not in row[column] and is_tag(row[column])
    }
    return [*found, *(str(column + 1) for column in sorted(alone))] or ["name"]


def _tags(cells: list[str], keys: list[str]) -> list[str]:
    """Empty where a line gives none."""
    items = dict(item.partition("=")[::2] for item in cells[_COLUMNS - 1].split("|"))
    items |= {str(column): cell for column, cell in enumerate(cells[_COLUMNS - 1 :], _COLUMNS) if cell != "_"}
    return [items.get(key, "") for key in keys]


def _as_one(tags: list[str]) -> str | None:
    """The tag of a contraction whose words have these; None if an entity's edge parts them."""
    if set(tags) <= {"", "O"}:
        return "O"
    parts = split_tags(tuple(tag or "O" for tag in tags))
    is_one = len({label for _, label in parts}) == 1 and all(prefix in "IMEL" for prefix, _ in parts[1:])
    if not is_one or any(prefix and prefix in "ELSU" for prefix, _ in parts[:-1]):
        return None
    first, last = parts[0][0], parts[-1][0]
    return {"BE": "S", "BL": "U", "IE": "E", "IL": "L", "ME": "E"}.get(first + last, first) + tags[0][len(first) :]


def _written(form: _Word, words: list[_Word]) -> Iterator[_Word]:
    """A multiword token as it is written, unless its words' tags need them apart."""
    merged = [own or _as_one(list(each)) for own, each in zip(form[1], zip(*(word[1] for word in words)))]
    if None in merged:
        yield from words
    else:
        yield form[0], list(filter(None, merged)), form[2]


def _read(lines: Lines) -> Parsed:
    keys, rows = _keys(lines), Rows(Origin(lines.name, "conllu", "CoNLL-U", id_field="# newdoc id"))
    form: _Word | None = None
    words: list[_Word] = []
    last = ""
    for number, line in enumerate(lines.text.split("\n"), 1):
        cells = line.rstrip().split("\t")
        if line.startswith("#"):
            rows.take_comment(line, number)
        elif not line.strip():
            if form:
                raise rows.error("a multiword token lacks its last word", form[2])
            rows.end_sentence()
        elif len(cells) < _COLUMNS or not _INDEX.match(line):
            raise rows.error(f"expected an index and nine more columns parted by tabs: {excerpt(line)}", number)
        elif "-" in cells[0]:
            form, words, last = (cells[1], _tags(cells, keys), number), [], cells[0].partition("-")[2]
        elif "." not in cells[0]:
            words = (
                [*words, (cells[1], _tags(cells, keys), number)] if form else [(cells[1], _tags(cells, keys), number)]
            )
            if not form or cells[0] == last:
                for token, tags, at in _written(form, words) if form else words:
                    rows.add(token, [tag or "O" for tag in tags], at)
                form = None
    layers = [
        rows.layer(
            index,
            f"column {key}" if key.isdecimal() else f"{key}=",
            [key],
            Rank.USUAL if key.lower() in _USUAL_KEYS or key.isdecimal() else Rank.UNKNOWN,
            side,
        )
        for index, (key, side) in enumerate(zip(keys, sides_named(keys)))
    ]
    return Parsed(lines.name, layers, in_columns=all(map(str.isdecimal, keys)))


_SAMPLE = ("Ana B-PER", "Sousa I-PER", "vive O", "em O", "Évora B-LOC", ". O")
DIALECTS = [
    Dialect(
        name="conllu",
        title="CoNLL-U, with tags under `name=`, `NE=` or `ner=`",
        sample={
            "run.conllu": "".join(
                "{}\t{}\t_\t_\t_\t_\t_\t_\t_\tname={}\n".format(index, *word.split())
                for index, word in enumerate(_SAMPLE, 1)
            )
        },
        recognises=_is_conllu,
        read=_read,
        in_parts=True,
    )
]
