"""Tags that belong to no scheme: `X`, `[SEP]`, the digit `0`, and several tags on one token."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from haremeval.model.tagset import fold
from haremeval.tags.decoder import Tags, split_tags, tags_at
from haremeval.tags.schemes import has_affix, is_outside, is_padding


class GoldTags(NamedTuple):
    """What a run's tags are read against. `scheme` is None where the gold did not come as tags."""

    labels: Collection[str]
    scheme: str | None = None
    has_prefixes: bool = True


@lru_cache(maxsize=256)
def strays_among(names: tuple[str, ...], suffix: bool | None) -> frozenset[str]:
    """The tags that have no prefix where others do."""
    parts = dict(zip(names, split_tags(names, suffix)))
    bare = frozenset(name for name, (prefix, _) in parts.items() if not prefix and not is_outside(name))
    return bare if any(prefix for prefix, _ in parts.values()) else frozenset()


def run_strays(names: tuple[str, ...], suffix: bool | None, gold: GoldTags) -> set[str]:
    """A run's tags that mark no entity. A label of the gold is never one."""
    strays = {*strays_among(names, suffix), *filter(is_padding, names)}
    if "0" in names and (gold.has_prefixes or len(names) == 1):
        strays.add("0")
    labels = set(map(fold, gold.labels)) if strays else set()
    return {name for name in strays if fold(name) not in labels}


def _stack(tag: str) -> list[str]:
    parts = re.split(r"[|+]", tag)
    is_stack = len(parts) > 1 and all(has_affix(part) or is_outside(part) for part in parts)
    return [part for part in parts if not is_outside(part)] if is_stack else [tag]


def unstacked(tags: Tags) -> list[Tags]:
    """Tags such as `I-ORG|B-LOC` as layers, outer first. An entity stays in the layer where it began."""
    if not any("|" in name or "+" in name for name in tags.names):
        return [tags]
    stacks = {name: _stack(name) for name in tags.names}
    if all(stack == [name] for name, stack in stacks.items()):
        return [tags]
    names = tuple(dict.fromkeys(tag for stack in stacks.values() for tag in stack))
    parts = dict(zip(names, split_tags(names)))
    layers: list[dict[int, str]] = [{} for _ in range(max(1, *map(len, stacks.values())))]

    def continues(layer: dict[int, str], position: int, tag: str) -> bool:
        prefix, label = parts.get(layer.get(position - 1, ""), ("S", ""))
        return prefix in "BIM" and parts[tag][0] in "IMEL" and label == parts[tag][1]

    for position, name in tags.by_position().items():
        opening = []
        for tag in stacks[name]:
            home = next((each for each in layers if position not in each and continues(each, position, tag)), None)
            if home is None:
                opening.append(tag)
            else:
                home[position] = tag
        for tag, layer in zip(opening, [each for each in layers if position not in each]):
            layer[position] = tag
    return [tags_at(layer, tags.bounds) for layer in layers]


@lru_cache(maxsize=256)
def are_plain(names: tuple[str, ...], suffix: bool | None) -> bool:
    """Whether each is one tag that means the same in a gold and in a run."""
    return not strays_among(names, suffix) and not any(
        is_padding(name) or name == "0" or len(_stack(name)) != 1 for name in names
    )


def with_labels_continued(tags: Tags) -> Tags:
    """Some taggers name the label on an entity's first tag alone, as in `B-PER I I`."""
    if "I" not in tags.names or not any(name.startswith("B-") for name in tags.names):
        return tags
    found = tags.by_position()
    for position, tag in found.items():
        if tag == "I" and found.get(position - 1, "")[:2] in ("B-", "I-"):
            found[position] = f"I-{found[position - 1][2:]}"
    return tags_at(found, tags.bounds)
