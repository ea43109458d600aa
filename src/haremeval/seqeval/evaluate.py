"""In place of `evaluate.load("seqeval")`, with no download."""

from typing import Any

from haremeval.errors import UsageError
from haremeval.seqeval.metrics import accuracy_score, classification_report
from haremeval.tags.lists import sentences_of


class Seqeval:
    """It holds what was added until `compute`."""

    def __init__(self) -> None:
        self._predictions: list[Any] = []
        self._references: list[Any] = []

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        given, wanted = sentences_of(predictions, "prediction"), sentences_of(references, "gold")
        if len(given) != len(wanted):
            raise UsageError(f"this batch has {len(given)} predictions and {len(wanted)} references")
        self._predictions += map(list, given)
        self._references += map(list, wanted)

    def add(self, *, prediction: Any, reference: Any) -> None:
        self.add_batch(predictions=[prediction], references=[reference])

    def compute(self, *, predictions: Any = None, references: Any = None, **keywords: Any) -> dict[str, Any]:
        """Each label's figures, and the `overall_` ones. `keywords` are those of `classification_report`."""
        if predictions is not None or references is not None:
            self.add_batch(predictions=predictions, references=references)
        wanted, given, self._references, self._predictions = self._references, self._predictions, [], []
        if not wanted:
            raise UsageError("nothing to compute: pass predictions and references, or call add_batch first")
        *labels, (_, micro), _, _ = classification_report(wanted, given, output_dict=True, **keywords).items()
        ids = {key: keywords[key] for key in ("id2label", "ignore_index") if key in keywords}
        return {
            **{label: dict(zip(("precision", "recall", "f1", "number"), row.values())) for label, row in labels},
            **dict(zip(("overall_precision", "overall_recall", "overall_f1"), micro.values())),
            "overall_accuracy": accuracy_score(wanted, given, **ids),
        }
