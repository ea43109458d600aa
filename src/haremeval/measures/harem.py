"""The Second HAREM classic measure: identification, and the combined semantic classification."""

from collections.abc import Sequence
from typing import NamedTuple

from haremeval.measures import evaluation as outcomes
from haremeval.measures.cases import Sight
from haremeval.measures.evaluation import Valuation, places_of
from haremeval.measures.judge import Claim, Judge, Pairing
from haremeval.measures.settings import Settings
from haremeval.memo import Memo
from haremeval.model.document import Label, Labels
from haremeval.model.labels import NO_LABEL
from haremeval.model.scenario import Scenario
from haremeval.model.tagset import Tagset


class _Terms(NamedTuple):
    """What a node of the tagset adds when it is right and takes when it is wrong, and how to write that."""

    gain: float
    loss: float
    gain_text: str
    loss_text: str


class _Worth(NamedTuple):
    nodes: list[Label]
    categories: tuple[str, ...]
    maximum: float
    working: str


class HaremJudge(Judge):
    score_names = ("identification", "classification")
    sight = Sight(letters_only=True)

    def __init__(self, settings: Settings, tagset: Tagset, scenario: Scenario) -> None:
        super().__init__(settings, tagset, scenario)
        self._terms: Memo[Label, _Terms] = Memo(self._node_terms)
        self._worth: Memo[Labels, _Worth] = Memo(self._find_worth)

    def _node_terms(self, node: Label) -> _Terms:
        k, weight = self.scenario.siblings(node), self.settings.weights[len(node)]
        texts = f" + (1 − 1/{k})×{weight:g} {node[-1]}", f" − 1/{k}×{weight:g} {node[-1]}"
        return _Terms((1 - 1 / k) * weight, weight / k, *texts)

    def _find_worth(self, labels: Labels) -> _Worth:
        nodes = sorted({label[:depth] for label in labels for depth in (1, 2, 3)})
        categories = tuple(node[0] for node in nodes if len(node) == 1) or (NO_LABEL,)
        return _Worth(nodes, categories, *self._value(nodes, nodes))

    def _value(self, gold: list[Label], run: list[Label]) -> tuple[float, str]:
        value = self.settings.weights[0]
        working = f"{value:g}"
        for node in run:
            terms = self._terms[node]
            if node in gold:
                value += terms.gain
                working += terms.gain_text
            elif self.rules.penalties and (len(node) == 1 or node[:-1] in gold):
                value -= terms.loss
                working += terms.loss_text
        return value, working

    def split(self, labels: Labels) -> Sequence[Labels]:
        return [labels]

    def pair(self, gold: Claim, claims: tuple[Claim, ...]) -> Pairing:
        wanted = self._worth[gold.labels]
        if not claims:
            amounts = (1, 0, 0, wanted.maximum, 0, 0)
            places = places_of(wanted.categories, ())
            missed = Valuation(outcomes.MISSING, amounts, places, gold.labels, None, f"worth {wanted.working}")
            return Pairing(missed, (), (wanted.maximum, 0, 0))
        labels = claims[0].labels
        given = self._worth[labels]
        if given.nodes == wanted.nodes:
            outcome, value, working = outcomes.CORRECT, given.maximum, given.working
        else:
            value, working = self._value(wanted.nodes, given.nodes)
            outcome = outcomes.INCOMPLETE_LABEL if {*given.nodes} < {*wanted.nodes} else outcomes.WRONG_LABEL
        merit = wanted.maximum, given.maximum, value
        places = places_of(wanted.categories, given.categories)
        return Pairing(Valuation(outcome, (1, 1, 1, *merit), places, gold.labels, labels, working), claims, merit)

    def charge(self, claim: Claim, rival: Claim | None) -> Valuation:
        given = self._worth[claim.labels]
        places = places_of((), given.categories)
        amounts = (0, 1, 0, 0, given.maximum, 0)
        working = f"claims {given.working}"
        return Valuation(outcomes.SPURIOUS, amounts, places, None, claim.labels, working)
