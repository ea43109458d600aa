import pickle
import subprocess
import sys
from types import SimpleNamespace

import generate
import numpy as np
import pytest

from haremeval import InputError, UsageError
from haremeval.seqeval import f1_score
from haremeval.training import Accumulator, compute_metrics

NAMES = ["B-PER", "O", "I-PER", "B-LOC"]
GOLD = np.array([[-100, 0, -100, 2, 1, 3], [3, 1, -100, -100, -100, -100]])
RUN = np.array([[3, 0, 1, 2, 1, 1], [3, 1, 0, 0, 0, 0]])
LOGITS = np.eye(4)[RUN]


class Tensor:
    """As much of a tensor as scoring may use: it must be detached and moved before it is read."""

    def __init__(self, array, is_ready=False):
        self._array, self._is_ready, self.ndim, self.shape = array, is_ready, array.ndim, array.shape

    def detach(self):
        return self

    def cpu(self):
        return Tensor(self._array, True)

    def argmax(self, axis):
        return Tensor(self._array.argmax(axis))

    def __array__(self, dtype=None, copy=None):
        assert self._is_ready
        return self._array


@pytest.mark.parametrize(
    "kind", [np.array, np.ndarray.tolist, Tensor, list, lambda rows: tuple(map(tuple, rows.tolist()))]
)
@pytest.mark.parametrize("names", [NAMES, dict(enumerate(NAMES)), {str(key): tag for key, tag in enumerate(NAMES)}])
def test_label_ids_skip_what_the_gold_ignores(kind, names):
    assert f1_score(kind(GOLD), kind(RUN), id2label=names) == pytest.approx(0.8)


def test_label_ids_that_cannot_be_read():
    with pytest.raises(InputError, match="label IDs need id2label"):
        f1_score(GOLD, RUN)
    with pytest.raises(InputError, match="prediction: sentence 0: id2label has no label 7"):
        f1_score([[1]], [[7]], id2label=NAMES)
    with pytest.raises(InputError, match="argmax"):
        f1_score(GOLD, LOGITS, id2label=NAMES)
    with pytest.raises(UsageError, match="placeholders"):
        compute_metrics(["LABEL_0", "LABEL_1"])


def test_compute_metrics_whole_and_batch_by_batch():
    metrics = compute_metrics(NAMES, per_label=True)
    expected = {
        "precision": 1,
        "recall": 2 / 3,
        "f1": 0.8,
        "macro_f1": 5 / 6,
        "accuracy": 5 / 6,
        "f1_LOC": 2 / 3,
        "f1_PER": 1,
    }
    for _ in range(2):
        assert metrics(SimpleNamespace(predictions=(LOGITS, None), label_ids=GOLD)) == pytest.approx(expected)
    assert metrics((Tensor(LOGITS[:1]), Tensor(GOLD[:1])), compute_result=False) == {}
    assert metrics((Tensor(LOGITS[1:]), Tensor(GOLD[1:])), compute_result=True) == pytest.approx(expected)


def test_accumulators_merge_to_the_score_of_the_whole():
    gold, run = generate.tag_lists(0)
    workers = [Accumulator().update(gold[at : at + 7], run[at : at + 7]) for at in range(0, len(gold), 7)]
    merged = sum(pickle.loads(pickle.dumps(worker)) for worker in workers)
    assert merged.score() == Accumulator().update(gold, run).score()
    assert merged.compute()["macro_f1"] == pytest.approx(f1_score(gold, run, average="macro"))
    with pytest.raises(UsageError, match="different settings"):
        merged.merge(Accumulator(labels=["PER"]))


def test_a_strict_accumulator_needs_a_scheme_that_no_batch_can_change():
    with pytest.raises(UsageError, match="needs a scheme"):
        Accumulator(repair="discard")
    assert Accumulator(NAMES, repair="discard").update([[0, 1]], [[2, 1]]).score().system == 0


def test_heavy_libraries_wait_until_they_are_needed():
    program = """
import sys, haremeval
from haremeval import demo
haremeval.score(demo.GOLD, demo.RUN)
print(*{"numpy", "rich", "rapidfuzz", "jinja2", "plotly"} & sys.modules.keys())
import haremeval.training, haremeval.seqeval
print(*{"torch", "transformers", "spacy", "sklearn", "seqeval"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n\n"
