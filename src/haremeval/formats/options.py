"""How to read one input."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from haremeval.model.document import Counting

Role = Literal["gold", "run"]
IGNORE = "ignore"
"""The unit of offsets that are not to be used."""


class Spelling(NamedTuple):
    """How a file of columns departs from the usual, as conlleval's options tell it."""

    raw: bool = False
    outside: str = "O"
    delimiter: str | None = None


class ReadOptions(NamedTuple):
    role: Role
    format: str | None
    encodings: tuple[str, ...]
    columns: tuple[str, ...]
    """The columns or keys to read, by name or by number from 1."""
    offsets: Counting | None
    tag_names: tuple[str, ...]
    scheme: str | None
    repair: str
    spelling: Spelling = Spelling()
    may_be_blind: bool = False
    gold_labels: Collection[str] = ()
    """For a run: the labels that its gold uses."""

    @property
    def column_option(self) -> str:
        return f"--{self.role}-column"

    @property
    def offsets_option(self) -> str:
        return "--offsets" if self.role == "run" else "--gold-offsets"
