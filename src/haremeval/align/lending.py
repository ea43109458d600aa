"""Pairing rows that have no text, by ID or by order, and lending them the other side's."""

from collections.abc import Sequence
from functools import partial

from haremeval.align.ids import match_ids, row_numbers
from haremeval.align.placement import BY_ID, BY_POSITION
from haremeval.align.spacing import on_joined_tokens
from haremeval.align.units import in_documents
from haremeval.errors import InputError, counted, excerpt
from haremeval.formats.offsets import settle_offsets
from haremeval.formats.options import ReadOptions
from haremeval.formats.pairs import oriented
from haremeval.model.document import UNPLACED, Collection, Document
from haremeval.text.words import loose_wording

Groups = list[tuple[list[int], list[int]]]
"""Rows of the gold, and the rows of the run that go with them. The gold may have none."""
_FEW_MENTIONS = 4
_BETWEEN = " ¦\n"
"""Parts the mentions that stand for a text."""


def pair_rows(gold: Collection, run: Collection) -> tuple[Groups, str, str]:
    """The groups, the rung, and the run's field of IDs if it is not its usual one."""
    ours, theirs = gold.documents, run.documents
    ids = match_ids(ours, theirs, has_text=False)
    if ids and None in ids.run:
        line = theirs[ids.run.index(None)].line
        raise InputError("this document has no ID, though others do, and no text to pair it by", run.name, line)
    is_partial = run.origin.lists_only_entities or gold.origin.lists_only_entities
    if ids and (not ids.are_row_numbers() or ids.are_the_same() or (is_partial and set(ids.run) <= set(ids.gold))):
        return ids.groups(), BY_ID, ids.field
    if run.origin.lists_only_entities and not any(row.id for row in ours) and "0" in (row.id for row in theirs):
        places = [int(row.id) if row.id and row.id.isdecimal() else len(ours) for row in theirs]
        if max(places) < len(ours):
            return [([place], [row]) for row, place in enumerate(places)], BY_POSITION, ""
    line, names = theirs[0].line if theirs else 0, [row.id for row in theirs]
    numbers = row_numbers(names) if theirs else None
    if any(names) and numbers is None and (run.origin.any_order or any(row.id for row in ours)):
        there = f"{excerpt(ours[0].id)} there" if ours and ours[0].id else "none there"
        raise InputError(
            f"none of its IDs is in the gold {gold.name} ({excerpt(names[0])} here, {there})", run.name, line
        )
    if len(ours) != len(theirs):
        counts = f"it has {counted(len(theirs), 'document')} and the gold {len(ours):,}"
        why = "row numbers that are not the gold's" if numbers else "no shared IDs"
        raise InputError(f"with no text and {why}, documents pair by order, but {counts}", run.name, line)
    if numbers is None or len(set(numbers)) < len(numbers):
        numbers = list(range(len(theirs)))
    return [([number], [row]) for row, number in enumerate(numbers)], BY_POSITION, ""


def lent(
    borrower: Collection, lenders: Sequence[Document | None], lender: Collection, options: ReadOptions
) -> Collection:
    """With each row's offsets and mentions checked against the text of its lender."""

    def with_text(row: Document, other: Document | None) -> Document:
        if row.has_text or not other or not other.has_text:
            return row
        if other.text.endswith(_BETWEEN) and any(entity.start != UNPLACED for entity in row.entities):
            problem = f"its offsets refer to no text, and {lender.name} has only mentions; give either side its text"
            raise InputError(problem, borrower.name, row.line)
        if other.written and not (borrower.counting and borrower.counting.unit == "tokens"):
            return row._replace(text=other.written, has_text=True)
        return row._replace(text=other.text, has_text=True, tokens=lender.token_spans(other))

    collection = oriented(borrower.changed(documents=list(map(with_text, borrower.documents, lenders))))
    _refuse_other_mentions(collection, lender.name)
    return settle_offsets(collection, options, is_lent=True, mend=partial(on_joined_tokens, gold=lender.name))


def _refuse_other_mentions(collection: Collection, other: str) -> None:
    """Lists that pair by order, or by a wrong ID, name what their documents do not hold."""
    lists = [
        (row, [e for e in row.entities if e.start == UNPLACED])
        for row in collection.documents
        if row.has_text and not row.text.endswith(_BETWEEN)
    ]
    lists = [each for each in lists if each[1]]
    absent = []
    for row, mentions in lists[:: len(lists) // 200 + 1]:
        text = loose_wording(row.text)
        absent.append(not any(loose_wording(entity.mention or "") in text for entity in mentions[:20]))
    if len(absent) > 1 and 2 * sum(absent) > len(absent) and sum(len(each) for _, each in lists) > _FEW_MENTIONS:
        row, mentions = lists[:: len(lists) // 200 + 1][absent.index(True)]
        pair = f"it lists {excerpt(mentions[0].mention)} for {excerpt(row.text)}"
        raise InputError(
            f"most of its lists name nothing in their documents of {other}: {pair}", collection.name, row.line
        )


def with_text_from(run: Collection, gold: Collection, options: ReadOptions) -> Collection:
    """The gold, with what only the run can tell: its text, or the documents in which it has no entity."""
    rows = list(gold.documents)
    if gold.origin.lists_only_entities:
        key = (lambda row: row.id) if any(row.id for row in rows) else (lambda row: loose_wording(row.text))
        listed = set(map(key, rows))
        if any(key(row) in listed for row in run.documents):
            unlisted = {key(row): row for row in run.documents if key(row) not in listed}
            rows += [Document(row.id, row.text, has_text=row.has_text) for row in unlisted.values()]
    if all(row.has_text for row in rows):
        return gold if len(rows) == len(gold.documents) else gold.changed(documents=rows)
    gold, run = (gold.changed(documents=rows), in_documents(run) if len({row.id for row in rows}) == len(rows) else run)
    lenders: list[Document | None] = [None] * len(rows)
    for gold_rows, run_rows in pair_rows(gold, run)[0] if any(row.has_text for row in run.documents) else ():
        if gold_rows and len(gold_rows) != len(run_rows):
            raise InputError(
                f"the ID {excerpt(rows[gold_rows[0]].id)} repeats, in records with no text",
                gold.name,
                rows[gold_rows[-1]].line,
            )
        for row, other in zip(gold_rows, run_rows):
            lenders[row] = run.documents[other]
    gold = lent(gold, lenders, run, options)
    return gold.changed(documents=list(map(_with_text_of_its_mentions, gold.documents)))


def _with_text_of_its_mentions(row: Document) -> Document:
    """Two lists with no text are compared by their wording alone."""
    if row.has_text or any(entity.start != UNPLACED for entity in row.entities) or not row.entities:
        return row
    return row._replace(text="".join(f"{entity.mention}{_BETWEEN}" for entity in row.entities), has_text=True)
