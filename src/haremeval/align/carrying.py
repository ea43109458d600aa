"""Carrying the entities of some of a run's text to some of the gold's, whether or not the two are the same."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from haremeval.align.gold import GoldUnit, edges_of, ink_spans
from haremeval.align.placement import Alignment
from haremeval.errors import excerpt
from haremeval.model.document import UNPLACED, Document, Entity
from haremeval.text.masks import Edit, edited, fills, has_placeholders
from haremeval.text.positions import Span, Text
from haremeval.text.spans import fragments, with_gaps
from haremeval.text.textmap import Stretch, TextMap
from haremeval.text.words import lower, zeroed

Locate = Callable[["Passage"], list[Stretch] | None]


class Passage:
    """Units of the run laid end to end, against units of the gold. `textmap` is None while they are the same."""

    def __init__(self, alignment: Alignment, run: Sequence[Document], gold: Sequence[GoldUnit]) -> None:
        self.alignment, self.run, self.gold = alignment, run, gold
        self.textmap: TextMap | None = None
        self.stretches: list[Stretch] | None = None
        self._entities = [unit.all_entities() for unit in run]
        self._written = written = "\n".join([unit.text for unit in run])
        self._origins = origins = list(accumulate([len(unit.text) + 1 for unit in run[:-1]], initial=0))
        if len(run) == 1:
            cuts = list(edges_of(self._entities[0]))
        else:
            cuts = [*origins, *(at + edge for at, own in zip(origins, self._entities) for edge in edges_of(own))]
        self.source = Text(zeroed(written) if alignment.is_zeroed else written, cuts)
        self.ink_at = self.source.ink_at
        """For the offsets of the run's own text, whatever placeholders have been filled in."""
        self.target = alignment.gold.text_of(gold, is_zeroed=alignment.is_zeroed)

    def is_same(self) -> bool:
        ours, theirs = self.source.ink, self.target.ink
        return ours == theirs or (len(ours) == len(theirs) and lower(ours) == lower(theirs))

    def firsts(self) -> list[int]:
        """The first word of each of the run's units."""
        return [self.source.word_at(self.ink_at[origin]) for origin in self._origins]

    def align(self, locate: Locate = lambda _: None) -> TextMap:
        """Whole, or in the stretches that `locate` finds; and again once placeholders are filled in."""
        textmap = self._map(locate)
        if has_placeholders(self.source.raw) and (edits := self._fills(textmap)):
            cuts = sorted(self.ink_at)
            raw, moved = edited(self.source.raw, edits, [(cut, cut) for cut in cuts])
            self.source = Text(raw, [end for _, end in moved])
            self.ink_at = {cut: self.source.ink_at[end] for cut, (_, end) in zip(cuts, moved)}
            textmap = self._map(locate)
        self.textmap = textmap
        return textmap

    def _map(self, locate: Locate) -> TextMap:
        self.stretches = None if self.source.letters == self.target.letters else locate(self)
        stops = {self.source.letter_at(self.ink_at[origin]) for origin in self._origins[1:]}
        return TextMap(self.source, self.target, self.stretches, stops)

    def _fills(self, textmap: TextMap) -> list[Edit]:
        if self.stretches is None:
            return fills(self.source.raw, self.target.raw)
        edits: list[Edit] = []
        for stretch in textmap.word_for_word:
            (start, end), theirs = _raw_span(self.source, *stretch[:2]), _raw_span(self.target, *stretch[2:])
            if has_placeholders(own := self.source.raw[start:end]):
                edits += [(start + a, start + b, text) for a, b, text in fills(own, self.target.raw[slice(*theirs)])]
        return sorted(set(edits))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((unit.size for unit in self.gold), initial=0))

    def in_whole_gold(self, span: Span) -> list[Span]:
        """A span of the target as spans of the whole gold."""
        starts, bases = self._starts, self.alignment.gold.ink_starts
        first = max(bisect_right(starts, span[0], 0, len(self.gold)) - 1, 0)
        last = max(bisect_right(starts, span[1] - 1, 0, len(self.gold)) - 1, first)
        return [
            (shift + max(span[0], starts[at]), shift + min(span[1], starts[at + 1]))
            for at, unit in enumerate(self.gold[first : last + 1], first)
            for shift in [bases[unit.document] + unit.start - starts[at]]
        ]

    def place(self, ignored: Container[int] = ()) -> None:
        """Add the run's entities to the alignment, but for those of the units that are `ignored`."""
        alignment, at, is_verbatim = self.alignment, self.ink_at, self._is_verbatim()
        if (
            is_verbatim
            and len(self.run) == len(self.gold) == 1
            and not any(e[0] == UNPLACED for e in self._entities[0])
        ):
            index, base = self.gold[0][:2]
            alignment.marks[index].spans.extend(ink_spans(self._entities[0], at, base))
            alignment.marks[index].entities.extend(self._entities[0])
            return
        for number, (origin, unit, entities) in enumerate(zip(self._origins, self.run, self._entities)):
            for entity in () if number in ignored else entities:
                if entity[0] == UNPLACED:
                    alignment.mentions.setdefault(self._scope(number), []).append(entity)
                else:
                    self._place(entity, origin, unit, is_verbatim)

    def _is_verbatim(self) -> bool:
        return not self.textmap and not self.alignment.is_zeroed and self.source.ink == self.target.ink

    def _scope(self, number: int) -> Span:
        """The part of the whole gold that a unit of the run is about."""
        ends = [
            self.ink_at[self._origins[at]] if at < len(self.run) else len(self.source.ink)
            for at in (number, number + 1)
        ]
        span = (0, len(self.target.ink)) if len(self.run) == 1 and not self.stretches else (ends[0], ends[1])
        if self.textmap and (len(self.run) > 1 or self.stretches):
            span = self.textmap.carry(span)[0]
        parts = self.in_whole_gold(span)
        return parts[0][0], parts[-1][1]

    def _place(self, entity: Entity, origin: int, unit: Document, is_verbatim: bool) -> None:
        own = ink_spans([entity], self.ink_at, 0, origin)[0]
        (start, end), is_aligned = self.textmap.carry(own) if self.textmap else (own, True)
        letters_start, letters_end = self.target.trim((start, end))
        number = max(bisect_right(self._starts, letters_start, 0, len(self.gold)) - 1, 0)
        low, high, (index, base) = self._starts[number], self._starts[number + 1], self.gold[number][:2]
        # Punctuation that was carried along never takes an entity into the next unit.
        span = (
            max(start, low) - low + base,
            (min(end, high) if self.textmap and letters_end <= high else end) - low + base,
        )
        if not is_aligned:
            self.alignment.set_adrift((id(self), own), index, span[0], unit.wording(entity), entity)
            return
        if entity.gaps:
            parts = [self.textmap.carry(part)[0] if self.textmap else part for part in fragments(own)]
            span = with_gaps(span, [(a[1] - low + base, b[0] - low + base) for a, b in pairwise(parts)])
        elif not is_verbatim:
            wording = unit.text[entity.start : entity.end]
            if "".join(wording.split()) != self.alignment.gold.documents[index].text.ink[span[0] : span[1]]:
                entity = entity._replace(mention=entity.mention or wording)
        self.alignment.add(index, span, entity)

    def account(self, foreign_letters: int = 0) -> None:
        """Add to the alignment how much of each text aligned."""
        alignment, textmap, source, target = self.alignment, self.textmap, self.source, self.target
        alignment.run_size += (
            len(source.ink) * (1 - foreign_letters / len(source.letters)) if foreign_letters else len(source.ink)
        )
        if textmap and self.stretches:
            spans = list(map(self._extent, self.stretches))
            inside = sum(target.word_starts[b] - target.word_starts[a] for _, _, a, b in self.stretches)
        else:
            spans, inside = [(0, len(target.ink))], len(target.letters) if textmap else 0
        alignment.covered += [part for span in spans for part in self.in_whole_gold(span)]
        if textmap and (lost := len(source.letters) - foreign_letters - textmap.aligned_letters):
            alignment.run_lost += lost
            self._note_change(textmap)
        alignment.gold_lost += max(inside - textmap.aligned_letters, 0) if textmap else 0

    def _extent(self, stretch: Stretch) -> Span:
        """In the target, with the punctuation on either side that is in the same unit."""
        starts, at = self._starts, self.target.word_starts
        (low, first), (last, high) = (self.target.marks_before(at[word]) for word in stretch[2:])
        return max(low, starts[bisect_right(starts, first) - 1]), min(high, starts[bisect_left(starts, last)])

    def _note_change(self, textmap: TextMap) -> None:
        words = self.source.words
        word = min(bisect_right(self.source.word_starts, textmap.first_change()), len(words)) - 1
        unit = self.run[max(bisect_right(self.firsts(), word) - 1, 0)]
        self.alignment.note(
            "its text differs from the gold's", unit.line, excerpt(" ".join(words[max(word - 1, 0) : word + 5])), "note"
        )


def _ink_span(text: Text, first_word: int, last_word: int) -> Span:
    """With the punctuation on either side."""
    return text.marks_before(text.word_starts[first_word])[0], text.marks_before(text.word_starts[last_word])[1]


def _raw_span(text: Text, first_word: int, last_word: int) -> Span:
    return text.raw_span(_ink_span(text, first_word, last_word))
