"""In place of `seqeval.scheme`. A scheme is its name; seqeval's own classes are accepted too."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from haremeval.errors import InputError
from haremeval.tags.decoder import Decoded, Tags
from haremeval.tags.lists import sentences_of, tags_from_strings
from haremeval.tags.schemes import parse_scheme

IO = "IO"
IOB1 = "IOB1"
IOB2 = "IOB2"
IOE1 = "IOE1"
IOE2 = "IOE2"
IOBES = "IOBES"
BILOU = "BILOU"
BMES = "BMES"


def scheme_name(scheme: Any) -> str:
    return parse_scheme(getattr(scheme, "__name__", scheme))


class Entity(NamedTuple):
    """`end` is exclusive."""

    sent_id: int | None
    start: int
    end: int
    tag: str

    def __repr__(self) -> str:
        return f"({self.sent_id}, {self.tag}, {self.start}, {self.end})"

    def to_tuple(self) -> tuple[int | None, str, int, int]:
        return self.sent_id, self.tag, self.start, self.end


def _tags(sequences: Any, suffix: bool, delimiter: str) -> Tags:
    tags = tags_from_strings(sentences_of(sequences, "tags"), "tags")
    names = [
        name if len(name) > 1 else f"_{delimiter}{name}" if suffix else f"{name}{delimiter}_" for name in tags.names
    ]
    return tags.renamed(["-".join(name.rsplit(delimiter, 1) if suffix else name.split(delimiter, 1)) for name in names])


class Entities:
    """`entities` has, for each sentence, those that are valid in the scheme."""

    def __init__(self, sequences: Any, scheme: Any, suffix: bool = False, delimiter: str = "-") -> None:
        tags, name = _tags(sequences, suffix, delimiter), scheme_name(scheme)
        decoded = Decoded(tags, suffix or None)
        if foreign := decoded.prefixes_beside(name):
            raise InputError(f"the scheme {name} has no prefix {', '.join(sorted(foreign))}", "tags")
        starts, ends, codes, labels = decoded.chunks.only(decoded.valid(name))
        rows = tags.bounds.searchsorted(starts, "right") - 1
        origins = tags.bounds[rows]
        self.entities: list[list[Entity]] = [[] for _ in tags.bounds[1:]]
        for row, start, end, code in zip(*(each.tolist() for each in (rows, starts - origins, ends - origins, codes))):
            self.entities[row].append(Entity(row, start, end, labels[code]))

    def filter(self, tag_name: str) -> set[Entity]:
        return {entity for entity in chain(*self.entities) if entity.tag == tag_name}

    @property
    def unique_tags(self) -> set[str]:
        return {entity.tag for entity in chain(*self.entities)}


class Tokens:
    """One sentence's tags."""

    def __init__(
        self, tokens: Sequence[str], scheme: Any, suffix: bool = False, delimiter: str = "-", sent_id: int | None = None
    ) -> None:
        self.tokens, self.sent_id, self._reading = tokens, sent_id, (scheme, suffix, delimiter)

    @property
    def entities(self) -> list[Entity]:
        found = Entities([self.tokens], *self._reading).entities[0]
        return [entity._replace(sent_id=self.sent_id) for entity in found]


def auto_detect(sequences: Any, suffix: bool = False, delimiter: str = "-") -> str:
    """The scheme in which the fewest of these tags' entities are invalid."""
    return Decoded(_tags(sequences, suffix, delimiter), suffix or None).best_scheme()
