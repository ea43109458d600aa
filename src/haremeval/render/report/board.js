// The leaderboard, and the tables of slices.
const interval = (bounds) => (bounds ? bounds.map(figure).join("–") : "");
const countCells = (counts) => [
  ...[counts.precision, counts.recall, counts.f1].map(figure),
  ...[counts.gold, counts.system, counts.correct].map(amount),
];
const COUNT_HEADINGS = ["Precision", "Recall", "F1", "Gold", "System", "Correct"];

function drawBoard() {
  const others = Object.keys(state.result.scores).filter((name) => name !== state.summary.headline);
  const headings = ["Rank", "Run", "Precision", "Recall", "F1", "95% interval", "p against the best"];
  const rows = [...state.view].sort((a, b) => a.rank - b.rank).map((result) => {
    const score = headlineOf(result);
    const choose = async () => {
      byId("run").value = state.view.indexOf(result);
      await showResult();
      document.querySelector("#leaderboard .chosen button").focus();
    };
    const row = tableRow("td", [
      String(result.rank),
      [make("button", { class: "link", "aria-pressed": result === state.result, onclick: choose }, result.name),
        result.own_scenario && make("small", {}, " its own scenario")],
      figure(score.precision),
      figure(score.recall),
      result.rank === 1 ? make("b", {}, figure(score.f1)) : figure(score.f1) + (result.p < state.summary.level ? "†" : ""),
      interval(score.interval),
      result.p === null ? "" : result.p < 0.00005 ? result.p.toExponential(0) : figure(result.p),
      ...others.map((name) => figure(result.scores[name].f1)),
    ], 2);
    row.classList.toggle("chosen", result === state.result);
    return row;
  });
  const head = tableRow("th", [...headings, ...others.map((name) => name[0].toUpperCase() + name.slice(1) + " F1")], 2);
  replace(byId("leaderboard"), [make("thead", {}, head), make("tbody", {}, rows)]);
  byId("signature").textContent = state.result.signature;
  byId("alignment").textContent = state.result.name + ": " + state.result.alignment;
  replace(byId("slices"), Object.entries(state.result.slices ?? {}).map(([key, parts]) => {
    const each = Object.entries(parts).map(([name, scores]) => [name, ...countCells(scores[state.summary.headline])]);
    return makeTable(state.result.name + " by " + key, [key, ...COUNT_HEADINGS], each);
  }));
}
