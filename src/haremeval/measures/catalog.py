"""The measures by name. Whatever comes after this stage knows them only through this table."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from haremeval.align.gold import GoldDocument
from haremeval.align.placement import Alignment
from haremeval.measures.cases import Cases, Sight
from haremeval.measures.entities import EntityEvaluation, Verdicts
from haremeval.measures.evaluation import Evaluation, Survey
from haremeval.measures.exact import ExactJudge
from haremeval.measures.harem import HaremJudge
from haremeval.measures.judge import Judge, Veil
from haremeval.measures.settings import RULES, Settings
from haremeval.model.document import Collection
from haremeval.model.labels import Labeller
from haremeval.model.scenario import Scenario
from haremeval.model.tagset import Tagset

if TYPE_CHECKING:
    from haremeval.align.flat import FlatPair
    from haremeval.measures.flat import FlatCases


class Grouped:
    """Aligned documents, grouped into cases once for every scenario."""

    def __init__(self, aligned: "Alignment | FlatPair", settings: Settings, tagset: Tagset) -> None:
        self.aligned, self.settings, self.tagset = aligned, settings, tagset
        self._cases: dict[Sight, Cases | FlatCases] = {}

    def cases(self, sight: Sight) -> "Cases | FlatCases":
        if sight in self._cases:
            return self._cases[sight]
        if isinstance(self.aligned, Alignment):
            near_alts = RULES[self.settings.rules].forgive_near_alt
            return self._cases.setdefault(sight, Cases(self.aligned, sight, near_alts=near_alts))
        from haremeval.measures.flat import FlatCases

        return self._cases.setdefault(sight, FlatCases(self.aligned))


class Track(Protocol):
    """The annotations that a measure reads beside spans and labels."""

    def annotations(self, gold: GoldDocument, labeller: Labeller) -> Iterable[tuple[object, ...]]: ...

    def survey(self, collection: Collection, labeller: Labeller) -> Survey: ...


Evaluate = Callable[[Grouped, Scenario, Sequence[str]], list[Evaluation]]
"""Gives one evaluation for each ALT mode."""


class Measure(NamedTuple):
    evaluate: Evaluate
    headline: str
    """The score that ranks runs."""
    has_alt_modes: bool = True
    takes_flat: tuple[str, ...] = ()
    """Which of `tags`, `spans` and `nested spans` may skip the document model."""
    takes_gaps: bool = False
    """Whether it can score a discontinuous entity."""
    by_word: bool = False
    """Whether an entity that runs through two documents counts in each."""
    track: Callable[[], Track] | None = None
    """Imports the track, which most calls never need."""


def _entities(kind: type[Judge], grouped: Grouped, scenario: Scenario, alts: Sequence[str]) -> list[Evaluation]:
    verdicts = Verdicts(grouped.cases(kind.sight), kind(grouped.settings, grouped.tagset, scenario))
    return [EntityEvaluation(verdicts, alt) for alt in alts]


def _recounted(name: str, grouped: Grouped, scenario: Scenario, alts: Sequence[str]) -> list[Evaluation]:
    cases, judge = grouped.cases(ExactJudge.sight), ExactJudge(grouped.settings, grouped.tagset, scenario)
    if isinstance(cases, Cases):
        from haremeval.measures import overlap, semeval, token

        kinds: dict[str, Callable[[Verdicts], Evaluation]] = {
            "semeval": semeval.SemevalEvaluation,
            "overlap": overlap.OverlapEvaluation,
            "token": token.TokenEvaluation,
        }
        return [kinds[name](Verdicts(cases, judge))] * len(alts)
    from haremeval.measures.flat_recount import FLAT_RECOUNTS

    return [FLAT_RECOUNTS[name](cases, judge)] * len(alts)


def _first_harem(grouped: Grouped, scenario: Scenario, alts: Sequence[str]) -> list[Evaluation]:
    from haremeval.measures.first_harem import FirstHaremEvaluation

    cases, settings = grouped.cases(HaremJudge.sight), grouped.settings._replace(rules="harem2")
    assert isinstance(cases, Cases), "this measure reads the text"
    return [FirstHaremEvaluation(cases, Veil(settings, grouped.tagset, scenario))] * len(alts)


def _tempo(grouped: Grouped, scenario: Scenario, alts: Sequence[str]) -> list[Evaluation]:
    from haremeval.measures.tempo import TempoJudge

    return _entities(TempoJudge, grouped, scenario, alts)


def _tempo_track() -> Track:
    from haremeval.measures import tempo

    return tempo


def _relations(grouped: Grouped, scenario: Scenario, alts: Sequence[str]) -> list[Evaluation]:
    from haremeval.measures.relations.scoring import RelationEvaluation, selected_relations

    cases, veil = grouped.cases(HaremJudge.sight), Veil(grouped.settings, grouped.tagset, scenario)
    assert isinstance(cases, Cases), "flat tags hold no relations"
    return [RelationEvaluation(cases, veil, selected_relations(grouped.settings.relations))] * len(alts)


def _relations_track() -> Track:
    from haremeval.measures.relations import notation

    return notation


MEASURES = {
    "harem": Measure(partial(_entities, HaremJudge), "classification"),
    "exact": Measure(
        partial(_entities, ExactJudge), "exact", takes_flat=("tags", "spans", "nested spans"), takes_gaps=True
    ),
    **{
        name: Measure(
            partial(_recounted, name), headline, has_alt_modes=False, takes_flat=flat, by_word=name == "token"
        )
        for name, headline, flat in (
            ("semeval", "strict", ("tags", "spans")),
            ("token", "token", ("tags",)),
            ("overlap", "overlap", ("tags", "spans")),
        )
    },
    "harem1": Measure(_first_harem, "identification", has_alt_modes=False),
    "tempo": Measure(_tempo, "classification", track=_tempo_track),
    "relations": Measure(_relations, "relations", has_alt_modes=False, track=_relations_track),
}
