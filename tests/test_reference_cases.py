"""The cases and corpus figures in ../shared, which come from the original program and the specification."""

import json

import pytest
from support import (
    DATA,
    GOLD2,
    MINI,
    SHARED,
    close_to,
    figures,
    needs_shared,
    one_document,
    real,
    reference_cases,
    triple,
)

import haremeval


def wanted(expected):
    return {name: (each["gold"], each["system"], each["correct"]) for name, each in expected.items()}


def check(result, expected):
    assert {name: figures(result)[name] for name in expected} == close_to(wanted(expected), 1e-5)


@pytest.mark.parametrize("case", reference_cases("classic.json"))
def test_classic_case(case):
    gold, run = one_document(case["gold"]), one_document(case["run"])
    for rules in ("harem2", "lampada"):
        for alt, expected in case["expected"].get(rules, {}).items():
            check(haremeval.score(gold, run, rules=rules, alt=alt, **case["options"]), expected)


@pytest.mark.parametrize("rules", ["harem2", "lampada"])
@pytest.mark.parametrize("case", reference_cases("classic-corpus.json"))
def test_classic_corpus(case, rules):
    check(haremeval.score(real(case["gold"]), real(case["run"]), rules=rules, **case["options"]), case[rules])


@needs_shared
@pytest.mark.parametrize("alt", ["strict", "relaxed"])
def test_classic_corpus_by_document(alt):
    slices = haremeval.score(real(GOLD2), real("runs/synthetic-alt.xml"), alt=alt, by="document").slices["document"]
    for case in json.loads((SHARED / "cases/classic-corpus-by-document.json").read_text()):
        assert {name: triple(each) for name, each in slices[case["doc"]].items()} == close_to(wanted(case[alt]), 1e-5)


@pytest.mark.parametrize("case", reference_cases("harem1.json"))
def test_first_harem_case(case):
    gold, run = one_document(case["gold"]), one_document(case["run"])
    check(haremeval.score(gold, run, measure="harem1", **case["options"]), case["harem1"])


@pytest.mark.parametrize("case", reference_cases("harem1-corpus.json"))
def test_first_harem_corpus(case):
    result = haremeval.score(real(case["gold"]), real(case["run"]), measure="harem1", **case["options"])
    check(result, case["harem1"])
    expected, details = case["harem1"]["identification"], dict(result.scores["identification"].details)
    details |= details.pop("pairs")
    assert details == pytest.approx({name: expected[name] for name in details}, abs=1e-6)


@pytest.mark.parametrize("case", [*reference_cases("tempo.json"), *reference_cases("relations.json")])
def test_track_case(case):
    result = haremeval.score(one_document(case["gold"]), one_document(case["run"]), rules="lampada", **case["options"])
    check(result, case["lampada"])


@pytest.mark.parametrize("case", reference_cases("tracks-corpus.json"))
def test_track_corpus(case):
    check(haremeval.score(real(case["gold"]), real(case["run"]), rules="lampada", **case["options"]), case["lampada"])


@needs_shared
class TestEverydayFigures:
    def test_conll2000(self):
        assert figures(haremeval.score(DATA / "conll/conll2000-output.txt")) == {"exact": (459, 539, 371)}

    def test_crf_in_one_file(self):
        score = haremeval.score(DATA / "runs/miniharem-crf.tsv").scores["exact"]
        assert triple(score) == (2896, 2239, 1494)
        assert score.details["macro"]["f1"] == pytest.approx(0.589215, abs=1e-6)

    @pytest.mark.parametrize(("alt", "expected"), [("relaxed", (3642, 3642, 3642)), ("strict", (3633, 3619.5, 3619.5))])
    def test_flattened_json_against_xml(self, alt, expected):
        result = haremeval.score(real(MINI), real("runs/miniharem-flattened.json"), scenario="selective4", alt=alt)
        assert figures(result)["identification"] == expected

    def test_crf_against_xml(self):
        scores = haremeval.score(real(MINI), real("runs/miniharem-crf.tsv"), scenario="five").scores
        assert scores["identification"].gold == 3015.5
        assert scores["identification"].f1 == pytest.approx(0.684, abs=0.003)
        assert scores["classification"].f1 == pytest.approx(0.629, abs=0.003)

    def test_crf_gold_column_against_xml(self):
        result = haremeval.score(
            real(MINI), DATA / "runs/miniharem-crf.tsv", scenario="five", alt="relaxed", run_column=2
        )
        assert result.scores["identification"].correct >= 2885

    def test_first_harem_counts(self):
        found = haremeval.stats(DATA / "harem1/ColeccaoDouradaHAREM.txt", level="type")
        counts = [
            found.counts[name] for name in ("documents", "entities", "vague", "alt", "omitted", "omitted_entities")
        ]
        assert counts == [129, 5132, 131, 65, 14, 10]
        assert (len(found.labels), found.labels["PESSOA/INDIVIDUAL"], found.tagset) == (41, 856, "harem1")


COLLECTIONS = [path for path in sorted(DATA.glob("*/*")) if "meta" not in path.name and path.suffix != ".conf"]


@needs_shared
@pytest.mark.parametrize("path", COLLECTIONS, ids=lambda path: path.name)
@pytest.mark.parametrize("measure", ["harem", "exact", "semeval", "token", "overlap"])
def test_every_collection_scores_one_against_itself(path, measure):
    # Of a file that holds a gold and a prediction, the gold twice.
    column = {"miniharem-crf.tsv": 2, "conll2000-output.txt": 3}.get(path.name)
    for result in haremeval.score_all(path, [path], measure=measure, alt=["strict", "relaxed"], run_column=column):
        found = {name: score.f1 for name, score in result.scores.items()}
        if (path.name, measure) == ("synthetic-alt.xml", "harem"):
            # Six of its spans have other labels in other readings, and a run is the union of them.
            assert found.pop("classification") == pytest.approx(1, abs=5e-4)
        assert set(found.values()) == {1}


@needs_shared
@pytest.mark.parametrize("mode", ["complete", "reference", "normalisation"])
def test_tempo_gold_scores_one(mode):
    gold = real("harem2/CDSegundoHAREM_TEMPO.xml")
    results = haremeval.score_all(gold, [gold], measure="tempo", tempo_mode=mode, scenario="all", alt="strict,relaxed")
    assert {result.f1 for result in results} == {1}


@needs_shared
@pytest.mark.parametrize(
    ("relations", "scenario"),
    [
        *((name, "total") for name in ("all", "basic", "identity", "inclusion", "location")),
        ("all", "five"),
        ("all", "selective5"),
    ],
)
def test_relations_gold_scores_one(relations, scenario):
    assert (
        haremeval.score(real(GOLD2), real(GOLD2), measure="relations", relations=relations, scenario=scenario).f1 == 1
    )


@needs_shared
def test_the_campaigns_conf_is_the_built_in_tagset():
    result = haremeval.score(real(GOLD2), real("runs/synthetic-plain.xml"), tagset=DATA / "harem2/harem.conf")
    assert result == haremeval.score(real(GOLD2), real("runs/synthetic-plain.xml"))


@pytest.mark.parametrize("case", [*reference_cases("inputs.json"), *reference_cases("dialects.json")])
def test_input_case(case, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in case["files"].items():
        write(name, content)
    ran = cli("score", *case["args"], "--measure", "exact", "--format", "json")
    if case.get("refuse") or (case.get("or_refuse") and ran.status):
        assert (ran.status, ran.out) == (1, "")
        assert "--" in ran.err or "not that of the gold" in ran.err
    else:
        assert ran.status == 0, ran.err
        found = ran.json["results"][0]["scores"]["exact"]
        assert {key: found[key] for key in case["exact"]} == case["exact"]
