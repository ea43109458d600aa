"""Splitting any score by document, by a document's metadata, or by entity length."""

from collections.abc import Iterable, Iterator, Sequence

from haremeval.align.placement import Alignment
from haremeval.errors import InputError, UsageError, unknown
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import Evaluation, tidy
from haremeval.measures.explanation import document_name
from haremeval.model.document import Document
from haremeval.statistics.seen import SEEN, UNSEEN, Training

_SYNONYMS = {"genero": "genre", "tipo_texto": "genre", "variante": "variety", "origem": "variety"}
_UNKNOWN = "(unknown)"
_LONGEST = 5

_Part = tuple[str, float, tuple[float, ...]]
"""A slice, a weight, and the amounts that go there."""


def slice_key(by: str, documents: Iterable[Document], has_training: bool) -> str:
    """The metadata field, or `document` or `length`, that a name means."""
    if by.lower() in (SEEN, UNSEEN) and has_training:
        return SEEN
    fields = {field for document in documents for field in document.metadata}
    known = {name.lower(): name for name in ("document", "length", *sorted(fields))}
    key = by if by in fields else known.get(by.lower()) or known.get(_SYNONYMS.get(by.lower(), ""))
    if key is None:
        if by.lower() in (SEEN, UNSEEN):
            raise UsageError("--by seen needs the training data: --train FILE")
        error = unknown("slice", by, known.values())
        raise type(error)(f"{error} (--metadata FILE adds fields)")
    return key


def sliced(
    alignment: Alignment, evaluation: Evaluation, key: str, training: Training | None
) -> dict[str, dict[str, Counts]]:
    """For each slice, the counts of each score. The slices add up to the total."""
    documents = alignment.gold.collection.documents
    if key == "length":
        names: Sequence[str] = []
        parts = _by_length(alignment, evaluation)
    elif key == SEEN and training:
        names, parts = [SEEN, UNSEEN], _by_training(alignment, evaluation, training)
    else:
        if key == "document":
            names = [document_name(alignment, index) for index in range(len(documents))]
        else:
            names = [document.metadata.get(key) or _UNKNOWN for document in documents]
        parts = ((names[i], weight, v.amounts) for v, weight, each in evaluation.entries() for i in each)
    width = 3 * len(evaluation.score_names)
    sums = {name: [0.0] * width for name in names}
    for name, weight, amounts in parts:
        sums[name] = [old + weight * amount for old, amount in zip(sums.get(name) or [0] * width, amounts)]
    return {
        name: {
            score: Counts(*map(tidy, sums[name][3 * index : 3 * index + 3]))
            for index, score in enumerate(evaluation.score_names)
        }
        for name in (sums if key == "document" else sorted(sums))
    }


def _by_training(alignment: Alignment, evaluation: Evaluation, training: Training) -> Iterator[_Part]:
    """By the wording of the gold's entity, or else of the run's."""
    for document in alignment.gold.collection.documents:
        if not document.has_text:
            raise InputError("--by seen needs the gold's text", alignment.gold.collection.name, document.line)
    for index, span, valuation, weight in evaluation.located():
        ink = alignment.adrift[span[1]] if span[1] < 0 else alignment.gold.documents[index].text.ink[span[0] : span[1]]
        yield training.slice_of(ink), weight, valuation.amounts


def _by_length(alignment: Alignment, evaluation: Evaluation) -> Iterator[_Part]:
    """In words, of the gold's entity or else the run's; a relation goes by its source."""
    for document, span, valuation, weight in evaluation.located():
        if alignment.gold.documents[document].document.has_text:
            length, unit = len(alignment.wording(document, span).split()), "word"
        else:
            length, unit = span[1] - span[0], "position"
        name = f"{_LONGEST}+ {unit}s" if length >= _LONGEST else f"{length} {unit}{'s' * (length != 1)}"
        yield name, weight, valuation.amounts
