"""Settling what a file's offsets count, from the text that they refer to."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple
from unicodedata import normalize

from haremeval.errors import MOST_ERRORS, InputError, UsageError, choose, excerpt, raise_first
from haremeval.formats.options import IGNORE, ReadOptions
from haremeval.formats.pairs import oriented
from haremeval.model.document import UNPLACED, Collection, Counting, Document, Entity
from haremeval.model.notices import Notice
from haremeval.text.positions import Span
from haremeval.text.spans import fragments, with_gaps
from haremeval.text.words import cuts_word, loose_wording


def _composed_width(text: str, at: int) -> int:
    before = text[max(at - 2, 0) : at]
    return len(normalize("NFC", before + text[at])) - len(normalize("NFC", before))


_WIDTHS: dict[str, Callable[[str, int], int]] = {
    "utf16": lambda text, at: 1 + (text[at] > "\uffff"),
    "utf8": lambda text, at: len(text[at].encode(errors="surrogatepass")),
    "crlf-as-one": lambda text, at: text[at - 1 : at + 1] != "\r\n",
    "lf-as-two": lambda text, at: 1 + (text[at] == "\n" and text[at - 1 : at] != "\r"),
    "nfc": _composed_width,
    "nfd": lambda text, at: len(normalize("NFD", text[at])),
}
"""How many units each character counts for."""
_NAMES = {
    "characters": "characters",
    "tokens": "tokens",
    "utf16": "UTF-16 units",
    "utf8": "UTF-8 bytes",
    "crlf-as-one": "characters, with CRLF as one",
    "lf-as-two": "characters, with a line end as two",
    "nfc": "composed characters",
    "nfd": "decomposed characters",
}
_SYNONYMS = {"chars": "characters", "bytes": "utf8", "utf-8": "utf8", "utf-16": "utf16", "crlf": "crlf-as-one"}
_NEARLY_ALL = 0.95
_FEW_EDGES, _FEW_SPANS = 2, 4
_SAMPLE = 2000
_IMPOSSIBLE, _MISQUOTED = 100, 10
"""Faults, beside 1 or 2 for the edges of a span that cut a word."""


def parse_counting(names: Sequence[str]) -> Counting:
    counting = Counting(is_forced=True)
    valid = [*_NAMES, IGNORE, "exclusive", "inclusive", "from-1"]
    names = [choose("kind of offsets", _SYNONYMS.get(name.lower(), name), valid) for name in names]
    units = [name for name in names if name in (*_NAMES, IGNORE)]
    if len(units) > 1 or {"inclusive", "exclusive"} <= set(names):
        raise UsageError(f"offsets cannot be {' and '.join(names)} at once")
    return counting._replace(
        unit=units[0] if units else "", inclusive="inclusive" in names, first=int("from-1" in names)
    )


def as_option(counting: Counting) -> str:
    return ",".join([counting.unit, *["inclusive"] * counting.inclusive, *["from-1"] * counting.first])


def _described(counting: Counting) -> str:
    return (
        f"offsets in {_NAMES[counting.unit]}{' from 1' * counting.first}{' with inclusive ends' * counting.inclusive}"
    )


def _in_characters(document: Document, counting: Counting) -> Callable[[int, int], Span | None]:
    """None for offsets that mark nothing in this text."""
    text, tokens = document.text, document.tokens
    early, late = counting.first, counting.inclusive - counting.first
    starts: Sequence[int] = range(len(text) + 1)
    if counting.unit in _WIDTHS and (not text.isascii() or "\n" in text):
        width = _WIDTHS[counting.unit]
        starts = list(accumulate((width(text, at) for at in range(len(text))), initial=0))

    def convert(start: int, end: int) -> Span | None:
        start, end = start - early, end + late
        if counting.unit == "tokens":
            return (tokens[start][0], tokens[end - 1][1]) if 0 <= start < end <= len(tokens) else None
        if not 0 <= start < end <= starts[-1]:
            return None
        # What has no width goes with the character before it.
        return bisect_left(starts, start + 1) - 1, bisect_left(starts, end + 1) - 1

    return convert


def _converted(entity: Entity, convert: Callable[[int, int], Span | None], text: str) -> Entity | None:
    gaps = [(entity.start + low, entity.start + high) for low, high in entity.gaps]
    parts = [convert(*part) for part in fragments(with_gaps(entity[:2], gaps))]
    spans = [part for part in parts if part]
    if len(spans) < len(parts):
        return None
    start = spans[0][0]
    # Fragments that only white space parts are one span.
    gaps = [(a[1] - start, b[0] - start) for a, b in pairwise(spans) if text[a[1] : b[0]].strip()]
    return entity._replace(start=start, end=spans[-1][1], gaps=tuple(gaps))


def _found(entity: Entity, text: str) -> str:
    own = text[entity.start : entity.end]
    return " ".join(own[a:b] for a, b in fragments(with_gaps((0, len(own)), entity.gaps))) if entity.gaps else own


def _fault(entity: Entity | None, text: str) -> int:
    if entity is None or not 0 <= entity.start < entity.end <= len(text):
        return _IMPOSSIBLE
    start, end, mention = entity.start, entity.end, entity.mention
    if mention is None:
        opens = text[start].isspace() or (text[start - 1 : start] != " " and cuts_word(text, start))
        return opens + (text[end - 1].isspace() or (text[end : end + 1] != " " and cuts_word(text, end)))
    found = _found(entity, text)
    if found == mention or loose_wording(found) in (loose_wording(mention), loose_wording(unmarked(mention))):
        return 0
    return _MISQUOTED


def unmarked(wording: str) -> str:
    """Without subword markers."""
    return re.sub("##|[▁Ġ]|@@", "", wording)


class _Fit(NamedTuple):
    """The entities of some documents under one convention, and the fault of each."""

    counting: Counting
    entities: list[Entity | None]
    faults: list[int]


def _placed(document: Document) -> list[Entity]:
    return [entity for entity in document.entities if entity.start != UNPLACED]


def _under(counting: Counting, documents: Sequence[Document]) -> _Fit:
    entities: list[Entity | None] = []
    faults = []
    is_plain = counting[:3] == Counting()[:3]
    for document in documents:
        text, convert = document.text, None
        for entity in document.entities:
            if entity.start != UNPLACED:
                converted: Entity | None = entity
                if not is_plain or entity.gaps:
                    convert = convert or _in_characters(document, counting)
                    converted = _converted(entity, convert, text)
                entities.append(converted)
                is_empty = counting.may_be_empty and entity.start == entity.end <= len(text)
                faults.append(0 if is_empty else _fault(converted, text))
    return _Fit(counting, entities, faults)


def _rivals(stated: Counting, documents: Sequence[Document]) -> Iterator[Counting]:
    units = [unit for unit in _NAMES if unit != "tokens" or all(document.tokens for document in documents)]
    ends = [(stated.inclusive, stated.first)] if stated.is_sure else product((False, True), (0, 1))
    for (inclusive, first), unit in product(ends, units):
        if (unit, inclusive, first) != stated[:3] and not (stated.is_sure and "tokens" in (unit, stated.unit)):
            yield stated._replace(unit=unit, inclusive=inclusive, first=first)


def _sample(documents: Sequence[Document], faults: list[int]) -> list[Document]:
    """Documents from all through the file, and the first few with a fault."""
    if len(faults) <= _SAMPLE:
        return list(documents)
    owners = [index for index, document in enumerate(documents) for _ in _placed(document)]
    faulty = [index for index, fault in zip(owners, faults) if fault]
    step = len(faults) // _SAMPLE + 1
    return [documents[index] for index in sorted({*range(0, len(documents), step), *faulty[::step][:50]})]


def _better(usual: _Fit, documents: Sequence[Document]) -> list[tuple[int, _Fit]]:
    """The conventions that mend the file, each with the weight of its evidence; the likeliest first."""
    found = []
    for counting in _rivals(usual.counting, documents):
        fit = _under(counting, documents)
        differing = [
            (ours, theirs)
            for a, b, ours, theirs in zip(usual.entities, fit.entities, usual.faults, fit.faults)
            if a != b or ours != theirs
        ]
        failing, fitting = (sum(bool(ours) for ours, _ in differing), sum(not theirs for _, theirs in differing))
        is_impossible = _IMPOSSIBLE in usual.faults and _IMPOSSIBLE not in fit.faults
        needs_other = 2 * failing > len(differing) or (
            is_impossible and usual.counting.unit == counting.unit == "tokens"
        )
        if needs_other and fitting >= _NEARLY_ALL * len(differing):
            # In a text, one span past its end is no more telling than one that cuts a word.
            outside = 1 if usual.counting.unit != "tokens" else _IMPOSSIBLE
            found.append((sum(outside if ours == _IMPOSSIBLE else ours for ours, _ in differing), fit))
    return sorted(found, key=lambda each: _unlikeliness(each[1], usual.counting))


def _unlikeliness(fit: _Fit, stated: Counting) -> tuple[int, int]:
    changes = sum(a != b for a, b in zip(fit.counting[:3], stated[:3])) + fit.counting.first * fit.counting.inclusive
    return sum(map(bool, fit.faults)), changes - (fit.counting.unit in stated.also)


def _on_punctuation(counting: Counting, documents: Sequence[Document]) -> int:
    """How many spans, among the first documents', end on a token with no letter or fall outside the text."""
    documents = documents[:_SAMPLE]
    texts = (document.text for document in documents for _ in _placed(document))
    found = zip(_under(counting, documents).entities, texts)
    return sum(
        not entity or not any(map(str.isalnum, text[entity.start : entity.end].rpartition(" ")[2]))
        for entity, text in found
    )


def _choose(usual: _Fit, documents: Sequence[Document], name: str, options: ReadOptions) -> Counting:
    stated, option = usual.counting, options.offsets_option

    def refuse(reason: str, *choices: Counting) -> InputError:
        flags = " or ".join(f"{option} {as_option(each)}" for each in choices)
        line = next((e.line for d in documents for e in _placed(d)), 0)
        return InputError(f"{reason}; say what they count with {flags}", name, line)

    chosen = usual
    if any(usual.faults):
        documents = _sample(documents, usual.faults)
        found = _better(_under(stated, documents), documents)
        for evidence, fit in found[:1]:
            chosen = fit
            if evidence <= _FEW_EDGES and fit.counting.unit not in stated.also:
                if _IMPOSSIBLE in usual.faults or stated.is_sure or stated.rebuilt_wording:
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
        if not any(_under(inclusive, documents).faults):
            raise refuse("its offsets are ambiguous: an end may be the last token or the next", counting, inclusive)
    return counting


def _errors(fit: _Fit, documents: Sequence[Document], name: str, options: ReadOptions) -> Iterator[InputError]:
    counting, option = fit.counting, options.offsets_option
    written = ((entity, document) for document in documents for entity in _placed(document))
    for (entity, document), converted, fault in zip(written, fit.entities, fit.faults):
        where = f"{entity.start}, {entity.end}"
        guess = f"; if they are a model's guess, pass {option} ignore" * bool(entity.mention)
        if fault == _IMPOSSIBLE and entity.start == entity.end:
            yield InputError(
                f"the offsets {where} mark no text; for inclusive ends, pass {option} inclusive", name, entity.line
            )
        elif fault == _IMPOSSIBLE:
            size = f"{len(document.tokens)} tokens" if counting.unit == "tokens" else f"{len(document.text)} characters"
            yield InputError(f"the offsets {where} lie outside the text, which has {size}{guess}", name, entity.line)
        elif fault == _MISQUOTED and converted and not (counting.is_forced or counting.rebuilt_wording):
            problem = f"the mention {excerpt(entity.mention)} contradicts its offsets {where}"
            found = f"which hold {excerpt(_found(converted, document.text))}"
            yield InputError(
                f"{problem}, {found}{guess}, or {option} {as_option(counting)} to trust them", name, entity.line
            )


def _refuse_other_text(fit: _Fit, name: str, options: ReadOptions) -> None:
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
    if all(document.has_text for document in collection.documents):
        return settle_offsets(oriented(collection), options)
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


def _are_between_words(documents: Sequence[Document]) -> bool:
    """Whether all are bare spans with no fault, as in most files. This is the quick way to tell."""
    for document in documents:
        text = f" {document.text} "
        for start, end, _, _, _, mention, _, gaps in document.entities:
            if mention or gaps or not 0 <= start < end < len(text) - 1 or text[start + 1] <= " " or text[end] <= " ":
                return False
            if (text[start] != " " or text[end + 1] != " ") and _fault(Entity(start, end, ()), document.text):
                return False
    return True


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
    if stated[:3] == Counting()[:3] and _are_between_words(documents):
        origin = (
            collection.origin.stating(_described(stated))
            if any(each.entities for each in documents)
            else collection.origin
        )
        return collection.changed(origin=origin, counting=None)
    fit = _under(stated, documents)
    counting = stated if stated.is_forced else _choose(fit, documents, name, options)
    if counting != stated:
        fit = _under(counting, documents)
    elif mend and any(fit.faults) and counting[:3] == Counting()[:3] and not stated.is_forced:
        collection = mend(collection)
        documents = [document for document in collection.documents if document.has_text]
        fit = _under(counting, documents)
    origin = collection.origin.stating(_described(counting)) if fit.faults else collection.origin
    if any(fit.faults):
        raise_first([error for error, _ in zip(_errors(fit, documents, name, options), range(MOST_ERRORS))])
        if is_lent:
            _refuse_other_text(fit, name, options)
        texts = (document.text for document in documents for _ in _placed(document))
        cutting = [
            Notice("an entity cuts a word", name, e.line, excerpt(text[e.start : e.end]), kind="note")
            for e, fault, text in zip(fit.entities, fit.faults, texts)
            if e and 0 < fault < _MISQUOTED and (cuts_word(text, e.start) or cuts_word(text, e.end))
        ]
        origin = origin.noting(*cutting)
    if counting[:3] == Counting()[:3] and not any(e.gaps or e.mention for d in documents for e in d.entities):
        return collection.changed(origin=origin, counting=None)
    converted = iter(fit.entities)

    def settled(entity: Entity) -> Entity:
        new = entity if entity.start == UNPLACED else next(converted) or entity
        # Quoted wording has served as evidence; from here on the text speaks.
        return new._replace(mention=None) if new.mention and new.start != UNPLACED else new

    documents = [d._replace(entities=list(map(settled, d.entities))) if d.has_text else d for d in collection.documents]
    return collection.changed(origin=origin, documents=documents, counting=None)
