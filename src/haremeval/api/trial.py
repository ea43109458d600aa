"""One run, ready to be scored in each scenario and ALT mode that was asked for."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from haremeval.align.placement import Alignment, Coverage
from haremeval.api.options import Plan
from haremeval.measures.cases import Cases, Sight
from haremeval.measures.catalog import MEASURES, Task
from haremeval.measures.evaluation import Evaluation
from haremeval.measures.settings import Settings
from haremeval.measures.signature import signature
from haremeval.model.document import Tagging
from haremeval.model.notices import Notice, summarise
from haremeval.model.scenario import Scenario, every_scenario, parse_scenario
from haremeval.model.tagset import Tagset
from haremeval.statistics.results import Result, Slices, TokenCounts

if TYPE_CHECKING:
    from haremeval.measures.catalog import Material


class Reference(NamedTuple):
    """A run set against the gold, and what is known of the two."""

    material: "Material"
    gold_name: str
    tagset: Tagset
    digest: str
    taggings: Mapping[str, Tagging]
    notices: list[Notice]
    coverage: Coverage
    documents: int
    tokens: TokenCounts | None = None


class Trial:
    def __init__(
        self, name: str, reference: Reference, settings: Settings, plan: Plan, is_entrant: bool
    ) -> None:
        """`is_entrant` is for a run that has a participation scenario of its own."""
        self._is_entrant = is_entrant
        self.name, self.reference, self._plan = name, reference, plan
        self.measure = MEASURES[settings.measure]
        self.notices = list(reference.notices)
        self._settings = self._checked(settings)
        scenarios = (each for text in plan.scenarios for each in self._scenarios(text))
        self._scenarios_asked = list({scenario.name: scenario for scenario in scenarios}.values())
        self._cases: dict[Sight, Cases] = {}
        self._warnings: list[str] | None = None

    @property
    def alignment(self) -> Alignment:
        assert isinstance(self.reference.material, Alignment), "the trial was made without documents"
        return self.reference.material

    def _scenarios(self, text: str) -> list[Scenario]:
        tagset = self.reference.tagset
        is_all = text.lower() == "all" and text not in tagset.tree
        return every_scenario(tagset) if is_all else [parse_scenario(text, tagset)]

    def _checked(self, settings: Settings) -> Settings:
        """The settings in their one spelling; what the measure has no use for is pointed out."""
        measure = self.measure
        unused = [n for n in ("weights", "level", "tempo_mode", "relations") if n not in measure.settings]
        for name in unused:
            if getattr(settings, name) != Settings._field_defaults[name]:
                self.notices.append(
                    Notice(f"the {settings.measure} measure does not use it", f"--{name.replace('_', '-')}")
                )
        if not measure.has_alt_modes and len(self._plan.alts) > 1:
            self.notices.append(Notice(f"the {settings.measure} measure is the same in both modes", "--alt"))
        gold_tags, run_tags = map(self.reference.taggings.get, ("gold", "run"))
        if gold_tags and run_tags and run_tags.scheme != gold_tags.scheme and run_tags.repair != "conlleval":
            problem = f"its tags are judged as {run_tags.scheme}, and the gold's as {gold_tags.scheme}"
            self.notices.append(Notice(f"{problem}; see --scheme", self.name))
        if measure.track:
            gold = self.alignment.gold
            surveys = [
                measure.track().survey(side, gold.labeller) for side in (gold.collection, self.alignment.run)
            ]
            self.notices += [notice for survey in surveys for notice in survey.notices]
            if not surveys[0].counts:
                self.notices.append(
                    Notice(f"the gold has no {settings.measure} annotations", gold.collection.name)
                )
            if "relations" in measure.settings:
                from haremeval.measures.relations.scoring import parse_relations

                known = [*gold.tagset.inverses, *surveys[0].counts, *surveys[1].counts]
                settings = settings._replace(relations=parse_relations(settings.relations, known))
        return settings._replace(
            participation=parse_scenario(settings.participation, self.reference.tagset).name
        )

    def evaluations(self) -> Iterator[tuple[Scenario, str, Evaluation]]:
        reference, alts = self.reference, self._plan.alts
        for scenario in self._scenarios_asked:
            evaluations = self.measure.evaluate(
                reference.material, Task(self._settings, reference.tagset, scenario, alts, self._cases)
            )
            for alt, evaluation in zip(alts, evaluations):
                yield scenario, alt, evaluation

    def serious_warnings(self) -> list[str]:
        return summarise(notice for notice in self.notices if not notice.routine)

    def _further_settings(self) -> dict[str, str]:
        plan, reference = self._plan, self.reference
        taggings = reference.taggings.values()
        further = {
            "tagset": "" if reference.tagset.name in ("harem2", "own") else reference.tagset.name,
            "map": ",".join(map("=".join, plan.mapping)),
            "scheme": ",".join(dict.fromkeys(tagging.scheme for tagging in taggings)),
            "repair": ",".join(dict.fromkeys(tagging.repair for tagging in taggings)),
            "documents": "run" if plan.only_run_documents else "",
        }
        return {name: value for name, value in further.items() if value}

    def _slices(self, evaluation: Evaluation) -> Slices:
        if not self._plan.by:
            return {}
        from haremeval.statistics.slices import slice_key, sliced

        keys = (slice_key(by, self.alignment.gold.collection.documents) for by in self._plan.by)
        return {key: sliced(self.alignment, evaluation, key) for key in keys}

    def result(self, scenario: Scenario, alt: str, evaluation: Evaluation) -> Result:
        scores, confusion = evaluation.totals()
        reference, settings = self.reference, self._settings
        if self._warnings is None:
            said = set(self.notices) if evaluation.notices else set()
            self.notices += [notice for notice in evaluation.notices if notice not in said]
            self._warnings = summarise(self.notices)
        return Result(
            run=self.name,
            measure=settings.measure,
            scenario=scenario.name,
            alt=alt,
            signature=signature(settings, scenario.name, alt, self._further_settings(), reference.digest),
            scores=scores,
            warnings=self._warnings,
            coverage=reference.coverage,
            confusion=confusion,
            repaired={role: tagging.repaired for role, tagging in reference.taggings.items()},
            tokens=reference.tokens,
            slices=self._slices(evaluation),
            own_scenario=self._is_entrant and scenario.name == settings.participation,
        )
