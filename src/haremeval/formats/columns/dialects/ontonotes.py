import re

from haremeval.errors import excerpt
from haremeval.formats.columns import Lines
from haremeval.formats.columns.rows import Rows
from haremeval.formats.dialect import Dialect, Parsed
from haremeval.model.document import Origin

_WORD, _ENTITIES = 3, 10
_BEGIN = re.compile(r"#begin document \(?(.*?)\)?(?:;.*)?\s*")
_BRACKETS = re.compile(r"((?:\([^()*\s]+)*)\*?(\)*)")


def _is_ontonotes(lines: Lines) -> bool:
    rows = [line.split() for line in lines.sample]
    return bool(rows) and all(len(row) > _ENTITIES and re.search(r"[*()]", row[_ENTITIES]) for row in rows)


def _read(lines: Lines) -> Parsed:
    rows = Rows(Origin(lines.name, "conll2012", "CoNLL-2012", id_field="#begin document", in_rows=True))
    still_open: list[str] = []
    for number, line in enumerate([*lines.text.split("\n"), ""], 1):
        cells = line.split()
        if begin := _BEGIN.fullmatch(line):
            rows.start_document(begin[1], number)
        elif line.startswith("#"):
            rows.take_comment(line, number)
        elif not cells:
            if still_open:
                raise rows.error(f"the sentence ends inside an entity ({still_open[-1]})", number)
            rows.end_sentence()
        else:
            found = _BRACKETS.fullmatch(cells[_ENTITIES]) if len(cells) > _ENTITIES else None
            opened = found[1].split("(")[1:] if found else []
            if not found or len(found[2]) > len(still_open) + len(opened):
                raise rows.error(f"expected an entity's brackets in column 11: {excerpt(line)}", number)
            tags = [*(f"I-{label}" for label in still_open), *(f"B-{label}" for label in opened)]
            # The corpus writes a full stop that ends a spoken turn as `/.`.
            rows.add(re.sub(r"^/(?=[.?-]$)", "", cells[_WORD]), ["|".join(tags) or "O"], number)
            still_open = (still_open + opened)[: len(tags) - len(found[2])]
    return Parsed(lines.name, [rows.layer(0, "column 11", ["11"])], in_columns=True)


_SAMPLE = ("Ana (PER*", "Sousa *)", "vive *", "em *", "Évora (LOC)", ". *")
DIALECTS = [
    Dialect(
        name="conll2012",
        title="OntoNotes, as in CoNLL-2012",
        sample={
            "run.gold_conll": "#begin document (d1); part 000\n"
            + "".join(
                "d1 0 {} {} XX * - - - - {} -\n".format(index, *word.split()) for index, word in enumerate(_SAMPLE)
            )
            + "\n#end document\n"
        },
        recognises=_is_ontonotes,
        read=_read,
        in_parts=True,
    )
]
