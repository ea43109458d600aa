"""The report, driven in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import DEMO_GOLD, DEMO_RUN, DEMO_TAGS

import haremeval

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report, and afterwards checks that the console is clean and that nothing was fetched."""
    page = browser.new_context(offline=True, viewport={"width": 1400, "height": 900}).new_page()
    complaints, requests, path = [], [], tmp_path / "report.html"
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def opened(gold, runs, **options):
        results = haremeval.report(gold, runs, path, resamples=200, **options)
        page.goto(path.as_uri())
        ready(page)
        return page, results

    yield opened
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    page.context.close()


def ready(page):
    page.wait_for_selector("body[data-ready=yes]")


def test_switches(open_report):
    page, results = open_report(DEMO_GOLD, [DEMO_RUN, DEMO_TAGS])
    assert (page.locator("#scenario option").count(), page.locator(".chart .main-svg").count() > 2) == (15, True)
    page.select_option("#scenario", "five")
    page.select_option("#alt", "relaxed")
    ready(page)
    page.get_by_role("button", name="tagger.conll").click()
    (result,) = (each for each in results if (each.run, each.scenario, each.alt) == (DEMO_TAGS, "five", "relaxed"))
    expect(page.locator("#leaderboard .chosen")).to_contain_text(f"{result.f1:.4f}")
    expect(page.locator("#signature")).to_have_text(result.signature)
    expect(page.locator("#reader-run")).to_have_text("of tagger.conll, scenario five, relaxed ALT")


def test_filters_readings_and_arithmetic_by_keyboard(open_report):
    page, _ = open_report(DEMO_GOLD, [DEMO_RUN], scenario="total")
    bars = page.locator("#text .alt .bar").all_inner_texts()
    assert bars == ["gold 1 −ORGANIZACAO", "gold 2 ✓ORGANIZACAO", "gold 2 ✓LOCAL", "run ✓ORGANIZACAO", "run ✓LOCAL"]
    page.focus("#errors-only")
    page.keyboard.press("Enter")
    errors = haremeval.explain(DEMO_GOLD, DEMO_RUN, outcome="errors").decisions
    expect(page.locator("#matches tbody tr")).to_have_count(len(errors))
    expect(page.locator("#text .correct")).to_have_count(0)
    page.select_option("#label", "LOCAL")
    page.focus("#outcome-incomplete-label")
    page.keyboard.press("Space")
    expect(page.locator("#matches tbody button")).to_have_text(["Ria de Aveiro", "Amazonas"])
    page.keyboard.press("j")
    expect(page.locator("#detail")).to_contain_text("− 1/7×0.25 AGUACURSO")
    expect(page.locator("#detail")).to_contain_text("gold.xml:6")
    page.keyboard.press("j")
    expect(page.locator("#fields")).to_contain_text("viagem")
    expect(page.locator(":focus")).to_have_attribute(
        "aria-label", "Amazonas, gold, LOCAL/FISICO/AGUACURSO, wrong label"
    )


def test_a_confusion_cell_leads_to_its_cases(open_report):
    page, _ = open_report(DEMO_GOLD, [DEMO_RUN], scenario="total", measure="exact")
    page.locator("#charts summary").click()
    page.locator("#chart-tables table").last.locator("tbody tr").first.get_by_role("button").nth(1).click()
    expect(page.locator("#cell-filter")).to_have_text("Only gold LOCAL with run ORGANIZACAO")
    expect(page.locator("#matches tbody button")).to_have_text(["Amazonas"])


def test_relations_are_drawn_gold_beside_run(open_report):
    page, _ = open_report(DEMO_GOLD, [DEMO_RUN], measure="relations")
    expect(page.locator("#graphs figcaption")).to_have_text(["Gold", "Run"])
    declared = page.locator("#graphs g").count()
    page.check("#inferred")
    assert page.locator("#graphs g").count() > declared > 0
    page.locator("#graphs g.missing").first.press("Enter")
    expect(page.locator("#detail")).to_contain_text("gold: inferred from")


def test_markup_stays_text(open_report, write):
    attack = "</script><img src=x onerror=alert(1)><b>{{7*7}}"
    record = {"doc_id": attack, "text": f"😀 {attack} Faro", "entities": [[2, 2 + len(attack), attack]], attack: attack}
    gold = write("<i>gold.json", json.dumps(record))
    run = write("<a href='x'>run.json", json.dumps({**record, "entities": [*record["entities"], [0, 1, "__proto__"]]}))
    page, _ = open_report(gold, [run], by="document")
    page.locator("#text .bar").last.click()
    assert page.locator("img, i, main a, .chart a, .chart tspan[style*=bold]").count() == 0
    expect(page.locator("#text .cluster > span").last).to_have_text(attack)
    expect(page.locator("#detail")).to_contain_text(attack)
    expect(page.locator("h1")).to_contain_text("<i>gold.json")
    expect(page.locator("#chart-balance .legendtext")).to_have_text("<a href='x'>run.json")
