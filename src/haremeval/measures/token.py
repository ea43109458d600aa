"""F1 over words. A word has each label of an entity that covers any of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

from haremeval.align.gold import Gold
from haremeval.errors import InputError
from haremeval.measures import evaluation as outcomes
from haremeval.measures.counts import Details, Score, averages
from haremeval.measures.evaluation import Decision, Item, Valuation, places_of
from haremeval.measures.exact import names_of
from haremeval.measures.recount import Couple, Labelled, Recount, labelled
from haremeval.model.document import Labels
from haremeval.model.labels import show
from haremeval.model.tokenising import tokens_of
from haremeval.text.positions import Span, ink_of

_OnWord = dict[Labels, int]
"""Each single label of a word, or none for a bare entity, and the entity that gives it."""


@lru_cache(maxsize=2**16)
def _valuation(gold: Labels | None, run: Labels | None) -> Valuation:
    is_right = gold is not None and run is not None and gold in (run, ())
    wanted, given = (() if labels is None else names_of(labels) for labels in (gold, run))
    lone = outcomes.SPURIOUS if gold is None else outcomes.MISSING if run is None else outcomes.WRONG_LABEL
    amounts = int(gold is not None), int(run is not None), int(is_right)
    places = places_of(given if is_right else wanted, given)
    return Valuation(outcomes.CORRECT if is_right else lone, amounts, places, gold, run, "one word")


def _word_starts(gold: Gold, index: int) -> list[int]:
    """In ink, with the end of the last."""
    known: dict[int, list[int]] = gold.cache.setdefault("words", {})
    if index not in known:
        document, is_tagged = gold.documents[index].document, bool(gold.collection.tagging)
        if not document.has_text:
            raise InputError("the token measure needs the gold's text or tokens", gold.collection.name, document.line)
        if is_tagged and not document.tokens:
            words = [word for word in document.text.replace("\n", " ").split(" ") if word]
        else:
            words = [document.text[start:end] for start, end in tokens_of(document, tokenised=is_tagged)]
        known[index] = list(accumulate(map(len, words), initial=0))
        if known[index][-1] != len(gold.documents[index].text.ink):
            known[index] = list(accumulate(map(len, map(ink_of, words)), initial=0))
    return known[index]


def single_labels(labels: Labels, entity: int = 0) -> _OnWord:
    return {(label,): entity for label in labels}


def _by_word(entities: Sequence[Labelled], starts: list[int]) -> dict[int, _OnWord]:
    words: dict[int, _OnWord] = {}
    for number, (start, end, labels) in enumerate(entities):
        own = single_labels(labels, number) or {(): number}
        for word in range(bisect_right(starts, start) - 1, bisect_left(starts, end)) if start < end else ():
            words[word] = own | words[word] if word in words else own
    return words


def on_one_word(gold: _OnWord, run: _OnWord) -> Iterator[Couple]:
    for labels in gold.keys() & run.keys():
        yield gold[labels], run[labels], _valuation(labels, labels)
    if gold.keys() != run.keys():
        for wanted, given in zip_longest(sorted(gold.keys() - run.keys()), sorted(run.keys() - gold.keys())):
            yield gold.get(wanted), run.get(given), _valuation(wanted, given)


class TokenEvaluation(Recount):
    score_names = ("token",)

    def _words(self, document: int, gold: Sequence[Labelled], run: Sequence[Labelled]) -> Iterator[tuple[Span, Couple]]:
        alignment = self._cases.alignment
        starts = _word_starts(alignment.gold, document)
        wanted, given = _by_word(gold, starts), _by_word(run, starts)
        for word in wanted | given:
            for couple in on_one_word(wanted.get(word, {}), given.get(word, {})):
                yield (starts[word], starts[word + 1]), couple
        for number, (start, end, labels) in enumerate(run):
            if end < 0:
                # It has no place in the gold, so its own words count.
                size = len(alignment.adrift.get(end, "").split()) if labels else 1
                yield from [((start, end), (None, number, _valuation(None, labels)))] * max(size, 1)

    def couple(self, document: int, gold: Sequence[Labelled], run: Sequence[Labelled]) -> list[Couple]:
        return [couple for _, couple in self._words(document, gold, run)]

    def redecide(self, document: int, gold: list[Decision], run: list[Decision]) -> Iterator[Decision]:
        def word(item: Item | None, span: Span, labels: Labels | None) -> Item | None:
            own = span if span[1] >= 0 or not item else item.spans[0]
            return item and Item((own,), show(labels or ()), item.line, whole=item.spans[0])

        for span, (g, r, each) in self._words(document, *labelled(gold, run)):
            wanted = None if g is None else word(gold[g].gold, span, each.gold)
            given = None if r is None else word(run[r].run, span, each.run)
            yield Decision(document, each.outcome, wanted, given, each, 1, () if g is None else gold[g].readings)

    @staticmethod
    def details(name: str, score: Score, weights: Mapping[Valuation, float]) -> Details:
        return averages(score.labels)
