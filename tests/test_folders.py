"""A folder is a collection, and a file's stem its document's ID."""

import pytest
from support import exact, lines

import haremeval
from haremeval import InputError

BIO = {
    "a.bio": "Ana B-PER\nsaiu O\n\nFaro B-LOC\ndorme O\n",
    "b.bio": "Chove O\nhoje O\n",
    "c.bio": "Viva O\no O\nRui B-PER",
}


@pytest.fixture
def folder(write, tmp_path):
    def make(name, files):
        for file, content in files.items():
            write(f"{name}/{file}", content)
        return str(tmp_path / name)

    return make


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.html": '<p><span class="PER">Ana</span> saiu</p><p><span class="PER">Faro</span> dorme</p>',
            "b.html": "<p>Chove hoje</p>",
            "c.html": "Viva o Rui",
        },
        {"a.json": '[["Ana", "PER"], ["Faro", "PER"]]', "b.json": "[]", "c.json": '[["Rui", "P'},
        {
            "a.json": '{"text": "Ana saiu Faro dorme", "entities": [[0, 3, "PER"], [9, 13, "PER"]]}',
            "b.json": '{"text": "Chove hoje", "entities": []}',
        },
        {"a.ann": "T1\tPER 0 3\tAna\nT2\tPER 9 13\tFaro\n", "b.ann": ""},
        {"a.txt": "B-PER O\nB-PER O\n", "b.txt": "O O\n", "c.txt": "O O O\n"},
        {"x/a.csv": "word,tag\nAna,B-PER\nsaiu,O\nFaro,B-PER\ndorme,O\n", "y/b.csv": "word,tag\nChove,O\nhoje,O\n"},
        {
            "a.xml": "<r><TEXT>Ana saiu Faro dorme</TEXT>"
            '<TAGS><PER spans="0~3"/><PER spans="9~13"/><LINK from="a"/></TAGS></r>',
            "b.xml": "<r><TEXT>Chove hoje</TEXT><TAGS/></r>",
        },
    ],
    ids=["HTML", "replies", "records", "brat", "tags", "CSV", "i2b2"],
)
def test_any_format_against_any_other(folder, files):
    gold, run = (
        folder("gold", BIO),
        folder("run", {**files, ".DS_Store": "x", "config.yaml": "a: 1", "README.md": "Olá"}),
    )
    assert exact(gold, run) == (3, 2, 1)
    assert "3 others passed over" in haremeval.score(gold, run).layouts[1]


def test_errors_and_decisions_name_the_file_in_the_folder(folder):
    gold = folder("gold", BIO)
    decision = haremeval.explain(gold, gold, document="c").decisions[0]
    assert (decision.gold.file, decision.gold.line) == (f"{gold}/c.bio", 3)
    with pytest.raises(InputError, match=r"bad/b\.bio:2: this line has 1 columns"):
        haremeval.load(folder("bad", {**BIO, "b.bio": "Chove O\nhoje\n"}))


def test_two_kinds_of_file_are_not_mixed(folder):
    with pytest.raises(InputError, match="keep one kind"):
        haremeval.load(folder("both", {**BIO, **{name.replace(".bio", ".pred"): text for name, text in BIO.items()}}))


TEXT = "Os rios Douro e Tejo, em Vila\nReal."
BROKEN = {"d.txt": TEXT, "d.ann": "T1\tLOC 3 7;16 20\trios Tejo\nT2\tLOC 25 29;30 34\tVila Real\n"}


def test_a_discontinuous_entity_is_its_set_of_characters(folder):
    gold = folder("gold", BROKEN)
    whole = lines({"text": TEXT, "entities": [[3, 20, "LOC"], [25, 34, "LOC"]]})
    assert exact(gold, whole) == (2, 2, 1)
    assert exact(gold, folder("same", {"d.ann": BROKEN["d.ann"]})) == exact(f"{gold}/d.ann", gold) == (2, 2, 2)
    assert exact(gold, folder("other", {"d.ann": "T1\tLOC 3 13;16 20\trios Douro Tejo\n"})) == (2, 1, 0)
    assert haremeval.explain(gold, gold).decisions[0].gold.text == "rios … Tejo"


def test_what_cannot_score_or_hold_one_refuses_it_by_name(folder, tmp_path):
    gold = folder("gold", BROKEN)
    with pytest.raises(InputError, match=r"d\.ann:1: 'rios Douro e Tejo' is a discontinuous entity"):
        haremeval.score(gold, gold, measure="semeval")
    with pytest.raises(InputError, match="cannot hold the discontinuous entity"):
        haremeval.convert(gold, tmp_path / "out.jsonl")
    assert haremeval.convert(gold, tmp_path / "out.conll").dropped == {"discontinuous entities": 1}


def test_folders_travel_to_workers(folder):
    gold = folder("gold", BIO)
    assert [
        result.f1 for result in haremeval.score_all(haremeval.load(gold), [gold, haremeval.load(gold)], jobs=2)
    ] == [1, 1]
