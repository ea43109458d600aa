"""Tags with no column of tokens: beside each word on a sentence's line, or alone."""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice

from haremeval.errors import excerpt
from haremeval.formats.columns import Lines
from haremeval.formats.columns.rows import Rows
from haremeval.formats.dialect import Dialect, Parsed
from haremeval.model.document import Origin
from haremeval.tags.schemes import has_affix, is_outside, is_tag, is_tag_or_stray

_SEPARATORS = "|/_"
_MOST_COLUMNS = 3


def _separator(lines: Lines) -> str | None:
    text = " ".join(lines.sample)
    words = text.split()
    for separator in _SEPARATORS if len(words) > len(lines.sample) else "":
        if 2 * text.count(separator) < len(words):
            continue
        tags = [word.rpartition(separator)[2] for word in words if separator in word[1:]]
        if len(tags) >= 0.95 * len(words) and 2 * sum(map(is_tag, tags)) > len(tags):
            return separator
    return None


def _numbered(lines: Lines, rows: Rows) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines.text.split("\n"), 1):
        if line.startswith("# "):
            rows.take_comment(line, number)
        else:
            yield number, line.split()


def _read_words(lines: Lines) -> Parsed:
    separator = _separator(lines) or "|"
    rows = Rows(Origin(lines.name, "wikiner", f"a sentence a line, of word{separator}tag", id_field="# doc_id"))
    # Between a word and its tag there may be a part of speech.
    cuts = min(2, *(word.count(separator) or 2 for line in lines.sample for word in line.split()))
    middles = [
        word.rsplit(separator, 2)[-2] for line in lines.sample for word in line.split() if word.count(separator) > 1
    ]
    has_two = cuts == 2 and 2 * sum(map(is_tag, middles)) > len(middles)
    for number, words in _numbered(lines, rows):
        for word in words:
            parts = word.rsplit(separator, cuts)
            if len(parts) <= cuts or not parts[-1]:
                raise rows.error(f"expected a word and its tag, parted by {separator}: {excerpt(word)}", number)
            token = parts[0].replace("_", " ") if separator == "|" and parts[0].strip("_") else parts[0]
            rows.add(token, parts[-1 - has_two :], number)
        rows.end_sentence()
    if has_two:
        return Parsed(lines.name, [rows.layer(at, f"field {at + 2}", [str(at + 2)]) for at in (0, 1)], in_columns=True)
    return Parsed(lines.name, [rows.layer(0, "its tags")])


def _fields(lines: Lines) -> list[list[str]]:
    return [line.replace(",", " ").split() for line in lines.sample]


def _are_tags_alone(lines: Lines) -> bool:
    fields = " ".join(lines.sample).replace(",", " ").split()
    if not fields:
        return False
    if all(re.fullmatch(r"\d{1,3}|-100", field) for field in fields):
        return True
    odd = filterfalse(is_tag_or_stray, fields)
    if any(map(has_affix, fields)):
        few = list(islice(odd, len(fields) // 100 + 2))
        is_heading = len(lines.sample) > 2 and _fields(lines._replace(sample=lines.sample[:1])) == [few]
        return len(few) <= (len(fields) // 100 or int(is_heading))
    firsts = [row[0] for row in _fields(lines) if row]
    return 2 * sum(map(is_outside, firsts)) >= len(firsts) and all(field.isupper() and field.isascii() for field in odd)


def _read_tags(lines: Lines) -> Parsed:
    widths = set(map(len, _fields(lines)))
    # A few tags on every line are columns. Sentences are longer, and differ in length.
    width = min(widths) if len(widths) == 1 and min(widths) <= _MOST_COLUMNS and len(lines.sample) > 1 else 0
    shape = "a sentence a line" if not width else "a token a line"
    rows = Rows(Origin(lines.name, "tags", f"tags alone, {shape}", id_field="# doc_id"), has_tokens=False)
    for number, tags in _numbered(lines._replace(text=lines.text.replace(",", " ")), rows):
        if not width:
            for tag in tags:
                rows.add("", [tag], number)
            rows.end_sentence()
        elif not tags:
            rows.end_sentence()
        elif len(tags) != width:
            raise rows.error(f"this line has {len(tags)} tags where the others have {width}", number)
        elif number > 1 or not tags[0].isalpha() or tags[0].isupper() or is_tag(tags[0]):
            rows.add("", tags, number)
    if width > 1:
        layers = [rows.layer(column, f"column {column + 1}", [str(column + 1)]) for column in range(width)]
        return Parsed(lines.name, layers, in_columns=True)
    return Parsed(lines.name, [rows.layer(0, "its tags")])


DIALECTS = [
    Dialect(
        name="wikiner",
        title="WikiNER's `word|POS|tag`, or `word/tag`: a sentence a line",
        sample={"run.txt": "Ana|NOM|I-PER Sousa|NOM|I-PER vive|V|O em|PRP|O Évora|NOM|I-LOC .|SENT|O\n"},
        recognises=_separator,
        read=_read_words,
    ),
    Dialect(
        name="tags",
        title="Tags alone, a sentence or a tag on each line, against a gold of tokens",
        sample={"predictions.txt": "B-PER I-PER O O B-LOC O\n"},
        recognises=_are_tags_alone,
        read=_read_tags,
        in_parts=True,
    ),
]
