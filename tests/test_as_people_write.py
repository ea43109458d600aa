"""One run with known errors, in the shapes that people's scripts and models give it."""

import json

import pytest
from support import exact, lines, text_file

import haremeval
from haremeval import InputError

TEXTS = ["Ontem, Ana Sousa (de Faro) viu Rui.", "Nada mudou.", "Em Beja, a Galp abriu."]
TOKENS = ["Ontem , Ana Sousa ( de Faro ) viu Rui .", "Nada mudou .", "Em Beja , a Galp abriu ."]
TRUE = ["O O B-PER I-PER O O B-LOC O O B-PER O", "O O O", "O B-LOC O O B-ORG O O"]
GUESSED = ["O O B-PER I-PER O O B-ORG O O B-PER O", "O O O", "O B-LOC O O O O O"]
FOUND = [[("Ana Sousa", "PER"), ("Faro", "ORG"), ("Rui", "PER")], [], [("Beja", "LOC")]]
WANTED = [[("Ana Sousa", "PER"), ("Faro", "LOC"), ("Rui", "PER")], [], [("Beja", "LOC"), ("Galp", "ORG")]]
COUNTS = (5, 4, 3)
ROWS = [list(zip(*map(str.split, each))) for each in zip(TOKENS, TRUE, GUESSED)]


def spans(row, side=FOUND):
    return [[TEXTS[row].index(name), TEXTS[row].index(name) + len(name), label] for name, label in side[row]]


def columns(line):
    return text_file("\n".join("".join(line(*cells) + "\n" for cells in row) for row in ROWS))


GOLD = lines(*({"id": f"d{row}", "text": text, "entities": spans(row, WANTED)} for row, text in enumerate(TEXTS)))
TOKEN_GOLD = columns(lambda word, gold, _: f"{word} {gold}")


def replies(write, key="response"):
    return lines(*({"id": f"d{row}", key: write(row, found)} for row, found in enumerate(FOUND)))


def marked(row, mark):
    text = TEXTS[row]
    for name, label in FOUND[row]:
        text = text.replace(name, mark.format(name, label))
    return text


def by_label(found, none):
    return {label: ", ".join(name for name, own in found if own == label) or none for label in ("PER", "LOC", "ORG")}


@pytest.mark.parametrize(
    "write",
    [
        lambda _, found: "\n".join(f"{label}: {name}" for name, label in found) or "None",
        lambda _, found: "Entities:\n" + "\n".join(f"- {name} ({label})" for name, label in found) if found else "N/A",
        lambda _, found: "; ".join(f"{name} - {label}" for name, label in found) or "No entities found.",
        lambda _, found: "| Entity | Type |\n|---|---|\n" + "".join(f"| {name} | {label} |\n" for name, label in found),
        lambda row, _: "\n".join(f"{word} {tag}" for word, _, tag in ROWS[row]),
        lambda row, _: " ".join(f"{word}({tag})" for word, _, tag in ROWS[row]),
        lambda row, _: marked(row, "[{1}]{0}[/{1}]"),
        lambda row, _: f"<tagged_text>{marked(row, '<{1}>{0}</{1}>')}</tagged_text>",
        lambda row, found: (
            marked(row, "<{1}>{0}</{1}>") + "\n\nFound:" + "".join(f"\n- <{b}>{a}</{b}>" for a, b in found[:9])
            if found
            else TEXTS[row]
        ),
        lambda _, found: "".join(f'<entity type="{label}">{name}</entity>\n' for name, label in found) or "-",
        lambda _, found: json.dumps({"entities": [each[0] for each in found], "types": [each[1] for each in found]}),
        lambda _, found: json.dumps({"reasoning": "I read it.", **by_label(found, "N/A")}),
        lambda _, found: json.dumps([{"type": label, "entities": [name]} for name, label in found]),
        lambda row, found: json.dumps([{"text": TEXTS[row], "name": name, "type": label} for name, label in found]),
        lambda row, found: json.dumps(
            [{"text": a, "type" if row else "label": b} for a, b in [*found, ("mudou", "O")]]
        ),
    ],
)
def test_replies(write):
    assert exact(GOLD, replies(write)) == COUNTS


def test_a_reply_in_a_form_that_is_not_read_is_a_failure_and_never_an_empty_answer():
    with pytest.raises(InputError, match="names the label PER in a form that is not read"):
        haremeval.score(GOLD, replies(lambda row, _: marked(row, "**{}** ({})")))
    odd = replies(lambda row, _: marked(row, "[{}]({})" if row else "<{1}>{0}</{1}>"))
    assert haremeval.score(GOLD, odd).failed_replies == 1


def test_the_output_of_instruction_data_may_be_the_golds():
    run = [{"input": text, "output": spans(row, WANTED), "llama": spans(row)} for row, text in enumerate(TEXTS)]
    assert exact(GOLD, run) == COUNTS


@pytest.mark.parametrize("form", ["{}:0.98", "{}(0.98)", "['{}']", "b'{}'"])
def test_tags_as_they_were_printed(form):
    assert exact(TOKEN_GOLD, columns(lambda word, gold, run: f"{word} {gold} {form.format(run)}")) == COUNTS


@pytest.mark.parametrize("form", ["tag={}", "{}!"])
def test_a_column_that_cannot_be_read_does_not_leave_the_golds_copy_to_be_scored(form):
    with pytest.raises(InputError, match="column 3"):
        haremeval.score(TOKEN_GOLD, columns(lambda word, gold, run: f"{word} {gold} <{form.format(run)}"))


def test_other_ways_to_write_tags():
    names = ["O", "B-PER", "I-PER", "B-LOC", "B-ORG"]
    assert (
        exact(TOKEN_GOLD, columns(lambda word, _, run: f"{word} LABEL_{names.index(run)}"), tag_names=names) == COUNTS
    )
    for form in ("{}", "LABEL_{}"):
        numbered = [
            {"tokens": [c[0] for c in row], "tags": [form.format(names.index(c[2])) for c in row]} for row in ROWS
        ]
        assert exact(TOKEN_GOLD, numbered, tag_names=names) == COUNTS
    assert exact(TOKEN_GOLD, columns(lambda word, _, run: f"{word} {run.replace('I-PER', 'I')}")) == COUNTS
    assert (
        exact(TOKEN_GOLD, text_file("\n".join(" ".join(f"{a}|{c}|{b}" for a, b, c in row) for row in ROWS))) == COUNTS
    )
    assert exact(TOKEN_GOLD, text_file("".join(f"[CLS] {tags} [SEP] PAD\n" for tags in GUESSED))) == COUNTS


def test_offsets_into_the_raw_sentence_against_tokens():
    def piped(row):
        return [
            {"entity_group": c, "word": TEXTS[row][a:b], "start": a, "end": b, "score": 0.9} for a, b, c in spans(row)
        ]

    assert exact(TOKEN_GOLD, list(map(piped, range(3)))) == COUNTS
    with pytest.raises(InputError, match="may count a text that is spaced otherwise"):
        haremeval.score(TOKEN_GOLD, [{"entities": spans(row)} for row in range(3)])


def test_token_offsets_that_may_count_from_one():
    run = [{"tokens": ["Viu", f"Rui{n}", "."], "entities": [[2, 3, "PER"]]} for n in range(9)]
    gold = text_file("".join(f"Viu O\nRui{n} B-PER\n. O\n\n" for n in range(9)))
    with pytest.raises(InputError, match="--offsets tokens,from-1"):
        haremeval.score(gold, run)
    assert exact(gold, run, offsets="tokens,from-1") == (9, 9, 9)


def test_tables():
    rows = [
        f"{s},{n},{word},{tag}\n" for s, row in enumerate(ROWS) for n, (word, _, tag) in enumerate(row) if word != ","
    ]
    rows += [f'{s},{n},",",O\n' for s, row in enumerate(ROWS) for n, cells in enumerate(row) if cells[0] == ","]
    assert exact(TOKEN_GOLD, text_file("sentence_id,token_id,word,pred\n" + "".join(rows[::-1]))) == COUNTS
    body = [f"d{row}.txt,{a}.0,{b}.0,{c},{TEXTS[row][a:b]}" for row in range(3) for a, b, c in spans(row)]
    assert exact(GOLD, text_file("\n".join(["doc,start,end,label,text", "  ", *body]))) == COUNTS
    with pytest.raises(InputError, match="several values under 'model'"):
        haremeval.score(
            GOLD, text_file("\n".join(["doc,start,end,label,text,model", *(f"{b},{m}" for b in body for m in "ab")]))
        )
    listed = "".join(f"{row},{name},{label}\n" for row, found in enumerate(FOUND) for name, label in found)
    assert exact(TOKEN_GOLD, text_file(f"sentence_id,entity,label\n{listed}")) == COUNTS


def test_a_folder_with_two_extensions_for_one_format(write, tmp_path):
    for row, extension in enumerate(["conll", "conll", "tsv"]):
        write(f"run/d{row}.{extension}", "".join(f"{word}\t{tag}\n" for word, _, tag in ROWS[row]))
    assert exact(GOLD, tmp_path / "run") == COUNTS


@pytest.mark.parametrize("blind", ["\n".join(TEXTS), "\n\n".join(each.replace(" ", "\n") for each in TOKENS)])
def test_a_blind_file_of_plain_text(blind):
    assert haremeval.validate(TOKEN_GOLD, gold=text_file(blind))[:2] == ([], [])
    (warning,) = haremeval.validate(
        text_file(TOKEN_GOLD.data.decode().rpartition("\n\n")[0]), gold=text_file(blind)
    ).warnings
    assert warning.problem == "a document of the gold is missing"
