"""Which layer of a file is the gold, and which the prediction beside it. `align.answer` chooses a run's."""

import re
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Literal

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Layer, Marked, Parsed, Rank
from haremeval.formats.options import ReadOptions, Role
from haremeval.model.document import Collection, Document
from haremeval.model.labels import show
from haremeval.model.packed import Packed
from haremeval.model.tagset import fold

_RUN = r"predict|previs|(?<![a-z])(?:y?preds?|guess|hyp|hypothesis|y_?hat)(?![a-z])"
_GOLD = r"gold|dourad|truth|(?<![a-z])(?:y?true|expected|actual|references?)(?![a-z])"
_OUTPUT = r"(?<![a-z])outputs?(?![a-z])"
_FEW_SHARED = 0.05

Kinship = Literal["sides", "layers", "unclear"]
Mark = tuple[object, ...]
"""An entity's place, and its label last."""


def sides_named(names: Sequence[str]) -> list[Role | None]:
    """Beside a `prediction`, an `output` is what was to be predicted."""
    names = [re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower() for name in names]
    run = _RUN if any(re.search(_RUN, name) for name in names) else _OUTPUT
    return ["run" if re.search(run, n) else "gold" if re.search(_GOLD, n) else None for n in names]


def states_prediction(name: str) -> bool:
    """An `output` may as well be the gold's, as in instruction data."""
    return sides_named([name, "prediction"])[0] == "run"


def marks_of(marked: Marked) -> set[Mark]:
    if isinstance(marked, Collection):
        return {
            (index, entity.start, entity.end, entity.start < 0 and entity.mention, fold(show(entity.labels)))
            for index, document in enumerate(marked.documents)
            for entity in document.all_entities()
        }
    return {
        (start, end, labels[code])
        for chunks in marked.loose_chunks()
        for labels in [list(map(fold, chunks.labels))]
        for start, end, code in zip(chunks.starts.tolist(), chunks.ends.tolist(), chunks.codes.tolist())
    }


def labels_in(marked: Marked) -> set[str]:
    """As written; of a path, the category."""
    if isinstance(marked, Collection):
        if isinstance(marked.documents, Packed):
            return {label[0] for labels in marked.documents.spans.labels for label in labels}
        written = set(map(attrgetter("labels"), chain.from_iterable(map(Document.all_entities, marked.documents))))
        return {label[0] for labels in written for label in labels}
    return {label for chunks in marked.loose_chunks() for label in chunks.labels}


def kinship(first: Marked, second: Marked) -> Kinship:
    """Whether two layers of a file are a gold and its prediction, or annotate different things."""
    ours, theirs = (set(map(fold, labels_in(each))) for each in (first, second))
    if not ours or not theirs:
        return "sides"
    if not ours & theirs:
        return "layers"
    if isinstance(first, Collection) or isinstance(second, Collection):
        marks = marks_of(first), marks_of(second)
        shared, fewer = len(marks[0] & marks[1]), min(map(len, marks))
    else:
        shared, fewer = first.shared_with(second)
    return "sides" if shared > _FEW_SHARED * fewer else "unclear"


def listed(layers: Sequence[Layer]) -> str:
    names = [layer.name for layer in layers[:8]]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names) or "none"


def ambiguous(parsed: Parsed, layers: Sequence[Layer], options: ReadOptions, why: str = "") -> InputError:
    problem = f"{listed(layers)} may each hold the {options.role}{why}; choose with {options.column_option}"
    return InputError(problem, parsed.name, 1)


def asked_for(parsed: Parsed, options: ReadOptions) -> list[Layer]:
    found = []
    for key in options.columns:
        layer = next((layer for layer in parsed.layers if key.lower() in layer.keys), None)
        if layer is None:
            known = listed([layer for layer in parsed.layers if layer.keys])
            problem = f"{options.column_option}: no entities or tags are under {excerpt(key)}; there are {known}"
            raise InputError(problem, parsed.name, 1)
        found.append(layer)
    return found


def read_together(layers: Sequence[Layer], options: ReadOptions) -> Marked:
    """Several layers as nested entities."""
    first, *others = (layer.read(options) for layer in layers)
    for other, layer in zip(others, layers[1:]):
        origin = first.origin.stating(f"with {layer.name}")
        if isinstance(first, Collection) and isinstance(other, Collection):
            pairs = zip(first.documents, other.documents)
            documents = [ours._replace(entities=[*ours.entities, *theirs.entities]) for ours, theirs in pairs]
            first = first.changed(origin=origin, documents=documents)
        elif isinstance(first, Collection) or isinstance(other, Collection):
            raise InputError(f"{options.column_option}: tags and spans cannot be read together", first.name)
        else:
            first = first.changed(origin=origin, layers=[*first.layers, *other.layers])
    return first


def candidates(parsed: Parsed) -> list[Layer]:
    return [layer for layer in parsed.layers if layer.rank <= Rank.UNKNOWN] or [
        layer for layer in parsed.layers if layer.rank == Rank.ASIDE
    ]


def gold_layers(parsed: Parsed, options: ReadOptions) -> list[Layer]:
    if options.columns:
        return asked_for(parsed, options)
    layers = candidates(parsed)
    layers = [each for each in layers if each.side == "gold"] or [e for e in layers if not e.side] or layers
    layers = [layer for layer in layers if layer.rank == min(each.rank for each in layers)]
    if len(layers) == 1:
        return layers
    if parsed.in_columns:
        return _last_columns(parsed, layers, options)[:1]
    first = layers[0].read(options)
    if layers[0].rank != Rank.USUAL:
        raise ambiguous(parsed, layers, options)
    for layer in layers[1:]:
        try:
            other = layer.read(options)
        except InputError:
            continue
        # One annotation may be given twice, as tags and as spans, or beside another with other labels.
        is_twin = isinstance(first, Collection) != isinstance(other, Collection) and _size(first) == _size(other)
        if (
            labels_in(other)
            and kinship(first, other) != "layers"
            and not is_twin
            and marks_of(first) != marks_of(other)
        ):
            raise ambiguous(parsed, [layers[0], layer], options)
    return layers[:1]


def run_layers(parsed: Parsed, options: ReadOptions) -> list[Layer]:
    """With no gold to set its own copy aside."""
    layers = candidates(parsed)
    layers = [each for each in layers if each.side == "run"] or [e for e in layers if not e.side] or layers
    if options.columns or len(layers) == 1:
        return asked_for(parsed, options) or layers
    if parsed.in_columns:
        usual = [layer for layer in layers if layer.rank == Rank.USUAL] or layers
        return _last_columns(parsed, usual, options)[-1:] if len(usual) > 1 else usual
    first = layers[0].read(options)
    rivals = [
        layer for layer in layers[1:] if layers[0].rank != Rank.USUAL or kinship(first, layer.read(options)) != "layers"
    ]
    if rivals:
        raise ambiguous(parsed, [layers[0], *rivals], options)
    return layers[:1]


def _size(marked: Marked) -> int:
    return len(marks_of(marked))


def _last_columns(parsed: Parsed, layers: Sequence[Layer], options: ReadOptions) -> list[Layer]:
    """The last two columns if they are a gold and a prediction; else the last, which is a layer."""
    read = [layer.read(options) for layer in layers[-3:]]
    kin = kinship(*read[-2:])
    if kin == "unclear":
        why = ": they have the same labels and almost no entity in common, as nested layers do"
        raise ambiguous(parsed, layers[-2:], options, why)
    if kin == "sides" and not labels_in(read[-2]) and len(read) > 2 and labels_in(read[0]):
        raise ambiguous(parsed, layers[-3:], options)
    if kin == "sides" and len(read) > 2 and labels_in(read[0]) and kinship(*read[:2]) == "sides":
        raise ambiguous(parsed, layers[-3:], options)
    return list(layers[-2:] if kin == "sides" else layers[-1:])


def both_sides(parsed: Parsed, gold: ReadOptions, run: ReadOptions) -> tuple[list[Layer], list[Layer]]:
    """The gold and the prediction of a file that is scored alone."""
    given = asked_for(parsed, run)
    rest = parsed._replace(layers=[layer for layer in parsed.layers if layer not in given])
    if not gold.columns and not candidates(rest):
        raise _one_side(parsed)
    wanted = gold_layers(parsed if gold.columns else rest, gold)
    if given:
        return wanted, given
    others = [layer for layer in candidates(parsed) if layer not in wanted and layer.side != "gold"]
    named = [layer for layer in others if layer.side == "run"]
    if not named:
        first = wanted[0].read(gold)
        run = run._replace(gold_labels=labels_in(first))
        if parsed.in_columns and not gold.columns and wanted[0].side != "gold":
            others = [layer for layer in others if parsed.layers.index(layer) > parsed.layers.index(wanted[0])]
        else:
            others = [layer for layer in others if kinship(first, layer.read(run)) != "layers"]
    if not others:
        # A name such as `predicted_chunks` may be the prediction's, or another task's.
        aside = [layer for layer in parsed.layers if layer.rank == Rank.ASIDE and layer.side == "run"]
        others = [layer for layer in aside if kinship(wanted[0].read(gold), layer.read(run)) == "sides"]
    if len(named or others) > 1:
        raise ambiguous(parsed, named or others, run)
    if not others:
        raise _one_side(parsed)
    return wanted, named or others


def _one_side(parsed: Parsed) -> InputError:
    problem = "a file scored alone needs a gold column and a prediction column; give a GOLD and a RUN"
    if len(layers := [layer for layer in parsed.layers if layer.keys and layer.rank != Rank.ASIDE]) > 1:
        problem = f"{listed(layers)} are layers of one annotation, and {problem}, or --gold-column and --run-column"
    return InputError(problem, parsed.name, 1)
