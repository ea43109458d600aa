"""Which of a run's fields is its answer. The gold is never scored against its own copy while one lies unread."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from haremeval.align.pairing import Pair
from haremeval.align.placement import Alignment
from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Layer, Marked, Parsed, Rank
from haremeval.formats.options import ReadOptions
from haremeval.formats.sides import (
    ambiguous,
    asked_for,
    candidates,
    kinship,
    labels_in,
    read_together,
    states_prediction,
)
from haremeval.memo import Memo
from haremeval.model.document import Entity
from haremeval.model.tagset import fold
from haremeval.text.spans import Cover

_NEARLY_ALL = 0.98
_MOST_VALUES = 2000


def fingerprint(values: Iterable[object]) -> int:
    """Of a field's values in any order; 0 for none."""
    return crc32("\n".join(sorted(map(ascii, values))).encode())


def fingerprints(parsed: Parsed, read: Sequence[Layer]) -> frozenset[int]:
    """Of what a gold holds beside the layers that were read."""
    others = [layer.values() for layer in parsed.layers if layer not in read and layer.rank != Rank.LAYER]
    return frozenset(map(fingerprint, [*others, *parsed.fields.values()])) - {0}


class _Likeness(NamedTuple):
    """`is_copy` also holds for a gold that was flattened, and so is not equal."""

    share: float
    is_copy: bool
    is_equal: bool


def _likeness(pair: Pair) -> _Likeness:
    """The share of the run's entities that the gold has, and whether it has just those where the run has text."""
    aligned, resolved = pair.aligned, pair.labeller.resolved
    if not isinstance(aligned, Alignment):
        from haremeval.align.flat import likeness

        return _Likeness(*likeness(aligned))
    covered, gold = Cover(aligned.covered), aligned.gold
    run_marks, gold_marks, lone = set(), set(), set()

    def told(entity: Entity) -> object:
        return frozenset(resolved[entity.labels]), tuple(
            sorted(each for each in entity.attributes.items() if each[0] != "ID")
        )

    for index, (own, marks) in enumerate(zip(gold.documents, aligned.marks)):
        run_marks |= {(index, span, told(entity), entity.labels) for span, entity in zip(*marks)}
        entities, base = own.document.scored_entities(), gold.ink_starts[index]
        for number, (span, entity) in enumerate(zip(own.spans(entities), entities)):
            if gold.is_part or index in aligned.paired or covered.overlaps((base + span[0], base + span[1])):
                gold_marks.add(mark := (index, span, told(entity), entity.labels))
                lone |= {mark} if number < len(own.document.entities) else set()
    ours, theirs = (
        {(*mark[:2], label[0]) for mark in marks for label in resolved[mark[3]]} for marks in (gold_marks, run_marks)
    )
    is_equal = {mark[:3] for mark in gold_marks} == {mark[:3] for mark in run_marks}
    used, found = {mark[2] for mark in theirs}, {mark[:2] for mark in theirs}
    is_whole = all(
        mark[:2] in found
        for mark in lone
        if mark[3] and (gold.tagset.own or {label[0] for label in resolved[mark[3]]} <= used)
    )
    return _Likeness(
        len(ours & theirs) / (len(theirs) or 1), is_equal or (bool(theirs) and theirs <= ours and is_whole), is_equal
    )


class Answer:
    """`held` gives the gold's `fingerprints`; `pair` sets a layer against it."""

    def __init__(
        self, parsed: Parsed, options: ReadOptions, held: Callable[[], Collection[int]], pair: Callable[[Marked], Pair]
    ) -> None:
        self._parsed, self._options, self._held = parsed, options, held
        self._labels = set(map(fold, options.gold_labels))
        self._read: Memo[Layer, Marked] = Memo(lambda layer: layer.read(options))
        self._pairs: Memo[Layer, Pair] = Memo(lambda layer: pair(self._read[layer]))
        self._likeness: Memo[Layer, _Likeness] = Memo(lambda layer: _likeness(self._pairs[layer]))
        self._pair = pair

    def paired(self, gold_columns: tuple[str, ...]) -> Pair:
        try:
            return self._chosen(gold_columns)
        finally:
            # These refer back to this object, and would keep the whole run until the collector came by.
            del self._pairs, self._likeness

    def _chosen(self, gold_columns: tuple[str, ...]) -> Pair:
        parsed, options = self._parsed, self._options
        layers = candidates(parsed)
        named = [layer for layer in layers if layer.side == "run"]
        if not options.columns and self._has_as_layers(gold_columns):
            if named:
                raise ambiguous(parsed, [*named, *(each for each in parsed.layers if each.rank == Rank.LAYER)], options)
            options = options._replace(columns=gold_columns)
        if options.columns:
            return self._pair(read_together(asked_for(parsed, options), options))
        if len(named) == 1 and (states_prediction(named[0].name) or not self._is_golds(named[0], or_copy=True)):
            return self._pairs[named[0]]
        if len(named) == 1:
            named = [layer for layer in layers if layer.side != "gold"]
        layers = named or [layer for layer in layers if not layer.side] or layers
        layer = (
            layers[0] if len(layers) == 1 else self._among_columns(layers) if parsed.in_columns else self._among(layers)
        )
        if self._has_rivals(layer) and (not layer.keys or self._is_golds(layer, or_copy=True)):
            layer = self._beside_the_copy(layer)
        if parsed.in_columns and not parsed.has_known_layers:
            self._refuse_unread_columns(layer)
        pair = self._pairs[layer]
        if len(layers) > 1 and self._is_golds(layer):
            return pair._replace(origins=(pair.origins[0], pair.origins[1].stating("equal to the gold")))
        return pair

    def _has_as_layers(self, columns: tuple[str, ...]) -> bool:
        """Whether the gold was read from a layer that this file's dialect knows too, as in a shared task."""
        known = [layer for layer in self._parsed.layers if layer.rank == Rank.LAYER and self._parsed.has_known_layers]
        return any(key.lower() in layer.keys for key in columns for layer in known)

    def _is_foreign(self, layer: Layer) -> bool:
        """Whether it has labels, and none is the gold's."""
        with suppress(InputError):
            labels = {fold(label.partition("/")[0].partition("|")[0]) for label in labels_in(self._read[layer])}
            return bool(labels and self._labels) and not labels & self._labels
        return False

    def _is_golds(self, layer: Layer, *, or_copy: bool = False) -> bool:
        with suppress(InputError):
            return not self._is_foreign(layer) and (
                self._likeness[layer].is_copy if or_copy else self._likeness[layer].is_equal
            )
        return False

    def _is_held(self, layer: Layer) -> bool:
        """Whether the gold has it unchanged, beside its own entities."""
        return bool(self._held()) and fingerprint(layer.values()) in self._held()

    def _may_be_answer(self, layer: Layer) -> bool:
        return self._is_readable(layer) and not self._is_foreign(layer)

    def _among(self, layers: Sequence[Layer]) -> Layer:
        others = [layer for layer in layers if not self._is_golds(layer)]
        # A gold's file may hold the very same prediction.
        left = [layer for layer in others if not self._is_held(layer)] or list(filter(self._may_be_answer, others))
        if len(left) > 1:
            raise ambiguous(self._parsed, left, self._options)
        if not left:
            return next((layer for layer in reversed(layers) if layer not in others), layers[0])
        try:
            self._read[left[0]]
        except InputError as error:
            advice = f"; if {left[0].name} is not the answer, choose with {self._options.column_option}"
            raise InputError(error.problem + advice, error.file, error.line) from None
        if self._is_foreign(left[0]):
            why = f": none of the labels under {left[0].name} is the gold's"
            raise ambiguous(self._parsed, layers, self._options, why)
        return left[0]

    def _among_columns(self, layers: Sequence[Layer]) -> Layer:
        """Columns with other labels than the gold's are other layers, unless one follows the gold's own copy."""
        own = [layer for layer in layers if not self._is_foreign(layer)] or layers[-1:]
        last = own[-1]
        if last is not layers[-1] and all(self._is_golds(layer, or_copy=True) for layer in own):
            return self._among(layers[layers.index(own[0]) :])
        if len(own) == 2 and last.rank == Rank.USUAL and own[0].rank == Rank.USUAL and not self._pairs[last].tokens:
            # On other tokens a copy of the gold is seldom exact, so the usual order holds: the gold, then the run.
            is_second = (
                self._likeness[last].share < _NEARLY_ALL or self._likeness[own[0]].share >= self._likeness[last].share
            )
            if is_second and kinship(self._read[own[0]], self._read[last]) == "sides":
                return last
        return self._among(own) if len(own) > 1 else last

    def _has_rivals(self, chosen: Layer) -> bool:
        return any(layer.rank == Rank.ASIDE and layer is not chosen for layer in self._parsed.layers) or any(
            self._suspects()
        )

    def _beside_the_copy(self, copy: Layer) -> Layer:
        """What would be read is the gold's own, so no field that could be an answer is passed over."""
        aside = [layer for layer in self._parsed.layers if layer.rank == Rank.ASIDE and layer is not copy]
        left = [layer for layer in aside if self._may_be_answer(layer) and not self._is_golds(layer)]
        left = [layer for layer in left if labels_in(self._read[layer]) or not self._is_held(layer)]
        answers = [
            layer
            for layer in left
            if labels_in(self._read[layer]) and not re.search("prompt|instruction|example|messages|system", layer.name)
        ]
        if len(left) == len(answers) == 1:
            return left[0]
        if left:
            raise ambiguous(self._parsed, [copy, *left], self._options, f": {copy.name} equals the gold")
        for name, value in self._suspects() if copy.keys else ():
            raise self._unread(copy, repr(name), value)
        return copy

    def _refuse_unread_columns(self, chosen: Layer) -> None:
        """After the gold's own copy, a column that names its labels or holds a few whole numbers."""
        layers = self._parsed.layers
        later = [layer for layer in layers[layers.index(chosen) + 1 :] if layer.rank == Rank.LAYER]
        for layer in later if later and self._is_golds(chosen, or_copy=True) else ():
            cells = {each.decode() if isinstance(each, bytes) else str(each) for each in layer.values()}
            are_classes = 1 < len(cells) < 100 and all(re.fullmatch(r"\D*\d{1,3}(?:\.0+)?\W*", cell) for cell in cells)
            if len(cells) > 1 and (are_classes or any(map(self._names_label, cells))):
                raise self._unread(chosen, layer.name, max(cells))

    def _unread(self, copy: Layer, name: str, value: object) -> InputError:
        problem = f"{copy.name} equals the gold, and {name} may be an answer that cannot be read: {excerpt(value)}"
        option = f"{self._options.column_option} {copy.keys[0]}"
        return InputError(f"{problem}; if the run is perfect, say so with {option}", self._parsed.name, 1)

    @cached_property
    def _names_label(self) -> Callable[[str], object]:
        labels = sorted(self._options.gold_labels, key=len, reverse=True)
        return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, labels)) or '$^'})(?!\w)").search

    def _is_readable(self, layer: Layer) -> bool:
        with suppress(InputError):
            return bool(self._read[layer])
        return False

    def _suspects(self) -> Iterator[tuple[str, object]]:
        """The fields that the gold lacks and that are not plainly metadata, each with a telling value."""
        if not self._parsed.fields:
            return
        from haremeval.formats.records.names import describes, is_aside

        names_label = self._names_label

        def may_be_answer(name: str, value: object) -> bool:
            if isinstance(value, list | dict) and not is_aside(name):
                return not all(isinstance(each, float) for each in value) or not value
            is_prose = isinstance(value, str) and len(value.split()) > 2 and not is_aside(name) and not describes(name)
            return is_prose or (isinstance(value, str | list | dict) and bool(names_label(str(value))))

        for name, values in self._parsed.fields.items():
            sample = values[:: len(values) // _MOST_VALUES + 1]
            telling = [value for value in sample if may_be_answer(name, value)]
            is_constant = (
                len(sample) > 1
                and isinstance(sample[0], str)
                and len(set(map(str, sample))) == 1
                and not names_label(sample[0])
            )
            if telling and not is_constant and fingerprint(values) not in self._held():
                yield name, telling[0]
