// The switches, the tables and the charts.
import { choose } from "report/address";
import { barChart, curveChart } from "report/charts";
import { byId, distinct, make, replace, setOptions } from "report/dom";
import { drawTable } from "report/tables";

/** @param {Shown} shown */
export const inView = ({ summary, result }) =>
  summary.results.filter((each) => each.scenario === result.scenario && each.alt === result.alt);

/** @param {Shown} shown */
export function drawScores(shown) {
  const { summary, result, figures, choices } = shown;
  const names = inView(shown).map((each) => each.name);
  for (const id of /** @type {const} */ (["scenario", "alt"])) {
    setOptions(id, distinct(summary.results.map((each) => each[id])).map((name) => [name]), result[id]);
  }
  setOptions("run", names.map((name) => [name]), result.name);
  setOptions("score", Object.keys(result.bars).map((name) => [name]), choices.score);
  replace("described", summary.scenarios[result.scenario]);
  /** @param {string} name */
  const link = (name) => (names.includes(name)
    ? make("button", { class: "link", "aria-pressed": name === result.name, click: () => choose({ run: name }) }, name)
    : name);
  const view = summary.views.find((each) => each.scenario === result.scenario && each.alt === result.alt);
  const [first, ...others] = (view?.tables ?? []).map((table) => drawTable(table, link));
  replace("leaderboard", first);
  replace("comparisons", others);
  byId("more-tables").hidden = !others.length;
  replace("run-name", result.file);
  replace("run-tables", figures.tables.map((table) => drawTable(table)));
  replace("run-notes", figures.notes.map((note) => make("p", { class: "note" }, note)));
  drawCharts(shown);
}

/** @param {Shown} shown */
export function drawCharts(shown) {
  const { result, figures, choices: { score } } = shown;
  const room = Math.max(byId("charts").clientWidth, 280), width = Math.floor(room > 800 ? (room - 32) / 2 : room) - 16;
  const runs = inView(shown).map((each) => each.bars[score]).sort((a, b) => b.value - a.value);
  const labels = figures.labels[score];
  const cleared = { outcome: "", label: "", gold: "", given: "", find: "", at: "" };
  replace("run-chart", runs.length > 1 && barChart(`Each run’s ${score} F1, with its 95% interval`, runs, Math.min(room - 16, 760), {
    chosen: result.name,
    pick: (bar) => choose({ run: bar.name }),
  }));
  replace("charts",
    barChart(`The ${score} F1 of ${labels.length} labels, weakest first`, labels, width, {
      pick: (bar) => choose({ ...cleared, outcome: "errors", label: bar.cell?.[0] }, { reveal: true }),
    }),
    barChart(`${figures.confusions.length} confusions, gold → run`, figures.confusions, width, {
      top: figures.confusions[0]?.value,
      pick: (bar) => choose({ ...cleared, gold: bar.cell?.[0], given: bar.cell?.[1] }, { reveal: true }),
    }),
    figures.curve.length > 0 && curveChart("By threshold of confidence", figures.curve, width));
}
