import json
from types import SimpleNamespace
from unicodedata import normalize

import pytest
from support import ROOT, figures, text_file, xml

import haremeval
from haremeval import InputError

TEXT = "Eça de Queirós viveu em Paris, e Paris mudou."
GOLD = xml("[PESSOA:Eça de Queirós] viveu em [LOCAL:Paris], e [LOCAL:Paris] mudou.")
SPANS = [(0, 14, "PER"), (24, 29, "LOC"), (33, 38, "LOC")]
TOKENS = TEXT.replace(",", " ,").replace(".", " .").split()
TAGS = ["B-PER", "I-PER", "I-PER", "O", "O", "B-LOC", "O", "O", "B-LOC", "O", "O"]
MENTIONS = [(TEXT[start:end], label) for start, end, label in SPANS]


def named(*keys, rows=SPANS):
    return [dict(zip(keys, row)) for row in rows]


PIECES = [
    ("B-PER", 1, "E", 0, 1),
    ("I-PER", 2, "##ça", 1, 3),
    ("I-PER", 3, "de", 4, 6),
    ("I-PER", 4, "Queirós", 7, 14),
    ("B-LOC", 7, "Paris", 24, 29),
    ("B-LOC", 10, "Paris", 33, 38),
]
SHAPES = {
    "spaCy training": [[TEXT, {"entities": SPANS}]],
    "spaCy to_json": {
        "text": TEXT,
        "ents": named("start", "end", "label"),
        "tokens": [{"id": 0, "start": 0, "end": 3}],
    },
    "Prodigy": {"text": TEXT, "spans": named("start", "end", "label"), "answer": "accept"},
    "doccano": {"id": 7, "text": TEXT, "label": SPANS},
    "doccano relations": {
        "id": 7,
        "text": TEXT,
        "entities": named("start_offset", "end_offset", "label"),
        "relations": [],
    },
    "pipeline": [
        {"entity_group": label, "word": TEXT[start:end].lower(), "start": start, "end": end, "score": 0.9}
        for start, end, label in SPANS
    ],
    "pipeline pieces": [named("entity", "index", "word", "start", "end", rows=PIECES)],
    "no text": {"doc_id": "d1", "entities": SPANS},
    "by ID": {"d1": named("start", "end", "label")},
    "wrapped": {"documents": [{"Doc_ID": "d1", "Text": TEXT, "Entities": named("Start", "End", "Label")}]},
    "tokens": {"id": "0", "tokens": TOKENS, "ner_tags": TAGS},
    "mentions": {"doc_id": "d1", "entities": named("text", "type", rows=MENTIONS)},
    "mentions as entity": {"text": TEXT, "entities": named("entity", "category", rows=MENTIONS)},
    "mentions as pairs": {"doc_id": "d1", "mentions": MENTIONS},
    "mentions by label": {"doc_id": "d1", "entities": {"LOC": ["Paris", "Paris"], "PER": ["Eça  de Queirós"]}},
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_tools_write_it(shape, indent):
    run = text_file(json.dumps(SHAPES[shape], indent=indent))
    assert figures(haremeval.score(GOLD, run, measure="exact")) == {"exact": (3, 3, 3)}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_of_them_can_be_the_gold(shape):
    gold, run = (
        text_file(json.dumps(each)) for each in (SHAPES[shape], {"doc_id": "d1", "text": TEXT, "entities": SPANS})
    )
    assert figures(haremeval.score(gold, run)) == {"exact": (3, 3, 3)}


def test_offsets_that_were_counted_before_the_accents_were_decomposed():
    entities = [{"start": start, "end": end, "label": label, "text": TEXT[start:end]} for start, end, label in SPANS]
    record = json.dumps({"doc_id": "d1", "text": TEXT, "entities": entities}, ensure_ascii=False)
    assert haremeval.score(GOLD, text_file(normalize("NFD", record))).f1 == 1


def test_a_language_models_code_fence():
    assert haremeval.score(GOLD, text_file(f"```json\n{json.dumps(SHAPES['mentions'])}\n```\n")).f1 == 1


def test_a_mention_that_is_not_there_is_spurious():
    run = text_file(json.dumps({"doc_id": "d1", "entities": [*MENTIONS, ("Paris", "LOC"), ("Londres", "LOC")]}))
    result = haremeval.score(GOLD, run)
    assert figures(result)["identification"] == (3, 5, 3)
    assert any("so it is spurious (2 times)" in note for note in result.notes)


def test_a_mention_is_found_as_a_whole_word_first():
    run = text_file(json.dumps({"doc_id": "d1", "entities": [("Ovar", "LOC")]}))
    assert haremeval.score(xml("A Ovarense joga em [LOCAL:Ovar]."), run).f1 == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Faro", "entities": [[0, 9, "LOC"]]}, "lie outside the text"),
        ({"text": "Faro", "entities": [[-1, 2, "LOC"]]}, "mark no text"),
        ({"text": "Faro", "entities": [[2, 2, "LOC"]]}, "mark no text"),
        ({"text": "Faro", "entities": [[0.5, 2, "LOC"]]}, "not a whole number"),
        (
            {"text": "Em Faro", "entities": [{"start": 0, "end": 4, "text": "Faro", "label": "LOC"}]},
            "contradicts its offsets",
        ),
        ({"text": "Faro", "entities": [{"start": 0, "end": 4, "kind": "LOC", "by": "me"}]}, "has no 'label'"),
        ({"text": "Faro", "found": [[0, 4, "LOC"]]}, "has 'found' where the others have 'entities'"),
        ({"text": "Faro", "entities": "LOC"}, "expected a list"),
        ({"tokens": ["Em", "Faro", "."], "entities": [[1, 19, "LOC"]]}, "lie outside"),
        ({"haremeval": 2, "text": "Faro"}, "format version"),
    ],
)
def test_a_bad_record_names_its_line(record, message):
    with pytest.raises(InputError, match=f"file:3: .*{message}"):
        haremeval.load(text_file(f'{{"text": "a", "entities": []}}\n\n{json.dumps(record)}\n'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b"\n{"text": "c"}\n', "file:2: malformed JSON"),
        ('[\n{"text": "a"},\n{"text": "b", "entities": [[0, 5, "X"]]}\n]', "file:3: the offsets"),
        ('[\n{"text": "a"},\n', "file:3: malformed JSON"),
        ('{"tokens": ["a"], "tags": ["O"]}\n{"tokens": ["a"], "tags": ["O", "O"]}', "file:2: 1 tokens have 2 tags"),
        ('{"tokens": ["a"], "ner_tags": [3]}', "file:1: .*--tag-names"),
        ("[" * 100_000, "nested too deep"),
    ],
    ids=lambda value: value[:25],
)
def test_bad_json_names_its_line(content, message):
    with pytest.raises(InputError, match=message):
        haremeval.load(text_file(content))


def test_offsets_without_text_are_checked_against_the_gold():
    with pytest.raises(InputError, match=r"file:1: the offsets 0, 99 lie outside"):
        haremeval.score(GOLD, text_file('{"doc_id": "d1", "entities": [[0, 99, "PER"]]}'))


def test_row_numbers_pair_only_where_the_text_agrees():
    rows = [
        {"text": "O Tejo é longo e largo", "entities": [[2, 6, "RIO"]]},
        {"text": "Vi ontem a Estrela", "entities": [[11, 18, "SERRA"]]},
    ]
    gold, run = ([{"id": number, **row} for number, row in enumerate(each)] for each in (rows, rows[::-1]))
    assert haremeval.score(gold, run).f1 == 1


def test_one_file_with_gold_and_predictions():
    both = text_file(json.dumps({"tokens": ["a", "b"], "ner_tags": ["B-X", "B-X"], "predictions": ["B-X", "O"]}))
    assert figures(haremeval.score(both)) == {"exact": (2, 1, 1)}


def test_spacy_docs_compare_by_characters():
    def doc(*spans):
        ents = [SimpleNamespace(start_char=start, end_char=end, label_=label) for start, end, label in spans]
        return SimpleNamespace(text=TEXT, ents=ents)

    assert figures(haremeval.score([doc(*SPANS)], [doc(SPANS[0], (24, 26, "LOC"))])) == {"exact": (3, 2, 1)}
    assert haremeval.score(GOLD, doc(*SPANS)).f1 == 1


def test_format_version_1_opens_whole():
    """The stored file is never edited: every later release must read it the same."""
    collection = haremeval.load(ROOT / "tests/stored/version-1.jsonl")
    (document,) = collection.documents
    assert (collection.tagset, document.id, document.metadata) == ("harem2", "d1", {"genre": "notícia"})
    assert [(document.wording(e), e.labels, dict(e.attributes)) for e in document.all_entities()] == [
        ("Angola", (("LOCAL", "HUMANO", "PAIS"), ("ORGANIZACAO",)), {"ID": "1", "COREL": "2", "TIPOREL": "inclui"}),
        ("Museu do Dundo", (("ORGANIZACAO",),), {}),
        ("Dundo", (("LOCAL",),), {"ID": "2"}),
        ("Blue", (), {}),
    ]
    assert ([len(each) for each in document.alts[0].readings], document.omitted[0][:2], document.paragraphs) == (
        [1, 1, 0],
        (28, 32),
        [(0, 32)],
    )


@pytest.mark.parametrize(
    "entities",
    [
        {"LOC": ["Faro"], "ORG": ["Banco de Faro"]},
        {"ORG": ["Banco de Faro"], "LOC": ["Faro"]},
        [["FARO", "LOC"], ["banco de faro", "ORG"]],
        [[2, 15, "ORG"], [16, 21, "O"], [25, 29, "LOC"]],
    ],
)
def test_a_mention_stands_alone_where_it_can(entities):
    gold = xml("O [ORGANIZACAO:Banco de Faro] abriu em [LOCAL:Faro].")
    assert haremeval.score(gold, [{"doc_id": "d1", "entities": entities}]).f1 == 1


def test_a_label_with_its_type_apart():
    run = [{"text": "Ana", "entities": [{"start": 0, "end": 3, "label": "PESSOA", "type": "INDIVIDUAL"}]}]
    assert haremeval.score(xml("[PESSOA/INDIVIDUAL:Ana]"), run).f1 == 1


def test_tags_without_tokens_borrow_the_golds():
    gold = haremeval.load([{"tokens": ["Nova Iorque", "dorme"], "ner_tags": ["B-LOC", "O"]}])
    for run in (text_file('{"ner_tags": ["B-LOC", "O"]}'), [["B-LOC", "O"]]):
        assert haremeval.score(gold, run).f1 == 1
    assert haremeval.score(gold, [[1, 0]], tag_names="O,B-LOC").f1 == 1


def test_ids_that_cannot_pair():
    gold = xml("[LOCAL:Faro] dorme. Chove em [LOCAL:Tavira].", "[LOCAL:Beja] acorda.")
    sentences = [("d1", "Faro dorme .", 0), ("d2", "Beja acorda .", 0), ("d1", "Chove em Tavira .", 2)]
    shuffled = [
        {
            "doc_id": name,
            "tokens": text.split(),
            "tags": ["B-LOC" if n == at else "O" for n in range(text.count(" ") + 1)],
        }
        for name, text, at in sentences
    ]
    assert haremeval.score(gold, shuffled).f1 == 1
    rows = [{"id": 0, "text": text, "entities": [[0, 4, "LOC"]]} for text in ("Faro dorme", "Beja acorda")]
    assert haremeval.score(rows, rows[::-1]).f1 == 1
    with pytest.raises(InputError, match="run:2: this document has no ID"):
        haremeval.score(gold, [{"doc_id": "d2", "entities": []}, {"entities": []}])


def test_python_records():
    assert haremeval.score(GOLD, [(TEXT, {"entities": SPANS})]).f1 == 1
    assert haremeval.score(GOLD, [{"text": TEXT, "entities": SPANS, 7: "x"}]).f1 == 1
    with pytest.raises(InputError, match="run:2: expected a document"):
        haremeval.score(GOLD, [{"text": TEXT, "entities": SPANS}, "x"])
