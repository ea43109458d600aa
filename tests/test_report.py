"""The report, driven in headless Chromium and Firefox."""

import json
import shutil
import socket
from collections import Counter
from pathlib import Path

import generate
import pytest
from marionette_driver import Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright
from support import DEMO_GOLD, DEMO_RUN, DEMO_TAGS, lines, text_file, xml

import haremeval
from haremeval.measures.evaluation import ERRORS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
IS_IN_VIEW = """() => {
  const box = document.querySelector("#text .current").parentElement.getBoundingClientRect();
  const frame = document.querySelector("#text").getBoundingClientRect();
  const found = document.elementFromPoint(box.left + box.width / 2, box.top + 5);
  const isInside = box.top >= Math.max(frame.top, 0) && box.bottom <= Math.min(frame.bottom, innerHeight);
  return isInside && !!found.closest("#text");
}"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report, and afterwards checks that no script failed and that nothing was fetched."""
    page = browser.new_context(offline=True, viewport={"width": 1280, "height": 800}).new_page()
    complaints, requests, path = [], [], tmp_path / "report.html"
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def opened(gold, runs, **options):
        results = haremeval.report(gold, runs, path, resamples=200, **options)
        page.goto(path.as_uri())
        return ready(page), results

    yield opened
    assert complaints == []
    assert [url for url in requests if not url.startswith(("data:", "blob:", path.as_uri()))] == []
    page.context.close()


def ready(page):
    page.wait_for_selector("body[data-ready=yes]")
    return page


def test_the_address_holds_the_view(open_report):
    page, results = open_report(DEMO_GOLD, [DEMO_RUN, DEMO_TAGS])
    page.select_option("#scenario", "five")
    page.select_option("#alt", "relaxed")
    ready(page).locator("#leaderboard").get_by_text("tagger.conll", exact=True).click()
    for key in "jj":
        ready(page).keyboard.press(key)
    (result,) = (each for each in results if (each.run, each.scenario, each.alt) == (DEMO_TAGS, "five", "relaxed"))
    detail = ready(page).locator("#detail").text_content()
    page.reload()
    expect(ready(page).locator("#leaderboard tr:has([aria-pressed=true])")).to_contain_text(f"{result.f1:.4f}")
    expect(page.locator("#leaderboard")).to_contain_text(result.signature)
    expect(page.locator("#described")).to_contain_text("counts only PESSOA, LOCAL")
    expect(page.locator("#detail")).to_have_text(detail)
    expect(page.locator("#position")).to_contain_text("2 of ")
    page.evaluate("history.go(-2)")
    expect(page.locator("#run")).to_have_value("run.xml")
    expect(page.locator("#alt")).to_have_value("relaxed")


@pytest.mark.parametrize("measure", ["harem", "exact", "semeval", "relations"])
def test_its_counts_are_explains_for_every_outcome_and_label(measure, open_report):
    gold, run = (DEMO_GOLD, DEMO_RUN) if measure == "relations" else map(generate.as_xml, generate.pair(3))
    page, _ = open_report(gold, [run], measure=measure, scenario="total")
    labels = page.locator("#label option").evaluate_all("all => all.map(each => each.value)")
    assert len(labels) > 2
    for label in labels:
        page.select_option("#label", label)
        shown = (
            ready(page).locator("#outcomes button").evaluate_all("all => all.map(e => [e.id, e.lastChild.textContent])")
        )
        decisions = haremeval.explain(gold, run, measure=measure, label=label or None).decisions
        expected = Counter(name for each in decisions for name in ("all", each.outcome, each.kind) if name)
        expected["errors"] = sum(expected[name] for name in ERRORS)
        assert {name.removeprefix("outcome-"): int(count) for name, count in shown} == +expected, label


@pytest.mark.parametrize("width", [390, 1280])
def test_stepping_keeps_each_case_in_view(width, open_report):
    gold, run = map(generate.as_xml, generate.pair(0, documents=2, passages=60))
    page, _ = open_report(gold, [run], scenario="total")
    page.set_viewport_size({"width": width, "height": 700})
    page.focus("#document")
    for key in "jjjj" + "k" * 25:
        page.keyboard.press(key)
        assert ready(page).evaluate(IS_IN_VIEW), page.locator("#position").text_content()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_finding_comparing_and_keeping_the_place(open_report):
    gold = xml("[PESSOA:Ana] viu [LOCAL:São Tomé] e [LOCAL:Faro]")
    runs = {"a": xml("[PESSOA:Ana] viu São [PESSOA:Tomé] e Faro"), "b": xml("[PESSOA:Ana] viu [LOCAL:São Tomé] e Faro")}
    page, _ = open_report(gold, runs, scenario="total")
    assert [page.locator(f"#{name}").is_visible() for name in ("scenario", "alt", "run")] == [False, False, True]
    page.select_option("#versus", "b")
    expect(page.locator("#matches button")).to_have_text(["São Tomé", "Tomé"])
    page.fill("#find", "sao")
    expect(page.locator("#matches button")).to_have_text(["São Tomé"])
    expect(page.locator("#text .dimmed")).to_have_text("run ↔PESSOA")
    page.click("#matches button")
    page.select_option("#run", "b")
    expect(page.locator("#detail")).to_contain_text("✓ correctgoldSão Tomé")


def test_a_reading_outside_the_scenario_is_not_called_empty(open_report):
    gold = xml("<ALT>[OBRA:Teses de Lutero] | Teses de [PESSOA:Lutero] | Teses de Lutero</ALT>")
    page, _ = open_report(gold, [xml("Teses de [PESSOA:Lutero]")], scenario="five")
    expect(page.locator("#text .blank")).to_have_text(["gold 1: outside the scenario", "gold 3: no entity"])


def test_every_label_and_confusion_is_drawn_and_leads_to_its_cases(open_report):
    both = text_file("".join(f"w B-L{n} B-L{n + n % 2}\n\n" for n in range(121)) + "w B-L0 O\n")
    page, _ = open_report(both, [None])
    assert [chart.locator(".row").count() for chart in page.locator("#charts .chart").all()] == [121, 61]
    page.locator("#charts [aria-label='L1 → L2: 1']").press("Enter")
    expect(page.locator("#count")).to_have_text("1 decision matches")


def test_figures_are_rounded_as_in_the_terminal_and_both_wordings_show(open_report):
    gold = text_file("".join(f"Évora{n} B-X\nfica O\n\n" for n in range(32)))
    run = text_file("".join(f"evora{n} B-{'X' if n < 17 else 'Y'}\nfica O\n\n" for n in range(32)))
    page, _ = open_report(gold, [run])
    assert ("0.5312" in page.inner_text("main"), "0.5313" in page.inner_text("main")) == (True, False)
    page.keyboard.press("j")
    expect(page.locator("#detail")).to_contain_text("Évora17 written as evora17")


def test_groups_curves_and_slices(open_report):
    gold = lines({"text": "Ana em Faro", "entities": [[0, 3, "PER"], [7, 11, "LOC"]]})
    run = [{"text": "Ana em Faro", "entities": [{"start": 0, "end": 3, "label": "PER", "score": 0.5}]}]
    page, _ = open_report(gold, [], group={"seeds": [run, run]}, curve=True, train=gold, measure="semeval")
    expect(page.locator("#leaderboard")).to_contain_text("66.67 ± 0.00")
    expect(page.locator("#board .caution")).to_contain_text("tests are weak")
    expect(page.locator("#run-tables")).to_contain_text("unseen")
    page.select_option("#score", "partial")
    expect(page.locator("#charts h3")).to_contain_text(["partial F1", "confusion", "threshold"])


def test_one_entitys_relations_are_listed(open_report):
    page, _ = open_report(DEMO_GOLD, [DEMO_RUN], measure="relations")
    page.keyboard.press("j")
    expect(page.locator("#detail h4")).to_contain_text("Relations of")
    assert page.locator("#text .current").count() == 2


def test_saving_and_printing(open_report):
    page, results = open_report(DEMO_GOLD, {f"{'long-' * 9}{n}-seed.xml": DEMO_RUN for n in "ab"}, scenario="total")
    expect(page.locator("#run option")).to_have_text(["…a-…", "…b-…"])
    saved = {}
    for format in ("CSV", "LaTeX", "SVG", "PNG"):
        with page.expect_download() as download:
            page.locator("#board .save button", has_text=format).first.click()
        saved[format] = Path(download.value.path()).read_bytes()
    assert all(f"{results[0].f1:.4f}".encode() in saved[format] for format in ("CSV", "LaTeX", "SVG"))
    assert (saved["PNG"][1:4], b"var(" in saved["SVG"]) == (b"PNG", False)
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 less its margins
    page.emulate_media(media="print")
    assert (
        page.evaluate(
            "Math.max(...[...document.querySelectorAll('table, svg')].map(e => e.getBoundingClientRect().right))"
        )
        <= 688
    )


def test_markup_stays_text(open_report, write):
    attack = "</script><img src=x onerror=alert(1)><b>{{7*7}}"
    record = {"doc_id": attack, "text": f"😀 {attack} Faro", "entities": [[2, 2 + len(attack), attack]], attack: attack}
    gold = write("<i>gold.json", json.dumps(record))
    run = write("<a href='x'>run.json", json.dumps({**record, "entities": [*record["entities"], [0, 1, "__proto__"]]}))
    page, _ = open_report(gold, [run], by="document")
    page.locator("#text .bar").last.click()
    expect(page.locator("#detail")).to_contain_text(attack)
    assert page.locator("img, i, a").count() == 0
    expect(page.locator("#text .cluster > span").last).to_have_text(attack)
    expect(page.locator("h1")).to_contain_text("<i>gold.json")


@pytest.mark.skipif(not FIREFOX, reason="no Firefox on PATH")
def test_in_firefox(tmp_path):
    """Playwright needs a build of its own, so Mozilla's driver takes the released one through the main paths."""
    haremeval.report(DEMO_GOLD, [DEMO_RUN, DEMO_TAGS], tmp_path / "report.html", resamples=200)
    errors = haremeval.explain(DEMO_GOLD, DEMO_TAGS, scenario="five", outcome="errors").decisions
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    firefox = Marionette(
        bin=FIREFOX, port=port, headless=True, gecko_log=str(tmp_path / "log"), workspace=str(tmp_path)
    )

    def shows(position):
        return Wait(firefox, 10).until(lambda _: firefox.find_element("id", "position").text == position)

    try:
        firefox.start_session()
        firefox.navigate((tmp_path / "report.html").as_uri() + "#scenario=five&run=tagger.conll")
        assert shows(f"{len(errors)} errors")
        for number in (1, 2, 3):
            firefox.find_element("tag name", "body").send_keys("j")
            assert shows(f"{number} of {len(errors)}")
            assert firefox.execute_script(f"return ({IS_IN_VIEW})()")
        firefox.refresh()
        assert shows(f"3 of {len(errors)}")
        assert len(firefox.find_elements("css selector", "svg")) == 3
        firefox.go_back()
        assert shows(f"{len(errors)} errors")
    finally:
        firefox.cleanup()
