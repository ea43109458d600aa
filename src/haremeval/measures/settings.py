"""Everything, beside the scenario and the ALT mode, that can move a figure."""

from typing import NamedTuple

ALT_MODES = ("strict", "relaxed")
TEMPO_MODES = ("complete", "reference", "normalisation")
OUT_OF_SCENARIO = ("drop", "spurious")


class Rules(NamedTuple):
    """A rule set. `docs/harem.md` and `docs/tracks.md` say what each switch means."""

    penalties: bool
    cut_before_veil: bool
    bare_gold_stays: bool
    repeats_count: bool
    relaxed_by_score: bool
    forgive_near_alt: bool
    relations_by_side: bool


RULES = {
    "harem2": Rules(
        penalties=True,
        cut_before_veil=True,
        bare_gold_stays=False,
        repeats_count=False,
        relaxed_by_score=False,
        forgive_near_alt=False,
        relations_by_side=False,
    ),
    "lampada": Rules(
        penalties=False,
        cut_before_veil=False,
        bare_gold_stays=True,
        repeats_count=True,
        relaxed_by_score=True,
        forgive_near_alt=True,
        relations_by_side=True,
    ),
}


class Settings(NamedTuple):
    """The options that the measures read."""

    measure: str
    rules: str
    weights: tuple[float, ...]
    """Identification, category (α), type (β), subtype (γ)."""
    participation: str
    out_of_scenario: str
    level: str
    tempo_mode: str
    relations: str
    min_overlap: float
