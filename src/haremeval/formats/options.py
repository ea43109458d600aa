"""How to read an input."""

from typing import Literal, NamedTuple

from haremeval.errors import choose

READABLE = ("xml", "sgml", "conll", "json")
SCHEMES = ("IOB2", "IOBES", "BILOU", "BMES", "IOE2", "IO", "IOB1", "IOE1")
REPAIRS = ("conlleval", "discard", "error")

Role = Literal["gold", "run"]


def parse_scheme(name: str) -> str:
    synonyms = {"BIO": "IOB2", "BIOES": "IOBES", "BILUO": "BILOU"}
    return choose("scheme", synonyms.get(str(name).upper(), name), SCHEMES)


class ReadOptions(NamedTuple):
    role: Role = "run"
    """Which side to take from a file that holds both."""
    format: str | None = None
    encodings: tuple[str, ...] = ()
    column: int | str | None = None
    """The CoNLL column of the tags, from 1 or by its heading; or their JSON key."""
    tag_names: tuple[str, ...] = ()
    """The tags that the numbers 0, 1, 2… stand for."""
    scheme: str | None = None
    repair: str = "conlleval"
