import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import generate
import numpy as np
import pytest
from generate import as_xml
from support import DEMO_GOLD, DEMO_RUN, DEMO_TAGS, text_file, triple, xml

import haremeval
from haremeval import InputError, UsageError
from haremeval.statistics.resampling import Resampler, holm


def simulated(random, sizes):
    """A system whose true F1 is 0.75: recall 0.75 on average, and as many spurious as missed."""
    found = random.binomial(sizes, random.beta(15, 5, len(sizes)))
    spurious = random.poisson(0.25 * sizes)
    return np.array([2 * found, sizes + found + spurious], float)


def test_equal_systems_differ_one_time_in_twenty_and_intervals_cover_the_truth():
    random, trials = np.random.default_rng(0), 1000
    called_different = covered = 0
    for trial in range(trials):
        sizes = 1 + random.poisson(random.gamma(3, 15, 129))
        parts = np.array([simulated(random, sizes), simulated(random, sizes)])
        resampler = Resampler(len(sizes), 500, trial)
        called_different += resampler.p_values(parts)[0, 1] < 0.05
        low, high = resampler.intervals(parts)[0]
        covered += low <= 0.75 <= high
    assert 0.035 <= called_different / trials <= 0.065
    assert 0.93 <= covered / trials <= 0.97


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.fixture(scope="module")
def sides():
    gold, run = generate.pair(0, documents=30)
    return as_xml(gold), as_xml(run)


def test_ranking_intervals_and_significance(sides):
    gold, run = sides
    results = haremeval.compare(gold, {"weak": run, "perfect": gold, "again": run}, resamples=999, seed=4)
    assert [result.standing.rank for result in results] == [2, 1, 2]
    low, high = results[0].scores["classification"].interval
    assert low < results[0].f1 < high
    assert results[1].scores["identification"].interval == (1, 1)
    assert [each[:2] + each[3:5] for each in results.comparisons] == [
        ("weak", "perfect", 0.001, 0.003),
        ("weak", "again", 1, 1),
        ("perfect", "again", 0.001, 0.003),
    ]
    assert results.comparisons[0].difference == results[0].f1 - 1
    assert "|seed:4|resamples:999|gold:" in results[0].signature
    assert r"\textbf{1.0000}" in results.to_latex()
    assert f"| {results[0].f1:.4f}† |" in results.to_markdown()


def test_the_seed_and_nothing_else_moves_an_interval(sides):
    def interval(gold, seed):
        return haremeval.compare(gold, [sides[1]], resamples=200, seed=seed)[0].scores["classification"].interval

    first, *lines, last = sides[0].data.splitlines(keepends=True)
    reordered = sides[0]._replace(data=b"".join([first, *lines[::-1], last]))
    assert interval(sides[0], 1) == interval(reordered, 1) != interval(sides[0], 2)


@pytest.mark.parametrize("measure", ["exact", "semeval"])
def test_sentences_stand_in_for_documents(measure):
    gold, run = generate.tag_lists(0, sentences=60)
    flat, general = (
        haremeval.compare(gold, [run, gold], measure=measure, resamples=200, by=by) for by in (None, "length")
    )
    assert flat[0].coverage.gold_documents == 60
    assert (flat[0].scores, flat.comparisons) == (general[0].scores, general.comparisons)


def test_runs_on_different_parts_do_not_compare():
    with pytest.raises(InputError, match="do not compare"):
        haremeval.compare(
            xml("[LOCAL:Faro]", "[LOCAL:Beja]"), [xml("Faro"), xml("Faro", "Beja")], only_run_documents=True
        )


def test_slices_by_metadata(write):
    gold, run = (
        xml("[LOCAL:Faro]", "[LOCAL:Rio de Janeiro]", "[LOCAL:Goa]"),
        xml("[LOCAL:Faro]", "Rio de Janeiro", "Goa"),
    )
    meta = write(
        "meta.xml",
        '<m><DOC DOCID="d1"><VARIANTE>pt_PT</VARIANTE></DOC><DOC DOCID="d2"><VARIANTE>pt_BR</VARIANTE></DOC></m>',
    )
    slices = haremeval.score(gold, run, by="variante,length", metadata=meta).slices
    found = {
        key: {name: triple(each["identification"]) for name, each in parts.items()} for key, parts in slices.items()
    }
    assert found == {
        "variety": {"(unknown)": (1, 0, 0), "pt_BR": (1, 0, 0), "pt_PT": (1, 1, 1)},
        "length": {"1 word": (2, 1, 1), "3 words": (1, 0, 0)},
    }
    with pytest.raises(UsageError, match="--metadata"):
        haremeval.score(gold, run, by="genre")


def test_slices_by_a_json_field():
    both = text_file('{"text": "Faro", "entities": [[0, 4, "L"]], "year": 2020, "meta": {"source": "web"}}')
    assert {key: list(parts) for key, parts in haremeval.score(both, both, by="year,source").slices.items()} == {
        "year": ["2020"],
        "source": ["web"],
    }


@pytest.fixture
def campaign(tmp_path):
    shutil.copytree(Path(DEMO_GOLD).parent, tmp_path / "c")
    return tmp_path / "c/campaign.toml"


def test_a_campaign_gives_the_grid_and_each_run_in_its_own_scenario(cli, campaign):
    results = cli("compare", campaign, "--format", "json", "--resamples", "100").json["results"]
    assert [(each["run"], each["scenario"]) for each in results[::2]] == [
        (run, scenario) for run in ("rules", "tagger") for scenario in ("total", "LOCAL", "five")
    ]
    assert {(each["run"], each["scenario"]) for each in results if each.get("own_scenario")} == {
        ("rules", "total"),
        ("tagger", "five"),
    }
    assert "participation:five" in results[-1]["signature"]
    assert "Each run in its own scenario" in cli("score", campaign).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scenario =", "senario =", ":2: unknown key 'senario'; did you mean scenario"),
        ('"gold.xml"', "gold.xml", ":1: not valid TOML"),
        ("alt = [", "alt = [3, ", ":3: alt cannot be"),
    ],
)
def test_a_bad_campaign_names_its_line(cli, campaign, old, new, message):
    campaign.write_text(campaign.read_text().replace(old, new))
    ran = cli("score", campaign)
    assert ran.status == 1
    assert message in ran.err


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_broken_run_loses_no_other(cli, write, jobs):
    ran = cli(
        "score", DEMO_GOLD, write("cut.xml", "<DOC>\n<EM>"), DEMO_RUN, "absent.xml", "--format", "json", "--jobs", jobs
    )
    assert ran.status == 1
    assert [each["run"] for each in ran.json["results"]] == [DEMO_RUN]
    assert len(ran.json["failures"]) == 2
    assert "cut.xml:2: malformed XML" in ran.err


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_any_executor_gives_the_same_figures():
    from distributed import Client, LocalCluster

    def figures(**workers):
        return haremeval.compare(
            DEMO_GOLD, [DEMO_RUN, DEMO_TAGS, DEMO_GOLD], scenario="all", alt="strict,relaxed", resamples=200, **workers
        ).to_json()

    steps = []
    expected = figures()
    assert figures(jobs=2, progress=lambda *step: steps.append(step)) == expected
    assert steps == [(1, 3), (2, 3), (3, 3)]
    with ThreadPoolExecutor(2) as threads:
        assert figures(executor=threads) == expected
    on_loopback = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**on_loopback) as cluster, Client(cluster) as client:
        assert figures(executor=client.get_executor()) == expected
