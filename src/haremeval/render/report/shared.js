// What every part of the page uses. Users' text only ever becomes text nodes.
const OUTCOMES = {
  "correct": ["✓", "correct"],
  "incomplete-label": ["◐", "incomplete label"],
  "wrong-label": ["≠", "wrong label"],
  "wrong-boundary": ["↔", "wrong boundary"],
  "missing": ["−", "missing"],
  "spurious": ["+", "spurious"],
  "other-reading": ["○", "other reading"],
  "omitted": ["∅", "omitted"],
};
const ERRORS = ["incomplete-label", "wrong-label", "wrong-boundary", "missing", "spurious"];
const SIDES = ["gold", "run"];

const state = {
  summary: null, documents: null, view: [], result: null, wanted: null,
  decisions: [], byDocument: [], matches: [], cut: 0,
  outcomes: new Set(Object.keys(OUTCOMES)), label: "", cell: null,
  document: 0, current: null, listed: 0, inferred: false,
};

const byId = (id) => document.getElementById(id);
const figure = (value) => value.toFixed(4);
const amount = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
const distinct = (values) => [...new Set(values)];
const headlineOf = (result) => result.scores[state.summary.headline];
const isRelation = (decision) => (decision.gold ?? decision.run).spans.length > 1;
const outcomeName = (outcome) => OUTCOMES[outcome].join(" ");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}
const make = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const makeSvg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function replace(node, children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

function setOptions(select, options, value) {
  replace(select, options.map(([key, text]) => make("option", { value: key }, text)));
  select.value = value;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

// The first `words` columns hold words and are aligned left.
function tableRow(tag, cells, words) {
  return make("tr", {}, cells.map((cell, index) => make(tag, index < words ? { class: "words" } : {}, cell)));
}

function makeTable(caption, headings, rows) {
  const body = make("tbody", {}, rows.map((row) => tableRow("td", row, 1)));
  return make("table", {}, make("caption", {}, caption), make("thead", {}, tableRow("th", headings, 1)), body);
}

function unpack(name) {
  const binary = atob(byId("data-" + name).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// Offsets count code points, as Python does.
function slice(index, start, end) {
  const source = state.documents[index];
  if (source.text === null) return "";
  source.characters ??= Array.from(source.text);
  return source.characters.slice(Math.max(start, 0), end).join("").replace(/\s+/g, " ");
}

function spanWords(index, span) {
  return span.adrift ?? (slice(index, span.start, span.end) || span.start + "–" + span.end);
}
const itemWords = (index, item) => item.spans.map((span) => spanWords(index, span)).join(" → ");
