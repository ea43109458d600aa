"""What aligning yields: the run's entities as spans of the gold's text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from haremeval.align.gold import Gold
from haremeval.errors import InputError, excerpt
from haremeval.model.document import UNPLACED, Collection, Document, Entity
from haremeval.model.notices import Kind, Notice
from haremeval.text.positions import Span
from haremeval.text.spans import fragments

BY_ID, BY_POSITION, SAME_TEXT, SIMILAR_TEXT = RUNGS = "id", "position", "same text", "similar text"


class Marks(NamedTuple):
    """A run's entities in one gold document, and their ink spans there.

    An entity that did not align is *adrift*: its start is roughly where it belongs, and its end is the
    negative key of its wording in `Alignment.adrift`, so that it matches and overlaps nothing.
    """

    spans: list[Span]
    entities: list[Entity]


class Coverage(NamedTuple):
    """How well the texts line up. Shares are of characters other than white space.

    Attributes:
        run_aligned: the share of the run's paired text that is in the gold.
        gold_aligned: the share of the gold's text that is in the run.
        rungs: how many of the run's documents or sentences paired in each way.
    """

    gold_documents: int
    paired_documents: int
    run_aligned: float = 1.0
    gold_aligned: float = 1.0
    rungs: Mapping[str, int] = {}


class Alignment:
    """A run on the gold's text.

    Attributes:
        marks: for each gold document.
        mentions: the lists that had no offsets, by the ink span of the whole gold that each is about.
        paired: the gold documents that paired whole, by ID or by order.
        covered: the ink spans of the whole gold that the run has.
    """

    def __init__(self, gold: Gold, run: Collection, *, is_zeroed: bool = False) -> None:
        self.gold = gold
        self.run = run
        self.is_zeroed = is_zeroed
        self.marks = [Marks([], []) for _ in gold.documents]
        self.adrift: dict[int, str] = {}
        self.notices: list[Notice] = []
        self.failures = list(run.origin.failures)
        self.mentions: dict[Span, list[Entity]] = {}
        self.paired: set[int] = set()
        self.covered: list[Span] = []
        self.rungs: Counter[str] = Counter()
        self.run_size: float = 0
        self.run_lost = self.gold_lost = 0
        self.coverage = Coverage(len(gold.documents), len(gold.documents))
        self._adrift_keys: dict[object, int] = {}

    def add(self, index: int, span: Span, entity: Entity) -> None:
        self.marks[index].spans.append(span)
        self.marks[index].entities.append(entity)

    def set_adrift(self, key: object, index: int, near: int, wording: str, entity: Entity) -> None:
        """For an entity that did not align. Entities with the same key get the same span."""
        problem = "a mention is not in the text" if entity.start == UNPLACED else "an entity's words are not the gold's"
        self.note(f"{problem}, so it is spurious", entity.line, excerpt(wording), "note")
        number = self._adrift_keys.setdefault(key, -1 - len(self._adrift_keys))
        self.adrift[number] = wording
        self.add(index, (near, number), entity)

    def wording(self, index: int, span: Span) -> str:
        """The words of an ink span in a gold document, or of a run entity that is adrift."""
        if span[1] < 0:
            return self.adrift[span[1]]
        gold = self.gold.documents[index]
        if not gold.document.has_text:
            return f"{span[0]}–{span[1]}"
        return " … ".join(" ".join(gold.document.text[slice(*gold.raw_span(part))].split()) for part in fragments(span))

    def note(self, problem: str, line: int = 0, detail: str = "", kind: Kind = "warning") -> None:
        self.notices.append(Notice(problem, self.run.name, line, detail, kind=kind))

    def ignore(self, unit: str, line: int, detail: str) -> None:
        self.notices.append(
            Notice(f"a {unit} that the gold lacks is ignored", self.run.name, line, detail, topic="unpaired")
        )

    def refuse(self, reason: str, run: Document, gold_text: str) -> InputError:
        texts = f"it has {excerpt(run.text)} where the gold has {excerpt(gold_text)}"
        return InputError(
            f"its text is not that of the gold {self.gold.collection.name}: {reason}; {texts}", self.run.name, run.line
        )

    def on(self, gold: Gold, marks: Sequence[Marks]) -> "Alignment":
        """The same run against a part of the gold, or another form of it."""
        changed = object.__new__(Alignment)
        vars(changed).update(vars(self), gold=gold, marks=list(marks))
        return changed

    def within_documents(self) -> "Alignment":
        """With each entity that runs on past its document's end cut there, and the rest in the next."""
        marks, rests = [], list[tuple[Span, Entity]]()
        for gold, own in zip(self.gold.documents, self.marks):
            size = len(gold.text.ink)
            if gold.document.has_text and (rests or any(end > size for _, end in own.spans)):
                found = [*rests, *zip(*own)]
                rests = [((0, span[1] - size), entity) for span, entity in found if span[1] > size]
                own = Marks(
                    [(span[0], size) if span[1] > size else span for span, _ in found], [each for _, each in found]
                )
            marks.append(own)
        return self.on(self.gold, marks)

    def batches(self) -> Iterator["Alignment"]:
        """The documents in order, some thousands at a time."""
        first = 0
        for gold in self.gold.batches:
            yield (self if gold is self.gold else self.on(gold, self.marks[first : first + len(gold.documents)]))
            first += len(gold.documents)
