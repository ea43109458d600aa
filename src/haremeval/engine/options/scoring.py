"""The options that choose what is measured."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from haremeval.engine import values
from haremeval.engine.options.option import SCORING, Option, Strings, choice
from haremeval.measures.catalog import MEASURES
from haremeval.measures.settings import ALT_MODES, OUT_OF_SCENARIO, RULES
from haremeval.model.labels import LEVELS

_BY_LEVEL = ("exact", "semeval", "token", "overlap")
_BY_RULES = tuple(name for name in MEASURES if name != "harem1")


class ScoringOptions(TypedDict, total=False):
    measure: Annotated[
        str | None,
        Option(
            "NAME",
            f"{', '.join(MEASURES)} (default: harem on a HAREM gold, else exact)",
            choice("measure", MEASURES),
            signed="always",
        ),
    ]
    rules: Annotated[
        str | None,
        Option(
            "NAME",
            "harem2, or lampada for the original program's figures",
            choice("rules", RULES),
            "harem2",
            signed="always",
            measures=_BY_RULES,
        ),
    ]
    alt: Annotated[
        Strings | None,
        Option(
            "MODE",
            "strict, relaxed, or all that can differ",
            values.each_of("ALT mode", (*ALT_MODES, "all")),
            ("strict",),
            repeats=True,
            signed="always",
        ),
    ]
    scenario: Annotated[
        Strings | None,
        Option(
            "NAME",
            "total, five, selective2 to 6, all, applicable, or an expression such as 'PESSOA(*):LOCAL'",
            values.several,
            ("total",),
            commands=(*SCORING, "convert"),
            repeats=True,
            signed="always",
        ),
    ]
    weights: Annotated[
        str | Sequence[float] | None,
        Option(
            "A,B,C,D",
            "of identification, category, type and subtype",
            values.weights,
            (1, 1, 0.5, 0.25),
            signed="changed",
            measures=("harem", "tempo"),
        ),
    ]
    level: Annotated[
        str | None,
        Option(
            "NAME",
            "how deep labels go: category, type or subtype",
            choice("level", LEVELS),
            "category",
            commands=(*SCORING, "convert", "stats"),
            signed="always",
            measures=_BY_LEVEL,
        ),
    ]
    min_overlap: Annotated[
        float | str | None,
        Option(
            "SHARE",
            "for overlap, the least share of characters; 0 for any",
            values.number("--min-overlap", 0, 1),
            0,
            signed="always",
            measures=("overlap",),
        ),
    ]
    tempo_mode: Annotated[
        str | None,
        Option(
            "MODE",
            "complete, reference or normalisation",
            values.tempo_mode,
            "complete",
            signed="always",
            measures=("tempo",),
        ),
    ]
    relations: Annotated[
        Strings | None,
        Option(
            "A,B",
            "all, basic, identity, inclusion, location, or relation names",
            lambda given: ",".join(values.several(given)),
            "all",
            signed="always",
            measures=("relations",),
        ),
    ]
    participation: Annotated[
        str | None, Option("SCENARIO", "the scenario that the system entered", default="total", signed="changed")
    ]
    out_of_scenario: Annotated[
        str | None,
        Option(
            "POLICY",
            "a run's entity outside the scenario: drop or spurious",
            choice("policy", OUT_OF_SCENARIO),
            "drop",
            signed="changed",
            measures=_BY_RULES,
        ),
    ]
