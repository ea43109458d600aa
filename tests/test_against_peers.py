"""Seeded differential tests against the real seqeval, nervaluate and conlleval."""

import json
import random

import conlleval
import generate
import numpy as np
import pytest
import seqeval.metrics as theirs
import seqeval.scheme
from nervaluate import Evaluator
from seqeval.metrics.sequence_labeling import precision_recall_fscore_support
from support import figures

import haremeval
from haremeval import seqeval as ours
from haremeval.seqeval.metrics import UndefinedMetricWarning

pytestmark = pytest.mark.filterwarnings("ignore")
SEEDS = range(6)
AVERAGES = (None, "micro", "macro", "weighted")


def check_same(gold, run, **options):
    for name in ("f1_score", "precision_score", "recall_score"):
        for average in AVERAGES:
            expected = getattr(theirs, name)(gold, run, average=average, **options)
            assert np.array_equal(getattr(ours, name)(gold, run, average=average, **options), expected), (name, average)
    for extra in ({}, {"digits": 4}, {"output_dict": True}):
        assert ours.classification_report(gold, run, **extra, **options) == theirs.classification_report(
            gold, run, **extra, **options
        )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scheme", ["IOB1", "IOB2", "IOE1", "IOE2", "IOBES"])
def test_seqeval_default_mode(seed, scheme):
    gold, run = generate.tag_lists(seed, scheme)
    check_same(gold, run)
    assert ours.accuracy_score(gold, run) == theirs.accuracy_score(gold, run)
    assert ours.performance_measure(gold, run) == theirs.performance_measure(gold, run)
    assert ours.precision_recall_fscore_support(gold, run, average="macro", beta=2) == precision_recall_fscore_support(
        gold, run, average="macro", beta=2
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scheme", ["IOB2", "IOE2", "IOBES", "BILOU"])
def test_seqeval_strict_mode_also_on_invalid_predictions(seed, scheme):
    gold, run = generate.tag_lists(seed, scheme)
    check_same(gold, run, mode="strict", scheme=getattr(seqeval.scheme, scheme))
    chance, tags = random.Random(seed), sorted({tag for sentence in gold for tag in sentence})
    noisy = [[chance.choice(tags) if chance.random() < 0.2 else tag for tag in sentence] for sentence in run]
    check_same(gold, noisy, mode="strict", scheme=getattr(seqeval.scheme, scheme))
    if scheme != "BILOU":
        check_same(gold, noisy)


@pytest.mark.parametrize("zero_division", ["warn", 0, 1])
def test_seqeval_on_labels_that_one_side_lacks(zero_division):
    check_same([["B-A", "O", "B-B"]], [["B-A", "B-C", "O"]], zero_division=zero_division)
    check_same([["O", "O"]], [["B-A", "O"]], zero_division=zero_division)


def test_seqeval_suffixes_and_untyped_tags():
    gold, run = (
        [[tag if tag == "O" else f"{tag[2:]}-{tag[0]}" for tag in row] for row in side]
        for side in generate.tag_lists(0)
    )
    check_same(gold, run, suffix=True)
    check_same([["B", "I", "O", "B"]], [["B", "I", "O", "O"]])


@pytest.mark.parametrize("scheme", ["IOB1", "IOE1", "IOE2", "IOBES", "BILOU", "BMES"])
@pytest.mark.parametrize("mode", [None, "strict"])
def test_every_scheme_reads_as_the_same_entities(scheme, mode):
    expected = theirs.classification_report(*generate.tag_lists(1, "IOB2"))
    assert ours.classification_report(*generate.tag_lists(1, scheme), mode=mode) == expected


def test_where_seqeval_is_wrong():
    assert ours.f1_score([["DATE"]], [["RATE"]]) == 0
    assert ours.recall_score([["B-A"], ["B-A"]], [["B-A"], ["O"]], sample_weight=[3, 1]) == 0.75
    assert ours.f1_score([["B-A", "O"]], [["I-A", "O"]], mode="strict") == 0
    assert (
        json.loads(json.dumps(ours.classification_report([["O"]], [["O"]], output_dict=True)))["macro avg"]["f1-score"]
        == 0
    )
    assert ours.f1_score(np.array([["B-A", "O"]]), (("B-A", "O"),)) == 1


def test_undefined_figures_warn():
    with pytest.warns(UndefinedMetricWarning, match="precision"):
        assert ours.precision_score([["B-A"]], [["O"]]) == 0


def test_more_tags_than_a_byte_holds():
    gold = [[f"B-L{number}"] for number in range(700)]
    assert ours.recall_score(gold, gold[:350] + [["O"]] * 350) == 0.5


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scheme", ["IOB1", "IOB2", "IOE1", "IOE2", "IOBES"])
def test_conlleval_text(seed, scheme, cli, write):
    lines = [
        line for pair in zip(*generate.tag_lists(seed, scheme)) for line in [*(f"w {a} {b}" for a, b in zip(*pair)), ""]
    ]
    printed = cli("score", write("both.txt", "\n".join(lines)), "--format", "conlleval")
    assert printed.out == conlleval.report(conlleval.evaluate(lines))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("scheme", ["IOB2", "IOB1", "IOE2", "IOBES", "BILOU"])
def test_nervaluate(seed, scheme):
    """Its pairing follows list order, so only sentences in which no entity overlaps two are compared."""
    chance, sentences = random.Random(seed), []
    while len(sentences) < 40:
        pair = generate.chunks(chance, 8), generate.chunks(chance, 8)
        if all(sum(a < d and c < b for c, d, _ in other) < 2 for one, other in (pair, pair[::-1]) for a, b, _ in one):
            sentences.append(pair)
    gold, run = ([generate.encode(pair[side], 8, scheme) for pair in sentences] for side in (0, 1))
    plain = ([generate.encode(pair[side], 8, "IOB2") for pair in sentences] for side in (0, 1))
    expected = Evaluator(*plain, tags=["PER", "LOC", "ORG"], loader="list").evaluate()["overall"]
    result = haremeval.score(gold, run, measure="semeval")
    for name, score in result.scores.items():
        wanted = expected["ent_type" if name == "type" else name]
        assert score.details["outcomes"] == {key: getattr(wanted, key) for key in score.details["outcomes"]}
        assert (score.precision, score.recall, score.f1) == pytest.approx((wanted.precision, wanted.recall, wanted.f1))
    assert figures(result)["strict"] == figures(haremeval.score(gold, run))["exact"]
