"""From labels as a file spells them to labels of the tagset."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping

from haremeval.errors import UsageError, excerpt
from haremeval.memo import Memo
from haremeval.model.document import Label, Labels
from haremeval.model.tagset import BUILT_IN, Tagset, built_in, fold, tree_of

LEVELS = ("category", "type", "subtype")
NO_LABEL = "(bare)"
Renaming = tuple[tuple[str, str], ...]
"""The pairs of `--map`."""

_SHORT_NAMES = {
    "PESSOA": "PER PERS PERSON PES",
    "LOCAL": "LOC LOCATION PLACE",
    "ORGANIZACAO": "ORG ORGANIZATION ORGANISATION",
    "TEMPO": "TMP TEM TEMP TIM TIME",
    "VALOR": "VAL VALUE",
    "ABSTRACCAO": "ABS ABSTRACAO ABSTRACTION",
    "ACONTECIMENTO": "ACO EVT EVE EVENT",
    "COISA": "COI THING",
    "OBRA": "OBR WORK",
    "OUTRO": "OTR OTHER",
}
_ALIASES = {short: category for category, names in _SHORT_NAMES.items() for short in names.split()}
HAREM_CATEGORIES = frozenset({*_SHORT_NAMES, "VARIADO"})


def is_category(name: str) -> bool:
    """Whether this is one of HAREM's categories or a usual short name for one."""
    return fold(name) in HAREM_CATEGORIES or fold(name) in _ALIASES


def other_names(labels: set[str], renaming: Renaming) -> set[str]:
    """These labels, with the short names and the renamed ones that may stand for them."""
    renamed = {name for pair in renaming for name in pair}
    known = {fold(label.partition("/")[0]) for label in labels | renamed}
    return labels | renamed | {short for short, category in _ALIASES.items() if category in known} | known


def show(labels: Labels) -> str:
    return "|".join(map("/".join, labels))


def parse_labels(text: str, categories: Container[str] = HAREM_CATEGORIES) -> Labels:
    """`LOCAL/HUMANO|PESSOA` as paths. Outside the given categories, `/` and `|` are ordinary characters."""
    parts = [tuple(filter(None, map(str.strip, part.split("/")))) for part in text.split("|")]
    labels = tuple(filter(None, parts))
    if all(fold(label[0]) in categories for label in labels):
        return labels
    return ((text.strip(),),)


def parse_map(entries: Iterable[str] | Mapping[str, str] | str) -> tuple[tuple[str, str], ...]:
    """`A=B,C=D`, several such strings, or a dictionary."""
    if isinstance(entries, Mapping):
        entries = [f"{old}={new}" for old, new in entries.items()]
    pairs = {}
    for entry in filter(None, ",".join([entries] if isinstance(entries, str) else entries).split(",")):
        old, _, new = map(str.strip, entry.partition("="))
        if not old or not new.strip("/| "):
            raise UsageError(f"--map takes OLD=NEW, as in MISC=OUTRO; found {excerpt(entry)}")
        if new == "O":
            raise UsageError(f"--map cannot remove {excerpt(old)}; name the labels to keep in --scenario")
        pairs[old] = new
    return tuple(sorted(pairs.items()))


def spelt_as(name: str, known: Collection[str]) -> str:
    """The known label that differs from this one in case or accents alone, or else this one."""
    return name if name in known else next((each for each in known if fold(each) == fold(name)), name)


class Labeller:
    """Applies `--map`, the usual short names, and the tagset's own spelling. It cuts nothing."""

    def __init__(self, tagset: Tagset, mapping: Iterable[tuple[str, str]] = ()) -> None:
        self.tagset = tagset
        self._mapping = {fold(old): new for old, new in mapping}
        self._categories = {fold(category): category for category in tagset.tree}
        self._folded = set(self._categories)
        if not tagset.own:
            self._folded |= _ALIASES.keys()
        self._one: Memo[Label, Labels] = Memo(lambda label: tuple(map(self._respell, self._map(label))))
        self.resolved: Memo[Labels, Labels] = Memo(self._resolve)

    def _resolve(self, labels: Labels) -> Labels:
        if len(labels) == 1:
            return self._one[labels[0]]
        return tuple(dict.fromkeys([new for label in labels for new in self._one[label]]))

    def _map(self, label: Label) -> Labels:
        for depth in range(len(label) if self._mapping else 0, 0, -1):
            if new := self._mapping.get(fold("/".join(label[:depth]))):
                return tuple((*path, *label[depth:]) for path in parse_labels(new))
        if len(label) == 1 and not self.tagset.own and label[0] not in self.tagset.tree:
            return parse_labels(label[0], self._folded)
        return (label,)

    def _respell(self, label: Label) -> Label:
        level = self.tagset.tree
        names: list[str] = []
        for name in label:
            if name not in level:
                spellings = {fold(known): known for known in level} if names else self._categories
                alias = "" if names or self.tagset.own else _ALIASES.get(fold(name), "")
                name = spellings.get(fold(name)) or spellings.get(alias) or name
            names.append(name)
            level = level.get(name, {})
        return tuple(names)

    def short_names(self, written: Iterable[Labels]) -> dict[str, str]:
        """The short names among these labels that were taken for a category without being asked."""
        names = {label[0] for labels in written for label in labels} - self.tagset.tree.keys()
        return {
            name: self._respell((name,))[0]
            for name in sorted(names)
            if not self.tagset.own and fold(name) in _ALIASES and fold(name) not in self._mapping
        }


def tagset_for(written: Counter[Labels], implied: str | None, mapping: Iterable[tuple[str, str]]) -> Tagset:
    """A gold's tagset: the one its format implies, HAREM's if every category is, or its own labels."""
    if implied in BUILT_IN:
        harem = Labeller(built_in(implied), mapping)
        known = (
            times for each, times in written.items() if not each or harem.resolved[each][0][0] in harem.tagset.tree
        )
        if 2 * sum(known) >= written.total():
            return harem.tagset
    as_written = Labeller(Tagset("own", {}, own=True), mapping).resolved
    labels = {label for each in written for label in as_written[each]}
    for name in ("harem2", "harem1"):
        if labels and all(fold(label[0]) in built_in(name).tree for label in labels):
            return built_in(name)
    return Tagset("own", tree_of(sorted(labels)), own=True)
