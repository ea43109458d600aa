// A document's text, with a bar under it for each entity: solid for the gold, dashed for the run.
const WINDOW = 30000; // Characters drawn at once; a longer document is drawn around the current decision.

// Decisions as bars. A plain correct pair shares one bar, and a run entity in several readings has one.
function barsOf(decisions) {
  const bars = new Map();
  for (const decision of decisions) {
    const shared = decision.outcome === "correct" && !decision.readings.length;
    for (const side of shared ? ["gold"] : SIDES) {
      const item = decision[side];
      if (!item) continue;
      // Of relations, only the ends of the current one are marked.
      for (const span of !isRelation(decision) || decision === state.current ? item.spans : []) {
        for (const reading of side === "gold" && decision.readings.length ? decision.readings : [0]) {
          const key = [side, reading, span.start, span.end, item.label].join();
          if (!bars.has(key)) bars.set(key, { ...span, side, reading, shared, label: item.label, decisions: [] });
          bars.get(key).decisions.push(decision);
        }
      }
    }
  }
  return [...bars.values()];
}

// Bars that overlap, or stand in one ALT, are laid out together.
function clustersOf(bars, alts) {
  const clusters = [];
  const pieces = [...bars, ...alts.map(([start, end, readings]) => ({ start, end, readings }))];
  for (const piece of pieces.sort((a, b) => a.start - b.start || b.end - a.end)) {
    let last = clusters.at(-1);
    if (!last || piece.start >= last.end) clusters.push(last = { start: piece.start, end: piece.end, bars: [], alts: [] });
    last.end = Math.max(last.end, piece.end);
    (piece.side ? last.bars : last.alts).push(piece);
  }
  return clusters.filter((cluster) => cluster.bars.length);
}

function barButton(bar, words) {
  const decision = bar.decisions.find(isError) ?? bar.decisions[0];
  const inFull = decision.outcome.endsWith("label");
  const label = inFull ? bar.label : distinct(bar.label.split("|").map((path) => path.split("/")[0])).join("|");
  const whose = bar.shared ? "" : bar.side + (bar.reading ? " " + bar.reading : "");
  const button = make("button", {
    class: ["bar", bar.side, decision.outcome].join(" "),
    "aria-label": [words, whose, bar.label, OUTCOMES[decision.outcome][1]].filter(Boolean).join(", "),
    onclick: () => select(decision),
  }, make("b", {}, (whose + " " + OUTCOMES[decision.outcome][0]).trim()), (inFull ? label.replaceAll("|", " |\n") : label) || "(bare)");
  for (const each of bar.decisions) each.nodes.push(button);
  return button;
}

function drawCluster(index, cluster) {
  const edges = distinct([cluster.start, cluster.end, ...cluster.bars.flatMap((bar) => [bar.start, bar.end])]).sort((a, b) => a - b);
  const cells = edges.slice(1).map((end, at) => make("span", {}, slice(index, edges[at], end)));
  const node = make("span", { class: cluster.alts.length ? "cluster alt" : "cluster" }, cells);
  const lanes = new Map();
  for (const bar of cluster.bars) {
    const key = bar.side === "run" ? Infinity : bar.reading;
    if (!lanes.has(key)) lanes.set(key, []);
    lanes.get(key).push(bar);
  }
  if (!isFiltered() && !isRelation(cluster.bars[0].decisions[0])) {
    for (const alt of cluster.alts) {
      for (let reading = 1; reading <= alt.readings; reading++) if (!lanes.has(reading)) lanes.set(reading, []);
    }
  }
  let row = 1;
  for (const [key, bars] of [...lanes].sort(([a], [b]) => a - b)) {
    if (!bars.length) node.append(make("span", { class: "blank", style: `grid-area: ${++row} / 1 / auto / ${edges.length}` }, `gold ${key}: no entity`));
    const reaches = [];
    for (const bar of bars) {
      let depth = reaches.findIndex((reach) => reach <= bar.start);
      if (depth < 0) depth = reaches.length;
      reaches[depth] = Math.max(bar.end, bar.start + 1);
      const button = barButton(bar, spanWords(index, bar));
      if (bar.adrift) button.append(" “" + bar.adrift + "”, not in this text");
      button.style.gridArea = `${row + 1 + depth} / ${edges.indexOf(bar.start) + 1} / auto / ${edges.indexOf(bar.end) + 1}`;
      node.append(button);
    }
    row += reaches.length;
  }
  return node;
}

function drawText(index, decisions) {
  const source = state.documents[index];
  if (source.text === null) return replace(byId("text"), [make("p", { class: "note" }, "These spans came without text.")]);
  slice(index, 0, 0);
  const size = source.characters.length;
  const middle = state.current?.document === index ? state.current.start : 0;
  const from = size <= WINDOW ? 0 : Math.max(0, middle - WINDOW / 2);
  const to = Math.min(size, from + WINDOW);
  const lineStarts = () => source.characters.flatMap((character, at) => (character === "\n" ? [at] : []));
  const breaks = (source.breaks.length ? source.breaks : lineStarts()).filter((at) => at > from && at < to);
  const paragraphs = [make("p", {}, from > 0 && "… ")];
  let at = from;
  const writeTo = (end) => {
    const cuts = distinct([...breaks, ...source.omitted.flat(), end].filter((cut) => cut > at && cut <= end)).sort((a, b) => a - b);
    for (const cut of cuts) {
      const isOmitted = source.omitted.some(([start, stop]) => start <= at && at < stop);
      const words = slice(index, at, cut);
      paragraphs.at(-1).append(isOmitted ? make("span", { class: "left-out", title: "omitted (OMITIDO)" }, words) : words);
      if (breaks.includes(cut)) paragraphs.push(make("p"));
      at = cut;
    }
  };
  for (const cluster of clustersOf(barsOf(decisions), source.alts)) {
    if (cluster.start < from || cluster.start > to) continue;
    writeTo(cluster.start);
    paragraphs.at(-1).append(drawCluster(index, cluster));
    at = Math.max(at, cluster.end);
  }
  writeTo(to);
  if (to < size) paragraphs.push(make("p", { class: "note" }, "… The text goes on: choose a later decision to see it."));
  replace(byId("text"), paragraphs);
}
