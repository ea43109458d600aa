"""What aligning yields: the run's entities as spans of the gold's text."""

from typing import NamedTuple

from haremeval.align.gold import Gold
from haremeval.errors import InputError, excerpt
from haremeval.model.document import UNPLACED, Collection, Document, Entity
from haremeval.model.notices import Notice
from haremeval.text.positions import Span


class Marks(NamedTuple):
    """A run's entities in one gold document, and their ink spans there.

    An entity that did not align is *adrift*: its start is roughly where it belongs, and its end is the
    negative key of its wording in `Alignment.adrift`, so that it matches and overlaps nothing.
    """

    spans: list[Span]
    entities: list[Entity]


class Coverage(NamedTuple):
    """How well the texts line up. Shares are of characters other than white space."""

    gold_documents: int
    paired_documents: int
    run_aligned: float = 1.0
    """The share of the run's paired text that is in the gold."""
    gold_aligned: float = 1.0
    """The share of the gold's text that is in the run."""


class Alignment:
    def __init__(self, gold: Gold, run: Collection) -> None:
        self.gold = gold
        self.run = run
        self.marks = [Marks([], []) for _ in gold.documents]
        """For each gold document."""
        self.adrift: dict[int, str] = {}
        self.notices: list[Notice] = []
        self.coverage = Coverage(len(gold.documents), len(gold.documents))
        self._adrift_keys: dict[object, int] = {}

    def set_adrift(self, key: object, near: int, document: Document, entity: Entity) -> Span:
        """The span for an entity that did not align. Entities with the same key get the same span."""
        wording = document.wording(entity)
        if entity.start != UNPLACED:
            self.note(
                "an entity's words do not align with the gold, so it is spurious",
                entity.line,
                excerpt(wording),
            )
        index = self._adrift_keys.setdefault(key, -1 - len(self._adrift_keys))
        self.adrift[index] = wording
        return near, index

    def wording(self, index: int, span: Span) -> str:
        """The words of an ink span in a gold document, or of a run entity that is adrift."""
        if span[1] < 0:
            return self.adrift[span[1]]
        gold = self.gold.documents[index]
        start, end = gold.raw_span(span)
        return " ".join(gold.document.text[start:end].split()) if gold.document.has_text else f"{start}–{end}"

    def note(self, problem: str, line: int = 0, detail: str = "") -> None:
        self.notices.append(Notice(problem, self.run.name, line, detail))

    def refuse(self, reason: str, line: int) -> InputError:
        problem = f"its text is not that of the gold {self.gold.collection.name}: {reason}"
        return InputError(problem, self.run.name, line)

    def keep_only(self, gold: Gold, indices: list[int]) -> None:
        """Narrow to a part of the gold, whose documents had these indices."""
        self.gold = gold
        self.marks = [self.marks[index] for index in indices]
