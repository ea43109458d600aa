"""Python objects, data frames, and the binary files of their libraries."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from support import exact, text_file

import haremeval
from haremeval import InputError, from_spans

WORDS = [["Ana", "Sousa", "saiu"], ["Em", "Faro", "chove"]]
TAGS, GUESSES = [["B-PER", "I-PER", "O"], ["O", "B-LOC", "O"]], [["B-PER", "O", "O"], ["O", "B-LOC", "O"]]
GOLD = text_file("Ana B-PER\nSousa I-PER\nsaiu O\n\nEm O\nFaro B-LOC\nchove O\n")
NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
COUNTS = (2, 2, 1)
BY_SENTENCE = {"tokens": WORDS, "ner_tags": TAGS, "bert": GUESSES}
BY_TOKEN = {"sentence_id": [0, 0, 0, 1, 1, 1], "words": WORDS[0] + WORDS[1], "labels": GUESSES[0] + GUESSES[1]}
BY_ENTITY = {"text": ["Ana Sousa saiu", "Em Faro chove"], "start": [0, 3], "end": [3, 7], "label": ["PER", "LOC"]}


@pytest.mark.parametrize("kind", [tuple, np.array, lambda tags: np.array(list(map(NAMES.index, tags))), iter])
def test_answers_as_tuples_and_arrays(kind):
    run = [{"tokens": words, "ner_tags": tags, "mine": kind(guess)} for words, tags, guess in zip(WORDS, TAGS, GUESSES)]
    assert exact(GOLD, run, tag_names=dict(enumerate(NAMES))) == COUNTS


@pytest.mark.parametrize("keys", [("start", "end"), ("start_offset", "end_offset"), ("begin", "endIndex")])
def test_inclusive_ends_under_any_key(keys):
    run = from_spans([[{keys[0]: np.int64(2), keys[1]: 2, "label": "A"}]], end="inclusive")
    assert exact(from_spans([[(2, 3, "A")]], end="exclusive"), run) == (1, 1, 1)


def test_stanzas_documents():
    def document(text, *span):
        return SimpleNamespace(text=text, ents=[SimpleNamespace(**dict(zip(("start_char", "end_char", "type"), span)))])

    assert exact(GOLD, [document("Ana Sousa saiu", 0, 3, "PER"), document("Em Faro chove", 3, 7, "LOC")]) == COUNTS


def test_a_pipelines_own_output():
    def piece(tag, index, word, *span):
        return {"entity": tag, "score": np.float32(0.9), "index": index, "word": word, "start": span[0], "end": span[1]}

    run = [[piece("B-PER", 1, "▁An", 0, 2), piece("I-PER", 2, "a", 2, 3)], [piece("I-LOC", 2, "▁faro", 2, 7)]]
    assert exact(GOLD, run) == COUNTS
    assert exact(GOLD, [[{**each, "start": None, "end": None} for each in row] for row in run]) == COUNTS
    assert exact(GOLD, text_file(repr(run))) == COUNTS


@pytest.mark.parametrize("columns", [BY_SENTENCE, BY_TOKEN, BY_ENTITY], ids=["sentences", "tokens", "entities"])
def test_frames_and_their_files(columns, tmp_path):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    frame = pandas.DataFrame(columns)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_csv(tmp_path / "a.csv")
    frame.to_json(tmp_path / "a.json")
    pandas.read_parquet(tmp_path / "a.parquet").to_csv(tmp_path / "b.tsv", sep="\t", index=False)
    for run in (frame, polars.DataFrame(columns), polars.LazyFrame(columns), columns, *tmp_path.iterdir()):
        assert exact(GOLD, run) == COUNTS, run
    assert (
        exact(frame[list(columns)[::-1]] if columns is not BY_SENTENCE else frame[["tokens", "bert"]], GOLD) == COUNTS
    )


def test_a_data_sets_class_labels(tmp_path):
    datasets = pytest.importorskip("datasets")
    features = {
        "tokens": datasets.Sequence(datasets.Value("string")),
        "ner_tags": datasets.Sequence(datasets.ClassLabel(names=NAMES)),
    }
    gold = datasets.Dataset.from_dict({"tokens": WORDS, "ner_tags": TAGS}, datasets.Features(features))
    gold.to_parquet(tmp_path / "test.parquet")
    assert exact(gold, GUESSES) == exact(tmp_path / "test.parquet", GUESSES) == COUNTS
    assert exact(gold.add_column("predictions", [list(map(NAMES.index, tags)) for tags in GUESSES])) == COUNTS


def test_spacy(tmp_path):
    pytest.importorskip("spacy")
    from spacy.tokens import Doc, DocBin
    from spacy.training import Example
    from spacy.vocab import Vocab

    vocab = Vocab()
    gold, run = ([Doc(vocab, words=words, ents=own) for words, own in zip(WORDS, tags)] for tags in (TAGS, GUESSES))
    DocBin(docs=run).to_disk(tmp_path / "run.spacy")
    examples = list(map(Example, run, gold))
    assert exact(GOLD, tmp_path / "run.spacy") == exact(gold, run) == exact(examples) == exact(GOLD, examples) == COUNTS
    assert exact(GOLD, [doc.to_json() for doc in run]) == COUNTS


@pytest.mark.parametrize(
    ("module", "opening", "extra"), [("pyarrow.parquet", b"PAR1", "parquet"), ("spacy.tokens", b"x\x9c", "spacy")]
)
def test_a_missing_library_is_named(module, opening, extra, write, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=f"`{extra}` extra"):
        haremeval.load(write("file", opening))
