"""Mentions without offsets."""

import random

import generate
import pytest
from support import DATA, GOLD2, exact, figures, needs_shared, xml

import haremeval
from haremeval import InputError
from haremeval.model.labels import show


def as_lists(gold, folder, chance, **policy):
    haremeval.convert(gold, folder / "flat.jsonl", to="spans", level="subtype", **policy)
    documents = haremeval.load(folder / "flat.jsonl").documents
    listed = ([{"text": d.wording(entity), "label": show(entity.labels)} for entity in d.entities] for d in documents)
    return [{"doc_id": d.id, "entities": chance.sample(own, len(own))} for d, own in zip(documents, listed)]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("policy", ["first", "last", "most", "fewest"])
def test_any_flattening_in_any_order_scores_one(seed, policy, tmp_path):
    gold = generate.as_xml(generate.pair(seed, bare=False)[0])
    run = as_lists(gold, tmp_path, random.Random(seed), alt_policy=policy, vague_policy="last")
    result = haremeval.score(gold, run, measure="exact", alt="relaxed", level="subtype")
    assert (result.f1, "mentions:each" in result.signature) == (1, True)
    doubled = [{**row, "entities": row["entities"] * 2} for row in run]
    assert (
        haremeval.score(gold, doubled, measure="exact", alt="relaxed").scores["exact"].correct
        == result.scores["exact"].correct
    )


@needs_shared
@pytest.mark.parametrize("policy", ["first", "last", "most"])
def test_the_real_gold_as_lists(policy, tmp_path):
    runs = [as_lists(DATA / GOLD2, tmp_path, random.Random(seed), alt_policy=policy) for seed in range(2)]
    first, second = haremeval.score_all(DATA / GOLD2, runs, measure="exact", alt="relaxed")
    assert first.scores == second.scores
    # The rest are bare entities, which a flat list cannot hold, and ties between ALTs.
    assert first.scores["exact"].precision > 0.999


def test_a_vague_entity_leaves_the_label_that_another_needs():
    gold = xml("[LOCAL|ORGANIZACAO:Goa] e <ALT>[LOCAL:Goa] Velha | [LOCAL:Goa Velha]</ALT>")
    run = [{"doc_id": "d1", "entities": [["Goa", "LOC"], ["Goa", "ORG"]]}]
    assert exact(gold, run, alt="relaxed") == (2, 2, 2)


def test_what_is_left_takes_a_gold_entity_then_the_text():
    gold = xml("O Porto fica longe do [LOCAL:Porto], diz o [PESSOA:Rui].")
    run = [{"doc_id": "d1", "entities": [["porto", "ORG"], ["longe", "LOC"], ["Braga", "LOC"], ["RUI", "PER"]]}]
    decisions = haremeval.explain(gold, run).decisions
    assert {(each.run.text, each.outcome, each.run.start) for each in decisions} == {
        ("porto", "wrong-label", 22),
        ("longe", "spurious", 13),
        ("Braga", "spurious", None),
        ("RUI", "correct", 35),
    }


def test_once_and_the_figure_that_the_table_adds(cli, write):
    gold = write("gold.xml", xml("[PESSOA:Ana] viu a [PESSOA:Ana] e o [PESSOA:Rui]").data)
    run = write("run.json", '{"doc_id": "d1", "entities": {"PESSOA": ["Ana", "Rui"]}}')
    once = haremeval.score(gold, run, mentions="once")
    assert (once.f1, "mentions:once" in once.signature) == (1, True)
    assert "with --mentions once, F1 is 1.0000" in cli("score", gold, run).out
    assert figures(
        haremeval.score(gold, xml("Ana viu a [PESSOA:Ana] e o [LOCAL:Rui]"), mentions="once", measure="exact")
    ) == {"exact": (2, 2, 1)}


def test_a_gold_of_mentions_has_no_places_either():
    gold = [{"text": "O Porto jogou no Porto", "entities": [["Porto", "LOC"]]}]
    assert exact(gold, [{"text": gold[0]["text"], "entities": [[17, 22, "LOC"]]}]) == (1, 1, 1)


def test_two_lists_with_no_text():
    gold, run = (
        [{"entities": each} for each in side]
        for side in ([{"PER": ["Ana", "Rui"]}, {}], [{"PER": ["Rui", "Eva"]}, {"LOC": ["Faro"]}])
    )
    assert exact(gold, run) == (2, 3, 1)


def test_each_sentences_list_stays_in_its_sentence():
    gold = xml("A [PESSOA:Ana] saiu de casa muito cedo. Depois disso voltou a Ana ao fim do dia.")
    rows = [("Depois disso voltou a Ana ao fim do dia.", [["Ana", "PER"]]), ("A Ana saiu de casa muito cedo.", [])]
    assert exact(gold, [{"text": text, "entities": listed} for text, listed in rows]) == (1, 1, 0)


def test_lists_in_another_order_with_no_ids_are_refused():
    names = ["Ana", "Rui", "Eva", "Gil", "Lia", "Ivo"]
    gold = [{"text": f"Vi {name} ontem", "entities": [[3, 6, "PER"]]} for name in names]
    with pytest.raises(InputError, match="it lists 'Ivo' for 'Vi Ana ontem'"):
        haremeval.score(gold, [{"entities": [[name, "PER"]]} for name in reversed(names)])
