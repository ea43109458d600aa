"""The entities of one JSON record: spans with offsets, or mentions without."""

from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats import json_keys as keys
from haremeval.formats.json_keys import first_key, lower_keys
from haremeval.model.document import UNPLACED, Entity, Labels
from haremeval.model.labels import HAREM_CATEGORIES, is_category, parse_labels
from haremeval.model.tagset import fold

_OUTSIDE = (("O",),)
_DEEPER = frozenset(["type", "tipo", "subtype", "subtipo"])


class EntityReader:
    """Reads the entities of a file, one record at a time; `line` is the current record's."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.line = 0
        self._labels: dict[str, Labels] = {}

    def error(self, problem: str) -> InputError:
        return InputError(problem, self.file, self.line)

    def read(self, items: Any) -> list[Entity]:
        if isinstance(items, dict):
            inner = first_key(items, keys.MARKS, list | dict)
            items = items[inner] if inner else items
            items = self._ungroup(items) if isinstance(items, dict) else items
        if not isinstance(items, list):
            raise self.error(f"expected a list of entities, found {excerpt(items)}")
        if items and all(isinstance(item, dict) and "entity" in item and "index" in item for item in items):
            return self._join_pieces(items)
        return [entity for entity in map(self._entity, items) if entity.labels != _OUTSIDE]

    def _ungroup(self, groups: dict[str, Any]) -> list[Any]:
        """`{"PESSOA": ["Ana"]}` or `{"Ana": "PESSOA"}` as a list."""
        items = []
        # Keys that are mentions come in the text's order; the order of labels means nothing.
        by_label = not any(isinstance(value, str) for value in groups.values())
        for key, value in sorted(groups.items(), key=lambda group: str(group[0]) * by_label):
            if isinstance(value, str):
                items.append([value, key] if is_category(key) else [key, value])
            elif isinstance(value, list):
                items += [self._labelled(item, key) for item in value]
            elif value is not None:
                raise self.error(f"expected a list of entities under {excerpt(key)}, found {excerpt(value)}")
        return items

    @staticmethod
    def _labelled(item: Any, label: str) -> Any:
        if isinstance(item, dict):
            return {"label": label, **item}
        return [*item, label] if isinstance(item, list) else [item, label]

    def _entity(self, item: Any) -> Entity:
        if isinstance(item, str):
            item = {"text": item, "labels": []}
        elif isinstance(item, list | tuple):
            shape = "".join("s" if isinstance(part, str) else "n" for part in item[:5])
            names = {"nns": "start end label", "ss": "text label", "nnss": "start end label text"}
            names |= {"snn": "label start end", "snns": "text start end label", "nn": "start end"}
            item = dict(zip(names[shape].split(), item)) if shape in names else item
        if not isinstance(item, dict):
            raise self.error(f"expected an entity, such as [start, end, label]; found {excerpt(item)}")
        fields = lower_keys(item)
        start, end = self._offset(fields, keys.START), self._offset(fields, keys.END)
        mention_key, label_key = first_key(fields, keys.MENTION, str), first_key(fields, keys.LABEL)
        # `entity` is a label to Hugging Face and a mention to language models.
        if isinstance(fields.get("entity"), str):
            mention_key, label_key = (
                (mention_key or "entity", label_key) if label_key else (mention_key, "entity")
            )
        mention = fields[mention_key] if mention_key else None
        if start is None and end is None and mention and mention.strip():
            start = end = UNPLACED
        elif start is None or end is None:
            raise self.error(f"an entity needs start and end offsets, or its text; found {excerpt(item)}")
        elif not 0 <= start <= end < 2**48 or (start == end and "labels" not in fields):
            raise self.error(f"the offsets {start}, {end} mark no text (ends are exclusive): {excerpt(item)}")
        elif mention and mention_key == "word":
            # A pipeline rebuilds `word` from its vocabulary, so it may not be the text's own wording.
            mention = None if "[UNK]" in mention or "<unk>" in mention else mention
        if label_key is None and (unread := [key for key in fields if key not in keys.ENTITY_KEYS]):
            raise self.error(f"an entity has no 'label'; is it under {excerpt(unread[0])}?")
        return Entity(
            start, end, self._read_labels(fields, label_key), self.line, self._attributes(fields), mention
        )

    def _offset(self, fields: dict[str, Any], names: tuple[str, ...]) -> int | None:
        key = first_key(fields, names)
        value = fields[key] if key else None
        if value is None or type(value) is int:
            return value
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
            return int(value)
        if hasattr(value, "__index__") and not isinstance(value, bool):
            return int(value)
        raise self.error(f"the offset {excerpt(value)} is not a whole number")

    def _read_labels(self, fields: dict[str, Any], key: str | None) -> Labels:
        value = fields[key] if key else []
        if not _DEEPER.isdisjoint(fields) and isinstance(value, str) and "|" not in value:
            deeper = [first_key(fields, names, str) for names in [("type", "tipo"), ("subtype", "subtipo")]]
            names = [
                fields[name] for name in deeper if name and name != key and fields[name] not in ("", value)
            ]
            if names and (key in ("category", "categ", "categoria") or fold(value) in HAREM_CATEGORIES):
                value = [[value, *names]]
        labels: list[tuple[str, ...]] = []
        for label in value if isinstance(value, list) else [value]:
            if isinstance(label, str):
                if label not in self._labels:
                    self._labels[label] = parse_labels(label)
                labels += self._labels[label]
            elif (
                isinstance(label, list)
                and 0 < len(label) <= 3
                and all(n and isinstance(n, str) for n in label)
            ):
                labels.append(tuple(label))
            else:
                raise self.error(f"the label {excerpt(label)} is not a name")
        return tuple(dict.fromkeys(labels))

    def _attributes(self, fields: dict[str, Any]) -> dict[str, str]:
        given = fields.get("attributes")
        attributes = {key: fields[key] for key in _HAREM_ATTRIBUTES if key in fields}
        if isinstance(given, dict):
            attributes |= given
        return {key.upper(): str(value) for key, value in attributes.items() if value is not None}

    def _join_pieces(self, items: list[dict[str, Any]]) -> list[Entity]:
        """A Hugging Face pipeline without aggregation gives one tagged word piece at a time."""
        import numpy as np

        from haremeval.formats.tags import Decoded, Tags

        pieces = [self._entity(item) for item in items]
        indices = [self._offset(item, ("index",)) or 0 for item in items]
        tags = [str(item["entity"]) for item in items]
        gaps = [1 if b - a == 1 else 2 for a, b in zip([0, *indices], indices)]
        positions = np.cumsum(gaps)
        names = tuple(dict.fromkeys(tags))
        codes = np.array(list(map(names.index, tags)))
        chunks = Decoded(Tags(positions, codes, names, np.array([0, positions[-1] + 1]))).chunks
        at = dict(zip(positions.tolist(), pieces))
        if any(piece.start == UNPLACED for piece in pieces):
            raise self.error("word pieces need their offsets; run the pipeline with a fast tokenizer")
        return [
            Entity(at[start].start, at[end - 1].end, parse_labels(chunks.labels[code]), self.line)
            for start, end, code in zip(chunks.starts.tolist(), chunks.ends.tolist(), chunks.codes.tolist())
        ]


_HAREM_ATTRIBUTES = ("id", "corel", "tiporel", "tempo_ref", "sentido", "val_delta", "val_norm")
