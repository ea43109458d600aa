// A document's relations, the gold's beside the run's, as arcs between the same list of entities.
const MOST_ARCS = 250;
const MOST_NAMED_ARCS = 8; // In a larger group, an arc shows its name only when pointed at or chosen.
const ROW = 26;
const NAMES_WIDTH = 190;
const GRAPH_WIDTH = 520;

const spanKey = (span) => span.start + "," + span.end;

// Entities that relations join, with those relations. Keeping each group together keeps its arcs short.
function connectedGroups(decisions) {
  const groupOf = new Map();
  for (const decision of decisions) {
    const [group, other] = (decision.gold ?? decision.run).spans.map((span) => {
      if (!groupOf.has(spanKey(span))) groupOf.set(spanKey(span), { spans: [span], decisions: [] });
      return groupOf.get(spanKey(span));
    });
    if (other !== group) {
      for (const span of other.spans) groupOf.set(spanKey(span), group);
      group.spans.push(...other.spans);
      group.decisions.push(...other.decisions);
    }
    group.decisions.push(decision);
  }
  const groups = distinct(groupOf.values());
  for (const group of groups) group.spans.sort((a, b) => a.start - b.start || a.end - b.end);
  return groups.sort((a, b) => a.spans[0].start - b.spans[0].start);
}

function drawArc(decision, side, rows, isCrowded) {
  const item = decision[side];
  const [from, to] = item.spans.map((span) => rows.get(spanKey(span)) * ROW + ROW / 2);
  const x = NAMES_WIDTH + 8;
  const reach = Math.min(25 + 11 * Math.sqrt(Math.abs(to - from)), GRAPH_WIDTH - NAMES_WIDTH - 40) + (from > to ? 14 : 0);
  const name = OUTCOMES[decision.outcome][0] + " " + item.label.split(" (")[0];
  const arc = makeSvg("g", {
    class: decision.outcome + (isCrowded ? " crowded" : ""), tabindex: 0, role: "button",
    "aria-label": [side, itemWords(decision.document, item), item.label, OUTCOMES[decision.outcome][1]].join(", "),
    onclick: () => select(decision),
    onkeydown: (event) => event.key === "Enter" && select(decision),
  },
  makeSvg("path", { d: `M${x},${from} C${x + reach},${from} ${x + reach},${to} ${x + 5},${to}` }),
  makeSvg("polygon", { points: `${x},${to} ${x + 8},${to - 4} ${x + 8},${to + 4}` }),
  makeSvg("text", { x: x + reach * 0.75 + 3, y: (from + to) / 2 + (from > to ? 10 : 0) }, name));
  decision.nodes.push(arc);
  return arc;
}

function drawGraphs(index, decisions) {
  if (!state.decisions.length || !isRelation(state.decisions[0])) return replace(byId("graphs"), []);
  const isDrawn = (decision) => state.inferred || decision === state.current || SIDES.some((side) => decision[side] && !decision[side].inferred);
  const wanted = decisions.filter(isDrawn);
  const first = Math.floor(Math.max(wanted.indexOf(state.current), 0) / MOST_ARCS) * MOST_ARCS;
  const drawn = wanted.slice(first, first + MOST_ARCS);
  const groups = connectedGroups(drawn);
  const entities = groups.flatMap((group) => group.spans);
  const rows = new Map(entities.map((span, row) => [spanKey(span), row]));
  const graphs = SIDES.map((side) => {
    const names = entities.map((span, row) => {
      const words = spanWords(index, span);
      const place = { x: NAMES_WIDTH, y: row * ROW + ROW / 2 + 4, "text-anchor": "end" };
      return makeSvg("text", place, words.length > 27 ? words.slice(0, 26) + "…" : words, makeSvg("title", {}, words));
    });
    const arcs = groups.flatMap(({ decisions: own }) =>
      own.filter((decision) => decision[side]).map((decision) => drawArc(decision, side, rows, own.length > MOST_NAMED_ARCS)));
    const svg = makeSvg("svg", { viewBox: `0 0 ${GRAPH_WIDTH} ${Math.max(entities.length, 1) * ROW}` }, names, arcs);
    return make("figure", {}, make("figcaption", {}, side === "gold" ? "Gold" : "Run"), svg);
  });
  const toggle = make("input", { type: "checkbox", id: "inferred" });
  toggle.checked = state.inferred;
  toggle.onchange = () => {
    state.inferred = toggle.checked;
    drawDocument();
    byId("inferred").focus();
  };
  const shown = make("small", {}, ` ${drawn.length} of this document’s ${decisions.length} relations are drawn`);
  replace(byId("graphs"), [
    make("p", {}, make("label", {}, toggle, " Also those that neither side declares"), shown),
    make("div", { class: "pair" }, graphs),
  ]);
}
