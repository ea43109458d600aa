"""What is worth saying about a collection's labels and IDs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from haremeval.errors import InputError, nearest
from haremeval.formats.options import Role
from haremeval.model.document import Collection, Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.model.notices import Kind, Notice

_ENOUGH_TO_TELL = 10


def count_labels(entities: Sequence[Entity]) -> Counter[Labels]:
    return Counter(map(attrgetter("labels"), entities))


def outside_tagset(unknown: set[str], *, is_own: bool, role: Role) -> str:
    names = ", ".join(name[:40] for name in sorted(unknown)[:12]) + ", …" * (len(unknown) > 12)
    problem = "a label is not in the gold" if is_own else "a category is not in the tagset"
    return problem + f" ({names})" * (len(unknown) > 1) + " (see --map)" * (role == "run")


def label_notices(
    written: Counter[Labels], entities: Iterable[Entity], labeller: Labeller, file: str, role: Role
) -> list[Notice]:
    """`written` counts the labels of `entities`, which are gone through only if there is something to say."""
    tagset = labeller.tagset
    if not written:
        return [Notice(f"the {role} marks no entity", file, topic="no entity")]
    if not tagset.tree:
        # A blind test file has no labels to hold a run's to.
        return []
    unknown = {label[0] for labels in written for label in labeller.resolved[labels]} - tagset.tree.keys()
    outside = outside_tagset(unknown, is_own=tagset.own, role=role)
    kinds: tuple[Kind, Kind] = ("warning", "note") if role == "run" else ("quirk", "quirk")
    problems: dict[Labels, list[tuple[str, str, Kind]]] = {}
    for labels in written:
        for label in labeller.resolved[labels]:
            if label[0] not in tagset.tree:
                problems.setdefault(labels, []).append((outside, label[0], kinds[0]))
            elif tagset.cut(label) != label:
                problems.setdefault(labels, []).append(("a label is cut back to the tagset", "/".join(label), kinds[1]))
    notices = [
        Notice(
            problem, file, entity.line, detail, 1, kind, "unknown label" if problem is outside and role == "run" else ""
        )
        for entity in (entities if problems else ())
        if entity.labels in problems
        for problem, detail, kind in problems[entity.labels]
    ]
    if short := labeller.short_names(written):
        pairs = ", ".join(f"{name} as {category}" for name, category in short.items())
        notices.append(
            Notice("short labels are read as HAREM categories", file, 0, pairs, kind="note", topic="short labels")
        )
    return notices


def refuse_other_tagset(written: Counter[Labels], entities: Iterable[Entity], labeller: Labeller, file: str) -> None:
    """A run was made for another tagset if most of its categories are not HAREM's, or none is its gold's own."""
    tree = labeller.tagset.tree
    categories: Counter[str] = Counter()
    for labels, times in written.items():
        for label in labeller.resolved[labels]:
            categories[label[0]] += times
    unknown = [name for name, _ in categories.most_common() if name not in tree]
    strange = sum(categories[name] for name in unknown)
    if labeller.tagset.own and (strange < max(categories.total(), _ENOUGH_TO_TELL) or not tree):
        return
    if 2 * strange <= categories.total():
        return
    line = next(e.line for e in entities if any(label[0] in unknown for label in labeller.resolved[e.labels]))
    suggestion = ",".join(f"{name[:40]}={nearest(name, tree) or 'CATEGORY'}" for name in unknown[:6])
    problem = f"most of its categories are not in the gold's tagset ({', '.join(list(tree)[:20])})"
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
                yield Notice(
                    "an entity ID repeats in its document", collection.name, entity.line, identifier, kind="quirk"
                )
            seen.add(identifier)
