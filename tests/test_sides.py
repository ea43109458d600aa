"""Files that hold a gold and a prediction: the gold must never be scored against itself by mistake."""

import pytest
from support import exact, figures, lines, text_file

import haremeval
from haremeval import InputError, UsageError

GOLD = text_file("Ana B-PER\nvive O\nem O\nFaro B-LOC\n", "gold")
TAGGED = {"tokens": ["Ana", "vive", "em", "Faro"], "ner_tags": ["B-PER", "O", "O", "B-LOC"]}
SPANNED = {"text": "Ana vive em Faro", "entities": [[0, 3, "PER"], [12, 16, "LOC"]]}
GUESSES = [(TAGGED, ["B-PER", "O", "O", "O"]), (SPANNED, [[0, 3, "PER"]])]


@pytest.mark.parametrize(("record", "guess"), GUESSES)
@pytest.mark.parametrize(
    "key",
    [
        "predictions",
        "predictedLabels",
        "predicted_chunks",
        "pred_named_entities",
        "ner_tags_pred",
        "y_pred",
        "model_output",
    ],
)
def test_a_key_that_names_a_prediction(record, guess, key):
    both = lines({**record, key: guess, "pred_scores": [0.9]})
    assert exact(GOLD, both) == exact(both) == (2, 1, 1)


@pytest.mark.parametrize(("record", "guess"), GUESSES)
def test_any_other_key_is_the_answer_and_two_must_be_chosen(record, guess):
    assert exact(GOLD, lines({**record, "bert": guess})) == (2, 1, 1)
    both = lines({**record, "bert": guess, "crf": guess})
    with pytest.raises(InputError, match='"bert" and "crf" may each hold the run; choose with --run-column'):
        haremeval.score(GOLD, both)
    assert exact(GOLD, both, run_column="bert") == (2, 1, 1)


def test_other_layers_of_tags_are_no_rivals():
    assert exact(GOLD, lines({**TAGGED, "chunks": ["B-NP", "B-VP", "O", "B-NP"], "pos": [1, 2, 3, 1]})) == (2, 2, 2)


def test_label_ids_under_another_key_are_the_answer():
    both = lines({**TAGGED, "ner_tags": [1, 0, 0, 2], "pos_tags": [1, 2, 3, 1], "bert": [1, 0, 0, 0]})
    assert exact(GOLD, both, tag_names="O,B-PER,B-LOC") == (2, 1, 1)


def test_a_prediction_may_be_wrapped_or_described():
    answer = {"entities": [{"text": "Ana", "type": "PER"}]}
    assert exact(lines({**SPANNED, "output": answer})) == (2, 1, 1)
    assert exact(GOLD, lines({**SPANNED, "prediction_model": "crf", "output_language": "pt"})) == (2, 2, 2)


def test_a_failed_prediction_earns_nothing():
    result = haremeval.score(lines({**SPANNED, "predictions": []}, {**SPANNED, "predictions": None}, SPANNED))
    assert figures(result)["exact"] == (6, 0, 0)
    assert result.failed_replies == 2
    with pytest.raises(InputError, match="file:1: 1 of its 1 replies cannot be read"):
        haremeval.score(GOLD, lines({**SPANNED, "output": "Desculpe, não sei."}))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("word pred gold\nAna B-PER B-PER\nvive O O\nem O O\nFaro O B-LOC\n", {}),
        ("Ana B-PER B-PER/0.9\nvive O O/0.99\nem O O/1.0\nFaro B-LOC O/0.6\n", {}),
        ("Ana B-PER 1\nvive O 0\nem O 0\nFaro B-LOC 0\n", {"tag_names": "O,B-PER,B-LOC"}),
        ("Ana 1 1\nvive 0 0\nem 0 0\nFaro 2 0\n", {"tag_names": "O,B-PER,B-LOC"}),
        (
            "word a b c\nAna B-PER B-PER O\nvive O O O\nem O O O\nFaro B-LOC O O\n",
            {"gold_column": "a", "run_column": "b"},
        ),
    ],
    ids=["headings", "CRF++", "numbered prediction", "both numbered", "by heading"],
)
def test_conll_columns(content, options):
    both = text_file(content)
    assert exact(both, **options) == (2, 1, 1)
    assert exact(GOLD, both, **{**options, "gold_column": None}) == (2, 1, 1)


def test_numbers_after_the_tags_are_not_passed_over():
    with pytest.raises(InputError, match=r"--tag-names.*if column 3 is not the answer"):
        haremeval.score(GOLD, text_file("Ana B-PER 1\nvive O 0\nem O 0\nFaro B-LOC 0\n"))


@pytest.mark.parametrize("options", [{}, {"repair": "discard"}, {"offsets": "inclusive"}, {"run_column": 2}])
def test_what_is_loaded_is_not_read_anew(options):
    both = text_file("Ana B-PER I-PER\nvive O O\nem O O\nFaro B-LOC B-LOC\nhoje O B-LOC\n")
    run = haremeval.load(both, role="run" if options else "gold", scheme="IOB2")
    with pytest.raises(UsageError, match="is loaded already"):
        haremeval.score(GOLD, run, **options)
