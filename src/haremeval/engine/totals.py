"""The last step: what is kept of one scenario and ALT mode as the batches go by."""

from typing import TYPE_CHECKING, Any

from haremeval.align.placement import Alignment
from haremeval.engine.options import Checked
from haremeval.measures.catalog import MEASURES
from haremeval.measures.counts import Counts
from haremeval.measures.evaluation import Evaluation, Tally, tidy
from haremeval.model.notices import Notice
from haremeval.model.scenario import Scenario
from haremeval.statistics.results import Slices

if TYPE_CHECKING:
    from haremeval.align.flat import FlatPair
    from haremeval.statistics.units import Floats


class Total:
    def __init__(
        self, scenario: Scenario, alt: str, options: Checked, aligned: "Alignment | FlatPair", *, by_document: bool
    ) -> None:
        by, self._training = options["by"], options["train"]
        self.curve = None
        if options["curve"]:
            from haremeval.statistics.curve import Curve

            self.curve = Curve(MEASURES[options["measure"]].headline)
        self.scenario, self.alt = scenario, alt
        self.tally = Tally()
        self.notices: list[Notice] = []
        self.taken: Any = None
        self._parts: list[Floats] | None = [] if by_document else None
        self._slices: dict[str, dict[str, dict[str, Counts]]] = {}
        if by and isinstance(aligned, Alignment):
            from haremeval.statistics.slices import slice_key

            self._slices = {slice_key(name, aligned.gold.collection.documents, bool(self._training)): {} for name in by}

    def add(self, batch: "Alignment | FlatPair", evaluation: Evaluation) -> None:
        self.tally.add(evaluation)
        self.notices += evaluation.notices
        if self._parts is not None:
            from haremeval.statistics.units import f1_parts

            self._parts.append(f1_parts(evaluation, len(batch.marks) if isinstance(batch, Alignment) else batch.size))
        for key, slices in self._slices.items():
            from haremeval.statistics.slices import sliced

            assert isinstance(batch, Alignment), "slices are of documents"
            for name, scores in sliced(batch, evaluation, key, self._training).items():
                earlier = slices.get(name, {})
                slices[name] = {score: earlier.get(score, Counts()) + counts for score, counts in scores.items()}

    def slices(self) -> Slices:
        return {
            key: {
                name: {score: Counts(*map(tidy, vars(counts).values())) for score, counts in slices[name].items()}
                for name in (slices if key == "document" else sorted(slices))
            }
            for key, slices in self._slices.items()
        }

    def parts(self, aligned: "Alignment | FlatPair") -> "Floats":
        import numpy as np

        from haremeval.statistics.units import in_id_order, unit_names

        parts = np.concatenate(self._parts or [], axis=-1)
        return in_id_order(unit_names(aligned), parts)
