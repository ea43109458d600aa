"""The TEMPO track: the classic measure, plus points for the attributes of temporal entities."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from haremeval.align.gold import GoldDocument
from haremeval.measures.cases import Sight
from haremeval.measures.evaluation import CORRECT, INCOMPLETE_LABEL, WRONG_LABEL, Survey, Valuation
from haremeval.measures.harem import HaremJudge
from haremeval.measures.judge import Claim, Pairing
from haremeval.model.document import Collection, Entity, Labels
from haremeval.model.labels import Labeller
from haremeval.model.notices import Notice

WEIGHTS = {"TEMPO_REF": 2 / 3, "SENTIDO": 4 / 5, "VAL_DELTA": 1.0, "VAL_NORM": 1.0}
_WRITTEN_WEIGHTS = {"TEMPO_REF": "2/3", "SENTIDO": "4/5", "VAL_DELTA": "1", "VAL_NORM": "1"}
_MODES = {"complete": tuple(WEIGHTS), "reference": ("TEMPO_REF", "SENTIDO"), "normalisation": ("VAL_DELTA", "VAL_NORM")}
_USUAL_VALUES = {
    "TEMPO_REF": ("ABSOLUTO", "TEXTUAL", "ENUNCIACAO"),
    "SENTIDO": ("ANTERIOR", "POSTERIOR", "SIMULT", "ANTERIOR_OU_SIMULT", "POSTERIOR_OU_SIMULT"),
}
_DATE, _HOUR, _DURATION = "DATA", "HORA", "DURACAO"

_SPAN = re.compile("".join(f"{unit}([0-9]{{1,100}})" for unit in "AMSDHMS"))
_DAY = 24 * 3600
_SECONDS = (360 * _DAY, 30 * _DAY, 7 * _DAY, _DAY, 3600, 60, 1)
_POINT = re.compile(r"([-+])([-0-9]{4})([-0-9]{2})([-0-9]{2})T([-0-9]{2})([-0-9]{2})E(..)LM(.)")
_SPECIAL_POINT = "99999999T9999E--LM-"
_HOUR_FIELDS = (4, 5, 7)
_SAME_LIMIT = {"D": "A", "E": "P"}


class _Temporal(NamedTuple):
    kind: str | None
    values: tuple[tuple[str, str], ...]


def _kind(labels: Labels) -> str | None:
    for label in labels:
        if label[2:] in ((_DATE,), (_HOUR,)):
            return label[2]
        if label[1:2] == (_DURATION,):
            return _DURATION
    return None


def _details(entities: Sequence[Entity], labeller: Labeller) -> _Temporal | None:
    """Where a span repeats, each attribute comes from the first entity that has it."""
    values = {n: e.attributes[n].strip() for e in reversed(entities) for n in WEIGHTS if n in e.attributes}
    if not values:
        return None
    kind = _kind(tuple(label for entity in entities for label in labeller.resolved[entity.labels]))
    return _Temporal(kind, tuple((name, values[name]) for name in WEIGHTS if name in values))


def _seconds(value: str) -> int | None:
    span = _SPAN.fullmatch(value)
    return sum(int(count) * unit for count, unit in zip(span.groups(), _SECONDS)) if span else None


def _fields(value: str) -> list[str] | None:
    """A point's eight fields, spelt so that those that match are equal."""
    if not (point := _POINT.fullmatch(value)):
        return None
    era, *numbers, season, limit = point.groups()
    return [era, *(n if n.strip("0") else "-" * len(n) for n in numbers), season, _SAME_LIMIT.get(limit, limit)]


def _credit(name: str, gold: str, run: str, gold_kind: str | None, run_kind: str | None) -> float:
    if name in _USUAL_VALUES:
        return float(bool(gold) and gold.upper() == run.upper())
    if not gold:
        return float(not run and (name == "VAL_DELTA" or (gold_kind == _DURATION) == (run_kind == _DURATION)))
    if name == "VAL_DELTA" or gold_kind == _DURATION:
        total = _seconds(gold)
        return float(total is not None and total == _seconds(run))
    wanted, given = _fields(gold), _fields(run)
    if not wanted or not given or (run[1:] == _SPECIAL_POINT and gold_kind == _HOUR):
        return 0
    if gold_kind == _DATE and _SPECIAL_POINT in (gold[1:], run[1:]):
        return float(gold == run)
    compared = _HOUR_FIELDS if gold_kind == _HOUR else range(len(wanted))
    return sum(wanted[field] == given[field] for field in compared) / len(compared)


class TempoJudge(HaremJudge):
    sight = Sight(letters_only=True, details=_details)

    def _counting(self, claim: Claim | None) -> tuple[str | None, dict[str, str]]:
        """An entity's kind, and its attributes that count."""
        if not claim or not isinstance(claim.details, _Temporal):
            return None, {}
        kind, values = claim.details
        wanted = _MODES[self.settings.tempo_mode]
        return kind, {name: value for name, value in values if name in wanted and (kind or name != "VAL_NORM")}

    def pair(self, gold: Claim, claims: tuple[Claim, ...]) -> Pairing:
        pairing = super().pair(gold, claims)
        (gold_kind, wanted), (run_kind, given) = (self._counting(gold), self._counting(claims[0] if claims else None))
        if not (wanted or given) or all(label[0] != "TEMPO" for label in gold.labels):
            return pairing
        classic = pairing.valuation
        outcome, working, earned = classic.outcome, classic.working, 0.0
        for name in (name for name in WEIGHTS if name in wanted or name in given):
            both = name in wanted and name in given
            credit = _credit(name, wanted[name], given[name], gold_kind, run_kind) if both else 0
            earned += WEIGHTS[name] * credit
            if not claims:
                working += f" + {_WRITTEN_WEIGHTS[name]} {name}"
                continue
            working += f" + {credit:.3g}×{_WRITTEN_WEIGHTS[name]} {name}"
            if credit < 1:
                values = [side.get(name, "absent") or "empty" for side in (wanted, given)]
                working += f" (gold {values[0]}, run {values[1]})"
                outcome = WRONG_LABEL if name in given else INCOMPLETE_LABEL if outcome == CORRECT else outcome
        additions = (0, 0, 0, sum(map(WEIGHTS.__getitem__, wanted)), sum(map(WEIGHTS.__getitem__, given)), earned)
        amounts = tuple(amount + more for amount, more in zip(classic.amounts, additions))
        valuation = Valuation(outcome, amounts, classic.places, classic.gold, classic.run, working)
        return pairing._replace(valuation=valuation)


def annotations(gold: GoldDocument, labeller: Labeller) -> Iterator[tuple[object, ...]]:
    entities = gold.document.scored_entities()
    for span, entity in zip(gold.spans(entities), entities):
        if details := _details([entity], labeller):
            yield span, details.values


def survey(collection: Collection, labeller: Labeller) -> Survey:
    entities = (entity for document in collection.documents for entity in document.all_entities())
    counts = Counter(name for entity in entities for name in WEIGHTS if name in entity.attributes)
    return Survey(list(_malformed(collection, labeller)), counts)


def _malformed(collection: Collection, labeller: Labeller) -> Iterator[Notice]:
    """Values that cannot earn what their author meant them to."""
    for document in collection.documents:
        for entity in document.scored_entities():
            kind, values = _details([entity], labeller) or (None, ())
            for name, value in values:
                if name in _USUAL_VALUES:
                    sound = value.upper() in _USUAL_VALUES[name]
                elif name == "VAL_DELTA" or kind == _DURATION:
                    sound = not value or _seconds(value) is not None
                else:
                    sound = not value or not kind or _fields(value) is not None
                if not sound:
                    yield Notice("a TEMPO value is malformed", collection.name, entity.line, f'{name}="{value}"')
