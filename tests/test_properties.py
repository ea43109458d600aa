"""What must hold for any gold and run."""

import json
import random
import unicodedata

import generate
import pytest
from generate import as_xml
from support import close_to, figures, text_file, triple

import haremeval
from haremeval import Counts
from haremeval.model.scenario import parse_scenario
from haremeval.model.tagset import built_in
from haremeval.seqeval import f1_score
from haremeval.training import Accumulator

SEEDS = range(12)
BOTH = ["strict", "relaxed"]
SCENARIOS = ["five", "selective2", "selective6", "LOCAL(HUMANO{PAIS}):PESSOA(CARGO)"]
MEASURES = ["harem", "exact", "semeval", "token", "overlap", "harem1"]


def every_figure(gold, run, **options):
    return [
        figures(result) for result in haremeval.score_all(gold, [run], **{"scenario": "all", "alt": BOTH, **options})
    ]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("measure", MEASURES)
def test_a_gold_scores_one_against_itself(seed, measure):
    gold = as_xml(generate.pair(seed)[0])
    for scores in every_figure(gold, gold, measure=measure):
        for total, system, correct in scores.values():
            assert total == system == correct


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("measure", MEASURES[:-1])  # `harem1` goes by the order of readings.
def test_order_and_ids_change_nothing(seed, measure):
    sides, chance = generate.pair(seed), random.Random(seed)
    plain, shuffled = (
        haremeval.score_all(
            as_xml(sides[0], each), [as_xml(sides[1], each)], measure=measure, scenario=["total", "five"], alt=BOTH
        )
        for each in (None, chance)
    )
    assert [(result.scores, result.signature) for result in shuffled] == [
        (result.scores, result.signature) for result in plain
    ]


def edited(documents, scenario):
    """The files as someone would cut them down to the scenario by hand."""

    def reading(entities):
        seen = {
            span: {scenario.veil(tuple(label.split("/"))) for label in labels} - {None}
            for span, labels in entities.items()
        }
        return {span: sorted(map("/".join, labels)) for span, labels in seen.items() if labels}

    return [[each._replace(readings=list(map(reading, each.readings))) for each in document] for document in documents]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_veil_is_the_same_as_editing_both_files(seed, name):
    sides = generate.pair(seed, bare=False)
    cut = [as_xml(edited(side, parse_scenario(name, built_in("harem2")))) for side in sides]
    veiled = every_figure(*map(as_xml, sides), scenario=name)
    assert veiled == every_figure(*cut, scenario=name)
    # With no veil at all, the edited files still find and miss the same entities.
    assert [each["identification"] for each in veiled[:1]] == [
        each["identification"] for each in every_figure(*cut, scenario="total", alt="strict")
    ]


@pytest.mark.parametrize("seed", SEEDS[:6])
@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("rules", ["harem2", "lampada"])
def test_decisions_labels_and_slices_add_up_to_the_score(seed, measure, rules):
    gold, run = map(as_xml, generate.pair(seed))
    for scenario, alt, policy in [
        ("total", "strict", "drop"),
        ("five", "relaxed", "drop"),
        ("selective5", "strict", "spurious"),
    ]:
        options = {"measure": measure, "rules": rules, "scenario": scenario, "alt": alt, "out_of_scenario": policy}
        result, decisions = haremeval.explain(gold, run, by=["document", "length"], **options)
        for name, score in result.scores.items():
            splits = [[each.counts[name] for each in decisions], score.labels.values()]
            splits += [[each[name] for each in parts.values()] for parts in result.slices.values()]
            for parts in splits:
                assert triple(sum(parts, Counts())) == pytest.approx(triple(score), abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_one_run_in_any_format_gives_the_same_figures(seed, tmp_path):
    gold, run = map(as_xml, generate.pair(seed, bare=False, run_alts=False))
    forms = []
    for format, scheme in [
        ("xml", "IOB2"),
        ("jsonl", "IOB2"),
        ("spans", "IOB2"),
        ("tokens", "IOBES"),
        ("conll", "IOB1"),
        ("conll", "BILOU"),
    ]:
        haremeval.convert(run, tmp_path / "out", to=format, to_scheme=scheme, vague_policy="keep", level="subtype")
        text = (tmp_path / "out").read_text("utf-8")
        forms.append(text)
        if format == "conll":
            forms.append(unicodedata.normalize("NFD", text))
            documents = [part.partition("\n")[2] for part in text.split("# doc_id")]
            forms += ["".join(documents), "".join(reversed(documents))]
    for measure in ("harem", "exact"):
        expected = every_figure(gold, run, measure=measure, scenario=["total", "five"])
        for form in forms:
            assert every_figure(gold, text_file(form), measure=measure, scenario=["total", "five"]) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_json_lines_and_xml_round_trip(seed, tmp_path):
    gold, run = (as_xml(side, random.Random(seed)) for side in generate.pair(seed))
    first, middle, last = (tmp_path / name for name in ("a.jsonl", "b.xml", "c.jsonl"))
    haremeval.convert(gold, first)
    haremeval.convert(first, middle)
    haremeval.convert(middle, last)
    assert last.read_bytes() == first.read_bytes()
    before, after = haremeval.score(gold, run), haremeval.score(first, run)
    assert (after.scores, after.signature) == (before.scores, before.signature)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("measure", ["exact", "semeval", "token", "overlap"])
def test_flat_tags_score_as_documents_do(seed, measure, monkeypatch):
    chance = random.Random(seed)
    tags = ["O", "O", "O", *(f"{prefix}-{label}" for prefix in "BII" for label in ("PER", "LOC"))]
    rows = [
        [f"{'x' * chance.randint(1, 6)} {chance.choice(tags)} {chance.choice(tags)}\n" for _ in range(9)]
        for _ in range(40)
    ]
    both = text_file("\n".join(map("".join, rows)))
    for options in ({}, {"scenario": "PER"}, {"repair": "discard"}, {"map": "PER=LOC"}):
        with monkeypatch.context() as patch:
            patch.setattr("haremeval.tags.documents.collection_of", None)
            flat = haremeval.score(both, measure=measure, **options)
        general = haremeval.explain(both, measure=measure, **options).result
        assert figures(flat) == close_to(figures(general))
        assert (flat.scores, flat.confusion, flat.signature) == (general.scores, general.confusion, general.signature)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_way_to_exact_f1_agrees(seed):
    """With labels in either case, stray tags and stacked tags; and for files, with blank tokens too."""
    chance = random.Random(seed)
    tags = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
    gold = [chance.choices([*tags, *["B-ORG|B-LOC"] * (seed % 2)], k=9) for _ in range(30)]
    run = [
        [tag if chance.random() < 0.6 else chance.choice([*tags, "B-per", "I-per", "X"]) for tag in row] for row in gold
    ]
    words = [["abc"[: chance.randint(1, 3)] for _ in row] for row in gold]

    def both():
        return text_file("\n".join("".join(map("{}\t{}\t{}\n".format, *each)) for each in zip(words, gold, run)))

    expected = triple(haremeval.explain(both()).result.scores["exact"])
    batches = Accumulator()
    for ours, theirs in zip(gold, run):
        batches.update([ours], [theirs])
    assert (
        triple(haremeval.score(both()).scores["exact"])
        == triple(haremeval.score(gold, run).scores["exact"])
        == expected
    )
    assert triple(batches.score()) == expected
    assert f1_score(gold, run) == pytest.approx(Counts(*expected).f1)
    words = [[" " if chance.random() < 0.2 else word for word in row] for row in words]
    assert haremeval.score(both()).scores == haremeval.explain(both()).result.scores


@pytest.mark.parametrize("measure", MEASURES)
def test_batches_add_up_to_the_whole(measure, monkeypatch):
    gold, *runs = map(as_xml, [*generate.pair(0, documents=7), generate.pair(0, documents=7)[0]])
    options = {"measure": measure, "by": "document,length", "scenario": ["total", "five"], "resamples": 100}

    def compared():
        written = haremeval.compare(gold, runs, **options).to_json()
        return json.loads(written, parse_float=lambda number: pytest.approx(float(number), abs=1e-7)), written

    whole = compared()[0]
    monkeypatch.setattr("haremeval.align.gold._BATCH", 2)
    assert json.loads(compared()[1]) == whole
