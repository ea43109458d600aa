// The three charts, and the same figures as tables. Runs differ by symbol as well as by colour.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "star", "x", "triangle-down"];
const MOST_RUNS_BY_LABEL = 4;
const MOST_LABELS = 25;

// Plotly reads a few HTML tags in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const brief = (text) => plain(text.length > 28 ? "…" + text.slice(-27) : text);

function marker(result, size) {
  const index = state.view.indexOf(result);
  return { size, color: COLOURS[index % COLOURS.length], symbol: SYMBOLS[index % SYMBOLS.length] };
}

function plot(id, traces, layout) {
  const base = {
    margin: { t: 10, r: 10, b: 45, l: 50 },
    font: { family: "system-ui, sans-serif", size: 12, color: "#1c2430" },
    legend: { orientation: "h", yanchor: "bottom", y: 1 },
    dragmode: false,
  };
  return Plotly.react(id, traces, { ...base, ...layout }, { displayModeBar: false, responsive: true });
}

const unitAxis = (text) => ({ title: { text }, range: [-0.02, 1.03], dtick: 0.2, zeroline: false });
const labelAxis = (labels, text) => ({
  title: { text, standoff: 8 }, tickvals: labels.map((_, index) => index), ticktext: labels.map(brief), automargin: true,
  showgrid: false, zeroline: false, tickfont: { size: 11 },
});

function plotBalance() {
  const contours = [0.2, 0.4, 0.6, 0.8].map((f1) => {
    const least = f1 / (2 - f1);
    const x = Array.from({ length: 61 }, (_, step) => least + (1 - least) * (step / 60) ** 2);
    const y = x.map((recall) => (f1 * recall) / (2 * recall - f1));
    return { x, y, mode: "lines", line: { color: "#b9c1cd", width: 1, dash: "dot" }, hoverinfo: "skip", showlegend: false };
  });
  const points = state.view.map((result) => {
    const score = headlineOf(result);
    return {
      x: [score.recall], y: [score.precision], mode: "markers", name: brief(result.name),
      marker: marker(result, result === state.result ? 15 : 10),
      showlegend: state.view.length <= 6 || result === state.result,
      hoverinfo: "text", hovertext: [plain(result.name) + "<br>F1 " + figure(score.f1)],
    };
  });
  return plot("chart-balance", [...contours, ...points], { xaxis: unitAxis("recall"), yaxis: unitAxis("precision") });
}

function labelsOf(result) {
  const labels = Object.entries(headlineOf(result).labels).filter(([name]) => name !== state.summary.differ);
  return labels.sort(([, a], [, b]) => b.gold - a.gold);
}

function plotLabels() {
  const best = [...state.view].sort((a, b) => a.rank - b.rank);
  const kept = new Set(distinct([state.result, ...best]).slice(0, MOST_RUNS_BY_LABEL));
  const shown = state.view.filter((result) => kept.has(result));
  const labels = labelsOf(state.result).map(([name]) => name).filter((name) => name !== "(bare)").slice(0, MOST_LABELS);
  const traces = shown.map((result, position) => {
    const found = new Map(labelsOf(result));
    const own = labels.filter((name) => found.has(name));
    const f1 = own.map((name) => found.get(name).f1);
    const bounds = own.map((name) => result.label_intervals[name]);
    return {
      x: f1, y: own.map((name) => labels.indexOf(name) + (position - (shown.length - 1) / 2) * 0.2),
      mode: "markers", name: brief(result.name), marker: marker(result, 8),
      error_x: {
        symmetric: false, thickness: 1.2, width: 0, color: marker(result).color,
        array: bounds.map(([, high], at) => high - f1[at]), arrayminus: bounds.map(([low], at) => f1[at] - low),
      },
      hoverinfo: "text", hovertext: own.map((name, at) => plain(name) + " " + figure(f1[at]) + " (" + interval(bounds[at]) + ")"),
    };
  });
  const yaxis = { ...labelAxis(labels, ""), range: [labels.length - 0.5, -0.5] };
  return plot("chart-labels", traces, { xaxis: unitAxis("F1"), yaxis, showlegend: true });
}

function confusionGrid(most) {
  const rows = new Map(Object.entries(state.result.confusion).map(([gold, row]) => [gold, new Map(Object.entries(row))]));
  const labels = [...labelsOf(state.result).slice(0, most).map(([name]) => name), state.summary.nothing];
  return { labels, counts: labels.map((gold) => labels.map((run) => rows.get(gold)?.get(run) ?? 0)) };
}

function cellText(count) {
  if (count >= 1000) return +(count / 1000).toPrecision(2) + "k";
  return count ? String(+count.toFixed(count < 10 ? 1 : 0)) : "";
}

async function plotConfusion() {
  const { labels, counts } = confusionGrid(MOST_LABELS);
  const heatmap = {
    type: "heatmap", showscale: false, xgap: 1, ygap: 1, zmin: 0, colorscale: [[0, "#f5f7fa"], [1, "#1858a8"]],
    z: counts.map((row) => row.map(Math.sqrt)),
    text: counts.map((row) => row.map((count) => cellText(count))),
    texttemplate: "%{text}", textfont: { size: 10 }, hoverinfo: "text",
    hovertext: counts.map((row, y) => row.map((count, x) => plain(labels[y]) + " as " + plain(labels[x]) + ": " + amount(count))),
  };
  const yaxis = { ...labelAxis(labels, "gold"), autorange: "reversed", ticks: "" };
  const chart = await plot("chart-confusion", [heatmap], { xaxis: { ...labelAxis(labels, "run"), tickangle: -45, ticks: "" }, yaxis });
  chart.removeAllListeners("plotly_click");
  chart.on("plotly_click", ({ points: [point] }) => showCell(labels[point.y], labels[point.x]));
}

function drawChartTables() {
  const { labels, counts } = confusionGrid(4 * MOST_LABELS);
  const cell = (count, y, x) => count && make("button", { class: "link", onclick: () => showCell(labels[y], labels[x]) }, amount(count));
  replace(byId("chart-tables"), [
    makeTable(state.result.name + " by label", ["Label", ...COUNT_HEADINGS, "95% interval"],
      labelsOf(state.result).map(([name, each]) => [name, ...countCells(each), interval(state.result.label_intervals[name])])),
    makeTable("Confusion, gold down and run across", ["", ...labels],
      counts.map((row, y) => [labels[y], ...row.map((count, x) => cell(count, y, x))])),
  ]);
}

async function drawCharts() {
  drawChartTables();
  if (window.Plotly) await Promise.all([plotBalance(), plotLabels(), plotConfusion()]);
}
