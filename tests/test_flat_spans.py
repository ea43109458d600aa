"""Spans that are read as columns, and scored with no aligning, give what documents give."""

import json
import random
import re
import warnings

import generate
import pytest

import haremeval
from haremeval import InputError

ENDINGS = ["", "", " 😀\u2003x", "\t.", " 中文", " (x)"]
SHAPES = {
    "objects": lambda start, end, label, text: {"start": start, "end": end, "label": label},
    "tuples": lambda start, end, label, text: [start, end, label],
    "scored tuples": lambda start, end, label, text: [start, end, label, 0.5],
    "quoted": lambda start, end, label, text: {
        "id": f"T{end}",
        "type": label,
        "begin": start,
        "end": end,
        "text": text,
    },
    "pipeline": lambda start, end, label, text: {
        "entity_group": label,
        "score": 0.9,
        "word": text.lower(),
        "start": start,
        "end": end,
    },
}


def entities(chance, words, labels):
    return [
        (at, at + chance.randint(1, 2), chance.choice(labels))
        for at in range(0, len(words) - 1, 2)
        if chance.random() < 0.6
    ]


def record(name, words, marks, shape="objects", gap=" "):
    text = gap.join(words)
    edges = [found.span() for found in re.finditer("[^ ]+", text)]
    places = ((edges[first][0], edges[end - 1][1], label) for first, end, label in reversed(marks))
    return {"id": name, "text": text, "entities": [SHAPES[shape](*each, text[each[0] : each[1]]) for each in places]}


def conll(name, words, marks):
    tags = ["O"] * len(words)
    for first, end, label in marks:
        tags[first:end] = [f"B-{label}", *[f"I-{label}"] * (end - first - 1)]
    return f"# doc_id = {name}\n" * bool(name) + "".join(map("{}\t{}\n".format, words, tags)) + "\n"


def jsonl(records):
    return "".join(json.dumps({k: v for k, v in each.items() if v is not None}) + "\n" for each in records)


def sides(seed):
    chance = random.Random(seed)
    texts = [(" ".join(generate.words(chance, 7)) + chance.choice(ENDINGS)).split() for _ in range(24)]
    names = [f"d{number}" for number in chance.sample(range(99), len(texts))]
    labels = [["PER", "LOC"], ["PER", "loc", "X"]] if seed % 2 else [["PESSOA", "LOCAL/HUMANO"], ["PER", "LOCAL/X"]]
    return [[(name, words, entities(chance, words, own)) for name, words in zip(names, texts)] for own in labels]


def spans(rows, **how):
    return jsonl(record(*row, **how) for row in rows)


def unnamed(rows):
    return [(None, *row[1:]) for row in rows]


def in_threes(rows):
    return [(rows[at - at % 3][0], *row[1:]) for at, row in enumerate(rows)]


def nested(rows):
    return [(name, words, [*marks, (0, 5, marks[0][2])] if marks else []) for name, words, marks in rows]


def bare(rows):
    return jsonl({**record(*row), "text": None} for row in rows)


def tags(rows):
    return "".join(conll(*row) for row in rows)


PAIRS = {
    **{name: lambda gold, run, name=name: (spans(gold, shape=name), spans(run, shape=name)) for name in SHAPES},
    "no IDs": lambda gold, run: (spans(unnamed(gold)), spans(unnamed(run))),
    "IDs on one side": lambda gold, run: (spans(unnamed(gold)), spans(run)),
    "shuffled": lambda gold, run: (spans(gold), spans(run[5:] + run[:5])),
    "other spacing": lambda gold, run: (spans(gold), spans(run[::-1], gap="  ")),
    "rows of documents": lambda gold, run: (spans(in_threes(gold)), spans(in_threes(run))),
    "nested": lambda gold, run: (spans(nested(gold)), spans(nested(run))),
    "no text": lambda gold, run: (spans(gold), bare(run[5:] + run[:5])),
    "no text or IDs": lambda gold, run: (spans(gold), bare(unnamed(run))),
    "tags and spans": lambda gold, run: (tags(gold), spans(run[::-1])),
    "tags and bare spans": lambda gold, run: (tags(gold), bare(run)),
    "documents and sentences": lambda gold, run: (tags(in_threes(gold)), spans(unnamed(run))),
    "spans and tags": lambda gold, run: (spans(gold), tags(unnamed(run))),
}


@pytest.fixture
def both_ways(write, monkeypatch):
    """What is said of two files as documents, and as columns."""

    def told(gold, run, **options):
        try:
            with warnings.catch_warnings(action="ignore"):
                board = haremeval.compare(gold, [run, gold], resamples=100, **options)
                explained = [haremeval.explain(gold, run, outcome=each, **options) for each in ((), "errors")]
        except InputError as error:
            return str(error)
        figures = json.loads(board.to_json(), parse_float=lambda text: round(float(text), 6))
        return figures, [list(each.decisions) for each in explained]

    def compared(texts, *, takes_shortcut=False, **options):
        files = write("gold", texts[0]), write("run", texts[1])
        with monkeypatch.context() as patch:
            patch.setattr("haremeval.align.pairing.Pairer._flat_spans", lambda *_, **__: None)
            patch.setattr("haremeval.formats.records.documents.WORTH_PACKING", 10**9)
            patch.setattr("haremeval.formats.records.json_rows.WORTH_A_SCHEMA", 10**9)
            general = told(*files, **options)
        with monkeypatch.context() as patch:
            patch.setattr("haremeval.formats.records.documents.WORTH_PACKING", 1)
            patch.setattr("haremeval.formats.records.json_rows.WORTH_A_SCHEMA", 1 + len(texts[0]) % 2 * 10**9)
            columns = told(*files, **options)
            if takes_shortcut:
                patch.setattr("haremeval.align.pairing.align", None)
                assert haremeval.score(*files, **options).f1 > 0
        return general, columns

    return compared


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", PAIRS)
def test_the_shortcut_gives_what_documents_do(kind, seed, both_ways):
    measure = "exact" if kind == "nested" else ("exact", "exact", "semeval", "overlap")[seed]
    general, columns = both_ways(PAIRS[kind](*sides(seed)), takes_shortcut=True, measure=measure)
    assert not isinstance(general, str), general
    assert columns == general


def test_what_was_loaded_takes_the_shortcut_too(write, monkeypatch):
    files = [write(name, spans(rows)) for name, rows in zip(("gold", "run"), sides(1))]
    expected = haremeval.score(*files)
    monkeypatch.setattr("haremeval.formats.records.documents.WORTH_PACKING", 1)
    monkeypatch.setattr("haremeval.align.pairing.align", None)
    assert haremeval.score(haremeval.load(files[0]), haremeval.load(files[1], role="run")) == expected


def changed_entity(**changes):
    def change(each):
        first = each["entities"][0]
        first.update({key: value(first) if callable(value) else value for key, value in changes.items()})

    return change


FAULTS = {
    "cuts a word": changed_entity(start=lambda each: each["start"] + 1),
    "ends in a space": changed_entity(start=0, end=lambda each: each["end"] + 1),
    "empty": changed_entity(end=lambda each: each["start"]),
    "reversed": changed_entity(end=0, start=3),
    "negative": changed_entity(start=-1),
    "outside": changed_entity(end=500),
    "huge": changed_entity(end=10**30),
    "a fraction": changed_entity(start=0.5),
    "a truth value": changed_entity(start=False),
    "a string": changed_entity(end=lambda each: str(each["end"])),
    "misquoted": changed_entity(text="Lisboa"),
    "unquoted": changed_entity(text=None),
    "no label": changed_entity(label=None, type=None),
    "two labels": changed_entity(label="PESSOA|LOCAL"),
    "outside tag": changed_entity(label="O"),
    "another key": changed_entity(predicted="LOC"),
    "repeated": lambda each: each["entities"].append(each["entities"][0]),
    "no entities": lambda each: each.update(entities=None),
    "another field": lambda each: each.update(ents=each.pop("entities")),
    "no ID": lambda each: each.update(id=None),
    "another ID": lambda each: each.update(id="elsewhere"),
    "no text": lambda each: each.update(text=None),
    "longer text": lambda each: each.update(text=each["text"] + " mais"),
    "decomposed text": lambda each: each.update(text=each["text"] + " e\u0301"),
}


@pytest.mark.parametrize("shape", ["objects", "quoted"])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("fault", FAULTS)
def test_one_odd_record_is_met_as_it_is_among_documents(fault, side, shape, both_ways):
    records = [[record(*row, shape=shape) for row in rows] for rows in sides(side)]
    odd = next(each for each in records[side][11:] if each["entities"])
    odd["entities"][0].setdefault("start", odd["entities"][0].get("begin"))
    FAULTS[fault](odd)
    if shape == "quoted" and "start" in (first := (odd.get("entities") or [{}])[0]):
        first["begin"] = first.pop("start")
    general, columns = both_ways(list(map(jsonl, records)))
    assert columns == general


def test_an_entity_across_two_of_the_golds_documents(both_ways):
    gold = jsonl({"text": text, "entities": [[0, 3, "PER"]]} for text in ("Ana vive", "Rui não"))
    run = jsonl({"text": text, "entities": marks} for text, marks in (("Ana", []), ("vive Rui não", [[0, 8, "PER"]])))
    general, columns = both_ways((gold, run))
    assert columns == general


def test_by_word_an_entity_across_two_documents_counts_in_each(write):
    gold = write("gold", jsonl({"text": text, "entities": [[0, 3, "PER"]]} for text in ("Ana vive", "Rui não")))
    run = write("run", jsonl([{"text": "Ana vive Rui não", "entities": [[4, 12, "PER"]]}]))
    for result in (haremeval.score(gold, run, measure="token"), haremeval.explain(gold, run, measure="token").result):
        assert result.scores["token"] + haremeval.Counts() == haremeval.Counts(2, 2, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_alike_records_in_another_encoding(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr("haremeval.formats.records.json_rows.WORTH_A_SCHEMA", 1)
    path = tmp_path / "gold.jsonl"
    path.write_text('{"text": "Évora é lá", "entities": [{"start": 0, "end": 5, "label": "REGIÃO"}]}\n' * 3, encoding)
    last = haremeval.load(path).documents[2]
    assert (last.text, last.entities[0][:4]) == ("Évora é lá", (0, 5, (("REGIÃO",),), 3))
