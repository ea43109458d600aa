"""The veil (véu): what a scenario leaves of each side. Measures of entities add what that is worth."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from haremeval.measures.cases import Side, Sight
from haremeval.measures.evaluation import Valuation
from haremeval.measures.settings import RULES, Settings
from haremeval.memo import Memo
from haremeval.model.document import Labels
from haremeval.model.scenario import Scenario, parse_scenario
from haremeval.model.tagset import Tagset


class Claim:
    """Labels after the veil, which are right or wrong as one. Equal claims are the same object."""

    __slots__ = ("details", "labels")

    def __init__(self, labels: Labels, details: Hashable = None) -> None:
        self.labels = labels
        self.details = details


UNKNOWN = Claim(())
"""A bare gold entity in a selective scenario: gone, and yet no run entity on its span is spurious."""


class RunView:
    """What the veil leaves of the run's entities on one span. Equal views are the same object."""

    __slots__ = ("charges", "claims", "near_live_alt", "omitted")

    def __init__(
        self, claims: tuple[Claim, ...], charges: tuple[Claim, ...], omitted: bool, near_live_alt: bool
    ) -> None:
        self.claims = claims
        self.charges = charges
        """What counts as spurious if the gold accepts none of the claims."""
        self.omitted = omitted
        self.near_live_alt = near_live_alt


class Pairing(NamedTuple):
    """A gold entity against the run's view of its span."""

    valuation: Valuation
    accepted: tuple[Claim, ...]
    merit: tuple[float, float, float]
    """The gold's maximum, the run's maximum and the score, on which relaxed ALT chooses."""


class Veil:
    def __init__(self, settings: Settings, tagset: Tagset, scenario: Scenario) -> None:
        self.settings, self.rules = settings, RULES[settings.rules]
        self.tagset, self.scenario = tagset, scenario
        self.keeps_bare_run = scenario.meets(parse_scenario(settings.participation, tagset))
        self.keeps_bare_gold = scenario.total or self.rules.bare_gold_stays
        self.seen: Memo[Labels, Labels] = Memo(self._see)

    def _see(self, labels: Labels) -> Labels:
        if len(labels) > 1:
            return tuple(sorted({seen for label in labels for seen in self.seen[label,]}))
        if not labels:
            return ()
        cut = self.tagset.cut
        seen = self.scenario.veil(cut(labels[0]) if self.rules.cut_before_veil else labels[0])
        return (cut(seen),) if seen else ()


class Judge(Veil, ABC):
    score_names: tuple[str, ...]
    sight: Sight

    def __init__(self, settings: Settings, tagset: Tagset, scenario: Scenario) -> None:
        super().__init__(settings, tagset, scenario)
        self.claims: Memo[tuple[Labels, Hashable], Claim] = Memo(lambda key: Claim(*key))
        self._views: Memo[tuple[Any, ...], RunView] = Memo(lambda key: RunView(*key))
        self.gold_views: Memo[Side, Claim | None] = Memo(self._view_gold)
        self.run_views: Memo[Side | None, RunView | None] = Memo(self._view_run)
        self.pairings: Memo[tuple[Claim, tuple[Claim, ...]], Pairing] = Memo(lambda key: self.pair(*key))
        self.charges: Memo[tuple[Claim, Claim | None], Valuation] = Memo(lambda key: self.charge(*key))

    def _view_gold(self, side: Side) -> Claim | None:
        if not side.labels:
            return self.claims[(), side.details] if self.keeps_bare_gold else UNKNOWN
        labels = self.seen[side.labels]
        return self.claims[labels, side.details] if labels else None

    def _view_run(self, side: Side | None) -> RunView | None:
        if side is None:
            return None
        claims = charges = self._run_claims(side.labels, side.details)
        if side.repeats and self.rules.repeats_count:
            charges = tuple(claim for labels in side.repeats for claim in self._run_claims(labels, side.details))
        if not claims:
            if not side.labels or self.settings.out_of_scenario == "drop":
                return None
            charges = (self.claims[(), None],)
        near_live_alt = bool(side.near_alt) and any(map(self.gold_views.__getitem__, side.near_alt))
        return self._views[claims, charges, side.omitted, near_live_alt]

    def _run_claims(self, written: Labels, details: Hashable) -> tuple[Claim, ...]:
        labels = self.seen[written]
        if labels or (not written and self.keeps_bare_run):
            return tuple([self.claims[each, details] for each in self.split(labels)])
        return ()

    def unite(self, first: Claim, second: Claim) -> Claim:
        if first is second:
            return first
        return self.claims[tuple(sorted({*first.labels, *second.labels})), first.details or second.details]

    @abstractmethod
    def split(self, labels: Labels) -> Sequence[Labels]:
        """A run entity's labels as claims."""

    @abstractmethod
    def pair(self, gold: Claim, claims: tuple[Claim, ...]) -> Pairing:
        """Value a gold entity against the claims on its span, which may be none."""

    @abstractmethod
    def charge(self, claim: Claim, rival: Claim | None) -> Valuation:
        """Value a spurious claim. `rival` is a gold entity on its span whose cell already counts it."""
