"""Tags held in Python lists, arrays or tensors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain, compress, count, zip_longest
from operator import iadd, itemgetter, ne
from typing import Any

import numpy as np

from haremeval.errors import InputError, UsageError, excerpt
from haremeval.tags.decoder import Tags
from haremeval.text.joined import Ints, bounds_of, running_total

IGNORE_INDEX = -100
_SENTENCES_PER_CHUNK = 200
_ROW_TYPES = frozenset({list, tuple})
_SEVERAL_TAGS = re.compile(r"^[\[(]|[\s,](?:O$|O[\s,]|[BIMELSU]-)")
LabelNames = Mapping[Any, str] | Sequence[str]


def _chunks(rows: Sequence[Sequence[Any]]) -> Iterator[Sequence[Sequence[Any]]]:
    """Few enough to stay in the processor's cache."""
    return (rows[at : at + _SENTENCES_PER_CHUNK] for at in range(0, len(rows) or 1, _SENTENCES_PER_CHUNK))


def _looked_up(rows: Iterable[Sequence[Any]], numbers: defaultdict[Any, int]) -> Ints:
    items: list[Any] = reduce(iadd, rows, [])
    codes = itemgetter(*items)(numbers) if len(items) > 1 else [numbers[item] for item in items]
    return np.frombuffer(bytearray(codes), np.uint8) if len(numbers) <= 256 else np.array(codes, np.intp)


def _numbering(first: Sequence[Any]) -> defaultdict[Any, int]:
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def number_items(rows: Sequence[Sequence[Any]], first: Sequence[Any] = ()) -> tuple[Ints, list[Any]]:
    """The rows' items as one array of numbers, and the items that those index, of which `first` come first."""
    numbers = _numbering(first)
    return np.concatenate([_looked_up(chunk, numbers) for chunk in _chunks(rows)]), list(numbers)


def on_cpu(values: Any) -> Any:
    """A tensor on any device as something that NumPy reads; anything else as it is."""
    return values.detach().cpu() if hasattr(values, "detach") else values


def sentences_of(values: Any, name: str) -> Sequence[Sequence[Any]]:
    """Sentences of tags from lists, tuples, arrays or tensors; a flat sequence is one sentence."""
    if type(values) is list and _ROW_TYPES.issuperset(map(type, values)):
        return values
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"expected sentences of tags, found {excerpt(values)}", name)
    if hasattr(values, "columns"):
        raise InputError("expected sentences of tags, found a data frame; pass one of its columns", name)
    rows = values.tolist() if hasattr(values, "tolist") else list(values)
    kinds = set(map(type, rows))
    if kinds <= _ROW_TYPES:
        return rows
    if all(issubclass(kind, str | int | np.integer) for kind in kinds):
        for item in set(rows):
            if isinstance(item, str) and _SEVERAL_TAGS.search(item):
                raise InputError(f"{excerpt(item)} is a sentence in one string; split it into a list of tags", name)
        return [rows]
    for number, row in enumerate(rows):
        if isinstance(row, str | bytes | Mapping) or not hasattr(row, "__len__"):
            raise InputError(f"sentence {number} is {excerpt(row)}, not a list of tags", name)
    return [row.tolist() if hasattr(row, "tolist") else list(row) for row in rows]


def _tags(codes: Ints, names: Iterable[Any], bounds: Ints, name: str) -> Tags:
    """The first of `names` is O."""
    positions = (codes != 0).nonzero()[0]
    tags = Tags(positions, codes.take(positions) - 1, tuple(names)[1:], bounds)
    for code, tag in enumerate(tags.names):
        if not isinstance(tag, str) or not tag:
            sentence, token = tags.locate(int(positions[(tags.codes == code).argmax()]))
            hint = "; label IDs need id2label, or tag_names in score" if isinstance(tag, int | np.integer) else ""
            raise InputError(f"sentence {sentence}, token {token}: {excerpt(tag)} is not a tag{hint}", name)
    return tags


def tags_from_strings(rows: Sequence[Sequence[Any]], name: str) -> Tags:
    try:
        return _tags(*number_items(rows, ["O"]), bounds_of(rows), name)
    except TypeError:
        raise InputError("expected sentences of tags, found lists or spans in place of tags", name) from None


def _pair_by_comparing(gold: Sequence[Sequence[Any]], run: Sequence[Sequence[Any]]) -> tuple[Tags, Tags] | None:
    """Most of a run's sentences equal the gold's, and comparing one is far quicker than reading it.

    None if anything is amiss, which reading each side by itself then tells.
    """
    numbers, wanted, changed, sizes, differs = _numbering(["O"]), [], [], [], bytearray()
    try:
        for ours, theirs in zip(_chunks(gold), _chunks(run), strict=True):
            wanted.append(_looked_up(ours, numbers))
            sizes += (own := [*map(len, ours)])
            differs += (unequal := bytes(map(ne, ours, theirs)))
            changed.append(_looked_up(compress(theirs, unequal), numbers))
            if own != [*map(len, theirs)]:
                return None
    except (TypeError, ValueError, RuntimeError):
        return None
    if not all(isinstance(name, str) and name for name in numbers):
        return None
    bounds, codes, others = running_total(sizes), np.concatenate(wanted), np.concatenate(changed)
    run_codes = codes.astype(np.result_type(codes, others))
    run_codes[np.frombuffer(differs, np.bool_).repeat(np.diff(bounds))] = others
    sides = _tags(codes, numbers, bounds, "gold"), _tags(run_codes, numbers, bounds, "prediction")
    return _with_used_names(sides[0]), _with_used_names(sides[1])


def _with_used_names(tags: Tags) -> Tags:
    counts = np.bincount(tags.codes, minlength=len(tags.names)).tolist()
    return tags if all(counts) else tags.renamed([name if times else "O" for name, times in zip(tags.names, counts)])


def named_tags(numbered: Tags, tag_names: Sequence[str], file: str, line: int) -> Tags:
    """Tags whose names are numbers, by the names that those stand for."""
    numbers = [int(name) if len(name) < 10 else len(tag_names) for name in numbered.names]
    if not all(number == IGNORE_INDEX or 0 <= number < len(tag_names) for number in numbers):
        problem = "the tags are numbers; name them all in order, as in --tag-names O,B-PER,I-PER"
        raise InputError(problem, file, line)
    return numbered.renamed([tag_names[number] if number >= 0 else str(number) for number in numbers])


def check_lengths(gold: Ints, run: Ints) -> None:
    """Refuse two sides, given as sentence bounds, whose sentences differ in length."""
    if len(gold) != len(run):
        raise InputError(f"the gold has {len(gold) - 1} sentences, the prediction {len(run) - 1}", "prediction")
    if (gold != run).any():
        end = int((gold != run).argmax())
        lengths = f"the gold has {gold[end] - gold[end - 1]} tags, the prediction {run[end] - run[end - 1]}"
        raise InputError(f"sentence {end - 1}: {lengths}", "prediction")


def tag_pair(
    gold: Any, run: Any, id2label: LabelNames | None = None, ignore_index: int = IGNORE_INDEX
) -> tuple[Tags, Tags]:
    """Both sides' tags. With `id2label` they are label IDs, and the gold's `ignore_index` drops a token."""
    if id2label is None:
        rows = sentences_of(gold, "gold"), sentences_of(run, "prediction")
        pair = _pair_by_comparing(*rows) or (
            tags_from_strings(rows[0], "gold"),
            tags_from_strings(rows[1], "prediction"),
        )
        check_lengths(pair[0].bounds, pair[1].bounds)
        return pair
    (gold_ids, bounds), (run_ids, run_bounds) = _flat_ids(gold, "gold"), _flat_ids(run, "prediction")
    check_lengths(bounds, run_bounds)
    kept = (gold_ids != ignore_index).nonzero()[0]
    bounds = kept.searchsorted(bounds)
    names = names_by_id(id2label)
    return _named(gold_ids[kept], bounds, names, "gold"), _named(run_ids[kept], bounds, names, "prediction")


def tags_from_ids(values: Any, id2label: LabelNames, name: str) -> Tags:
    return _named(*_flat_ids(values, name), names_by_id(id2label), name)


def names_by_id(id2label: LabelNames) -> dict[int, str]:
    """From a list, or a dictionary whose keys may be strings, as they are in a `config.json`."""
    pairs = id2label.items() if isinstance(id2label, Mapping) else enumerate(id2label)
    try:
        return {int(key): str(tag) for key, tag in pairs}
    except ValueError:
        raise UsageError("id2label must map label IDs to tags; is this label2id?") from None


def token_agreement(gold: Any, run: Any, id2label: LabelNames | None, ignore_index: int) -> tuple[int, int]:
    """How many tokens have the same tag on both sides, and how many there are."""
    if id2label is not None:
        wanted, given = tag_pair(gold, run, id2label, ignore_index)
        return wanted.agreement(given), int(wanted.bounds[-1])
    first, second = sentences_of(gold, "gold"), sentences_of(run, "prediction")
    total = differing = 0
    for ours, theirs in zip_longest(first, second):
        if ours != theirs:
            if ours is None or theirs is None or len(ours) != len(theirs):
                check_lengths(bounds_of(first), bounds_of(second))
            differing += sum(map(ne, ours, theirs))
        total += len(ours)
    return total - differing, total


def _flat_ids(values: Any, name: str) -> tuple[Ints, Ints]:
    values = on_cpu(values)
    if getattr(values, "ndim", 0) >= 2:
        array = np.asarray(values)
        ids, bounds = array.reshape(-1, *array.shape[2:]), np.arange(len(array) + 1) * array.shape[1]
    else:
        rows = sentences_of(values, name)
        ids, bounds = np.array(list(chain.from_iterable(rows))), bounds_of(rows)
    if ids.size and (ids.ndim != 1 or ids.dtype.kind not in "iu"):
        raise InputError("with id2label, each token needs one whole number; take the argmax of logits", name)
    return ids.astype(np.intp, copy=False), bounds


def _named(ids: Ints, bounds: Ints, names: dict[int, str], side: str) -> Tags:
    outside = next((key for key, tag in names.items() if tag == "O"), None)
    positions = np.arange(len(ids)) if outside is None else (ids != outside).nonzero()[0]
    used, codes = np.unique(ids[positions], return_inverse=True)
    for code, key in enumerate(used.tolist()):
        if key not in names:
            sentence, _ = Tags(positions, codes, (), bounds).locate(int(positions[(codes == code).argmax()]))
            raise InputError(f"sentence {sentence}: id2label has no label {key}", side)
    return Tags(positions, codes, tuple(names[key] for key in used.tolist()), bounds)
