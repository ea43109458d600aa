"""Aligning a run with the gold by text alone, where either side lacks document IDs."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container
from itertools import accumulate, pairwise

from haremeval.align.gold import Gold, GoldDocument
from haremeval.align.locate import LONGEST_PIECE, locate
from haremeval.align.placement import Alignment, Coverage
from haremeval.errors import excerpt
from haremeval.model.document import UNPLACED, Document
from haremeval.text.positions import Span, Text, ink_of
from haremeval.text.spans import Cover
from haremeval.text.textmap import Stretch, TextMap

# Fewer words in a row that the gold lacks are changed text; this many are a document that it lacks.
_FOREIGN_WORDS = 100


def align_by_text(alignment: Alignment, *, only_run_documents: bool) -> None:
    documents = alignment.run.documents
    origins = list(accumulate((len(document.text) + 1 for document in documents), initial=0))
    cuts = [
        origin + edge
        for origin, document in zip(origins, documents)
        for entity in document.all_entities()
        for edge in entity[:2]
        if edge != UNPLACED
    ]
    text = Text("\n".join(document.text for document in documents), [*origins[:-1], *cuts])
    target = alignment.gold.whole_text
    if text.ink == target.ink:
        _place(alignment, text, origins, lambda span: (span, True))
    elif text.letters == target.letters:
        _place(alignment, text, origins, TextMap(text, target).carry)
    else:
        _align_changed(alignment, text, origins, only_run_documents)


def _align_changed(alignment: Alignment, text: Text, origins: list[int], only_run_documents: bool) -> None:
    run, target = alignment.run, alignment.gold.whole_text
    firsts = [text.word_at(text.ink_at[origin]) for origin in origins[:-1]]

    def note(problem: str, word: int) -> None:
        line = run.documents[max(bisect_right(firsts, word) - 1, 0)].line
        alignment.note(problem, line, excerpt(" ".join(text.words[word : word + 8])))

    is_sentences = run.of_sentences if run.tagging else len(text.words) < LONGEST_PIECE * len(firsts)
    # Where the gold is sentences too, any that it lacks is another document.
    foreign_words = _FOREIGN_WORDS if is_sentences and not alignment.gold.collection.of_sentences else 1
    twins = _twins(alignment.gold, text, origins)
    stretches, doubtful = locate(text, target, firsts, twins, foreign_words)
    stretches = stretches or [Stretch(0, len(text.words), 0, len(target.words))]
    textmap = TextMap(text, target, stretches)
    foreign = _foreign(stretches, [*firsts, len(text.words)], foreign_words)
    aligned_words = len(text.words) - textmap.lost_words
    paired_words = len(text.words) - sum(end - start for start, end in foreign)
    # Other text may share a few stock phrases with the gold, so most of one side or the other must align.
    if 2 * aligned_words < max(paired_words, min(len(text.words), len(target.words)), 1):
        share = aligned_words / (len(text.words) or 1)
        raise alignment.refuse(f"only {share:.0%} of its words align", run.documents[0].line)
    for start, _ in foreign:
        note("a passage that the gold lacks is ignored", start)
    for word in doubtful:
        note("a passage fits several places in the gold, and takes the first that is free", word)
    ignored = {
        n for start, end in foreign for n in range(bisect_left(firsts, start), bisect_left(firsts, end))
    }
    _place(alignment, text, origins, textmap.carry, ignored)
    covered = Cover([_ink_span(target, stretch.target_start, stretch.target_end) for stretch in stretches])
    paired_letters = len(text.letters) - sum(text.word_starts[b] - text.word_starts[a] for a, b in foreign)
    lost = paired_letters - textmap.aligned_letters
    if lost:
        problem = "its text differs from the gold's"
        note(problem, bisect_left(text.word_starts, textmap.first_change()))
    gold_lost = max(len(target.letters) - textmap.aligned_letters, 0)
    shares = 1 - lost / (len(text.ink) * paired_letters / len(text.letters)), 1 - gold_lost / len(target.ink)
    _account_for_gold(alignment, covered, shares, only_run_documents)


def _twins(gold: Gold, text: Text, origins: list[int]) -> dict[Span, list[Span]]:
    """For the words of each run document, those of the gold's documents or sentences that are the same."""
    target, starts = gold.whole_text, gold.ink_starts
    if gold.collection.tagging:
        starts = list(accumulate(map(len, map(ink_of, target.raw.split("\n"))), initial=0))
    units: dict[str, tuple[list[Span], list[Span]]] = {}
    for start, end in pairwise([*(text.ink_at[origin] for origin in origins[:-1]), len(text.ink)]):
        units.setdefault(text.ink[start:end], ([], []))[0].append((text.word_at(start), text.word_at(end)))
    for start, end in pairwise(starts):
        if unit := units.get(target.ink[start:end]):
            unit[1].append((target.word_at(start), target.word_at(end)))
    return {
        words: theirs for ours, theirs in units.values() for words in ours if theirs and words[0] < words[1]
    }


def _ink_span(text: Text, first_word: int, last_word: int) -> Span:
    starts = text.word_starts
    return text.marks_before(starts[first_word])[1], text.marks_before(starts[last_word])[0]


def _foreign(stretches: list[Stretch], bounds: list[int], fewest_words: int) -> list[Span]:
    """The word ranges of the run that are other documents than the gold's."""
    edges = [0, *(edge for stretch in stretches for edge in stretch[:2]), bounds[-1]]
    foreign = []
    for start, end in zip(edges[::2], edges[1::2]):
        start, end = bounds[bisect_left(bounds, start)], bounds[bisect_right(bounds, end) - 1]
        if end - start >= fewest_words:
            foreign.append((start, end))
    return foreign


def _place(
    alignment: Alignment,
    text: Text,
    origins: list[int],
    carry: Callable[[Span], tuple[Span, bool]],
    ignored: Container[int] = (),
) -> None:
    target, starts = alignment.gold.whole_text, alignment.gold.ink_starts
    at, last = text.ink_at, len(starts) - 1
    for number, (origin, document) in enumerate(zip(origins, alignment.run.documents)):
        for entity in () if number in ignored else document.all_entities():
            if entity.start == UNPLACED:
                own: Span = at[origin], at[origin] + 1
                key, (start, end), aligned = object(), carry(own)[0], False
            else:
                key = own = at[origin + entity.start], at[origin + entity.end]
                (start, end), aligned = carry(own)
            letters_start, letters_end = target.trim((start, end))
            index = bisect_right(starts, letters_start, 0, last) - 1
            base, limit = starts[index], starts[index + 1]
            near = max(start, base) - base
            if aligned:
                span = near, (min(end, limit) if letters_end <= limit else end) - base
            else:
                span = alignment.set_adrift(key, near, document, entity)
            alignment.marks[index].spans.append(span)
            alignment.marks[index].entities.append(entity)


def _account_for_gold(
    alignment: Alignment, covered: Cover, shares: tuple[float, float], only_part: bool
) -> None:
    gold = alignment.gold
    extents = list(pairwise(gold.ink_starts))
    paired = [
        index
        for index, extent in enumerate(extents)
        if covered.overlaps(extent) or alignment.marks[index].spans
    ]
    alignment.coverage = Coverage(len(extents), len(paired), *shares)
    parts = [_covered_part(document, base, covered) for document, (base, _) in zip(gold.documents, extents)]
    if only_part:
        alignment.keep_only(gold.part([parts[index] for index in paired]), paired)
        return
    problem = (
        "a gold entity stands in text that the run lacks, and counts as missed (see --only-run-documents)"
    )
    for whole, part in zip(gold.collection.documents, parts):
        lost = set(map(id, whole.scored_entities())) - set(map(id, part.scored_entities()))
        for entity in whole.scored_entities() if lost else ():
            if id(entity) in lost:
                alignment.note(
                    problem, 0, f"{excerpt(whole.wording(entity))} at {gold.collection.name}:{entity.line}"
                )


def _covered_part(gold: GoldDocument, base: int, covered: Cover) -> Document:
    document, at = gold.document, gold.text.ink_at

    def is_covered(start: int, end: int) -> bool:
        text = gold.text
        low, high = text.trim((at[start], at[end]))
        if not text.ink[low : low + 1].isalnum() and text.letters:
            # Punctuation goes with the letter after it, or at the end with the last.
            low = text.marks_before(min(text.letter_at(low), len(text.letters) - 1))[1]
            high = low + 1
        return covered.overlaps((base + low, base + high))

    entities = [entity for entity in document.entities if is_covered(entity.start, entity.end)]
    alts = [
        alt for alt in document.alts if any(is_covered(*e[:2]) for reading in alt.readings for e in reading)
    ]
    return document._replace(entities=entities, alts=alts)
