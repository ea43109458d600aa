"""In place of `seqeval.metrics.v1`, which is always strict."""

from typing import Any

from haremeval.seqeval.metrics import sequence_labeling
from haremeval.seqeval.scheme import Entities
from haremeval.tags.lists import check_lengths, sentences_of
from haremeval.text.joined import bounds_of


def precision_recall_fscore_support(y_true: Any, y_pred: Any, **keywords: Any) -> tuple[Any, Any, Any, Any]:
    return sequence_labeling.precision_recall_fscore_support(y_true, y_pred, **{**keywords, "mode": "strict"})


def classification_report(y_true: Any, y_pred: Any, **keywords: Any) -> Any:
    return sequence_labeling.classification_report(y_true, y_pred, **{**keywords, "mode": "strict"})


def unique_labels(y_true: Any, y_pred: Any, scheme: Any, suffix: bool = False) -> list[str]:
    """The labels of either side's valid entities, sorted."""
    return sorted(Entities(y_true, scheme, suffix).unique_tags | Entities(y_pred, scheme, suffix).unique_tags)


def check_consistent_length(y_true: Any, y_pred: Any) -> None:
    check_lengths(bounds_of(sentences_of(y_true, "gold")), bounds_of(sentences_of(y_pred, "prediction")))
