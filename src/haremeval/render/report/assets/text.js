// A document's text, with a bar under it for each entity: solid for the gold, dashed for the run.
import { choose, placeOf } from "report/address";
import { charactersOf, isRelation, slice, spanWords } from "report/data";
import { distinct, make, replace } from "report/dom";
import { signOf, spoken } from "report/filters";

const WINDOW = 30_000; // Characters drawn at once; a longer document is drawn around the current decision.

/** @typedef {Span & {side: Side, reading: number, shared: boolean, label: string, decisions: Decision[]}} Mark */
/** @typedef {{start: number, end: number, marks: Mark[], alts: number[][]}} Cluster */

/** A plain correct pair shares one bar, and a run's entity in several readings has one. @param {Decision[]} decisions */
function marksOf(decisions) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const decision of decisions) {
    const { outcome, readings } = decision.kind, shared = outcome === "correct" && !readings.length;
    for (const side of /** @type {Side[]} */ (shared ? ["gold"] : ["gold", "run"])) {
      const item = decision[side];
      for (const span of item?.spans ?? []) {
        for (const reading of side === "gold" && readings.length ? readings : [0]) {
          const label = item?.label ?? "", key = [side, reading, span.start, span.end, label].join();
          const mark = marks.get(key) ?? { ...span, side, reading, shared, label, decisions: [] };
          marks.set(key, mark);
          mark.decisions.push(decision);
        }
      }
    }
  }
  return [...marks.values()];
}

/** Bars that overlap, or stand in one ALT, are laid out together. @param {Mark[]} marks @param {Source["alts"]} alts */
function clustersOf(marks, alts) {
  /** @type {Cluster[]} */
  const clusters = [];
  const pieces = [...marks, ...alts.map(([start, end, sizes]) => ({ start, end, sizes }))];
  for (const piece of pieces.sort((a, b) => a.start - b.start || b.end - a.end)) {
    let last = clusters.at(-1);
    if (!last || piece.start >= last.end) clusters.push(last = { start: piece.start, end: piece.end, marks: [], alts: [] });
    last.end = Math.max(last.end, piece.end);
    if ("side" in piece) last.marks.push(piece);
    else last.alts.push(piece.sizes);
  }
  return clusters.filter((cluster) => cluster.marks.length);
}

/** @param {Mark} mark @param {Shown} shown @param {Set<Decision>} kept */
function bar(mark, { sources, document, summary, current }, kept) {
  const own = mark.decisions.filter((each) => kept.has(each)), pool = own.length ? own : mark.decisions;
  const decision = pool.find((each) => summary.errors.includes(each.kind.outcome)) ?? pool[0];
  const { outcome } = decision.kind, isCurrent = mark.decisions.some((each) => each === current);
  const categories = distinct(mark.label.split("|").map((path) => path.split("/")[0])).join("|");
  const label = outcome.endsWith("label") ? mark.label.replaceAll("|", " |\n") : categories;
  const whose = mark.shared ? "" : mark.side + (mark.reading ? " " + mark.reading : "");
  return make("button", {
    class: ["bar", mark.side, outcome, isCurrent ? "current" : own.length ? "" : "dimmed"].join(" "),
    dir: "ltr",
    "aria-label": [spanWords(sources[document], mark), whose, mark.label, spoken(outcome)].filter(Boolean).join(", "),
    click: () => choose({ at: placeOf(decision) }),
  }, make("b", {}, `${whose} ${signOf(outcome)}`.trim()), label || "(bare)", mark.adrift && ` “${mark.adrift}”, not in this text`);
}

/** @param {Cluster} cluster @param {Shown} shown @param {Set<Decision>} kept */
function drawCluster(cluster, shown, kept) {
  const edges = distinct([cluster.start, cluster.end, ...cluster.marks.flatMap((mark) => [mark.start, mark.end])]).sort((a, b) => a - b);
  const cells = edges.slice(1).map((end, at) => make("span", {}, slice(shown.sources[shown.document], edges[at], end)));
  const node = make("span", { class: cluster.alts.length ? "cluster alt" : "cluster" }, cells);
  /** @type {Map<number, Mark[]>} */
  const lanes = new Map(cluster.alts[0]?.map((_, at) => [at + 1, []]));
  for (const mark of cluster.marks) {
    const key = mark.side === "run" ? Infinity : mark.reading;
    lanes.set(key, [...lanes.get(key) ?? [], mark]);
  }
  let row = 1;
  for (const [key, marks] of [...lanes].sort(([a], [b]) => a - b)) {
    if (!marks.length && !isRelation(cluster.marks[0].decisions[0])) {
      const why = cluster.alts[0][key - 1] ? "outside the scenario" : "no entity";
      const blank = make("span", { class: "blank", dir: "ltr" }, `gold ${key}: ${why}`);
      blank.style.gridArea = `${++row} / 1 / auto / ${edges.length}`;
      node.append(blank);
    }
    /** @type {number[]} */
    const reaches = [];
    for (const mark of marks) {
      const free = reaches.findIndex((reach) => reach <= mark.start), depth = free < 0 ? reaches.length : free;
      reaches[depth] = Math.max(mark.end, mark.start + 1);
      const button = bar(mark, shown, kept);
      button.style.gridArea = `${row + 1 + depth} / ${edges.indexOf(mark.start) + 1} / auto / ${edges.indexOf(mark.end) + 1}`;
      node.append(button);
    }
    row += reaches.length;
  }
  return node;
}

/** What a filter leaves out is still drawn, dimmed, where it touches what the filter keeps. @param {Shown} shown */
export function drawText(shown) {
  const { current, document: index } = shown, source = shown.sources[index];
  if (source.text === null) return replace("text", make("p", { class: "note" }, "These spans came without text."));
  const kept = new Set([...shown.matches.filter((each) => each.document === index), ...current ? [current] : []]);
  const characters = charactersOf(source), middle = current?.first.spans[0].start ?? 0;
  const from = characters.length <= WINDOW ? 0 : Math.max(0, middle - WINDOW / 2), to = Math.min(characters.length, from + WINDOW);
  const lineStarts = () => characters.flatMap((character, at) => (character === "\n" ? [at] : []));
  const breaks = new Set((source.breaks.length ? source.breaks : lineStarts()).filter((at) => at > from && at < to));
  const cuts = distinct([...breaks, ...source.omitted.flat()]).sort((a, b) => b - a);
  let paragraph = make("p", { dir: "auto" }, from > 0 && "… "), at = from;
  const paragraphs = [paragraph];
  /** @param {number} end */
  const writeTo = (end) => {
    while (at < end) {
      while ((cuts.at(-1) ?? Infinity) <= at) cuts.pop();
      const cut = Math.min(cuts.at(-1) ?? end, end), words = slice(source, at, cut);
      const isOmitted = source.omitted.some(([start, stop]) => start <= at && at < stop);
      paragraph.append(isOmitted ? make("span", { class: "left-out", title: "omitted (OMITIDO)" }, words) : words);
      if (breaks.has(cut)) paragraphs.push(paragraph = make("p", { dir: "auto" }));
      at = cut;
    }
  };
  // Of relations, only the ends of the current one are marked.
  const marks = marksOf(shown.byDocument[index].filter((each) => !isRelation(each) || each === current));
  for (const cluster of clustersOf(marks, source.alts)) {
    const isKept = cluster.marks.some((mark) => mark.decisions.some((each) => kept.has(each)));
    if (!isKept || cluster.end < from || cluster.start > to) continue;
    writeTo(cluster.start);
    paragraph.append(drawCluster(cluster, shown, kept));
    at = Math.max(at, cluster.end);
  }
  writeTo(to);
  replace("text", paragraphs, to < characters.length && make("p", { class: "note" }, "… Choose a later decision to see the rest."));
}
