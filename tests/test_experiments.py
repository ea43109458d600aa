"""Seeds, several test sets, unseen names, confidence, kinds of error, and the ways out to notebooks and CI."""

import json
import random
import statistics

import generate
import numpy as np
import pytest
from scipy.stats import f
from support import lines, text_file, triple, xml

import haremeval
from haremeval import InputError, UsageError
from haremeval.statistics.seeds import f_tail, p_value

ROWS = 60


def conll(recall, seed=0):
    chance = random.Random(seed)
    return "".join(f"w{row} {'B-X' if chance.random() < recall else 'O'}\nv{row} B-Y\n\n" for row in range(ROWS))


@pytest.fixture
def seeds(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("dev", "test"):
        write(f"{name}.conll", conll(1))
        write(f"crf-{name}.conll", conll(0.2, name))
        for seed in range(3):
            write(f"bert-{seed}-{name}.conll", conll(0.9, f"{name}{seed}"))


def f1_of(*runs):
    return [haremeval.score("test.conll", run).f1 for run in runs]


def test_groups(seeds, cli):
    arguments = "compare", "test.conll", "--group", "bert=bert-*-test.conll", "crf-test.conll", "bert-0-test.conll"
    found = json.loads(cli(*arguments, "--format", "json").out)
    crf, bert = found["groups"]
    own = f1_of(*(f"bert-{seed}-test.conll" for seed in range(3)))
    assert (bert["name"], len(bert["runs"]), crf["sd"]) == ("bert", 3, None)
    assert (bert["mean"], bert["sd"]) == pytest.approx((statistics.mean(own), statistics.stdev(own)))
    (test,) = found["group_comparisons"]
    assert test["difference"] == pytest.approx(crf["mean"] - bert["mean"])
    assert test["p_adjusted"] < 0.01
    assert (
        rf"\textbf{{{100 * bert['mean']:.2f} $\pm$ {100 * bert['sd']:.2f}}}" in cli(*arguments, "--format", "latex").out
    )
    assert f"group,mean,,,,1.0,{bert['recall']},{bert['mean']}" in cli(*arguments, "--format", "csv").out
    assert haremeval.compare("test.conll", group={"bert": "bert-*-test.conll"}).groups[0].mean == bert["mean"]


@pytest.mark.parametrize(
    ("groups", "status", "message"),
    [
        (["bert-*"], 2, "NAME=PATTERN"),
        (["a=none-*"], 1, "no file matches"),
        (["a=bert-*-test*", "b=bert-0-test*"], 2, "in two groups"),
        (["a=*.bad", "a=crf-test.conll"], 1, "x.bad"),
    ],
)
def test_a_mean_is_never_of_other_runs_than_were_meant(groups, status, message, seeds, cli, write):
    write("x.bad", "{")
    ran = cli("compare", "test.conll", *(f"--group={each}" for each in groups))
    assert (ran.status, ran.out) == (status, "")
    assert message in ran.err


def simulated(random, runs, gap):
    sizes = random.poisson(8, 100) + 1
    ease = random.normal(0, 0.05, 100)

    def system(skill):
        chances = skill + ease + random.normal(0, 0.04, 100) + random.normal(0, 0.01, (runs, 1))
        return np.stack([2.0 * random.binomial(sizes, chances.clip(0, 1)), np.tile(2.0 * sizes, (runs, 1))], axis=1)

    return p_value(system(0.75), system(0.75 + gap)) < 0.05


@pytest.mark.parametrize("runs", [3, 5, 10])
def test_equal_systems_are_seldom_called_different_and_unequal_ones_often(runs):
    random = np.random.default_rng(runs)
    assert np.mean([simulated(random, runs, 0) for _ in range(600)]) < 0.07
    assert np.mean([simulated(random, runs, 0.08) for _ in range(50)]) > 0.9


@pytest.mark.parametrize("freedom", [(1, 2), (1.3, 4.7), (40, 3), (900, 3500), (1, 50_000)])
def test_the_tail_of_f_is_scipys(freedom):
    for ratio in (0.001, 0.9, 1.1, 4, 300):
        assert f_tail(ratio, *freedom) == pytest.approx(f.sf(ratio, *freedom), rel=1e-6, abs=1e-300)


def test_seeds_on_different_parts_of_the_gold_have_no_mean(seeds, cli, write):
    write("bert-9-test.conll", conll(1)[:200].rpartition("\n\n")[0])
    ran = cli("score", "test.conll", "--group", "a=bert-*-test.conll", "--only-run-documents")
    assert (ran.status, "another part of the gold" in ran.err) == (1, True)


def test_several_test_sets(seeds, cli, write):
    write(
        "paper.toml",
        '[sets]\ndev = "dev.conll"\ntest = {gold = "test.conll", scenario = "X"}\n'
        '[[runs]]\ngroup = "bert"\nfile = "bert-*-{set}.conll"\n[[runs]]\nsystem = "crf_1"\nfile = "crf-{set}.conll"\n',
    )
    crf = [
        haremeval.score("dev.conll", "crf-dev.conll").f1,
        haremeval.score("test.conll", "crf-test.conll", scenario="X").f1,
    ]
    latex = cli("compare", "paper.toml", "--format", "latex").out
    assert latex.count(r"\begin{table}") == 1
    assert r"system & dev & test & mean \\" in latex
    dagger = r"\textsuperscript{\dag}"
    assert rf"crf\_1 & {100 * crf[0]:.2f}{dagger} & {100 * crf[1]:.2f}{dagger} & {50 * sum(crf):.2f} \\" in latex
    found = json.loads(cli("score", "paper.toml", "--format", "json").out)
    assert found["means"]["crf_1"] == pytest.approx(sum(crf) / 2)
    assert [result["test_set"] for result in found["results"]] == ["dev"] * 4 + ["test"] * 4
    assert "one test set" in cli("report", "paper.toml", "-o", "page.html").err


def test_a_campaign_with_no_alt_prints_each_table_once(seeds, cli, write):
    write("task.toml", 'gold = "test.conll"\n[[runs]]\nfile = "crf-test.conll"\n[[runs]]\nfile = "bert-0-test.conll"\n')
    titles = [line for line in cli("compare", "task.toml").out.splitlines() if line.startswith(("Ranking", "Each run"))]
    assert titles == ["Ranking by exact F1: scenario total, strict ALT"]


def test_seen_and_unseen(cli, write):
    train = write("train.conll", "Ana B-PESSOA\nsaiu O\n. O\n\nEm O\nBeja B-LOCAL\n\nFaro O\n")
    gold = xml("[PESSOA:Ana] saiu. Em [LOCAL:Faro] e [LOCAL:Beja], [PESSOA:Rui].")
    run = xml("[PESSOA:Ana] saiu. [LOCAL:Em] [LOCAL:Faro] e Beja, Rui.")
    result = haremeval.score(gold, run, measure="exact", train=train, by="seen")
    assert {name: triple(each["exact"]) for name, each in result.slices["seen"].items()} == {
        "seen": (2, 1, 1),
        "unseen": (2, 2, 1),
    }
    assert (result.leakage, "|train:" in result.signature) == ((2, 1), True)
    with pytest.raises(UsageError, match="--train"):
        haremeval.score(gold, run, by="seen")


SURE = [[0, 3, "PER", 0.9], [4, 6, "LOC", 0.5], [7, 11, "LOC", 0.7], [7, 11, "PER", 0.5]]
TEXT = {"text": "Ana em Faro"}


def sure_run():
    return lines({**TEXT, "entities": [dict(zip(("start", "end", "label", "score"), each)) for each in SURE]})


def test_confidence():
    gold = lines({**TEXT, "entities": [[0, 3, "PER"], [7, 11, "LOC"]]})
    result = haremeval.score(gold, sure_run(), curve=True)
    assert [(point.threshold, triple(point.counts)) for point in result.curve] == [
        (0.5, (2, 4, 2)),
        (0.7, (2, 2, 2)),
        (0.9, (2, 1, 1)),
    ]
    assert result.best_point.threshold == 0.7
    kept = haremeval.score(gold, sure_run(), min_confidence=0.7)
    assert (kept.f1, "|min-confidence:0.7|" in kept.signature) == (1, True)
    assert "0.7, is tuned on this set" in str(haremeval.score_all(gold, [sure_run()], curve=True))
    with pytest.raises(InputError, match="file:1: this entity has no confidence"):
        haremeval.score(gold, gold, min_confidence=0.5)


def test_the_confidence_of_tags_is_their_mean():
    both = text_file("a B-X B-X 0.9\nb I-X I-X 0.5\nc O O 1.0\n\nd B-X B-X 0.6\n")
    assert [point.threshold for point in haremeval.score(both, curve=True).curve] == [0.6, 0.7]


@pytest.mark.parametrize("measure", ["harem", "exact", "semeval", "token", "overlap", "harem1", "tempo"])
@pytest.mark.parametrize("seed", range(8))
def test_the_curve_is_the_score_at_each_threshold(measure, seed):
    chance = random.Random(seed)
    gold, run = map(generate.as_xml, generate.pair(seed))
    first, *rest = run.data.decode().split("<EM")
    run = text_file(first + "".join(f'<EM SCORE="0.{chance.randint(1, 6)}"{each}' for each in rest))
    options = {
        "measure": measure,
        "alt": chance.choice(["strict", "relaxed"]),
        "scenario": chance.choice(["total", "five"]),
    }
    for threshold, counts in haremeval.score(gold, run, curve=True, **options).curve:
        result = haremeval.score(gold, run, min_confidence=threshold, **options)
        assert triple(counts) == pytest.approx(triple(result.scores[result.headline]))


@pytest.mark.parametrize("measure", ["harem", "exact", "semeval", "overlap", "harem1"])
@pytest.mark.parametrize(
    ("run", "kind"),
    [
        ("[PESSOA:Viu Ana Sousa] com Rui", "too-long"),
        ("Viu [PESSOA:Ana] Sousa com Rui", "too-short"),
        ("[PESSOA:Viu Ana] Sousa com Rui", "shifted"),
        ("Viu [PESSOA:Ana] [PESSOA:Sousa] com Rui", "split"),
        ("Viu [PESSOA:Ana Sousa com Rui]", "merged"),
    ],
)
def test_kinds_of_wrong_boundary(measure, run, kind):
    decisions = haremeval.explain(
        xml("Viu [PESSOA:Ana Sousa] com [PESSOA:Rui]"), xml(run), measure=measure, outcome=kind
    ).decisions
    assert decisions[0].outcome == "wrong-boundary"
    assert all((each.gold and each.run) or each.partners for each in decisions)
    assert decisions.summary().kinds == {kind: 1}


def test_the_commonest_errors(cli, write):
    both = write("both.conll", "São B-LOC O\nPaulo I-LOC B-PER\n\n" * 3 + "Faro B-LOC B-PER\n\nRui B-PER B-PER\n")
    out = cli("explain", both).out
    assert "3  too-short        [São Paulo] LOC → [Paulo] PER" in out
    assert "Errors by kind: 3 too-short, 1 wrong-label\n" in out


def test_what_one_run_got_right_and_another_wrong():
    gold = xml("[PESSOA:Ana] viu [PESSOA:Rui] em [LOCAL:Vila Real] ontem")
    ours = xml("Ana [LOCAL:viu] Rui em [LOCAL:Vila] Real [TEMPO:ontem]")
    theirs = xml("[PESSOA:Ana] viu Rui em [LOCAL:Vila Real] [TEMPO:ontem]")
    decisions = haremeval.explain(gold, ours, right_in=theirs).decisions
    assert [(each.gold or each.run).text for each in decisions] == ["Ana", "viu", "Vila Real", "Vila"]


def test_frames_and_notebooks():
    pytest.importorskip("pandas")
    both = text_file("<b> B-<i> B-<i>\nb B-Y O\n")
    explained = haremeval.explain(both)
    assert explained.to_pandas()["outcome"].tolist() == ["correct", "missing"]
    assert explained.result.to_pandas().set_index("value")["recall"].tolist() == [0.5, 1, 0]
    assert haremeval.score_all(both, [None]).to_pandas()["gold"].tolist() == [2]
    for shown in (explained, explained.result):
        assert "&lt;i&gt;" in shown._repr_html_()
        assert "<i>" not in shown._repr_html_()


@pytest.mark.parametrize(("least", "status"), [("0.5", 0), ("0.51", 3), ("80", 2)])
def test_fail_under(least, status, cli, write):
    ran = cli("score", write("both.conll", "a B-X B-X\nb B-X B-Y\n"), "--fail-under", least)
    assert (ran.status, "0.5000" in ran.out) == (status, status != 2)


def test_validating_many_runs_against_a_blind_file(cli, write):
    blind = write("blind.conll", "# doc_id = d\nAna O\nsaiu O\nontem O\n")
    good, bad = write("a.conll", "# doc_id = d\nAna B-PER\nsaiu O\nontem B-T\n"), write("b.conll", "x B-X\ny O\n")
    ran = cli("validate", good, bad, "--gold", blind)
    first, second = ran.out.splitlines()
    assert (ran.status, first) == (1, f"{good}: 0 errors, 0 warnings; it can be scored.")
    assert "its text is not that of the gold" in second
