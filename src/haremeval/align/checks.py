"""What is worth saying about a collection's labels and IDs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from haremeval.errors import InputError, nearest
from haremeval.model.document import Collection, Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.model.notices import Notice

LABEL_CUT = "a label is cut back to the tagset"
REPEATED_ID = "an entity ID repeats in its document"


def count_labels(entities: Sequence[Entity]) -> Counter[Labels]:
    return Counter(map(attrgetter("labels"), entities))


def label_notices(
    written: Counter[Labels], entities: Iterable[Entity], labeller: Labeller, file: str
) -> list[Notice]:
    """`written` counts the labels of `entities`, which are gone through only if there is something to say."""
    tagset = labeller.tagset
    outside = "a label is not in the gold" if tagset.own else "a category is not in the tagset"
    problems: dict[Labels, list[tuple[str, str]]] = {}
    for labels in written:
        for label in labeller.resolved[labels]:
            if label[0] not in tagset.tree:
                problems.setdefault(labels, []).append((outside, label[0]))
            elif tagset.cut(label) != label:
                problems.setdefault(labels, []).append((LABEL_CUT, "/".join(label)))
    notices = [
        Notice(problem, file, entity.line, detail, routine=problem == LABEL_CUT)
        for entity in (entities if problems else ())
        if entity.labels in problems
        for problem, detail in problems[entity.labels]
    ]
    if short := labeller.short_names(written):
        pairs = ", ".join(f"{name} as {category}" for name, category in short.items())
        notices.append(Notice("short labels are read as HAREM categories", file, 0, pairs, routine=True))
    return notices


def refuse_other_tagset(
    written: Counter[Labels], entities: Iterable[Entity], labeller: Labeller, file: str
) -> None:
    """A run in which most categories are unknown was made for another tagset."""
    tree = labeller.tagset.tree
    categories: Counter[str] = Counter()
    for labels, times in written.items():
        for label in labeller.resolved[labels]:
            categories[label[0]] += times
    unknown = [name for name, _ in categories.most_common() if name not in tree]
    if labeller.tagset.own or 2 * sum(categories[name] for name in unknown) <= categories.total():
        return
    line = next(e.line for e in entities if any(label[0] in unknown for label in labeller.resolved[e.labels]))
    suggestion = ",".join(f"{name[:40]}={nearest(name, tree) or 'CATEGORY'}" for name in unknown[:6])
    problem = f"most of its categories are not in the gold's tagset ({', '.join(tree)})"
    raise InputError(f"{problem}; try --map {suggestion}", file, line)


def repeated_ids(collection: Collection) -> Iterator[Notice]:
    for document in collection.documents:
        entities = document.all_entities()
        identifiers = [entity.attributes.get("ID") for entity in entities]
        distinct = set(identifiers)
        if len(distinct) == len(identifiers) or distinct == {None}:
            continue
        seen = set()
        for entity, identifier in sorted(zip(entities, identifiers), key=lambda pair: pair[0].line):
            if identifier and identifier in seen:
                yield Notice(REPEATED_ID, collection.name, entity.line, identifier, routine=True)
            seen.add(identifier)
