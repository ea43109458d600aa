"""Telling, in pairs such as `["PER", "Ana"]`, the mention from its label."""

import re
from itertools import islice

from haremeval.model.document import UNPLACED, Collection, Entity
from haremeval.model.labels import is_category, parse_labels

_EITHER_WAY = {"": "either way"}
_SAMPLE = 300


def either_way(first: str, second: str, line: int) -> Entity:
    """A mention whose wording and label may yet change places."""
    return Entity(UNPLACED, UNPLACED, ((second,),), line, _EITHER_WAY, first)


def oriented(collection: Collection) -> Collection:
    """The mention is the member that is in the text; with no text, the label is the one that repeats."""
    pairs = [
        (entity.mention or "", entity.labels[0][0], document.text)
        for document in collection.documents
        for entity in document.entities
        if entity.start == UNPLACED and entity.attributes == _EITHER_WAY
    ]
    if not pairs:
        return collection
    from haremeval.formats.replies.lists import says_nothing

    sample = list(islice(pairs, 0, None, len(pairs) // _SAMPLE + 1))

    def as_label(place: int) -> tuple[int, ...]:
        names = {pair[place] for pair in sample}
        in_text = sum(pair[place] in pair[2] for pair in sample)
        return -in_text, sum(map(is_category, names)), -len(names), sum(map(str.isupper, names))

    is_label_first = as_label(0) > as_label(1)

    def turned(entity: Entity) -> Entity:
        if entity.attributes != _EITHER_WAY:
            return entity
        mention, label = entity.mention or "", entity.labels[0][0]
        if is_label_first:
            mention, label = label, mention
        return Entity(UNPLACED, UNPLACED, parse_labels(label), entity.line, mention=mention)

    def meant(entity: Entity, text: str) -> list[Entity]:
        """What the text lacks may be a way to say `none`, or several names with commas between."""
        mention = (entity.mention or "").strip()
        if entity.start != UNPLACED or (mention and mention in text):
            return [entity]
        parts = re.split(r"\s*[,;]\s+", mention)
        if len(parts) > 1 and all(part in text for part in parts):
            return [entity._replace(mention=part) for part in parts]
        return [entity] if mention and not says_nothing(mention) else []

    return collection.changed(
        documents=[
            d._replace(entities=[e for each in d.entities for e in meant(turned(each), d.text)])
            for d in collection.documents
        ]
    )
