"""Read, pair, decide, total. The gold is read once; each run's documents are then decided a batch at a time."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from haremeval.align.answer import Answer
from haremeval.align.gold import digest_of
from haremeval.align.pairing import Pair, Pairer
from haremeval.align.placement import Alignment
from haremeval.engine.deciding import COUNTS_ALONE, Wanted, decide
from haremeval.engine.inputs import held_by, loaded_of, with_metadata
from haremeval.engine.options import Checked, Options, declared
from haremeval.engine.signature import signature
from haremeval.errors import InputError, UsageError, excerpt
from haremeval.formats.dialect import Marked, Parsed
from haremeval.formats.reading import parse
from haremeval.formats.sides import both_sides, gold_layers, read_together
from haremeval.measures.catalog import MEASURES
from haremeval.measures.evaluation import Tally
from haremeval.measures.settings import ALT_MODES
from haremeval.model.document import Collection
from haremeval.model.labels import LEVELS
from haremeval.model.notices import Notice, summarise
from haremeval.model.scenario import APPLICABLE, Scenario, every_scenario, parse_scenario
from haremeval.model.tagset import Tagset
from haremeval.statistics.results import Result

if TYPE_CHECKING:
    from haremeval.statistics.seen import Leakage, Training
    from haremeval.statistics.units import Floats

DIGEST_TO_COME = "(of all shards)"


class Run(NamedTuple):
    """A run with its own name or participation scenario, the system that it is a seed of, or its test set.

    A `source` of None stands for the prediction in the gold's own file.
    """

    source: object
    name: str | None = None
    participation: str | None = None
    group: str | None = None
    test_set: str | None = None


class Scored(NamedTuple):
    """What one run yields. `parts`, `taken` and `tallies` go with `results`."""

    results: list[Result]
    parts: "list[Floats]"
    taken: list[Any]
    gold: str
    digest: str
    tallies: Sequence[Tally] = ()
    notices: Sequence[Notice] = ()


class Scorer:
    def __init__(self, gold: object, options: Checked, *, holds_both: bool = False, may_be_blind: bool = False) -> None:
        """`gold` is fetched already, and so are the files among the options."""
        self.options, self._source = options, gold
        reading = options.reading("gold")._replace(may_be_blind=may_be_blind)
        self._parsed: Parsed | None = None
        self._held: Callable[[], frozenset[int]] = frozenset
        rows = None
        if isinstance(gold, Collection):
            if holds_both:
                raise UsageError("give a run as well: a loaded collection has one side only")
            loaded = loaded_of(gold, reading)
            marked, rows = loaded.marked if loaded else gold, gold
            if loaded:
                reading, self._held = loaded.options._replace(role="gold"), lambda: loaded.held
        else:
            self._parsed = parsed = parse(gold, reading)
            if holds_both:
                if len(parsed.layers) < 2 and not parsed.in_columns:
                    raise UsageError(f"{parsed.name} holds one side only; give a GOLD and a RUN")
                reading = reading._replace(
                    offsets=reading.offsets
                    or (options["offsets"] if options["offsets"] and options["offsets"].unit != "ignore" else None)
                )
                layers, self._own_run = both_sides(parsed, reading, options.reading("run"))
            else:
                layers = gold_layers(parsed, reading)
            marked, self._held = read_together(layers, reading), held_by(parsed, layers)
        self._gold_columns = reading.columns
        describe = partial(with_metadata, source=options["metadata"], options=reading) if options["metadata"] else None
        self.pairer = Pairer(marked, reading, options["tagset"], options["map"], rows=rows, describe=describe)

    @cached_property
    def measure(self) -> str:
        """The one asked for; else `harem` on a HAREM gold, and `exact` on any other."""
        if self.options["measure"]:
            return str(self.options["measure"])
        marked = self.pairer.marked
        is_harem = isinstance(marked, Collection) and marked.tagset and not self.pairer.gold.tagset.own
        return "harem" if is_harem or self.options["tagset"] else "exact"

    def pair(self, source: object, *, needs_documents: bool, needs_words: bool = False) -> Pair:
        options = self.options
        reading = options.reading("run")._replace(gold_labels=self.pairer.labels)
        is_plain = options["out_of_scenario"] == "drop" and options["mentions"] == "each" and not options["by"]
        is_plain = is_plain and options["min_confidence"] is None and not options["curve"]
        shortcuts = MEASURES[self.measure].takes_flat * (is_plain and not needs_documents)
        may_be_flat = [kind for kind in shortcuts if kind != "tags" or not needs_words]

        def pair(marked: Marked) -> Pair:
            return self.pairer.pair(
                marked, reading, may_be_flat=may_be_flat, only_run_documents=options["only_run_documents"]
            )

        if source is None:
            return pair(read_together(self._own_run, reading))
        if isinstance(source, Collection):
            loaded = loaded_of(source, reading)
            if not loaded:
                return pair(source)
            reading = loaded.options._replace(role="run", gold_labels=reading.gold_labels)
            if source.tagging and source.tagging.repair == "discard":
                reading = reading._replace(scheme=source.tagging.scheme)
            if not loaded.parsed:
                return pair(loaded.marked)
            parsed = loaded.parsed
        elif (
            self._parsed
            and type(source) is type(self._source)
            and isinstance(source, tuple)
            and source == self._source
            and options["gold_format"] == options["run_format"]
        ):
            parsed = self._parsed
        else:
            parsed = parse(source, reading)
        return Answer(parsed, reading, self._held, pair).paired(self._gold_columns)

    def _scenarios(self, text: str, tagset: Tagset) -> list[Scenario]:
        if text in tagset.tree or text.lower() not in ("all", APPLICABLE):
            return [parse_scenario(text, tagset)]
        every = every_scenario(tagset)
        if text.lower() == "all":
            return every
        present = set() if tagset.own else self.pairer.gold.labels
        return [each for each in every if each.total or any(map(each.veil, present))]

    def score(self, run: Run, wanted: Wanted) -> Scored:
        pair = self.pair(
            run.source, needs_documents=wanted.decisions is not None, needs_words=wanted.explained is not None
        )
        self.last_pair = pair
        if self.options["min_confidence"] is not None and isinstance(pair.aligned, Alignment):
            from haremeval.align.confidence import at_least

            pair = pair._replace(aligned=at_least(pair.aligned, self.options["min_confidence"]), tokens=None)
        options = self.options.changed(
            measure=self.measure, participation=run.participation or self.options["participation"]
        )
        options, notices = _as_they_apply(options, pair)
        tagset, aligned = pair.labeller.tagset, pair.aligned
        scenarios = list(
            {each.name: each for text in options["scenario"] for each in self._scenarios(text, tagset)}.values()
        )
        once = None
        if isinstance(aligned, Alignment):
            _refuse_gaps(aligned, self.measure)
            if options["mentions"] == "once" or aligned.mentions:
                from haremeval.align.mentions import as_mentions, lists_each_name_once

                depth = (
                    LEVELS.index(options["level"]) + 1
                    if self.measure in declared(Options)["level"].measures
                    else len(LEVELS)
                )
                if options["mentions"] == "once":
                    aligned = as_mentions(aligned, depth)
                elif len(scenarios) < 3 and lists_each_name_once(aligned):
                    once = decide(
                        pair._replace(aligned=as_mentions(aligned, depth)),
                        options.changed(by=(), curve=False),
                        scenarios,
                        COUNTS_ALONE,
                    )
        totals = decide(pair._replace(aligned=aligned), options, scenarios, wanted)
        # One file that holds both sides is met twice, and each scenario meets the same faults.
        met = dict.fromkeys(pair.notices) if pair.origins[0].name == pair.origins[1].name else pair.notices
        notices = [*met, *dict.fromkeys([*notices, *(each for total in totals for each in total.notices)])]
        digest = DIGEST_TO_COME if wanted.to_add else _digest(pair, self.measure)
        effective = _effective(options, pair, wanted)
        shared: dict[str, Any] = {
            "run": run.name or str(pair.origins[1].name),
            "measure": self.measure,
            "warnings": summarise(notices, "warning"),
            "notes": summarise(notices, "note"),
            "layouts": _layouts(pair),
            "coverage": pair.coverage,
            "repaired": {role: tagging.repaired for role, tagging in pair.taggings.items()},
            "tokens": pair.tokens,
            "failed_replies": len(pair.origins[1].failures),
            "group": run.group or "",
            "leakage": _leakage(pair, options["train"]),
        }
        results = [
            Result(
                scenario=total.scenario.name,
                alt=total.alt,
                signature=signature({**effective, "scenario": total.scenario.name, "alt": total.alt}, digest),
                scores=scores,
                confusion=confusion,
                slices=total.slices(),
                curve=total.curve.points() if total.curve else None,
                once=once[number].tally.totals()[0] if once else None,
                own_scenario=bool(run.participation) and total.scenario.name == options["participation"],
                **shared,
            )
            for number, total in enumerate(totals)
            for scores, confusion in [total.tally.totals()]
        ]
        parts = [total.parts(aligned) for total in totals if wanted.by_document]
        scored = Scored(results, parts, [total.taken for total in totals], str(pair.origins[0].name), digest)
        return scored._replace(tallies=[total.tally for total in totals], notices=notices) if wanted.to_add else scored


def _digest(pair: Pair, measure: str) -> str:
    aligned, track = pair.aligned, MEASURES[measure].track
    if isinstance(aligned, Alignment):
        return aligned.gold.digest(track().annotations if track else None)
    tags = pair.taggings.get("gold")
    return tags.digest if tags else digest_of(aligned.spans.digests if aligned.spans else ())


def _leakage(pair: Pair, training: "Training | None") -> "Leakage | None":
    if not training or not isinstance(pair.aligned, Alignment):
        return None
    gold = pair.aligned.gold
    if ("leakage", training) not in gold.cache:
        gold.cache["leakage", training] = training.leakage(gold.collection)
    leakage: Leakage = gold.cache["leakage", training]
    return leakage


def _refuse_gaps(alignment: Alignment, measure: str) -> None:
    if MEASURES[measure].takes_gaps:
        return
    for side in (alignment.gold.collection, alignment.run):
        for document in side.documents if side.format not in ("xml", "sgml") else ():
            for entity in (each for each in document.entities if each.gaps):
                problem = f"{excerpt(document.wording(entity))} is a discontinuous entity, which only exact scores"
                raise InputError(problem, side.name, entity.line)


def _as_they_apply(options: Checked, pair: Pair) -> tuple[Checked, list[Notice]]:
    """The options in their one spelling; what the measure has no use for is pointed out."""
    name, notices = options["measure"], []
    measure = MEASURES[name]
    for key, option in declared(Options).items():
        if option.measures and name not in option.measures and options[key] != option.default:
            notices.append(Notice(f"the {name} measure does not use it", f"--{key.replace('_', '-')}"))
    if options["curve"] and (name == "relations" or options["mentions"] == "once"):
        raise UsageError("--curve is not offered with --measure relations or --mentions once; try --min-confidence")
    if "all" in options["alt"]:
        documents = pair.aligned.gold.collection.documents if isinstance(pair.aligned, Alignment) else ()
        options = options.changed(alt=ALT_MODES[: 1 + (measure.has_alt_modes and any(each.alts for each in documents))])
    if not measure.has_alt_modes and len(options["alt"]) > 1:
        notices.append(Notice(f"the {name} measure is the same in both modes", "--alt", kind="note"))
    gold_tags, run_tags = map(pair.taggings.get, ("gold", "run"))
    if gold_tags and run_tags and run_tags.scheme != gold_tags.scheme and run_tags.repair != "conlleval":
        problem = f"its tags are judged as {run_tags.scheme}, and the gold's as {gold_tags.scheme}"
        notices.append(Notice(f"{problem}; see --scheme", pair.origins[1].name))
    if measure.track and isinstance(pair.aligned, Alignment):
        gold = pair.aligned.gold
        surveys = [measure.track().survey(side, gold.labeller) for side in (gold.collection, pair.aligned.run)]
        notices += [*(each._replace(kind="quirk") for each in surveys[0].notices), *surveys[1].notices]
        if not surveys[0].counts:
            notices.append(Notice(f"the gold has no {name} annotations", gold.collection.name))
        if name in declared(Options)["relations"].measures:
            from haremeval.measures.relations.scoring import parse_relations

            known = [*gold.tagset.inverses, *surveys[0].counts, *surveys[1].counts]
            options = options.changed(relations=parse_relations(options["relations"], known))
    return options.changed(participation=parse_scenario(options["participation"], pair.labeller.tagset).name), notices


def _effective(options: Checked, pair: Pair, wanted: Wanted) -> Mapping[str, object]:
    """For the signature: what the files settled, and None for what played no part."""
    taggings, tagset = pair.taggings.values(), pair.labeller.tagset.name
    has_mentions = options["mentions"] == "once" or (isinstance(pair.aligned, Alignment) and pair.aligned.mentions)
    return {
        **options,
        "tagset": None if tagset in ("harem2", "own") else tagset,
        "scheme": ",".join(dict.fromkeys(tagging.scheme for tagging in taggings)) or None,
        "repair": ",".join(dict.fromkeys(tagging.repair for tagging in taggings)) or None,
        "mentions": options["mentions"] if has_mentions else None,
        **({} if wanted.by_document else {"seed": None, "resamples": None}),
    }


def _layouts(pair: Pair) -> list[str]:
    gold, run = pair.origins
    if gold.name != run.name or gold.layout == run.layout:
        return list(dict.fromkeys(f"{origin.name}: {origin.layout}" for origin in pair.origins))
    return [f"{origin.name}, as the {role}: {origin.layout}" for role, origin in zip(("gold", "run"), pair.origins)]
