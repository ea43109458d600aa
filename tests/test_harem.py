"""The classic measure, on examples small enough to work by hand."""

import pytest
from support import close_to, figures, xml

import haremeval
from haremeval import InputError, UsageError

ANGOLA = "[LOCAL/HUMANO/PAIS|ORGANIZACAO/ADMINISTRACAO:Angola] assinou."
MUSEUM = "O <ALT>[ORGANIZACAO:Museu de Ovar] | [ORGANIZACAO:Museu] de [LOCAL:Ovar]</ALT> abriu."
COUNTRY = 1 + 0.9 + 0.375 + 0.25 * 5 / 6


def score(gold, run, **options):
    return figures(haremeval.score(xml(gold), xml(run), **options))


def test_one_label_of_a_vague_entity():
    expected = {"identification": (1, 1, 1), "classification": (COUNTRY + 0.9 + 0.375, COUNTRY, COUNTRY)}
    assert score(ANGOLA, "[LOCAL/HUMANO/PAIS:Angola] assinou.") == close_to(expected)


@pytest.mark.parametrize(("rules", "value"), [("harem2", 1 + 0.9 - 0.125), ("lampada", 1.9)])
def test_a_wrong_type_is_charged_once_and_only_by_the_default_rules(rules, value):
    found = score("[LOCAL/HUMANO/PAIS:Angola]", "[LOCAL/FISICO/ILHA:Angola]", rules=rules)
    assert found["classification"][2] == pytest.approx(value)


def test_weights():
    assert score("[LOCAL/HUMANO:Faro]", "[LOCAL:Faro]", weights="2,10,4,0")["classification"] == (14, 11, 11)


@pytest.mark.parametrize(("alt", "expected"), [("strict", (1.5, 1, 1)), ("relaxed", (2, 2, 2))])
def test_alt_modes(alt, expected):
    assert score(MUSEUM, "O [ORGANIZACAO:Museu] de [LOCAL:Ovar] abriu.", alt=alt)["identification"] == expected


def test_relaxed_takes_an_empty_reading_when_nothing_matches():
    gold = "<ALT>líder do Mundo | líder do [LOCAL:Mundo]</ALT>"
    assert score(gold, "líder do Mundo", alt="relaxed")["identification"] == (0, 0, 0)
    assert score(gold, "líder do Mundo", alt="relaxed", rules="lampada")["identification"] == (1, 0, 0)


@pytest.mark.parametrize(("policy", "system"), [("drop", 1), ("spurious", 2)])
def test_a_run_entity_outside_the_scenario(policy, system):
    text = "[PESSOA:Camões] viveu em [LOCAL:Goa]."
    assert score(text, text, scenario="PESSOA", out_of_scenario=policy)["identification"] == (1, system, 1)


@pytest.mark.parametrize(("participation", "system"), [("PESSOA(*)", 1), ("TEMPO", 0)])
def test_a_bare_run_entity_stays_if_the_scenarios_meet(participation, system):
    found = score("[PESSOA:Camões]", "[:Camões]", scenario="PESSOA", participation=participation)
    assert found["identification"] == (1, system, system)


def test_omitted_text_counts_neither_way_but_a_run_cannot_omit():
    assert score("<OMITIDO>[OBRA:Blue Moon]</OMITIDO> tocou", "[LOCAL:Blue] Moon tocou")["identification"] == (0, 0, 0)
    assert score("Blue Moon tocou", "<OMITIDO>[LOCAL:Blue]</OMITIDO> Moon tocou")["identification"] == (0, 1, 0)


def test_a_wrong_category_is_not_credited_to_either_category():
    labels = haremeval.score(xml("[PESSOA:Faro]"), xml("[LOCAL:Faro]")).scores["identification"].labels
    assert {name: (each.gold, each.system, each.correct) for name, each in labels.items()} == {
        "PESSOA": (1, 0, 0),
        "LOCAL": (0, 1, 0),
        "(labels differ)": (0, 0, 1),
    }


def test_missing_and_extra_documents():
    gold, run = xml("[LOCAL:Faro]", "[LOCAL:Beja]"), xml("[LOCAL:Faro]", "[LOCAL:Goa]")
    run = run._replace(data=run.data.replace(b"d2", b"other"))
    result = haremeval.score(gold, run)
    assert figures(result)["identification"] == (2, 1, 1)
    assert ["missing" in warning for warning in result.warnings] == [False, True]
    part = haremeval.score(gold, run, only_run_documents=True)
    assert figures(part)["identification"] == (1, 1, 1)
    assert "documents:run" in part.signature
    assert part.signature.split("gold:")[1] != result.signature.split("gold:")[1]


def test_a_run_of_another_tagset_is_refused_with_a_map_to_try():
    gold, run = xml("[PESSOA:Camões]"), xml("[PESSOAS:Camões]")
    with pytest.raises(InputError, match=r"file\.xml:2: .*--map PESSOAS=PESSOA"):
        haremeval.score(gold, run)
    assert haremeval.score(gold, run, map={"pessoas": "PESSOA"}).f1 == 1


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ("PESOA", "did you mean PESSOA"),
        ("selctive2", "did you mean selective2"),
        ("LOCAL(HUMANA)", "did you mean HUMANO"),
        ("LOCAL(HUMANO{PAIZ})", "did you mean PAIS"),
        ("LOCAL(HUMANO", "missing '\\)'"),
        ("LOCAL::PESSOA", "expected a category"),
        ("", "expected a category"),
    ],
)
def test_a_mistyped_scenario(scenario, message):
    with pytest.raises(UsageError, match=message):
        score(ANGOLA, ANGOLA, scenario=scenario)


def test_equal_scenarios_have_one_name():
    results = haremeval.score_all(
        xml(ANGOLA), [xml(ANGOLA)], scenario=["valor : tempo:local:pessoa:organização", "five", "*"]
    )
    assert [result.scenario for result in results] == ["five", "total"]
    assert len(haremeval.score_all(xml(ANGOLA), [xml(ANGOLA)], scenario="all")) == 16


def test_a_tagset_of_ones_own(write):
    conf = write("harem.conf", "# bichos\r\nC:ANIMAL\r\nT:AVE\r\nt: peixe # too\r\n\r\nC:PLANTA\r\n")
    result = haremeval.score(xml("[ANIMAL/AVE:Melro]"), xml("[animal/peixe:Melro]"), tagset=conf)
    maximum = 1 + 2 / 3 + 0.5 * 2 / 3
    assert figures(result)["classification"] == pytest.approx((maximum, maximum, 1 + 2 / 3 - 0.5 / 3))
    assert "|tagset:" in result.signature
    with pytest.raises(InputError, match=r"bad\.conf:2: 'S:X' has no T: line"):
        haremeval.score(xml(ANGOLA), xml(ANGOLA), tagset=write("bad.conf", "C:A\nS:X\n"))


@pytest.mark.parametrize(
    "option",
    [
        {"rules": "lampada"},
        {"alt": "relaxed"},
        {"weights": "1,1,1,1"},
        {"participation": "five"},
        {"out_of_scenario": "spurious"},
        {"map": "A=B"},
        {"tagset": "harem1"},
    ],
)
def test_every_setting_is_in_the_signature(option):
    plain = haremeval.score(xml(ANGOLA), xml(ANGOLA)).signature
    assert haremeval.score(xml(ANGOLA), xml(ANGOLA), **option).signature != plain


@pytest.mark.parametrize(
    "other",
    [
        MUSEUM.replace("[LOCAL", "[PESSOA"),
        MUSEUM.replace("</ALT>", "|Museu de Ovar</ALT>"),
        MUSEUM.replace("abriu", "<OMITIDO>abriu</OMITIDO>"),
    ],
)
def test_the_golds_hash_follows_its_annotations(other):
    assert haremeval.score(xml(other), xml(MUSEUM)).signature != haremeval.score(xml(MUSEUM), xml(MUSEUM)).signature


def test_a_gold_loaded_once_serves_many_runs_and_settings():
    gold = haremeval.load(xml(MUSEUM))
    for options in ({}, {"rules": "lampada", "alt": "relaxed"}, {"measure": "exact"}, {"map": "LOCAL=PESSOA"}, {}):
        for run in (MUSEUM, "O Museu de [PESSOA:Ovar] abriu."):
            assert haremeval.score(gold, xml(run), **options) == haremeval.score(xml(MUSEUM), xml(run), **options)


def test_relaxed_ties_go_to_more_gold_entities():
    def gold_count(*readings):
        gold = xml(f"<ALT>{' | '.join(readings)}</ALT>")
        result = haremeval.score(gold, xml("Rio Novo Sul"), alt="relaxed", weights="0,0,0,0")
        return result.scores["identification"].gold

    one, two = "[LOCAL:Rio] Novo Sul", "Rio [LOCAL:Novo] [LOCAL:Sul]"
    assert gold_count(one, two) == gold_count(two, one) == 2
