// Reading the decisions: filters, the document, the detail of one decision, and the list of matches.
const PAGE = 50;
const isError = (decision) => ERRORS.includes(decision.outcome);
const isFiltered = () => state.label || state.cell || state.outcomes.size < Object.keys(OUTCOMES).length;

// The inverse of `decisions` in data.py.
function readDecisions({ kinds, rows }) {
  const lines = [0, 0];
  let start = 0;
  const readItem = (place, side, kind) => {
    if (!place) return null;
    const spans = [];
    for (let at = 1; at < place.length; at += 2) {
      start += place[at];
      const size = place[at + 1];
      spans.push(typeof size === "string" ? { start, end: start, adrift: size } : { start, end: start + size });
    }
    return { line: (lines[side] += place[0]), spans, label: kind.labels[side], inferred: kind.inferred[side] };
  };
  return rows.map((each, index) => each.map(([number, ...places]) => {
    const kind = kinds[number];
    const [gold, run] = places.map((place, side) => readItem(place, side, kind));
    return { ...kind, document: index, gold, run, start: (gold ?? run).spans[0].start, nodes: [] };
  }));
}

function fitsLabel(decision) {
  if (state.cell) return decision.cells.some(([gold, run]) => gold === state.cell[0] && run === state.cell[1]);
  return !state.label || decision.rows.includes(state.label);
}
const isMatch = (decision) => state.outcomes.has(decision.outcome) && fitsLabel(decision);

function drawFilters() {
  const counts = new Map(state.decisions.map((decision) => [decision.outcome, 0]));
  for (const decision of state.decisions) if (fitsLabel(decision)) counts.set(decision.outcome, counts.get(decision.outcome) + 1);
  const focused = document.activeElement.id;
  replace(byId("outcomes"), [make("legend", {}, "Outcome"), ...Object.keys(OUTCOMES).filter((name) => counts.has(name)).map((name) => {
    const box = make("input", { type: "checkbox", id: "outcome-" + name });
    box.checked = state.outcomes.has(name);
    box.onchange = () => {
      state.outcomes[box.checked ? "add" : "delete"](name);
      drawReader();
    };
    return make("label", { class: "chip " + name }, box, " " + outcomeName(name) + " " + amount(counts.get(name)));
  })]);
  if (focused.startsWith("outcome-")) byId(focused)?.focus();
  const labels = distinct([...labelsOf(state.result).map(([name]) => name), state.label]).filter(Boolean).sort();
  setOptions(byId("label"), [["", "all"], ...labels.map((name) => [name, name])], state.label);
  byId("cell-filter").textContent = state.cell ? `Only gold ${state.cell[0]} with run ${state.cell[1]}` : "";
}

function drawDocumentList() {
  const errors = new Map(state.matches.map((decision) => [decision.document, 0]));
  for (const decision of state.matches) errors.set(decision.document, errors.get(decision.document) + isError(decision));
  if (isFiltered() && errors.size && !errors.has(state.document)) state.document = state.matches[0].document;
  const listed = state.documents.map((_, index) => index).filter((index) => !isFiltered() || errors.has(index) || index === state.document);
  const name = (index) => `${state.documents[index].id} (${errors.get(index) ?? 0} ${errors.get(index) === 1 ? "error" : "errors"})`;
  setOptions(byId("document"), listed.map((index) => [index, name(index)]), state.document);
  const cut = state.cut ? `; only the first ${amount(state.cut)} decisions are in this page` : "";
  byId("count").textContent = `${amount(state.matches.length)} decisions match, in ${amount(errors.size)} documents${cut}`;
}

function drawDocument() {
  const index = state.document;
  for (const decision of state.byDocument[index]) decision.nodes = [];
  const decisions = state.byDocument[index].filter(isMatch);
  const source = state.documents[index];
  byId("document").value = index;
  byId("fields").textContent = [source.id, ...Object.entries(source.fields).map((field) => field.join(": "))].join(" · ");
  drawGraphs(index, decisions);
  drawText(index, decisions);
  drawDetail();
}

function drawDetail() {
  const decision = state.current;
  for (const node of document.querySelectorAll(".current")) node.classList.remove("current");
  if (!decision) {
    return replace(byId("detail"), [
      make("p", {}, "Choose a mark to see its arithmetic."),
      make("p", { class: "note" }, "A solid bar is the gold’s entity and a dashed one the run’s. " +
        "In a boxed ALT, gold 1, gold 2… are its readings. Entities outside the scenario are not marked."),
    ]);
  }
  for (const node of decision.nodes) node.classList.add("current");
  const files = { gold: state.summary.gold, run: state.result.run };
  const sides = SIDES.filter((side) => decision[side]).flatMap((side) => {
    const item = decision[side];
    const where = make("small", {}, files[side] + (item.line ? ":" + item.line : ""));
    return [make("dt", {}, side), make("dd", {}, make("b", {}, itemWords(decision.document, item)), make("br"), item.label || "(bare)", where)];
  });
  const sums = decision.sums.replace(/ ([+−]) (?=\(1 −|\d|')/g, (all, sign, at, text) => (text[at - 2] === "(" ? all : "\n" + sign + " "));
  replace(byId("detail"), [
    make("span", { class: "chip " + decision.outcome }, outcomeName(decision.outcome)),
    make("dl", {}, sides, make("dt", {}, "arithmetic of " + state.summary.headline), make("dd", { class: "sums" }, sums.replace("  ⇒", "\n⇒"))),
  ]);
}

function select(decision) {
  state.current = decision;
  if (decision.document !== state.document || !decision.nodes.some((node) => node.isConnected)) {
    state.document = decision.document;
    drawDocument();
  } else {
    if (isRelation(decision)) drawText(decision.document, [decision]);
    drawDetail();
  }
  if (isRelation(decision)) byId("text").scrollTop = (byId("text").querySelector(".cluster")?.offsetTop ?? 0) - 20;
}

function goTo(decision) {
  select(decision);
  const node = decision.nodes[0] ?? byId("text");
  node.scrollIntoView({ block: "nearest" });
  node.focus({ preventScroll: true });
}

function step(direction) {
  const errors = state.matches.filter(isError);
  if (!errors.length) return;
  const order = (decision) => state.decisions.indexOf(decision);
  const here = state.current ? order(state.current) : order(state.matches.find((each) => each.document >= state.document)) - 0.5;
  const wanted = new Set(errors);
  const ahead = direction > 0 ? state.decisions.slice(Math.floor(here) + 1) : state.decisions.slice(0, Math.max(Math.ceil(here), 0)).reverse();
  goTo(ahead.find((decision) => wanted.has(decision)) ?? errors.at(direction > 0 ? 0 : -1));
}

const breakable = (label) => label.split(/(?<=[/|])/).flatMap((part) => [part, make("wbr")]);

function matchRow(decision) {
  const index = decision.document;
  const item = decision.gold ?? decision.run;
  const { start, end } = item.spans[0];
  const context = item.spans.length > 1 ? ["", ""] : [slice(index, start - 45, start).replace(/^\S*/, "…"), slice(index, end, end + 45).replace(/\S*$/, "…")];
  return tableRow("td", [
    state.documents[index].id,
    make("span", { class: "chip " + decision.outcome }, outcomeName(decision.outcome)),
    [context[0], make("button", { class: "link", onclick: () => goTo(decision) }, itemWords(index, item)), context[1]],
    ...SIDES.map((side) => (decision[side] ? breakable(decision[side].label || "(bare)") : "")),
  ], 5);
}

function listMore() {
  byId("matches").tBodies[0].append(...state.matches.slice(state.listed, state.listed += PAGE).map(matchRow));
  byId("more").hidden = state.listed >= state.matches.length;
}

function drawReader() {
  state.matches = state.decisions.filter(isMatch);
  state.current = null;
  state.listed = 0;
  byId("reader-run").textContent = `of ${state.result.name}, scenario ${state.result.scenario}, ${state.result.alt} ALT`;
  drawFilters();
  drawDocumentList();
  drawDocument();
  replace(byId("matches"), [make("thead", {}, tableRow("th", ["Document", "Outcome", "In context", "Gold", "Run"], 5)), make("tbody")]);
  listMore();
}

function setFilters(outcomes, label, cell) {
  Object.assign(state, { outcomes: new Set(outcomes), label, cell });
  drawReader();
}

function showCell(gold, run) {
  setFilters(Object.keys(OUTCOMES), "", [gold, run]);
  byId("reader").scrollIntoView();
}
