"""The everyday measure: an entity is right when its span and label are."""

from collections.abc import Sequence

from haremeval.measures.cases import Sight
from haremeval.measures.evaluation import CORRECT, MISSING, SPURIOUS, WRONG_LABEL, Places, Valuation, places_of
from haremeval.measures.judge import Claim, Judge, Pairing
from haremeval.model.document import Labels
from haremeval.model.labels import LEVELS, NO_LABEL


def names_of(labels: Labels) -> tuple[str, ...]:
    return tuple(map("/".join, labels)) or (NO_LABEL,)


class ExactJudge(Judge):
    score_names = ("exact",)
    sight = Sight(letters_only=False)

    def _see(self, labels: Labels) -> Labels:
        depth = LEVELS.index(self.settings.level) + 1
        return tuple(sorted({label[:depth] for label in super()._see(labels)}))

    def split(self, labels: Labels) -> Sequence[Labels]:
        return [(label,) for label in labels] or [()]

    def pair(self, gold: Claim, claims: tuple[Claim, ...]) -> Pairing:
        accepted = tuple(c for c in claims if not gold.labels or (c.labels and c.labels[0] in gold.labels))
        labels = tuple(label for claim in accepted or claims[:1] for label in claim.labels)
        given = names_of(labels) if claims else ()
        # A bare gold entity counts under the label that the run gave it.
        places = places_of(given if accepted and not gold.labels else names_of(gold.labels), given)
        merit = (1, 1, 1) if accepted else (1, 0, 0)
        outcome = CORRECT if accepted else WRONG_LABEL if claims else MISSING
        working = "a true positive" if accepted else "a false negative"
        valuation = Valuation(outcome, merit, places, gold.labels, labels if claims else None, working)
        return Pairing(valuation, accepted, merit)

    def charge(self, claim: Claim, rival: Claim | None) -> Valuation:
        rows = names_of(claim.labels)
        if rival:
            return Valuation(WRONG_LABEL, (0, 1, 0), Places(rows), rival.labels, claim.labels, "a false positive")
        return Valuation(SPURIOUS, (0, 1, 0), places_of((), rows), None, claim.labels, "a false positive")
