"""Aligning a run with the gold by text alone, where either side lacks document IDs."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise

from haremeval.align.gold import GoldDocument
from haremeval.align.locate import FOREIGN_WORDS, LONGEST_PIECE, locate
from haremeval.align.placement import Alignment, Coverage
from haremeval.errors import excerpt
from haremeval.model.document import UNPLACED, Document
from haremeval.text.positions import Span, Text
from haremeval.text.spans import Cover
from haremeval.text.textmap import Stretch, TextMap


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
        _place(alignment, text, origins, lambda span: (span, True), Cover([]))
    elif text.letters == target.letters:
        _place(alignment, text, origins, TextMap(text, target).carry, Cover([]))
    else:
        _align_changed(alignment, text, origins, only_run_documents)


def _align_changed(alignment: Alignment, text: Text, origins: list[int], only_run_documents: bool) -> None:
    run, target = alignment.run, alignment.gold.whole_text
    firsts = [text.word_at(text.ink_at[origin]) for origin in origins[:-1]]

    def note(problem: str, word: int) -> None:
        line = run.documents[max(bisect_right(firsts, word) - 1, 0)].line
        alignment.note(problem, line, excerpt(" ".join(text.words[word : word + 8])))

    stretches, doubtful = locate(text, target, firsts)
    stretches = stretches or [Stretch(0, len(text.words), 0, len(target.words))]
    textmap = TextMap(text, target, stretches)
    foreign = _foreign(stretches, [*firsts, len(text.words)])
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
    _place(alignment, text, origins, textmap.carry, Cover([_ink_span(text, *span) for span in foreign]))
    covered = Cover([_ink_span(target, stretch.target_start, stretch.target_end) for stretch in stretches])
    paired_letters = len(text.letters) - sum(text.word_starts[b] - text.word_starts[a] for a, b in foreign)
    lost = paired_letters - textmap.aligned_letters
    if lost:
        problem = "its text differs from the gold's"
        note(problem, bisect_left(text.word_starts, textmap.first_change()))
    gold_lost = max(len(target.letters) - textmap.aligned_letters, 0)
    shares = 1 - lost / (len(text.ink) * paired_letters / len(text.letters)), 1 - gold_lost / len(target.ink)
    _account_for_gold(alignment, covered, shares, only_run_documents)


def _ink_span(text: Text, first_word: int, last_word: int) -> Span:
    starts = text.word_starts
    return text.marks_before(starts[first_word])[1], text.marks_before(starts[last_word])[0]


def _foreign(stretches: list[Stretch], bounds: list[int]) -> list[Span]:
    """The word ranges of the run that are other documents than the gold's."""
    edges = [0, *(edge for stretch in stretches for edge in stretch[:2]), bounds[-1]]
    of_sentences = bounds[-1] < LONGEST_PIECE * (len(bounds) - 1)
    foreign = []
    for start, end in zip(edges[::2], edges[1::2]):
        start, end = bounds[bisect_left(bounds, start)], bounds[bisect_right(bounds, end) - 1]
        if end - start >= (FOREIGN_WORDS if of_sentences else 1):
            foreign.append((start, end))
    return foreign


def _place(
    alignment: Alignment,
    text: Text,
    origins: list[int],
    carry: Callable[[Span], tuple[Span, bool]],
    foreign: Cover,
) -> None:
    target, starts = alignment.gold.whole_text, alignment.gold.ink_starts
    at, last = text.ink_at, len(starts) - 1
    for origin, document in zip(origins, alignment.run.documents):
        for entity in document.all_entities():
            if entity.start == UNPLACED:
                own: Span = at[origin], at[origin] + 1
                key, (start, end), aligned = object(), carry(own)[0], False
            else:
                key = own = at[origin + entity.start], at[origin + entity.end]
                (start, end), aligned = carry(own)
            if foreign and foreign.overlaps(own):
                continue
            letters_start, letters_end = target.trim((start, end))
            index = bisect_right(starts, letters_start, 0, last) - 1
            base, limit = starts[index], starts[index + 1]
            near = max(start, base) - base
            if aligned:
                span = near, (min(end, limit) if letters_end <= limit else end) - base
            else:
                span = alignment.set_adrift(key, near, document.wording(entity))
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
        span = gold.text.trim((at[start], at[end]))
        return covered.overlaps((base + span[0], base + span[1]))

    entities = [entity for entity in document.entities if is_covered(entity.start, entity.end)]
    alts = [
        alt for alt in document.alts if any(is_covered(*e[:2]) for reading in alt.readings for e in reading)
    ]
    return document._replace(entities=entities, alts=alts)
