"""Exact entity F1 inside a training loop. No deep-learning library is imported."""

from collections.abc import Iterable
from typing import Any, Self

from haremeval.engine.tag_counts import Judging, count_tags
from haremeval.errors import UsageError, choose, unknown
from haremeval.measures.counts import Counts, Score, averages, ratio
from haremeval.model.labels import spelt_as
from haremeval.tags.decoder import labels_of, scheme_of
from haremeval.tags.lists import IGNORE_INDEX, LabelNames, names_by_id, on_cpu, tag_pair
from haremeval.tags.schemes import REPAIRS, parse_scheme

__all__ = ["Accumulator", "ComputeMetrics", "compute_metrics"]


class Accumulator:
    """Adds up batches. It can be pickled, and those of several workers add up with `+` or `merge`.

    Args:
        id2label: the tag of each label ID; without it, batches hold tags.
        ignore_index: the gold ID of tokens to skip, such as padding and later word pieces.
        scheme: what is invalid. `repair` other than `conlleval` needs it, or an `id2label` that shows it.
        repair: `conlleval`, `discard` or `error`.
        labels: score only these, as in a selective scenario.
    """

    def __init__(
        self,
        id2label: LabelNames | None = None,
        *,
        ignore_index: int = IGNORE_INDEX,
        scheme: str | None = None,
        repair: str = "conlleval",
        labels: Iterable[str] | None = None,
    ) -> None:
        self._id2label = None if id2label is None else names_by_id(id2label)
        self._ignore_index = ignore_index
        self._labels = None if labels is None else frozenset([labels] if isinstance(labels, str) else labels)
        repair = choose("repair policy", repair, REPAIRS)
        if self._id2label is not None:
            tags = tuple(self._id2label.values())
            if all(tag.startswith("LABEL_") for tag in tags):
                raise UsageError("id2label holds placeholders such as LABEL_0; pass the real tags")
            for label in (self._labels or set()) - set(labels_of(tags)):
                raise unknown("label", label, labels_of(tags))
            scheme = scheme or scheme_of(tags)
        if not scheme and repair != "conlleval":
            # Found batch by batch, the scheme would make the total depend on the batch size.
            raise UsageError(f"repair={repair!r} needs a scheme, such as scheme='IOB2'")
        self._judging = Judging(scheme and parse_scheme(scheme), repair)
        self.reset()

    def reset(self) -> None:
        self._counts: dict[str, Counts] = {}
        self._tokens = self._agreeing = 0

    def update(self, gold: Any, predictions: Any) -> Self:
        """Add a batch. With `id2label`, predictions may be logits of shape (batch, tokens, labels)."""
        if getattr(predictions, "ndim", 0) == 3:
            predictions = on_cpu(predictions.argmax(-1))
        wanted, given = tag_pair(gold, predictions, self._id2label, self._ignore_index)
        for label, counts in count_tags(wanted, given, self._judging).items():
            if self._labels is None or label in self._labels:
                self._counts[label] = self._counts.get(label, Counts()) + Counts(*counts)
        self._tokens += int(wanted.bounds[-1])
        self._agreeing += wanted.agreement(given)
        return self

    def merge(self, *others: "Accumulator") -> Self:
        """Add other accumulators' batches to this one's."""
        for other in others:
            if (other._judging, other._labels) != (self._judging, self._labels):
                raise UsageError("accumulators with different settings cannot be merged")
            for label, counts in other._counts.items():
                self._counts[label] = self._counts.get(label, Counts()) + counts
            self._tokens += other._tokens
            self._agreeing += other._agreeing
        return self

    def __add__(self, other: "Accumulator") -> "Accumulator":
        from copy import deepcopy

        return deepcopy(self).merge(other)

    def __radd__(self, zero: int) -> "Accumulator":
        """So that `sum(accumulators)` works."""
        return self if zero == 0 else NotImplemented

    def score(self) -> Score:
        """The `exact` score so far, with its labels and averages."""
        labels: dict[str, Counts] = {}
        # A batch may have held a label in another case than the gold's, and none of the gold's to go by.
        known = sorted(label for label, counts in self._counts.items() if counts.gold)
        for label, counts in sorted(self._counts.items()):
            labels[spelt_as(label, known)] = labels.get(spelt_as(label, known), Counts()) + counts
        total = sum(labels.values(), Counts())
        return Score(total, labels, averages(labels))

    def compute(self, *, per_label: bool = False) -> dict[str, float]:
        """For a log: `precision`, `recall`, `f1`, `macro_f1`, `accuracy`, and `f1_LABEL` if asked."""
        score = self.score()
        return {
            "precision": score.precision,
            "recall": score.recall,
            "f1": score.f1,
            "macro_f1": averages(score.labels)["macro"]["f1"],
            "accuracy": ratio(self._agreeing, self._tokens),
            **{f"f1_{label}": counts.f1 for label, counts in score.labels.items() if per_label},
        }


class ComputeMetrics:
    """What `compute_metrics` returns."""

    def __init__(self, accumulator: Accumulator, per_label: bool) -> None:
        self._accumulator, self._per_label = accumulator, per_label

    def __call__(self, evaluation: Any, compute_result: bool = True) -> dict[str, float]:
        """The Trainer passes `compute_result` when it evaluates batch by batch (`batch_eval_metrics`)."""
        predictions, gold = (
            (evaluation.predictions, evaluation.label_ids) if hasattr(evaluation, "label_ids") else evaluation
        )
        # With `eval_do_concat_batches=False`, each side is a list of batches.
        are_batches = isinstance(gold, list) and bool(gold) and getattr(gold[0], "ndim", 0) == 2
        if isinstance(predictions, tuple) and are_batches:
            predictions = predictions[0]
        try:
            for wanted, given in zip(gold, predictions, strict=True) if are_batches else [(gold, predictions)]:
                # A model that also returns hidden states puts its logits first.
                self._accumulator.update(wanted, given[0] if isinstance(given, tuple) else given)
            return self._accumulator.compute(per_label=self._per_label) if compute_result else {}
        finally:
            if compute_result:
                self._accumulator.reset()


def compute_metrics(id2label: LabelNames, *, per_label: bool = False, **settings: Any) -> ComputeMetrics:
    """For the Hugging Face Trainer: `Trainer(…, compute_metrics=compute_metrics(model.config.id2label))`.

    `settings` are those of `Accumulator`.
    """
    return ComputeMetrics(Accumulator(id2label, **settings), per_label)
