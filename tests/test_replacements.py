"""The rest of what haremeval replaces: seqeval's other modules, `evaluate`'s metric and conlleval's options."""

import random

import numpy as np
import pytest
from seqeval import scheme as their_schemes
from seqeval.metrics import sequence_labeling as theirs
from seqeval.metrics import v1 as their_v1

from haremeval import InputError, UsageError
from haremeval.seqeval import Seqeval, scheme
from haremeval.seqeval.metrics import sequence_labeling, v1
from haremeval.training import compute_metrics

GOLD = [["B-PER", "I-PER", "O", "B-LOC"], ["B-LOC"]]
RUN = [["I-PER", "I-PER", "O", "B-PER"], ["B-LOC"]]


def noise(seed, prefixes, label="-{}"):
    chance = random.Random(seed)
    tags = ["O", *(prefix + label.format(name) for prefix in prefixes for name in ("PER", "A-B"))]
    return [chance.choices(tags, k=chance.randint(0, 9)) for _ in range(40)]


@pytest.mark.parametrize("seed", range(5))
def test_get_entities(seed):
    rows = noise(seed, "BIES")
    assert sequence_labeling.get_entities(rows) == theirs.get_entities(rows)
    assert list(map(sequence_labeling.get_entities, rows)) == list(map(theirs.get_entities, rows))


@pytest.mark.parametrize(("name", "prefixes"), [("IOB2", "BI"), ("IOE2", "IE"), ("IOBES", "BIES"), ("BILOU", "BILU")])
@pytest.mark.parametrize(("label", "delimiter"), [("-{}", "-"), ("", "-"), ("_{}", "_")])
def test_entities_and_tokens(name, prefixes, label, delimiter):
    def found(module, rows):
        kind = getattr(module, name)
        whole = module.Entities(rows, kind, delimiter=delimiter)
        each = [module.Tokens(row, kind, delimiter=delimiter, sent_id=7).entities for row in rows]
        tuples = [[entity.to_tuple() for entity in row] for row in (*whole.entities, *each)]
        return tuples, whole.unique_tags, sorted(map(repr, whole.filter("PER")))

    rows = noise(0, prefixes, label)
    assert found(scheme, rows) == found(their_schemes, rows)


def test_tags_of_another_scheme_are_an_error():
    with pytest.raises(InputError, match="IOB2 has no prefix S"):
        scheme.Entities([["S-PER"]], scheme.IOB2)
    assert scheme.auto_detect([["S-PER", "B-X", "E-X"]]) == scheme.IOBES


def test_v1_is_strict():
    their_scheme = their_schemes.IOB2
    assert v1.classification_report(GOLD, RUN, scheme=scheme.IOB2) == their_v1.classification_report(
        GOLD, RUN, scheme=their_scheme
    )
    assert v1.precision_recall_fscore_support(GOLD, RUN, average="micro") == (0.5, 1 / 3, 0.4, 3)
    assert v1.unique_labels(GOLD, RUN, scheme.IOB2) == ["LOC", "PER"]
    with pytest.raises(ValueError, match="sentence 1"):
        v1.check_consistent_length(GOLD, [RUN[0], []])


def test_the_evaluate_metric():
    metric = Seqeval()
    metric.add_batch(predictions=RUN[:1], references=GOLD[:1])
    metric.add(prediction=RUN[1], reference=GOLD[1])
    assert metric.compute() == {
        "LOC": {"precision": 1, "recall": 0.5, "f1": 2 / 3, "number": 2},
        "PER": {"precision": 0.5, "recall": 1, "f1": 2 / 3, "number": 1},
        "overall_precision": 2 / 3,
        "overall_recall": 2 / 3,
        "overall_f1": 2 / 3,
        "overall_accuracy": 0.6,
    }
    assert metric.compute(predictions=RUN, references=GOLD, mode="strict", scheme="IOB2")["overall_f1"] == 0.4
    with pytest.raises(UsageError, match="nothing to compute"):
        metric.compute()


@pytest.mark.parametrize("wrap", [lambda logits: logits, lambda logits: (logits, None)])
def test_a_trainer_that_does_not_concatenate_its_batches(wrap):
    gold = [np.array([[1, 2, 0], [1, -100, -100]]), np.array([[0, 1]])]
    logits = [wrap(np.eye(3)[ids]) for ids in ([[1, 2, 0], [0, 0, 0]], [[0, 1]])]
    assert compute_metrics(["O", "B-X", "I-X"])((logits, gold))["recall"] == 2 / 3


@pytest.mark.parametrize(
    ("content", "options", "line"),
    [
        ("a NN NN\nb NN NN\n, , ,\n# # NN\n", ["-r"], "4 tokens with 4 phrases; found: 4 phrases; correct: 3."),
        ("a X X\nb X no\nc no no\n", ["-r", "-o", "no"], "3 tokens with 2 phrases; found: 1 phrases; correct: 1."),
        ("a B-X B-X\nb NIL B-X\nc NIL NIL\n", ["-o", "NIL"], "3 tokens with 1 phrases; found: 2 phrases; correct: 1."),
        (
            "a b::B-X::B-X\nc::I-X::I-X\nd::O::B-X\n",
            ["-d", "::"],
            "3 tokens with 1 phrases; found: 2 phrases; correct: 1.",
        ),
        ("a\tB-X\tB-X\nc\tO\tO\n", ["-d", r"\t"], "2 tokens with 1 phrases; found: 1 phrases; correct: 1."),
    ],
)
def test_conllevals_options(content, options, line, cli, write):
    ran = cli("score", write("both.txt", content), "--format", "conlleval", *options)
    assert ran.out.startswith(f"processed {line}"), ran.err
