"""The last rung: what is still unpaired is found in the gold by likeness, and aligned letter by letter."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from haremeval.align.carrying import Passage
from haremeval.align.gold import GoldUnit
from haremeval.align.locate import LONGEST_PIECE, locate
from haremeval.align.placement import SAME_TEXT, SIMILAR_TEXT, Alignment
from haremeval.errors import excerpt
from haremeval.formats.replies.documents import failure
from haremeval.model.document import Document
from haremeval.text.positions import Span
from haremeval.text.textmap import Stretch, TextMap

# Fewer words in a row that the gold lacks are changed text; this many are a document that it lacks.
_FOREIGN_WORDS = 100
_NEVER = 2**62


def align_within(alignment: Alignment, run: Sequence[Document], gold: Sequence[GoldUnit]) -> Passage:
    """Units of one document. They are sought one by one only if aligning them in order loses a whole one."""
    passage = Passage(alignment, run, gold)
    if passage.is_same():
        return passage

    def out_of_order(passage: Passage) -> list[Stretch] | None:
        in_order, firsts = TextMap(passage.source, passage.target), passage.firsts()
        ends = [*firsts[1:], len(passage.source.words)]
        if (
            not in_order.lost_words
            or in_order.lost_words < min((b - a for a, b in zip(firsts, ends) if a < b), default=0) / 2
        ):
            return None
        stretches = locate(passage.source, passage.target, firsts, _NEVER)[0]
        return (
            stretches
            if TextMap(passage.source, passage.target, stretches).aligned_letters > in_order.aligned_letters
            else None
        )

    passage.align(out_of_order) if len(run) > 1 else passage.align()
    return passage


def align_rest(alignment: Alignment, run: Sequence[Document], gold: Sequence[GoldUnit], paired_words: int) -> None:
    """`paired_words` is how many of the run's words the earlier rungs paired."""
    passage = Passage(alignment, run, gold)
    collection = alignment.run
    is_sentences = (
        collection.of_sentences if collection.tagging else len(passage.source.words) < LONGEST_PIECE * len(run)
    )
    # Where the gold is sentences too, any that it lacks is another document.
    fewest = _FOREIGN_WORDS if is_sentences and not alignment.gold.collection.of_sentences and not paired_words else 1
    doubtful: list[int] = []

    def anywhere(passage: Passage) -> list[Stretch] | None:
        stretches, doubtful[:] = locate(passage.source, passage.target, passage.firsts(), fewest)
        return stretches if stretches or paired_words else None

    textmap = passage.align(anywhere)
    source, firsts = passage.source, passage.firsts()
    words = len(source.words)
    foreign = [] if passage.stretches is None else _foreign(passage.stretches, [*firsts, words], fewest)
    aligned = paired_words + words - textmap.lost_words
    claimed = paired_words + words - sum(end - start for start, end in foreign)
    # Other text may share a few stock phrases with the gold, so most of one side or the other must align.
    if 2 * aligned < max(claimed, paired_words + min(words, len(passage.target.words)), 1):
        first = run[max(bisect_right(firsts, bisect_right(source.word_starts, textmap.first_change()) - 1) - 1, 0)]
        raise alignment.refuse(
            f"only {aligned / (paired_words + words or 1):.0%} of its words align", first, gold[0].raw
        )
    ignored = {
        number for start, end in foreign for number in range(bisect_left(firsts, start), bisect_left(firsts, end))
    }
    note_foreign(alignment, [run[number] for number in sorted(ignored)])
    for word in doubtful:
        note_doubtful(alignment, run[max(bisect_right(firsts, word) - 1, 0)])
    alignment.rungs[SAME_TEXT if textmap.same_letters else SIMILAR_TEXT] += len(run) - len(ignored)
    passage.place(ignored)
    passage.account(sum(source.word_starts[end] - source.word_starts[start] for start, end in foreign))


def note_foreign(alignment: Alignment, units: Sequence[Document]) -> None:
    for unit in units:
        if alignment.run.origin.of_replies and not unit.entities:
            alignment.failures.append(failure("it is not the text with marks", alignment.run.name, unit.line))
        else:
            alignment.ignore("passage", unit.line, unit.id or excerpt(unit.text))


def note_doubtful(alignment: Alignment, unit: Document) -> None:
    problem = "a passage fits several places in the gold, and takes the first that is free"
    alignment.note(problem, unit.line, excerpt(unit.text), "note")


def _foreign(stretches: list[Stretch], bounds: list[int], fewest_words: int) -> list[Span]:
    """The word ranges of the run that are other documents than the gold's."""
    edges = [0, *(edge for stretch in stretches for edge in stretch[:2]), bounds[-1]]
    foreign = []
    for start, end in zip(edges[::2], edges[1::2]):
        start, end = bounds[bisect_left(bounds, start)], bounds[bisect_right(bounds, end) - 1]
        if end - start >= fewest_words:
            foreign.append((start, end))
    return foreign
