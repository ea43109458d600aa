"""Settling what a file's offsets count, from the text that they refer to."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from haremeval.errors import MOST_ERRORS, InputError, excerpt, raise_first
from haremeval.formats.conventions import (
    IMPOSSIBLE,
    MISQUOTED,
    UNIT_NAMES,
    Fit,
    all_fit,
    as_option,
    described,
    fit_under,
    placed_in,
    wording_at,
)
from haremeval.formats.options import IGNORE, ReadOptions
from haremeval.formats.pairs import oriented
from haremeval.model.document import UNPLACED, Collection, Counting, Document, Entity
from haremeval.model.notices import Notice
from haremeval.model.packed import Packed, have_text
from haremeval.text.words import cuts_word

_NEARLY_ALL = 0.95
_FEW_EDGES, _FEW_SPANS = 2, 4
_SAMPLE = 2000


def _rivals(stated: Counting, documents: Sequence[Document]) -> Iterator[Counting]:
    units = [unit for unit in UNIT_NAMES if unit != "tokens" or all(document.tokens for document in documents)]
    ends = [(stated.inclusive, stated.first)] if stated.is_sure else product((False, True), (0, 1))
    for (inclusive, first), unit in product(ends, units):
        if (unit, inclusive, first) != stated[:3] and not (stated.is_sure and "tokens" in (unit, stated.unit)):
            yield stated._replace(unit=unit, inclusive=inclusive, first=first)


def _sample(documents: Sequence[Document], faults: list[int]) -> list[Document]:
    """Documents from all through the file, and the first few with a fault."""
    if len(faults) <= _SAMPLE:
        return list(documents)
    owners = [index for index, document in enumerate(documents) for _ in placed_in(document)]
    faulty = [index for index, fault in zip(owners, faults) if fault]
    step = len(faults) // _SAMPLE + 1
    return [documents[index] for index in sorted({*range(0, len(documents), step), *faulty[::step][:50]})]


def _better(usual: Fit, documents: Sequence[Document]) -> list[tuple[int, Fit]]:
    """The conventions that mend the file, each with the weight of its evidence; the likeliest first."""
    found = []
    for counting in _rivals(usual.counting, documents):
        fit = fit_under(counting, documents)
        differing = [
            (ours, theirs)
            for a, b, ours, theirs in zip(usual.entities, fit.entities, usual.faults, fit.faults)
            if a != b or ours != theirs
        ]
        failing, fitting = (sum(bool(ours) for ours, _ in differing), sum(not theirs for _, theirs in differing))
        is_impossible = IMPOSSIBLE in usual.faults and IMPOSSIBLE not in fit.faults
        needs_other = 2 * failing > len(differing) or (
            is_impossible and usual.counting.unit == counting.unit == "tokens"
        )
        if needs_other and fitting >= _NEARLY_ALL * len(differing):
            # In a text, one span past its end is no more telling than one that cuts a word.
            outside = 1 if usual.counting.unit != "tokens" else IMPOSSIBLE
            found.append((sum(outside if ours == IMPOSSIBLE else ours for ours, _ in differing), fit))
    return sorted(found, key=lambda each: _unlikeliness(each[1], usual.counting))


def _unlikeliness(fit: Fit, stated: Counting) -> tuple[int, int]:
    changes = sum(a != b for a, b in zip(fit.counting[:3], stated[:3])) + fit.counting.first * fit.counting.inclusive
    return sum(map(bool, fit.faults)), changes - (fit.counting.unit in stated.also)


def _on_punctuation(counting: Counting, documents: Sequence[Document]) -> int:
    """How many spans, among the first documents', end on a token with no letter or fall outside the text."""
    documents = documents[:_SAMPLE]
    texts = (document.text for document in documents for _ in placed_in(document))
    found = zip(fit_under(counting, documents).entities, texts)
    return sum(
        not entity or not any(map(str.isalnum, text[entity.start : entity.end].rpartition(" ")[2]))
        for entity, text in found
    )


def _choose(usual: Fit, documents: Sequence[Document], name: str, options: ReadOptions) -> Counting:
    stated, option = usual.counting, options.offsets_option

    def refuse(reason: str, *choices: Counting) -> InputError:
        flags = " or ".join(f"{option} {as_option(each)}" for each in choices)
        line = next((e.line for d in documents for e in placed_in(d)), 0)
        return InputError(f"{reason}; say what they count with {flags}", name, line)

    chosen = usual
    if any(usual.faults):
        documents = _sample(documents, usual.faults)
        found = _better(fit_under(stated, documents), documents)
        for evidence, fit in found[:1]:
            chosen = fit
            if evidence <= _FEW_EDGES and fit.counting.unit not in stated.also:
                if IMPOSSIBLE in usual.faults or stated.is_sure or stated.rebuilt_wording:
                    return stated
                raise refuse(
                    "a span cuts a word, by the system's error or because offsets count otherwise", stated, fit.counting
                )
        for _, fit in found[1:]:
            if _unlikeliness(fit, stated) == _unlikeliness(chosen, stated) and fit.entities != chosen.entities:
                raise refuse("its offsets fit the text in two ways", chosen.counting, fit.counting)
    counting = chosen.counting
    if counting.unit == "tokens" and not stated.is_sure and not counting.first:
        from_one = counting._replace(first=1)
        if _on_punctuation(counting, documents) > max(_FEW_EDGES, len(chosen.faults) / 10) and not _on_punctuation(
            from_one, documents
        ):
            raise refuse("many spans end on punctuation, and none would if tokens count from 1", counting, from_one)
    if (
        counting.unit == "tokens"
        and not stated.is_sure
        and not counting.inclusive
        and 0 < len(chosen.faults) <= _FEW_SPANS
    ):
        inclusive = counting._replace(inclusive=True)
        if not any(fit_under(inclusive, documents).faults):
            raise refuse("its offsets are ambiguous: an end may be the last token or the next", counting, inclusive)
    return counting


def _errors(fit: Fit, documents: Sequence[Document], name: str, options: ReadOptions) -> Iterator[InputError]:
    counting, option = fit.counting, options.offsets_option
    written = ((entity, document) for document in documents for entity in placed_in(document))
    for (entity, document), converted, fault in zip(written, fit.entities, fit.faults):
        where = f"{entity.start}, {entity.end}"
        guess = f"; if they are a model's guess, pass {option} ignore" * bool(entity.mention)
        if fault == IMPOSSIBLE and entity.start == entity.end:
            yield InputError(
                f"the offsets {where} mark no text; for inclusive ends, pass {option} inclusive", name, entity.line
            )
        elif fault == IMPOSSIBLE:
            size = f"{len(document.tokens)} tokens" if counting.unit == "tokens" else f"{len(document.text)} characters"
            yield InputError(f"the offsets {where} lie outside the text, which has {size}{guess}", name, entity.line)
        elif fault == MISQUOTED and converted and not (counting.is_forced or counting.rebuilt_wording):
            problem = f"the mention {excerpt(entity.mention)} contradicts its offsets {where}"
            found = f"which hold {excerpt(wording_at(converted, document.text))}"
            yield InputError(
                f"{problem}, {found}{guess}, or {option} {as_option(counting)} to trust them", name, entity.line
            )


def _refuse_other_text(fit: Fit, name: str, options: ReadOptions) -> None:
    """Spans that had no text of their own, and mostly fit none of the gold's."""
    failing = [entity for entity, fault in zip(fit.entities, fit.faults) if fault and entity]
    share = 0.8 if fit.counting.rebuilt_wording else 0.5
    if len(failing) > max(share * len(fit.faults), _FEW_SPANS) and not fit.counting.is_forced:
        problem = f"most of its spans do not fit the gold's text, the first at {failing[0].start}, {failing[0].end}"
        advice = f"give each record its own text, or pass {options.offsets_option} {as_option(fit.counting)}"
        raise InputError(f"{problem}; {advice}", name, failing[0].line)


def with_offsets_settled(collection: Collection, options: ReadOptions) -> Collection:
    """As the user says, or as the text shows. Without a text of its own, that is left until it is paired."""
    stated, given = collection.counting or Counting(), options.offsets
    if given and given.unit == IGNORE:
        return _without_offsets(collection, options)
    if given:
        stated = given._replace(unit=given.unit or stated.unit)
    collection = collection.changed(counting=stated)
    if have_text(collection.documents):
        return settled_at_once(collection) or settle_offsets(oriented(collection), options)
    return collection


def _without_offsets(collection: Collection, options: ReadOptions) -> Collection:
    def unplaced(entity: Entity) -> Entity:
        if not entity.mention:
            problem = f"with {options.offsets_option} ignore each entity needs its wording, and this has none"
            raise InputError(problem, collection.name, entity.line)
        return entity._replace(start=UNPLACED, end=UNPLACED, gaps=())

    documents = [each._replace(entities=list(map(unplaced, each.entities))) for each in collection.documents]
    changed = collection.changed(
        documents=documents, origin=collection.origin.stating("offsets ignored"), counting=Counting()
    )
    return oriented(changed) if all(document.has_text for document in documents) else changed


def settled_at_once(collection: Collection) -> Collection | None:
    """Of packed documents whose offsets count as usual and have no fault, as in most files."""
    packed, stated = collection.documents, collection.counting or Counting()
    if not isinstance(packed, Packed) or not packed.texts or not stated.is_plain or not all_fit(packed):
        return None
    documents = packed.changed(spans=packed.spans._replace(quoted=None))
    return collection.changed(origin=collection.origin.stating(described(stated)), documents=documents, counting=None)


def settle_offsets(
    collection: Collection,
    options: ReadOptions,
    *,
    is_lent: bool = False,
    mend: Callable[[Collection], Collection] | None = None,
) -> Collection:
    """The collection with its offsets in characters.

    `is_lent` says that its text is the other side's. `mend` has its say on faults that no convention explains.
    """
    stated, name = collection.counting or Counting(), collection.name
    documents = [document for document in collection.documents if document.has_text]
    fit = fit_under(stated, documents)
    counting = stated if stated.is_forced else _choose(fit, documents, name, options)
    if counting != stated:
        fit = fit_under(counting, documents)
    elif mend and any(fit.faults) and counting.is_plain and not stated.is_forced:
        collection = mend(collection)
        documents = [document for document in collection.documents if document.has_text]
        fit = fit_under(counting, documents)
    origin = collection.origin.stating(described(counting)) if fit.faults else collection.origin
    if any(fit.faults):
        raise_first([error for error, _ in zip(_errors(fit, documents, name, options), range(MOST_ERRORS))])
        if is_lent:
            _refuse_other_text(fit, name, options)
        texts = (document.text for document in documents for _ in placed_in(document))
        cutting = [
            Notice("an entity cuts a word", name, e.line, excerpt(text[e.start : e.end]), kind="note")
            for e, fault, text in zip(fit.entities, fit.faults, texts)
            if e and 0 < fault < MISQUOTED and (cuts_word(text, e.start) or cuts_word(text, e.end))
        ]
        origin = origin.noting(*cutting)
    if counting.is_plain and not any(e.gaps or e.mention for d in documents for e in d.entities):
        return collection.changed(origin=origin, counting=None)
    converted = iter(fit.entities)

    def settled(entity: Entity) -> Entity:
        new = entity if entity.start == UNPLACED else next(converted) or entity
        # Quoted wording has served as evidence; from here on the text speaks.
        return new._replace(mention=None) if new.mention and new.start != UNPLACED else new

    documents = [d._replace(entities=list(map(settled, d.entities))) if d.has_text else d for d in collection.documents]
    return collection.changed(origin=origin, documents=documents, counting=None)
