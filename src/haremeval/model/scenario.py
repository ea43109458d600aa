"""Scenarios (cenários): the part of a tagset that is evaluated, or that a system entered."""

import re
from contextlib import suppress
from typing import NamedTuple

from haremeval.errors import UsageError, excerpt, unknown
from haremeval.model.document import Label
from haremeval.model.labels import HAREM_CATEGORIES, LEVELS
from haremeval.model.tagset import OTHER, Tagset, Tree, fold

NAMED = {
    "total": "*",
    "selective2": "LOCAL(FISICO{*};HUMANO{*}):PESSOA:ORGANIZACAO:TEMPO",
    "selective3": "ABSTRACCAO:ACONTECIMENTO:COISA:LOCAL:OBRA:ORGANIZACAO:OUTRO:PESSOA",
    "selective4": "ABSTRACCAO:ACONTECIMENTO:COISA:LOCAL:OBRA:ORGANIZACAO:OUTRO:PESSOA:TEMPO:VALOR",
    "selective5": "LOCAL(FISICO{*};HUMANO{*})",
    "selective6": "ACONTECIMENTO(*):LOCAL(*):OBRA(*):ORGANIZACAO(*):OUTRO(*):PESSOA(*):TEMPO(*):VALOR(*)",
    "five": "PESSOA:LOCAL:ORGANIZACAO:TEMPO:VALOR",
}

APPLICABLE = "applicable"
"""Stands for the named scenarios in which a HAREM gold has entities, and for `total` on any other gold."""
_SEPARATORS = ":;,"
_BRACKETS = ("()", "{}")
_TOKEN = re.compile(r"[:;,(){}*]|[^:;,(){}*]+")


class Scenario(NamedTuple):
    """`tree` holds the names that are listed; the total scenario has the whole tagset and filters nothing."""

    name: str
    tree: Tree
    total: bool = False

    def veil(self, label: Label) -> Label | None:
        """The label as this scenario sees it: whole, cut short, or gone."""
        if self.total:
            return label
        level = self.tree
        for depth, name in enumerate(label):
            if not level:
                return label[:depth]
            if name not in level:
                return None
            level = level[name]
        return label

    def siblings(self, node: Label) -> int:
        """How many names the scenario offers at this node's level (k)."""
        level = self.tree
        for name in node[:-1]:
            level = level.get(name, {})
        return max(len(level), 1)

    def meets(self, other: "Scenario") -> bool:
        """Whether a path of one is a prefix of a path of the other."""
        return self.total or other.total or _trees_meet(self.tree, other.tree)


def _trees_meet(first: Tree, second: Tree) -> bool:
    if not first or not second:
        return True
    return any(_trees_meet(first[name], second[name]) for name in first.keys() & second.keys())


def parse_scenario(text: str, tagset: Tagset) -> Scenario:
    """A scenario's name or an expression such as `LOCAL(FISICO{*};HUMANO{RUA,PAIS}):PESSOA`."""
    text = text.strip()
    name = text.lower() if text.lower() in NAMED and text not in tagset.tree else None
    expression = NAMED[name] if name else text
    if expression == "*":
        return Scenario("total", tagset.tree, total=True)
    if expression in tagset.tree:
        return Scenario(expression, {expression: {}})
    try:
        tree = _Parser(expression).whole(tagset.tree)
    except UsageError as error:
        hint = "; the gold does not use that tagset, see --map" if name else ""
        raise UsageError(f"scenario {excerpt(text, 100)}: {error}{hint}") from None
    return Scenario(name or _name_of(tree, tagset), tree)


def _name_of(tree: Tree, tagset: Tagset) -> str:
    """An expression that is one of the named scenarios goes by that name."""
    for name, expression in NAMED.items():
        with suppress(UsageError):
            if len(tree) == expression.count(":") + 1 and _Parser(expression).whole(tagset.tree) == tree:
                return name
    return _write(tree, tagset.tree)


def every_scenario(tagset: Tagset) -> list[Scenario]:
    """The named scenarios that this tagset allows, and one for each category."""
    names = [*list(NAMED)[:-1], *(name for name in tagset.tree if name != OTHER), "five"]
    scenarios = []
    for name in names:
        with suppress(UsageError):
            scenarios.append(parse_scenario(name, tagset))
    return scenarios


def _write(tree: Tree, full: Tree, depth: int = 0) -> str:
    """The expression in one spelling, so that equal scenarios have equal signatures."""
    if depth and tree == full:
        return "*"
    items = []
    for name in sorted(tree):
        inner = _write(tree[name], full[name], depth + 1) if tree[name] else ""
        items.append(name + (inner and inner.join(_BRACKETS[depth])))
    return _SEPARATORS[depth].join(items)


def _unite(first: Tree, second: Tree) -> Tree:
    return {name: _unite(first.get(name, {}), second.get(name, {})) for name in {**first, **second}}


class _Parser:
    def __init__(self, expression: str) -> None:
        self._ahead = [token.strip() for token in _TOKEN.findall(expression) if token.strip()][::-1]

    def whole(self, tagset: Tree) -> Tree:
        tree = self._items(tagset, 0)
        if self._ahead:
            raise UsageError(f"unexpected {excerpt(self._ahead[-1])}; the form is CAT(TYPE{{SUB,SUB}};TYPE):CAT")
        return tree

    def _take(self, choices: str) -> bool:
        found = bool(self._ahead) and self._ahead[-1] in set(choices)
        if found:
            self._ahead.pop()
        return found

    def _items(self, known: Tree, depth: int) -> Tree:
        if depth and self._take("*"):
            return known
        tree: Tree = {}
        while True:
            name = self._name(known, depth)
            children: Tree = {}
            if depth < len(_BRACKETS) and self._take(_BRACKETS[depth][0]):
                children = self._items(known[name], depth + 1)
                if not self._take(_BRACKETS[depth][1]):
                    raise UsageError(f"missing '{_BRACKETS[depth][1]}' after the names under {name}")
            tree[name] = _unite(tree.get(name, {}), children)
            if not self._take(_SEPARATORS):
                return tree

    def _name(self, known: Tree, depth: int) -> str:
        if not self._ahead or self._ahead[-1] in set(":;,(){}*"):
            found = excerpt(self._ahead[-1]) if self._ahead else "the end"
            raise UsageError(f"expected a {LEVELS[depth]}, found {found}")
        written = self._ahead.pop()
        name = written if written in known else {fold(each): each for each in known}.get(fold(written))
        if name is None:
            names = NAMED if not depth and known.keys() & HAREM_CATEGORIES else ()
            raise unknown(LEVELS[depth], written, [*known, *names])
        return name
