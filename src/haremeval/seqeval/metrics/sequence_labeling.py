"""seqeval's functions, with its arguments, values and text.

Each also takes `id2label` and `ignore_index`, to score label IDs in lists, arrays or tensors.
"""

import warnings
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np

from haremeval.engine.tag_counts import Judging, LabelCounts, count_few, count_tags
from haremeval.errors import HaremevalWarning, UsageError, choose
from haremeval.seqeval.scheme import scheme_name
from haremeval.tags.decoder import Decoded, Tags
from haremeval.tags.lists import IGNORE_INDEX, LabelNames, sentences_of, tag_pair, tags_from_strings, token_agreement

_AVERAGES = ("micro", "macro", "weighted")
_COLUMNS = ("precision", "recall", "f1-score", "support")


class UndefinedMetricWarning(HaremevalWarning):
    """A figure is 0/0, and `zero_division` did not say what that is."""


class Keywords(TypedDict, total=False):
    suffix: bool
    mode: str | None
    scheme: Any
    sample_weight: Sequence[float] | None
    zero_division: str | float
    id2label: LabelNames | None
    ignore_index: int


_KEYWORDS = Keywords.__annotations__.keys()


class _Figures(NamedTuple):
    precision: Any
    recall: Any
    f_score: Any
    support: Any


def _tags(y_true: Any, y_pred: Any, keywords: Keywords) -> tuple[Tags, Tags]:
    for name in keywords.keys() - _KEYWORDS:
        raise TypeError(f"unexpected keyword argument {name!r}")
    return tag_pair(y_true, y_pred, keywords.get("id2label"), keywords.get("ignore_index", IGNORE_INDEX))


def _count(y_true: Any, y_pred: Any, keywords: Keywords) -> LabelCounts:
    mode, scheme = keywords.get("mode"), keywords.get("scheme")
    is_strict = mode is not None and choose("mode", mode, ("default", "strict")) == "strict"
    scheme = scheme and scheme_name(scheme)
    judging = Judging(scheme, "discard" if is_strict else "conlleval", keywords.get("suffix") or None)
    is_plain = (
        keywords.keys() <= _KEYWORDS and keywords.get("id2label") is None and keywords.get("sample_weight") is None
    )
    if is_plain and (counts := count_few(y_true, y_pred, judging)) is not None:
        return counts
    return count_tags(*_tags(y_true, y_pred, keywords), judging, keywords.get("sample_weight"))


def _undefined(counts: Collection[Sequence[float]], asked: Collection[str], zero_division: str | float) -> float:
    """What 0/0 is worth; with `"warn"`, 0 and a warning if a figure that was asked for is that."""
    if zero_division != "warn":
        if zero_division not in (0, 1, "0", "1"):
            raise UsageError(f"zero_division is 'warn', 0 or 1; found {zero_division!r}")
        return float(zero_division)
    lacking = {
        "precision": "predicted" * any(not system for _, system, _ in counts),
        "recall": "gold" * any(not gold for gold, _, _ in counts),
        "f-score": "gold or predicted" * any(not gold and not system for gold, system, _ in counts),
    }
    for name in asked:
        if lacking[name]:
            message = f"{name} is 0/0, taken as 0, for a label with no {lacking[name]} entity; see zero_division"
            warnings.warn(message, UndefinedMetricWarning, stacklevel=4)
    return 0.0


def _figures(
    counts: LabelCounts, average: str | None, asked: Collection[str], zero_division: str | float, beta: float = 1
) -> _Figures:
    if average is not None and average not in _AVERAGES:
        raise UsageError(f"average has to be one of {(None, *_AVERAGES)}")
    if beta < 0:
        raise UsageError("beta has to be 0 or more")
    rows: list[Sequence[float]] = list(counts.values())
    if average == "micro" or (average and not rows):
        rows = [list(map(sum, zip(*rows))) or (0, 0, 0)]
    undefined = _undefined(rows, asked, zero_division)
    precisions = [correct / system if system else undefined for _, system, correct in rows]
    recalls = [correct / gold if gold else undefined for gold, _, correct in rows]
    supports = [row[0] for row in rows]
    # The order of operations is seqeval's, so that the last digit agrees too.
    f_scores = [
        r if beta == float("inf") else (1 + beta**2) * p * r / ((beta**2 * p + r) or 1)
        for p, r in zip(precisions, recalls)
    ]
    columns = precisions, recalls, f_scores
    if average is None:
        return _Figures(*map(np.array, (*columns, supports)))
    if average == "weighted" and not sum(supports):
        nothing_predicted = 0.0 if any(row[1] for row in rows) else undefined
        means = [nothing_predicted, undefined, nothing_predicted]
    elif average == "micro":
        means = [column[0] for column in columns]
    else:
        weights = np.array(supports) if average == "weighted" else np.ones(len(rows))
        means = ((np.array(columns) * weights).sum(axis=1) / weights.sum()).tolist()
    return _Figures(np.float64(means[0]), np.float64(means[1]), np.float64(means[2]), sum(supports))


def precision_recall_fscore_support(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = None,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
    beta: float = 1.0,
    **keywords: Unpack[Keywords],
) -> tuple[Any, Any, Any, Any]:
    """Precision, recall, F-beta and the number of gold entities: averaged, or as arrays by sorted label."""
    return _figures(_count(y_true, y_pred, keywords), average, warn_for, keywords.get("zero_division", "warn"), beta)


def f1_score(y_true: Any, y_pred: Any, *, average: str | None = "micro", **keywords: Unpack[Keywords]) -> Any:
    """Entity F1. `mode="strict"` discards entities that are invalid in the `scheme`, or in the gold's."""
    return _figures(_count(y_true, y_pred, keywords), average, ["f-score"], keywords.get("zero_division", "warn"))[2]


def precision_score(y_true: Any, y_pred: Any, *, average: str | None = "micro", **keywords: Unpack[Keywords]) -> Any:
    """Entity precision; the arguments are those of `f1_score`."""
    return _figures(_count(y_true, y_pred, keywords), average, ["precision"], keywords.get("zero_division", "warn"))[0]


def recall_score(y_true: Any, y_pred: Any, *, average: str | None = "micro", **keywords: Unpack[Keywords]) -> Any:
    """Entity recall; the arguments are those of `f1_score`."""
    return _figures(_count(y_true, y_pred, keywords), average, ["recall"], keywords.get("zero_division", "warn"))[1]


def get_entities(seq: Any, suffix: bool = False) -> list[tuple[str, int, int]]:
    """Each entity's label, first token and last token. Sentences are counted on, with one place between each two."""
    tags = tags_from_strings(sentences_of(seq, "tags"), "tags")
    starts, ends, codes, labels = Decoded(tags, suffix or None).chunks
    shift = tags.bounds.searchsorted(starts, "right") - 1
    return list(zip(map(labels.__getitem__, codes.tolist()), (starts + shift).tolist(), (ends + shift - 1).tolist()))


def accuracy_score(
    y_true: Any, y_pred: Any, *, id2label: LabelNames | None = None, ignore_index: int = IGNORE_INDEX
) -> float:
    """The share of tokens whose two tags are the same."""
    agreeing, total = token_agreement(y_true, y_pred, id2label, ignore_index)
    return agreeing / total if total else 0.0


def performance_measure(y_true: Any, y_pred: Any, **keywords: Unpack[Keywords]) -> dict[str, int]:
    """Counts of tokens, not entities, as in seqeval. `haremeval.score(…).confusion` counts entities."""
    gold, run = _tags(y_true, y_pred, keywords)
    either = len(np.union1d(gold.positions, run.positions))
    neither = int(gold.bounds[-1]) - either
    same = gold.agreement(run) - neither
    return {"TP": same, "FP": len(run.positions) - same, "FN": either - len(run.positions), "TN": neither}


def classification_report(
    y_true: Any,
    y_pred: Any,
    digits: int = 2,
    suffix: bool = False,
    output_dict: bool = False,
    mode: str | None = None,
    sample_weight: Sequence[float] | None = None,
    zero_division: str | float = "warn",
    scheme: Any = None,
    *,
    id2label: LabelNames | None = None,
    ignore_index: int = IGNORE_INDEX,
) -> Any:
    """A row for each label and each average, as text or as a dictionary that JSON accepts."""
    keywords = Keywords(
        suffix=suffix,
        mode=mode,
        scheme=scheme,
        sample_weight=sample_weight,
        id2label=id2label,
        ignore_index=ignore_index,
    )
    counts = _count(y_true, y_pred, keywords)
    by_label = _figures(counts, None, ("precision", "recall"), zero_division)
    labels = dict(zip(counts, zip(*(column.tolist() for column in by_label))))
    averages = {f"{name} avg": _figures(counts, name, (), zero_division) for name in _AVERAGES}
    if output_dict:
        return {name: dict(zip(_COLUMNS, (*map(float, row[:3]), row[3]))) for name, row in (labels | averages).items()}
    width = max(digits, *map(len, [*labels, *averages]))

    def block(rows: dict[str, Any]) -> str:
        return "".join(
            f"{name:>{width}} {''.join(f' {value:>9.{digits}f}' for value in row[:3])} {row[3]:>9.10g}\n"
            for name, row in rows.items()
        )

    return f"{'':>{width}} {''.join(f' {name:>9}' for name in _COLUMNS)}\n\n{block(labels)}\n{block(averages)}"
