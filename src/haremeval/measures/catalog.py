"""The measures by name. Whatever comes after this stage knows them only through this table."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from haremeval.align.gold import GoldDocument
from haremeval.align.placement import Alignment
from haremeval.measures.cases import Cases, Sight
from haremeval.measures.entities import EntityEvaluation, Hearing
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
    from haremeval.measures.flat import FlatCases

    Material = Alignment | FlatCases


class Task(NamedTuple):
    settings: Settings
    tagset: Tagset
    scenario: Scenario
    alts: Sequence[str]
    cases: dict[Sight, Cases]
    """Kept from one scenario of a run to the next."""


class Track(Protocol):
    """The annotations that a measure reads beside spans and labels."""

    def annotations(self, gold: GoldDocument, labeller: Labeller) -> Iterable[tuple[object, ...]]: ...

    def survey(self, collection: Collection, labeller: Labeller) -> Survey: ...


class Measure(NamedTuple):
    evaluate: Callable[["Material", Task], list[Evaluation]]
    """One evaluation for each ALT mode of the task."""
    headline: str
    """The score that ranks runs."""
    settings: tuple[str, ...] = ()
    """Those it uses beside the rules, the participation and `out_of_scenario`."""
    has_alt_modes: bool = True
    takes_flat_tags: bool = False
    track: Callable[[], Track] | None = None
    """Imports the track, which most calls never need."""


def _cases(alignment: Alignment, sight: Sight, task: Task) -> Cases:
    if sight not in task.cases:
        task.cases[sight] = Cases(alignment, sight, near_alts=RULES[task.settings.rules].forgive_near_alt)
    return task.cases[sight]


def _entities(kind: type[Judge], material: "Material", task: Task) -> list[Evaluation]:
    cases = _cases(material, kind.sight, task) if isinstance(material, Alignment) else material
    hearing = Hearing(cases, kind(*task[:3]))
    return [EntityEvaluation(hearing, alt) for alt in task.alts]


def _semeval(material: "Material", task: Task) -> list[Evaluation]:
    from haremeval.measures.semeval import SemevalEvaluation

    if isinstance(material, Alignment):
        evaluation = SemevalEvaluation(_entities(ExactJudge, material, task._replace(alts=["relaxed"]))[0])
    else:
        from haremeval.measures.flat import FlatSemeval

        evaluation = FlatSemeval(material, ExactJudge(*task[:3]))
    return [evaluation] * len(task.alts)


def _tempo(material: "Material", task: Task) -> list[Evaluation]:
    from haremeval.measures.tempo import TempoJudge

    return _entities(TempoJudge, material, task)


def _tempo_track() -> Track:
    from haremeval.measures import tempo

    return tempo


def _relations(material: "Material", task: Task) -> list[Evaluation]:
    from haremeval.measures.relations.scoring import RelationEvaluation, selected_relations

    assert isinstance(material, Alignment), "flat tags hold no relations"
    cases = _cases(material, HaremJudge.sight, task)
    evaluation = RelationEvaluation(cases, Veil(*task[:3]), selected_relations(task.settings.relations))
    return [evaluation] * len(task.alts)


def _relations_track() -> Track:
    from haremeval.measures.relations import notation

    return notation


MEASURES = {
    "harem": Measure(lambda *given: _entities(HaremJudge, *given), "classification", ("weights",)),
    "exact": Measure(lambda *given: _entities(ExactJudge, *given), "exact", ("level",), takes_flat_tags=True),
    "semeval": Measure(_semeval, "strict", ("level",), has_alt_modes=False, takes_flat_tags=True),
    "tempo": Measure(_tempo, "classification", ("weights", "tempo_mode"), track=_tempo_track),
    "relations": Measure(
        _relations, "relations", ("relations",), has_alt_modes=False, track=_relations_track
    ),
}
