"""In place of `seqeval.metrics`: change only the import. `docs/seqeval.md` lists the differences."""

from haremeval.seqeval.evaluate import Seqeval
from haremeval.seqeval.metrics import (
    accuracy_score,
    classification_report,
    f1_score,
    performance_measure,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from haremeval.seqeval.scheme import BILOU, BMES, IO, IOB1, IOB2, IOBES, IOE1, IOE2

__all__ = [
    "BILOU",
    "BMES",
    "IO",
    "IOB1",
    "IOB2",
    "IOBES",
    "IOE1",
    "IOE2",
    "Seqeval",
    "accuracy_score",
    "classification_report",
    "f1_score",
    "performance_measure",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
]
