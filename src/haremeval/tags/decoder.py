"""The one tag decoder: from per-token tags, in any scheme, to entities."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from haremeval.tags.schemes import PREFIXED, SCHEMES, SUFFIXED, has_affix, is_outside, is_padding
from haremeval.text.joined import Ints

UNTYPED = "_"
"""The label of the plain tags B and I."""

_BEGIN, _INSIDE, _END, _SINGLE, _OUTSIDE = range(5)
_ROLES = {"B": _BEGIN, "I": _INSIDE, "M": _INSIDE, "": _INSIDE, "E": _END, "L": _END, "S": _SINGLE, "U": _SINGLE}
_CONTINUES = np.array([[a in (_BEGIN, _INSIDE) and b in (_INSIDE, _END) for b in range(5)] for a in range(5)])


def _closed(first: int, last: int, after_twin: bool, before_twin: bool) -> bool:
    return first == _SINGLE or (first, last) == (_BEGIN, _END)


# Each scheme's prefixes, and which entities it allows: by the roles of the first and last token, and by
# whether another entity with the same label (a twin) touches it.
_RULES: dict[str, tuple[str, Callable[[int, int, bool, bool], bool]]] = {
    "IO": ("I", lambda first, last, after, before: first == last == _INSIDE),
    "IOB2": ("BI", lambda first, last, after, before: first == _BEGIN and last != _END),
    "IOB1": ("BI", lambda first, last, after, before: last < _END and (first == _INSIDE or after)),
    "IOE2": ("IE", lambda first, last, after, before: first != _BEGIN and last == _END),
    "IOE1": ("IE", lambda first, last, after, before: first in (1, 2) and (last == _INSIDE or before)),
    "IOBES": ("BIES", _closed),
    "BILOU": ("BILU", _closed),
    "BMES": ("BMES", _closed),
}


@cache
def _allowed(scheme: str) -> NDArray[np.bool_]:
    flags = (False, True)
    return np.array([_RULES[scheme][1](*form) for form in product(range(4), range(4), flags, flags)])


class Tags(NamedTuple):
    """The tags other than O: their token `positions`, and `codes` that index `names`.

    `bounds` holds each sentence's first token, then the number of tokens.
    """

    positions: Ints
    codes: Ints
    names: tuple[str, ...]
    bounds: Ints

    def locate(self, token: int) -> tuple[int, int]:
        """A token's sentence and its index there."""
        sentence = int(self.bounds.searchsorted(token, "right")) - 1
        return sentence, token - int(self.bounds[sentence])

    def by_position(self) -> dict[int, str]:
        return dict(zip(self.positions.tolist(), map(self.names.__getitem__, self.codes.tolist())))

    def renamed(self, names: Sequence[str]) -> "Tags":
        """With a new name for each of its names; `O` removes a tag."""
        numbers = {name: number for number, name in enumerate(dict.fromkeys(["O", *names]), -1)}
        codes = np.array([numbers[name] for name in names], np.intp).take(self.codes)
        return Tags(self.positions[codes >= 0], codes[codes >= 0], tuple(numbers)[1:], self.bounds)

    def agreement(self, other: "Tags") -> int:
        """How many tokens have the same tag in both."""
        numbers = {name: number for number, name in enumerate(dict.fromkeys(["O", *self.names, *other.names]))}
        dense = np.zeros((2, self.bounds[-1]), np.int32)
        for row, tags in zip(dense, (self, other)):
            row[tags.positions] = np.array([numbers[name] for name in tags.names], np.int32)[tags.codes]
        return int(np.count_nonzero(dense[0] == dense[1]))


def tags_at(found: Mapping[int, str], bounds: Ints) -> Tags:
    """From the tag of each token that has one."""
    positions = sorted(position for position, tag in found.items() if tag != "O")
    numbers: dict[str, int] = {}
    codes = [numbers.setdefault(found[position], len(numbers)) for position in positions]
    return Tags(np.array(positions, np.intp), np.array(codes, np.intp), tuple(numbers), bounds)


class _Vocabulary(NamedTuple):
    prefixes: list[str]
    roles: Ints
    label_codes: Ints
    labels: list[str]
    has_outside: bool


@lru_cache(maxsize=256)
def split_tags(names: tuple[str, ...], suffix: bool | None = None) -> list[tuple[str, str]]:
    """Each tag as prefix and label. A tag without a prefix is all label."""
    tags = [name for name in names if not is_outside(name)]
    affixed = list(filter(has_affix, tags))
    if suffix is None:
        suffix = sum(map(bool, map(SUFFIXED.fullmatch, affixed))) > sum(map(bool, map(PREFIXED.fullmatch, affixed)))
    pattern = SUFFIXED if suffix else PREFIXED
    # `b_per` and a lone `S` are tags among their like, but labels beside `DATE` or with no `B` or `I`.
    proper = [tag for tag in tags if not is_padding(tag) and tag != "0"]
    uniform = all(map(pattern.fullmatch, proper)) and bool(affixed or {"B", "I"} & set(map(str.upper, proper)))
    parts = []
    for name in names:
        match = pattern.fullmatch(name)
        prefix, label = (match.groups()[::-1] if suffix else match.groups()) if match else ("", name)
        if not uniform and not (prefix.isupper() and label and (name[-2] if suffix else name[1]) == "-"):
            prefix, label = "", name
        parts.append((prefix.upper(), label or UNTYPED))
    return parts


@lru_cache(maxsize=256)
def _vocabulary(names: tuple[str, ...], suffix: bool | None) -> _Vocabulary:
    parts = split_tags(names, suffix)
    labels = sorted({label for name, (_, label) in zip(names, parts) if not is_outside(name)})
    numbers = {label: number for number, label in enumerate(labels)}
    roles = [_OUTSIDE if is_outside(name) else _ROLES[prefix] for name, (prefix, _) in zip(names, parts)]
    return _Vocabulary(
        prefixes=[prefix for prefix, _ in parts],
        roles=np.array(roles, np.intp),
        label_codes=np.array([numbers.get(label, 0) for _, label in parts], np.intp),
        labels=labels,
        has_outside=_OUTSIDE in roles,
    )


def labels_of(tags: tuple[str, ...]) -> list[str]:
    return _vocabulary(tags, None).labels


def scheme_of(tags: tuple[str, ...]) -> str | None:
    """The usual scheme that has exactly these tags' prefixes."""
    prefixes = {prefix or "I" for tag, (prefix, _) in zip(tags, split_tags(tags)) if not is_outside(tag)}
    return next((scheme for scheme in SCHEMES if prefixes == set(_RULES[scheme][0])), None)


class Chunks(NamedTuple):
    """Entities in order: token `starts`, exclusive `ends`, and `codes` that index the sorted `labels`."""

    starts: Ints
    ends: Ints
    codes: Ints
    labels: list[str]

    def only(self, wanted: NDArray[Any]) -> "Chunks":
        return Chunks(self.starts[wanted], self.ends[wanted], self.codes[wanted], self.labels)

    def places(self) -> Ints:
        """One number for each span, in the order of their starts and then their ends."""
        places: Ints = np.left_shift(self.starts, 32, dtype=np.int64) + self.ends
        return places

    def tokens(self) -> Ints:
        sizes = self.ends - self.starts
        tokens: Ints = (self.ends - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
        return tokens


def same_span(gold: Chunks, run: Chunks) -> Ints:
    """For each gold entity, the index of the run entity on exactly its span, or -1."""
    if not len(run.starts):
        return np.full(len(gold.starts), -1)
    ours, theirs = gold.places(), run.places()
    at = theirs.searchsorted(ours)
    return np.where(theirs.take(at, mode="clip") == ours, at, -1)


Steps = Mapping[str, tuple[int, str, list[bool]]]
"""For each tag inside an entity: its role, its label, and which roles may continue it."""


def steps_of(names: tuple[str, ...], suffix: bool | None) -> Steps:
    vocabulary = _vocabulary(names, suffix)
    found = zip(names, vocabulary.roles.tolist(), vocabulary.label_codes.tolist())
    return {
        name: (role, vocabulary.labels[code], _CONTINUES[role].tolist())
        for name, role, code in found
        if role != _OUTSIDE
    }


def walked(rows: Sequence[Sequence[str]], steps: Steps) -> dict[tuple[int, int], tuple[int, str]]:
    """`Decoded.chunks` by the same tables, for so few tags that arrays would cost more than they save.

    Each entity's sentence and first token give its last token and its label.
    """
    found = {}
    for sentence, row in enumerate(rows):
        before, first = None, (sentence, 0)
        for token, step in enumerate(map(steps.get, row)):
            if step:
                if not (before and before[1] == step[1] and before[2][step[0]]):
                    first = sentence, token
                found[first] = token, step[1]
            before = step
    return found


class Decoded:
    """The entities that the prefixes mark out, valid or not, and which of them a scheme rejects."""

    def __init__(self, tags: Tags, suffix: bool | None = None) -> None:
        self._vocabulary = vocabulary = _vocabulary(tags.names, suffix)
        positions, codes = tags.positions, tags.codes
        if vocabulary.has_outside:
            inside = vocabulary.roles[codes] != _OUTSIDE
            positions, codes = positions[inside], codes[inside]
        roles, labels = vocabulary.roles.take(codes), vocabulary.label_codes.take(codes)
        opens_sentence = np.zeros(tags.bounds[-1] + 1, np.bool_)
        opens_sentence[tags.bounds] = True
        # `joined[i]`: tags i - 1 and i are neighbours with one label. Both ends hold False.
        joined = np.zeros(len(positions) + 1, np.bool_)
        joined[1:-1] = (positions[1:] - positions[:-1] == 1) & (labels[1:] == labels[:-1])
        joined[:-1] &= ~opens_sentence.take(positions)
        breaks = ~joined
        breaks[1:-1] |= ~_CONTINUES.take(roles[:-1] * 5 + roles[1:])
        self._edges = edges = breaks.nonzero()[0]
        self._codes, self._roles, self._joined = codes, roles, joined
        first = edges[:-1]
        starts = positions.take(first)
        self.chunks = Chunks(starts, starts + (edges[1:] - first), labels.take(first), vocabulary.labels)

    @cached_property
    def _forms(self) -> Ints:
        first, after = self._edges[:-1], self._edges[1:]
        roles, joined = self._roles, self._joined
        forms: Ints = roles[first] * 16 + roles[after - 1] * 4 + joined[first] * 2 + joined[after]
        return forms

    @cached_property
    def prefixes(self) -> set[str]:
        """The prefixes in use; the empty one stands for tags without any."""
        return {self._vocabulary.prefixes[code] for code in np.bincount(self._codes).nonzero()[0].tolist()}

    def can_be(self, scheme: str) -> bool:
        return self.prefixes <= {*_RULES[scheme][0], *([""] if scheme == "IO" else [])}

    def prefixes_beside(self, scheme: str) -> set[str]:
        return self.prefixes - {*_RULES[scheme][0], ""}

    def best_scheme(self, preferred: str | None = None) -> str:
        """`preferred` if these tags have its prefixes; else the scheme in which the fewest are invalid."""
        if preferred and self.can_be(preferred):
            return preferred
        forms = np.bincount(self._forms, minlength=64)
        return min(
            SCHEMES, key=lambda name: (int(forms[~_allowed(name)].sum()), not self.can_be(name), name != preferred)
        )

    def valid(self, scheme: str) -> NDArray[np.bool_]:
        return _allowed(scheme).take(self._forms)
