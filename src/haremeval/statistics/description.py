"""What a collection holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from haremeval.measures.catalog import MEASURES
from haremeval.model.document import Collection
from haremeval.model.labels import LEVELS, NO_LABEL, Labeller


class Description(NamedTuple):
    """Entities are counted as written: those of every ALT reading and omitted stretch too."""

    file: str
    format: str
    tagset: str
    counts: Mapping[str, int]
    labels: Mapping[str, int]
    """A vague entity counts once under each of its labels."""
    tracks: Mapping[str, Mapping[str, int]]
    """The annotations of each track that has any: TEMPO attributes, declared relations."""
    layout: str = ""
    warnings: Sequence[str] = ()


def describe(collection: Collection, labeller: Labeller, level: str) -> Description:
    documents, depth = collection.documents, LEVELS.index(level) + 1
    written = Counter(entity.labels for document in documents for entity in document.all_entities())
    alts = [alt for document in documents for alt in document.all_alts()]
    counts = {
        "sentences" if collection.of_sentences else "documents": len(documents),
        "words": sum(len(document.text.split()) for document in documents),
        "entities": written.total(),
        "vague": sum(times for labels, times in written.items() if len(labels) > 1),
        "bare": written[()],
        "alt": len(alts),
        "alt_readings": sum(len(alt.readings) for alt in alts),
        "omitted": sum(len(document.omitted) for document in documents),
        "omitted_entities": sum(len(document.omitted_entities()) for document in documents),
    }
    labels: Counter[str] = Counter()
    for each, times in written.items():
        names = ["/".join(label[:depth]) for label in labeller.resolved[each]]
        labels.update(dict.fromkeys(names or [NO_LABEL], times))
    surveys = {name: m.track().survey(collection, labeller).counts for name, m in MEASURES.items() if m.track}
    tracks = {name: dict(Counter(found).most_common()) for name, found in surveys.items() if found}
    return Description(
        collection.name,
        collection.format,
        labeller.tagset.name,
        counts,
        dict(labels.most_common()),
        tracks,
        collection.origin.layout,
    )
