"""What must hold for every entry of the registry, and the traps of each dialect."""

import json
import random
from functools import partial
from pathlib import Path

import pytest
from support import DATA, exact, lines, needs_shared, text_file
from test_fuzz import ROUNDS, damaged, survives

import haremeval
from haremeval import InputError
from haremeval.formats.registry import every_dialect

DIALECTS = {name: dialect for name, (_, dialect) in every_dialect().items()}
TOKENS = "Ana Sousa vive em Évora ."


def conll(tags, words=TOKENS, heading="# doc_id = d1\n"):
    return text_file(heading + "".join(f"{word} {tag}\n" for word, tag in zip(words.split(), tags.split())), "conll")


RIGHT, WRONG = conll("B-PER I-PER O O B-LOC O"), conll("B-PER O O O B-LOC B-LOC")


def saved(name, write, change=lambda text: text, encoding="utf-8"):
    paths = [write(f"{name}/{file}", change(text), encoding) for file, text in DIALECTS[name].sample.items()]
    return paths[0] if len(paths) == 1 else str(Path(paths[0]).parent)


@pytest.mark.parametrize("name", DIALECTS)
def test_each_sample_is_recognised_and_serves_as_a_gold_and_as_a_run(name, write):
    path = saved(name, write)
    assert haremeval.load(path).format == name
    assert exact(RIGHT, path) == exact(RIGHT, path, run_format=name) == (2, 2, 2)
    assert exact(WRONG, path) == (3, 2, 1)
    assert exact(path, WRONG) == (2, 3, 1)


@pytest.mark.parametrize("name", DIALECTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_each_sample_as_windows_saves_it(name, encoding, write):
    assert exact(WRONG, saved(name, write, lambda text: text.replace("\n", "\r\n") + "\r\n", encoding)) == (3, 2, 1)


@pytest.mark.parametrize("name", DIALECTS)
def test_each_sample_when_damaged(name, write):
    chance = random.Random(0)

    def attempt(path):
        haremeval.validate(path)
        haremeval.explain(RIGHT, path)
        haremeval.explain(path, WRONG)

    survives(
        attempt,
        (saved(name, write, partial(damaged, chance=chance) if turn else str) for turn in range(ROUNDS // 5)),
    )


def test_the_command_lists_them_and_shows_a_sample(cli):
    assert [line.split()[0] for line in cli("formats").out.splitlines()[: len(DIALECTS)]] == list(DIALECTS)
    assert cli("formats", "conll").out == DIALECTS["conll"].sample["run.conll"]


@needs_shared
class TestHipe:
    GOLD = DATA / "conll/HIPE-2022-v2.1-ajmc-test-de.tsv"

    def submission(self, change):
        rows = self.GOLD.read_text("utf-8").split("\n")
        changed = (change(row.split("\t")) if row.count("\t") == 9 else [row] for row in rows[1:])
        return "\n".join([rows[0], *map("\t".join, changed)]).replace("B-work", "O").replace("I-work", "O")

    def test_the_coarse_layer_is_read(self):
        assert exact(self.GOLD, self.GOLD) == (382, 382, 382)
        with pytest.raises(InputError, match="layers of one annotation"):
            haremeval.score(self.GOLD)

    @pytest.mark.parametrize(
        "change",
        [
            lambda cells: [*cells[:2], *"_" * 8],
            lambda cells: cells[:2],
            lambda cells: [cells[0].replace('"', '""""'), cells[1].upper().replace("WORK", "work"), *cells[2:]],
            lambda cells: [*cells[:9], cells[9] + "\n" * ("EndOfSentence" in cells[9])],
        ],
    )
    @pytest.mark.parametrize("comments", [True, False])
    def test_submissions_as_teams_write_them(self, change, comments):
        text = self.submission(change)
        text = text if comments else "\n".join(row for row in text.split("\n") if not row.startswith("# "))
        works = haremeval.stats(self.GOLD).labels["work"]
        found = exact(self.GOLD, text_file(text))
        # With no comments, a blank line must part documents, and so ends the few entities that cross a sentence.
        assert found == pytest.approx((382, 382 - works, 382 - works), abs=0 if comments else 8)

    def test_the_layer_chosen_for_the_gold_is_the_runs_too(self):
        result = haremeval.score(self.GOLD, text_file(self.GOLD.read_text("utf-8")), gold_column="NE-FINE-LIT")
        assert (result.f1, "pers.myth" in result.scores["exact"].labels) == (1, True)


def test_germevals_own_file_of_gold_and_run():
    both = text_file(
        "#\tx\t[2010-01-01]\n1\tBanco\tB-ORG\tO\tB-ORG\tO\n2\tFaro\tI-ORG\tB-LOC\tO\tB-LOC\n3\tRui\tB-PER\tO\tB-PER\tO\n"
    )
    assert exact(both) == (2, 2, 1)
    assert exact(both, gold_column="3,4", run_column=[5, 6]) == (3, 3, 2)


@pytest.mark.parametrize("tags", ["B-ORG I-ORG I-ORG|B-LOC I-ORG|I-LOC", "B-ORG I-ORG B-LOC+I-ORG I-LOC+I-ORG"])
def test_stacked_tags_in_either_order(tags):
    spans = lines({"text": "Banco de Vila Real", "entities": [[0, 18, "ORG"], [9, 18, "LOC"]]})
    assert exact(spans, conll(tags, "Banco de Vila Real", "")) == (2, 2, 2)


@pytest.mark.parametrize(
    ("tags", "entities"),
    [
        (("ner=B-DATE", "_", "_"), [[5, 12]]),
        (("_", "name=B-DATE", "name=I-DATE"), [[5, 12]]),
        (("_", "_", "_"), [[8, 12]]),
    ],
)
def test_a_conllu_contraction(tags, entities):
    rows = [("1", "Saiu", "_"), *zip(("2-3", "2", "3"), ("no", "em", "o"), tags)]
    key = "ner" if "ner" in tags[0] else "name"
    rows.append(("4", "Maio", f"{key}={'I' if entities[0][0] == 5 else 'B'}-DATE"))
    gold = text_file("".join(f"{index}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for index, form, misc in rows))
    assert exact(gold, lines({"text": "Saiu no Maio", "entities": [[*span, "DATE"] for span in entities]})) == (1, 1, 1)


def test_webanno_marks_part_of_a_token():
    heading = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Name|kind\n\n#Text=🚂Faro-Beja\n"
    gold = text_file(heading + "1-1\t0-11\t🚂Faro-Beja\t_\n1-1.1\t2-6\tFaro\tA\\_B\n")
    assert exact(gold, lines({"text": "🚂Faro-Beja", "entities": [[1, 5, "A_B"]]})) == (1, 1, 1)


def test_prodigy_tasks_that_repeat_a_text():
    def task(answer, *spans, **fields):
        return {
            "text": "Em Faro",
            "answer": answer,
            "spans": [{"start": 3, "end": 7, "label": label} for label in spans],
            **fields,
        }

    run = lines({"text": "Em Faro", "entities": [[3, 7, "LOC"]]})
    assert exact(lines(task("ignore"), task("accept", "LOC"), task("accept", "LOC")), run) == (1, 1, 1)
    with pytest.raises(InputError, match=r"file:2: .*other spans on line 1"):
        haremeval.score(lines(task("accept", "ORG"), task("accept", "LOC")), run)
    with pytest.raises(InputError, match="a yes or no"):
        haremeval.score(lines(task("accept", "LOC", _is_binary=True)), run)


def test_label_studios_two_annotators():
    def annotation(author, label):
        value = {"start": 3, "end": 7, "text": "Faro", "labels": [label]}
        return {"completed_by": author, "result": [{"type": "labels", "value": value}]}

    tasks = [
        {
            "id": 1,
            "data": {"frase": "Em Faro", "fonte": "jornal"},
            "annotations": [annotation(1, "LOC"), annotation(2, "ORG")],
        },
        {
            "id": 2,
            "data": {"frase": "De Faro", "fonte": "jornal"},
            "annotations": [annotation(1, "LOC"), annotation(2, "LOC")],
        },
        {"id": 3, "data": {"frase": "Ao Faro", "fonte": "jornal"}, "annotations": []},
    ]
    export = text_file(json.dumps(tasks))
    with pytest.raises(InputError, match=r"annotations\.1 or annotations\.2"):
        haremeval.load(export)
    assert exact(export, gold_column="annotations.1", run_column="annotations.2") == (2, 2, 1)


@pytest.mark.parametrize(
    "run",
    [
        "B-PER O\nO B-LOC B-LOC\n",
        "B-PER\nO\n\nO\nB-LOC\nB-LOC\n",
        "B-PER\nO\nO\nB-LOC\nB-LOC\n",
        "[['B-PER', 'O'], ['O', 'B-LOC', 'B-LOC']]",
        "['B-PER', 'O']\n['O', 'B-LOC', 'B-LOC']\n",
        "['B-PER' 'O']\n['O' 'B-LOC' 'B-LOC']\n",
        '["B-PER", "O"]\n["O", "B-LOC", "B-LOC"]\n',
        "1 0\n0 2 2\n",
        "[1, 0]\n[0, 2, 2]\n",
    ],
)
def test_tags_alone(run):
    gold = text_file("Ana B-PER\nsaiu O\n\nde O\nVila B-LOC\nReal I-LOC\n")
    assert exact(gold, text_file(run), tag_names="O,B-PER,B-LOC") == (2, 3, 1)


def test_tags_alone_that_were_cut_short():
    with pytest.raises(InputError, match=r"run:2: .*gold has 4 tags, the prediction 2; was it cut"):
        haremeval.score(text_file("Ana B-PER\n\na O\nb O\nc O\nd O\n"), text_file("B-PER\nO O\n", "run"))


@pytest.mark.parametrize(
    "table",
    [
        "text,entities\nAna Sousa vive em Évora .,\"[(0, 9, 'PER'), (18, 23, 'ORG')]\"\n",
        ",tokens,tags\n0,\"['Ana' 'Sousa' 'vive' 'em' 'Évora' '.']\",\"['B-PER' 'I-PER' 'O' 'O' 'B-ORG' 'O']\"\n",
        "text\tlabels\nAna Sousa vive em Évora .\tB-PER I-PER O O B-ORG O\n",
        "Resultados\ndoc_id;entity;type\nd1;Évora;ORG\nd1;Ana Sousa;PER\n",
        "id,text,start,end,label\nd1,Ana Sousa,0,9,PER\nd1,Évora,18,23,ORG\n",
        "text,start,end,label\nAna Sousa vive em Évora .,0,9,PER\nAna Sousa vive em Évora .,18,23,ORG\n",
        "sentence_id,word,gold,pred\n1,Ana,B-PER,B-PER\n1,Sousa,I-PER,I-PER\n1,vive,O,O\n1,em,O,O\n1,Évora,B-LOC,B-ORG\n1,.,O,O\n",
    ],
)
def test_sheets(table):
    assert exact(RIGHT, text_file(table)) == (2, 2, 1)


def test_a_gold_of_entity_rows_has_nothing_in_the_documents_that_it_leaves_out():
    gold = text_file("doc_id,start,end,label\na,0,3,PER\n")
    run = lines(
        {"doc_id": "a", "text": "Ana saiu", "entities": [[0, 3, "PER"]]},
        {"doc_id": "b", "text": "Chove", "entities": [[0, 5, "PER"]]},
    )
    assert exact(gold, run) == (1, 2, 1)


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (b"P00001606T0076|14 33|alkaline phosphatases\nP00001606T0076|37 50|5-nucleotidase\n", "BioCreative II"),
        (b"PK\x03\x04\x14\x00", "ZIP archive"),
        (b"\x80\x04\x95", "pickle"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS"),
        (b'<?xml version="1.0"?><xmi:XMI xmlns:xmi="x"><a/></xmi:XMI>', "UIMA XMI"),
        ("Só prosa, sem marcas.\nE mais uma linha.\n".encode(), "plain text"),
    ],
)
def test_what_is_not_read_is_named(content, seems, write):
    (error,) = haremeval.validate(write("file", content)).errors
    assert "this seems to be" in error.problem
    assert seems in error.problem
