"""Pairing a run with the gold by the first rung that the files bear out: ID, position, same text, similar text."""

from collections.abc import Sequence

from haremeval.align.carrying import Passage
from haremeval.align.coverage import with_coverage
from haremeval.align.gold import Gold, GoldUnit, edges_of, ink_spans
from haremeval.align.ids import match_ids, row_numbers
from haremeval.align.lending import lent, pair_rows
from haremeval.align.placement import BY_ID, SAME_TEXT, SIMILAR_TEXT, Alignment
from haremeval.align.units import are_in_sentences, sentences_of
from haremeval.errors import InputError, counted, excerpt
from haremeval.formats.options import ReadOptions
from haremeval.model.document import UNPLACED, Collection, Document
from haremeval.text.positions import ink_of
from haremeval.text.textmap import is_other_text
from haremeval.text.words import has_zeroed_digits

_UNPAIRED = -1


def align(gold: Gold, run: Collection, options: ReadOptions, *, only_run_documents: bool) -> Alignment:
    has_text = all(document.has_text for side in (gold.collection, run) for document in side.documents)
    if not has_text:
        alignment, is_by_id = _align_rows(gold, run, options), True
    elif by_id := _align_by_id(gold, run):
        alignment, is_by_id = by_id, True
    else:
        alignment, is_by_id = _align_by_text(gold, run), False
    if alignment.mentions:
        from haremeval.align.mentions import place_mentions

        place_mentions(alignment)
    return with_coverage(alignment, is_by_id=is_by_id, only_run_documents=only_run_documents)


def _alignment(gold: Gold, run: Collection) -> Alignment:
    texts = (document.text for document in run.documents if document.has_text)
    has_other_digits = any(digit in text for text in texts for digit in "12345678")
    is_zeroed = not has_other_digits and has_zeroed_digits(
        *("".join(d.text for d in side.documents) for side in (run, gold.collection))
    )
    return Alignment(gold, run, is_zeroed=is_zeroed)


def _settle(passage: Passage) -> None:
    if not passage.textmap and not passage.is_same():
        passage.align()
    passage.place()
    passage.account()


def _align_rows(gold: Gold, run: Collection, options: ReadOptions) -> Alignment:
    """Where a side has no text."""
    groups, rung, field = pair_rows(gold.rows, run)
    units: list[list[GoldUnit]] = [[] for _ in run.documents]
    lenders: list[Document | None] = [None] * len(run.documents)
    for gold_rows, run_rows in groups:
        own = [gold.row_units[row] for row in gold_rows]
        documents = [gold.rows.documents[row] for row in gold_rows]
        if own and len(own) != len(run_rows):
            own, documents = _shared_out(gold, own, [run.documents[row] for row in run_rows], run.name)
        for number, unit, document in zip(run_rows, own, documents):
            units[number], lenders[number] = [unit], document
    run = lent(run, lenders, gold.rows, options)
    run = run.changed(origin=run.origin.stating(f'paired by "{field}"')) if field else run
    alignment = Alignment(gold, run)
    for row, own in zip(run.documents, units):
        if not own:
            alignment.ignore("document", row.line, str(row.id))
            continue
        alignment.rungs[rung] += 1
        if gold.documents[own[0].document].document.has_text:
            _settle(Passage(alignment, [row], own))
            continue
        if any(entity.start == UNPLACED for entity in row.entities):
            if gold.documents[own[0].document].document.entities:
                raise InputError(
                    "its mentions cannot be placed, since the gold has offsets and no text", run.name, row.line
                )
            for entity in row.entities:
                alignment.set_adrift(object(), own[0].document, 0, row.wording(entity), entity)
            continue
        entities, edges = row.all_entities(), edges_of(row.all_entities())
        for span, entity in zip(ink_spans(entities, dict(zip(edges, edges))), entities):
            alignment.add(own[0].document, span, entity)
    alignment.paired = {own[0].document for own in units if own}
    return alignment


def _shared_out(
    gold: Gold, units: list[GoldUnit], rows: list[Document], name: str
) -> tuple[list[GoldUnit], list[Document]]:
    """Rows of one ID that are not as many as the gold's: its sentences, or each about the whole document."""
    index = units[0].document
    document, sentences = gold.documents[index].document, gold.sentences(index)
    if len(sentences) == len(rows) and document.has_text:
        return sentences, [Document(document.id, unit.raw) for unit in sentences]
    filled = [row for row in rows if row.entities]
    is_listed = all(entity.start == UNPLACED for row in rows for entity in row.entities)
    lists = {tuple(entity[:3] + entity[5:6] for entity in row.entities) for row in filled}
    if len(rows) == 1 or (is_listed and len(lists) == len(filled) and len(sentences) < 2):
        return [gold.whole(index)] * len(rows), [document] * len(rows)
    counts = f"{counted(len(rows), 'record')} with no text, and {counted(len(sentences), 'sentence')} in the gold"
    raise InputError(
        f"the ID {excerpt(rows[0].id)} has {counts}; give one record for each, or their text", name, rows[1].line
    )


def _align_by_id(gold: Gold, run: Collection) -> Alignment | None:
    """None where the two sides share no IDs, or their texts do not bear them out."""
    ids = match_ids(gold.collection.documents, run.documents, has_text=True)
    if not ids or None in ids.run or None in ids.gold:
        return None
    alignment = _alignment(gold, run)
    pairs = [([run.documents[row] for row in rows], own[0] if own else _UNPAIRED) for own, rows in ids.groups()]
    shared = [(rows, index) for rows, index in pairs if index != _UNPAIRED]
    if ids.are_row_numbers() and not ids.are_the_same():
        sizes = [
            (sum(len(row.text) for row in rows), len(gold.documents[index].document.text)) for rows, index in shared
        ]
        if any(min(each) < 0.8 * max(each) for each in sizes):
            return None
    changed = []
    for rows, index in pairs:
        passage = Passage(alignment, rows, [gold.whole(index)]) if index != _UNPAIRED else None
        if passage and passage.is_same():
            _settle(passage)
            alignment.paired.add(index)
        else:
            changed.append((rows, index, passage))
    alignment.rungs[BY_ID] = len(alignment.paired)
    if not _align_changed(alignment, changed, len(shared), may_have_moved=row_numbers(ids.run) is not None):
        return None
    if ids.field:
        alignment.run = run.changed(origin=run.origin.stating(f'paired by "{ids.field}"'))
    return alignment


def _align_changed(
    alignment: Alignment,
    changed: list[tuple[list[Document], int, Passage | None]],
    shared: int,
    *,
    may_have_moved: bool,
) -> bool:
    """The documents whose ID leads to another text, or to none. False if most IDs are contradicted."""
    gold, run = alignment.gold, alignment.run
    free = [index for index in range(len(gold.documents)) if index not in alignment.paired]
    inks = {gold.documents[index].text.ink for index in free}
    twins = {}
    if (
        free
        and changed
        and (may_have_moved or any(not passage or passage.source.ink in inks for _, _, passage in changed))
    ):
        from haremeval.align.same_text import Partners, loose_key

        place = {index: number for number, index in enumerate(free)}
        texts = (
            [gold.documents[index].document.text for index in free],
            ["\n".join(row.text for row in rows) for rows, _, _ in changed],
        )
        expected = [place.get(index, _UNPAIRED) for _, index, _ in changed]
        partners = Partners(*texts, loose_key(alignment.is_zeroed), are_tokens=False, expected=expected)
        twins = {
            number: free[other]
            for number, other in enumerate(partners.of)
            if other != _UNPAIRED and texts[1][number].strip()
        }
    taken = set(twins.values())
    contradicted = []
    for number, (rows, index, passage) in enumerate(changed):
        if twins.get(number, index) != index:
            alignment.rungs[SAME_TEXT] += 1
            alignment.paired.add(twins[number])
            _settle(Passage(alignment, rows, [gold.whole(twins[number])]))
        elif not passage:
            alignment.ignore("document", rows[0].line, str(rows[0].id))
        elif index in taken and number not in twins:
            return False
        elif not passage.source.ink and any(failure.line == rows[0].line for failure in alignment.failures):
            alignment.paired.add(index)
        elif is_other_text(passage.source, passage.target, passage.align()) and not _moved_within(passage):
            contradicted.append((rows[0], index))
        else:
            alignment.rungs[BY_ID] += 1
            alignment.paired.add(index)
            _align_document(passage)
    if 2 * len(contradicted) > shared and not run.origin.of_replies:
        return False
    for row, index in contradicted:
        if not run.origin.of_replies or 2 * len(contradicted) > shared:
            raise alignment.refuse(
                f"under half of the words of {excerpt(row.id)} align", row, gold.documents[index].document.text
            )
        from haremeval.formats.replies.documents import failure

        alignment.failures.append(failure("it is not the text with marks", run.name, row.line))
        alignment.paired.add(index)
    return True


def _run_units(run: Collection, documents: Sequence[Document]) -> list[Document]:
    units = [unit for document in documents for unit in sentences_of(document)] if are_in_sentences(run) else documents
    return [unit for unit in units if unit.entities or unit.alts or (unit.text and not unit.text.isspace())]


def _moved_within(passage: Passage) -> bool:
    """Whether a document's words are the gold's, though few of them are in the same order."""
    known = set(passage.target.words)
    return len(_run_units(passage.alignment.run, passage.run)) > 1 and sum(
        map(known.__contains__, passage.source.words)
    ) > 0.9 * len(passage.source.words)


def _align_document(passage: Passage) -> None:
    """One whose text differs. Its sentences may have moved, so they pair among themselves."""
    alignment, textmap = passage.alignment, passage.textmap
    if len(passage.source.letters) < 0.9 * len(passage.target.letters):
        problem = "a document is cut short, and the rest counts as missed (a split by sentence must have no IDs)"
        alignment.note(problem, passage.run[0].line, str(passage.run[0].id))
    units = _run_units(alignment.run, passage.run)
    if len(units) < 2 or not textmap or (not textmap.lost_words and not textmap.same_letters):
        _settle(passage)
        return
    from haremeval.align.similar import align_within

    left, free, _ = _pair_units(alignment, units, alignment.gold.sentences(passage.gold[0].document), counts=False)
    if left:
        _settle(align_within(alignment, left, free or [passage.gold[0]._replace(raw="", size=0)]))


def _pair_units(
    alignment: Alignment, run: Sequence[Document], gold: Sequence[GoldUnit], *, counts: bool = True
) -> tuple[list[Document], list[GoldUnit], int]:
    """Place the units that have a twin. Returns the rest of each side, and the number of words paired."""
    from haremeval.align.same_text import Partners, loose_key
    from haremeval.align.similar import note_doubtful

    texts = [unit.raw for unit in gold], [unit.text for unit in run]
    partners = Partners(*texts, loose_key(alignment.is_zeroed), are_tokens=False)
    pairs = [(run[row], gold[other]) for row, other in enumerate(partners.of) if other != _UNPAIRED]
    # Those that are the same to the letter are carried all at once, which is far quicker.
    is_same = [
        ours.text == theirs.raw or ink_of(ours.text).lower() == ink_of(theirs.raw).lower() for ours, theirs in pairs
    ]
    if same := [pair for pair, each in zip(pairs, is_same) if each]:
        _settle(Passage(alignment, *zip(*same)))
    for (ours, theirs), each in zip(pairs, is_same):
        if not each:
            _settle(Passage(alignment, [ours], [theirs]))
    for row in partners.doubtful:
        note_doubtful(alignment, run[row])
    if counts:
        alignment.rungs.update({SAME_TEXT: len(pairs) - len(partners.similar), SIMILAR_TEXT: len(partners.similar)})
    words = sum(ours.text.count(" ") + 1 for ours, _ in pairs)
    return [run[row] for row in partners.left()], [gold[other] for other in partners.free()], words


def _align_by_text(gold: Gold, run: Collection) -> Alignment:
    from haremeval.align.similar import align_rest, note_foreign

    alignment = _alignment(gold, run)
    wholes = list(map(gold.whole, range(len(gold.documents))))
    if not run.documents or not any(document.text.strip() for document in run.documents):
        raise InputError("it holds no text to pair with the gold's", run.name, 1)
    in_order = Passage(alignment, run.documents, wholes)
    if in_order.is_same():
        alignment.rungs[SAME_TEXT] = len(run.documents)
        _settle(in_order)
        return alignment
    del in_order
    documents = [document for document in run.documents if document.entities or document.text.strip()]
    left, free, words = _pair_units(alignment, documents, wholes)
    units = _run_units(run, left)
    sentences = [unit for whole in free for unit in gold.sentences(whole.document)]
    if len(units) > len(left) or len(sentences) > len(free):
        left, free, more = _pair_units(alignment, units, sentences)
        words += more
    if left and free:
        align_rest(alignment, left, free, words)
    else:
        note_foreign(alignment, left)
    return alignment
