"""Whole processes on the real collections, in floors: the time merely to parse the gold and one run."""

import shutil
import sys
from pathlib import Path

import inputs
from harness import HAREMEVAL, floor_command, processes, row, table

_NOTE_TIME = """new MutationObserver(() => {
  if (document.body?.dataset.ready) window.shown ??= performance.now();
}).observe(document, { subtree: true, attributes: true });"""


def _opening(page_file):
    """Seconds until the report shows its tables, charts and decisions."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as driver:
        offline = ["--disable-background-networking", "--disable-component-update"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        for _ in range(3):
            page = browser.new_page()
            page.add_init_script(_NOTE_TIME)
            page.goto(page_file.as_uri())
            page.wait_for_selector("body[data-ready=yes]")
            times.append(page.evaluate("window.shown / 1000"))
    return min(times)


def run(data, work):
    gold, runs = data / "harem2/CDSegundoHAREMReRelEM.xml", data / "runs"
    plain, mini, crf = (
        runs / "synthetic-plain.xml",
        data / "harem1/CDPrimeiroHAREMMiniHAREM.xml",
        runs / "miniharem-crf.tsv",
    )
    both, json = ["--alt", "strict", "--alt", "relaxed"], ["--format", "json"]
    floor = floor_command(gold, plain)
    sources = [plain, runs / "synthetic-alt.xml", runs / "local-grammar.xml"]
    campaign = [inputs.campaign_run(sources[seed % 3], work / f"run{seed}.xml", seed) for seed in range(27)]
    grid = [gold, *campaign, "--scenario", "all", *both, *json, "--jobs", "2"]
    in_python = "import haremeval, sys; haremeval.score_all(sys.argv[1], sys.argv[2:], alt=['strict', 'relaxed'])"
    table("Whole process, in floors", "job", "floors", "MB")

    def measure(name, command, rounds=12):
        unit, cost = processes(floor, command if command[0] == sys.executable else [HAREMEVAL, *command], rounds=rounds)
        floors = cost.seconds / unit.seconds
        row(name, f"{floors:.2f}", f"{cost.megabytes:.0f}")
        return unit.seconds

    unit = measure("`score`, both ALT modes, JSON", ["score", gold, plain, *both, *json])
    measure("the same, a run with ALT", ["score", gold, sources[1], *both, *json])
    measure("the same, from Python", [sys.executable, "-c", in_python, gold, plain])
    measure("the same, changed text", ["score", gold, sources[2], *both, *json])
    measure("the same, as a table", ["score", gold, plain, *both])
    measure("the same, all 16 scenarios", ["score", gold, plain, *both, *json, "--scenario", "all"])
    measure("MiniHAREM CRF tags against the XML gold", ["score", mini, crf, "--scenario", "five", *json])
    measure(
        "`--measure tempo`",
        ["score", data / "harem2/CDSegundoHAREM_TEMPO.xml", runs / "synthetic-tempo.xml", "--measure", "tempo", *json],
    )
    measure(
        "`--measure relations`",
        ["score", gold, runs / "synthetic-relations.xml", "--measure", "relations", *json],
        5,
    )
    mentions = inputs.one_entity(work / "mentions.xml", 2000)
    measure(
        "relations, 2,000 mentions of one entity",
        ["score", mentions, mentions, "--measure", "relations", *json],
        rounds=3,
    )
    measure("`score`, 27 runs × 16 scenarios × 2 ALT modes", ["score", *grid], 2)
    measure("`compare`, the same, 351 pairs in each", ["compare", *grid], 2)
    measure(
        "`report`, 3 runs × 16 scenarios × 2 ALT modes",
        ["report", gold, *sources, "-o", work / "report.html"],
        rounds=2,
    )

    pair = [gold, *sources[:2], *json]
    base, scored, compared = processes(floor, [HAREMEVAL, "score", *pair], [HAREMEVAL, "compare", *pair], rounds=10)
    added = (compared.seconds - scored.seconds) / base.seconds
    row("what 10,000 resamples add for two runs", f"{added:.2f}", "")

    ten_times = work / "crf.tsv"
    ten_times.write_bytes((crf.read_bytes() + b"\n") * 10)
    pairs = (mini, crf), (inputs.repeated(mini, work / "mini.xml", 10), ten_times)
    once, tenfold = processes(*([HAREMEVAL, "score", *each, "--scenario", "five", *json] for each in pairs), rounds=3)
    (helping,) = processes([HAREMEVAL, "--help"], rounds=10)
    growth, size = tenfold.seconds / once.seconds, Path(work, "report.html").stat().st_size / 1e6
    print(f"\nA floor took {unit * 1000:.0f} ms, and `--help` {helping.seconds * 1000:.0f} ms.")
    print(f"Ten times the CRF input took {growth:.1f} times as long.")
    print(f"The report is {size:.1f} MB.")
    if shutil.which("chromium"):
        print(f"It is drawn whole {_opening(work / 'report.html'):.1f} s after it is opened.")
