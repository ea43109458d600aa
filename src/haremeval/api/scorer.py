"""A gold that has been read, meeting one run after another."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from haremeval.align.gold import Gold, prepare
from haremeval.align.pairing import align, lend_text
from haremeval.api.options import Input, Plan
from haremeval.api.trial import Reference, Trial
from haremeval.errors import UsageError
from haremeval.formats.reading import finish, is_path, parse, parse_both
from haremeval.formats.source import Source, fetch
from haremeval.measures.catalog import MEASURES
from haremeval.model.document import Collection

if TYPE_CHECKING:
    from haremeval.formats.tagged import Tagged


class Run(NamedTuple):
    """A run with a name of its own, or its own participation scenario.

    A `source` of None stands for the prediction in the gold's own file.
    """

    source: Input
    name: str | None = None
    participation: str | None = None


def fetched(value: Input) -> Input:
    return fetch(value) if is_path(value) else value


class Scorer:
    def __init__(self, gold: Input, plan: Plan, *, holds_both: bool = False) -> None:
        self.plan = plan
        self.own_run: Collection | Tagged | None = None
        if not holds_both:
            self.parsed = parse(gold, plan.gold)
        elif isinstance(source := fetched(gold), Source):
            self.parsed, self.own_run = parse_both(source, plan.gold, plan.run)
        else:
            raise UsageError("give a run as well: only a file can hold a gold and a prediction")
        self._source = gold

    @cached_property
    def collection(self) -> Collection:
        return finish(self.parsed, self.plan.gold)

    @cached_property
    def gold(self) -> Gold:
        return self._prepare(self.collection)

    def _prepare(self, collection: Collection) -> Gold:
        plan = self.plan
        if plan.metadata:
            from haremeval.formats.metadata import with_metadata

            collection = with_metadata(collection, plan.metadata, plan.gold)
        return prepare(collection, plan.tagset, plan.mapping)

    @cached_property
    def measure(self) -> str:
        """The one asked for; else `harem` on a HAREM gold, and `exact` on any other."""
        if self.plan.settings.measure:
            return self.plan.settings.measure
        is_harem = isinstance(self.parsed, Collection) and self.parsed.tagset and not self.gold.tagset.own
        return "harem" if is_harem or self.plan.tagset else "exact"

    def trial(self, run: Run, *, needs_documents: bool = False) -> Trial:
        plan = self.plan
        settings = plan.settings._replace(measure=self.measure)
        if run.participation:
            settings = settings._replace(participation=run.participation)
        parsed = self._parse(run)
        name = run.name or parsed.name
        gold = self.parsed
        if not isinstance(parsed, Collection) and not parsed.words_at:
            parsed.take_words(gold, is_gold=False)
        elif not isinstance(gold, Collection) and not gold.words_at:
            gold.take_words(parsed, is_gold=True)
        is_flat = MEASURES[self.measure].takes_flat_tags and not (needs_documents or plan.by)
        if is_flat and not isinstance(gold, Collection) and not isinstance(parsed, Collection):
            from haremeval.api.flat import flat_reference

            if reference := flat_reference(gold, parsed, plan):
                return Trial(name, reference, settings, plan, bool(run.participation))
        return Trial(name, self._aligned(parsed), settings, plan, bool(run.participation))

    def _parse(self, run: Run) -> "Collection | Tagged":
        if run.source is None and self.own_run:
            return self.own_run
        # A file against itself is one side twice, even if it holds two.
        is_gold = isinstance(run.source, Source) and run.source == self._source
        if is_gold and self.plan.run._replace(role="gold") == self.plan.gold:
            return self.parsed
        return parse(run.source, self.plan.run)

    def _aligned(self, parsed: "Collection | Tagged") -> Reference:
        tagging = self.collection.tagging
        run = finish(parsed, self.plan.run, tagging.scheme if tagging else None)
        with_text = lend_text(self.collection, run)
        gold = self.gold if with_text is self.collection else self._prepare(with_text)
        alignment = align(gold, run, only_run_documents=self.plan.only_run_documents)
        track = MEASURES[self.measure].track
        return Reference(
            material=alignment,
            gold_name=gold.collection.name,
            tagset=gold.tagset,
            digest=alignment.gold.digest(track().annotations if track else None),
            taggings={
                role: side.tagging for role, side in (("gold", gold.collection), ("run", run)) if side.tagging
            },
            notices=[*gold.notices, *alignment.notices],
            coverage=alignment.coverage,
            documents=len(alignment.marks),
        )
