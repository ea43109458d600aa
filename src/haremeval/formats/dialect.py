"""What a dialect is, and what reading by one yields."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from haremeval.formats.options import ReadOptions, Role
from haremeval.model.document import Collection

if TYPE_CHECKING:
    from haremeval.tags.tagged import Tagged

Marked: TypeAlias = "Collection | Tagged"
"""A gold or a run as read: documents, or tags that are not yet decoded."""
Material = TypeVar("Material")


class Content(NamedTuple):
    """`data` is the file's bytes, for a parser that is quicker on those. It is empty where an encoding was named."""

    name: str
    text: str
    data: bytes = b""


class Rank(IntEnum):
    """How likely a field or column is to be the one to score, going by its name and the dialect."""

    USUAL = 0
    UNKNOWN = 1
    ASIDE = 2
    """Named as something else, such as `pos`. Its content may still show it to be an answer."""
    LAYER = 3
    """Known to the dialect as another layer of the same annotation, and read only when asked for."""


class Layer(NamedTuple):
    """A field or column that may hold entities. `keys` are what an option may call it, in lower case."""

    name: str
    keys: tuple[str, ...]
    read: Callable[[ReadOptions], Marked]
    rank: Rank = Rank.USUAL
    side: Role | None = None
    values: Callable[[], Iterable[object]] = tuple
    """As written, for telling that two files hold it unchanged."""


class Parsed(NamedTuple):
    """A file, with every field accounted for.

    Attributes:
        in_columns: whether its layers are known by their place, as in CoNLL, and not by a name.
        has_known_layers: whether its dialect fixes what each layer is, so that a gold's and a run's correspond.
        fields: the values of the fields that are no layer, text or ID.
    """

    name: str
    layers: Sequence[Layer]
    in_columns: bool = False
    fields: Mapping[str, Sequence[object]] = {}
    has_known_layers: bool = False


def once(read: Callable[[ReadOptions], Marked]) -> Callable[[ReadOptions], Marked]:
    """For a layer that reads the same for a gold and a run, but for the names of its tags."""
    found: dict[tuple[str, ...], Marked] = {}

    def cached(options: ReadOptions) -> Marked:
        if options.tag_names not in found:
            found[options.tag_names] = read(options)
        return found[options.tag_names]

    return cached


def one_layer(name: str, read: Callable[[ReadOptions], Marked]) -> Parsed:
    return Parsed(name, [Layer("its entities", (), read)])


class Dialect(NamedTuple, Generic[Material]):
    """One entry of the registry. `Material` is what its family makes of a file's text.

    Attributes:
        title: what a user would call such a file; the manual lists it.
        sample: files, by name, that mark `Ana Sousa` as PER and `Évora` as LOC in `Ana Sousa vive em Évora .`
            One name is a file, and several are a folder.
        recognises: None for the dialect that takes whatever the rest of its family leave.
        in_parts: whether no record or sentence bears on another, but by its ID, so that a file can be read in shards.
    """

    name: str
    title: str
    sample: Mapping[str, str]
    recognises: Callable[[Material], object] | None
    read: Callable[[Material], Parsed]
    in_parts: bool = False
