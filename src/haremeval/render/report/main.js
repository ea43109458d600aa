// The switches, and the first drawing.
async function showResult() {
  const { results } = state.summary;
  document.body.dataset.ready = "";
  const view = results.filter((result) => result.scenario === byId("scenario").value && result.alt === byId("alt").value);
  setOptions(byId("run"), view.map((result, index) => [index, result.name]), byId("run").value);
  const result = view[byId("run").value];
  state.wanted = result;
  const packed = await unpack(results.indexOf(result)).json();
  if (state.wanted !== result) return; // Another choice was made meanwhile.
  const byDocument = readDecisions(packed);
  Object.assign(state, { view, result, byDocument, decisions: byDocument.flat(), cut: packed.cut });
  drawBoard();
  drawReader();
  await drawCharts();
  if (window.Plotly) document.body.dataset.ready = "yes";
}

function listen() {
  for (const id of ["scenario", "alt", "run"]) byId(id).onchange = showResult;
  byId("label").onchange = (event) => setFilters(state.outcomes, event.target.value, null);
  byId("errors-only").onclick = () => setFilters(ERRORS, state.label, state.cell);
  byId("reset").onclick = () => setFilters(Object.keys(OUTCOMES), "", null);
  byId("document").onchange = (event) => {
    Object.assign(state, { document: Number(event.target.value), current: null });
    drawDocument();
    byId("text").scrollTop = 0;
  };
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("more").onclick = listMore;
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
  };
}

async function start() {
  [state.summary, state.documents] = await Promise.all([unpack("summary").json(), unpack("documents").json()]);
  for (const name of ["scenario", "alt"]) {
    setOptions(byId(name), distinct(state.summary.results.map((result) => result[name])).map((each) => [each, each]));
  }
  await showResult();
  listen();
  // The charts' library is large, so the rest of the page is shown first.
  document.head.append(make("script", {}, await unpack("plotly").text()));
  await drawCharts();
  document.body.dataset.ready = "yes";
}

start();
