// Reading the decisions: stepping through them, the detail of one, and the list of all that match.
import { choose, placeOf } from "report/address";
import { isRelation, itemWords, slice } from "report/data";
import { byId, make, replace, setOptions, whole } from "report/dom";
import { chip } from "report/filters";
import { tableRow } from "report/tables";
import { drawText } from "report/text";

const PAGE = 50, CONTEXT = 40, MOST_DOCUMENTS = 2000;

/** With no outcome chosen, stepping goes from error to error. @param {Shown} shown */
const stops = ({ matches, choices, summary }) =>
  (choices.outcome || choices.gold ? matches : matches.filter((each) => summary.errors.includes(each.kind.outcome)));

/** @param {Shown} shown @param {1 | -1} direction */
export function step(shown, direction) {
  const order = shown.current?.order ?? -0.5, own = stops(shown);
  const isAhead = (/** @type {Decision} */ each) => direction * (each.document - shown.document || each.order - order) > 0;
  const next = direction > 0 ? own.find(isAhead) ?? own[0] : own.findLast(isAhead) ?? own.at(-1);
  if (next) choose({ at: placeOf(next) }, { replace: Boolean(shown.current), reveal: true });
}

/** Centres the whole case in the text. With `isSought`, the page moves to it too. @param {boolean} isSought */
export function reveal(isSought) {
  if (isSought) byId("stepper").scrollIntoView({ block: "start" });
  const pane = byId("text"), cluster = pane.querySelector(".current")?.parentElement;
  if (!cluster) return void (pane.scrollTop = 0);
  const box = cluster.getBoundingClientRect(), frame = pane.getBoundingClientRect();
  if (isSought || box.top < frame.top || box.bottom > frame.bottom) {
    pane.scrollTop += box.top - frame.top - Math.max((frame.height - box.height) / 2, 0);
  }
}

/** @param {Shown} shown @param {Decision} decision */
const goTo = ({ sources }, decision) =>
  make("button", { class: "link", click: () => choose({ at: placeOf(decision) }, { reveal: true }) },
    itemWords(sources[decision.document], decision.first));

/** @param {Shown} shown @param {Decision} current */
function relationsBeside(shown, current) {
  const { start, end } = current.first.spans[0];
  const own = shown.byDocument[shown.document].filter(({ first }) => first.spans[0].start === start && first.spans[0].end === end);
  return [
    make("h4", {}, `Relations of ${slice(shown.sources[shown.document], start, end)} (${whole(own.length)})`),
    make("ul", {}, own.slice(0, 4 * PAGE).map((each) => make("li", {}, chip(each.kind), ` ${each.first.label} `, goTo(shown, each)))),
  ];
}

/** @param {Shown} shown */
function drawDetail(shown) {
  const { current, summary, result, sources } = shown;
  if (!current) {
    return replace("detail", make("p", {}, "Choose a mark, or press j, to see its arithmetic."), make("p", { class: "note" },
      "A solid bar is the gold’s entity and a dashed one the run’s. In a boxed ALT, gold 1, gold 2… are its readings."));
  }
  const files = { gold: summary.gold, run: result.file };
  const sides = /** @type {Side[]} */ (["gold", "run"]).flatMap((side) => {
    const item = current[side];
    if (!item) return [];
    const words = itemWords(sources[current.document], item), own = side === "run" && current.kind.wording;
    return [make("dt", {}, side), make("dd", {},
      make("bdi", {}, words), own && own !== words && make("span", {}, " written as ", make("bdi", {}, own)),
      make("div", {}, item.label || "(bare)"), make("small", {}, files[side] + (item.line ? ":" + item.line : "")))];
  });
  const sums = make("dd", { class: "sums" }, current.kind.sums[shown.choices.score].replace("  ⇒", "\n⇒"));
  replace("detail", chip(current.kind), make("dl", {}, sides, make("dt", {}, "arithmetic"), sums),
    isRelation(current) ? relationsBeside(shown, current) : []);
}

/** @param {Shown} shown */
export function drawDocument(shown) {
  const { sources, document, current } = shown, own = stops(shown);
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const each of own) counts.set(each.document, (counts.get(each.document) ?? 0) + 1);
  const every = [...new Set([document, ...shown.matches.map((each) => each.document)])].sort((a, b) => a - b);
  const first = Math.max(every.indexOf(document) - MOST_DOCUMENTS / 2, 0);
  const listed = every.slice(first, first + MOST_DOCUMENTS).map((at) => [String(at), `${sources[at].id} (${counts.get(at) ?? 0})`]);
  setOptions("document", listed, String(document));
  const place = current ? own.indexOf(current) + 1 : 0, unit = own === shown.matches ? "decision" : "error";
  replace("position", place ? `${whole(place)} of ${whole(own.length)}` : `${whole(own.length)} ${unit}${own.length === 1 ? "" : "s"}`);
  replace("fields", [sources[document].id, ...Object.entries(sources[document].fields).map((field) => field.join(": "))].join(" · "));
  drawText(shown);
  drawDetail(shown);
}

/** @param {Shown} shown @param {Decision} decision */
function matchRow(shown, decision) {
  const source = shown.sources[decision.document], { start, end } = decision.first.spans[0];
  // A script with no spaces is cut anywhere.
  const before = start > CONTEXT ? slice(source, start - CONTEXT, start).replace(/^(\S{0,15} )?/u, "…") : slice(source, 0, start);
  const after = slice(source, end, end + CONTEXT).replace(/( \S{0,15})?$/u, (cut) => (slice(source, end + CONTEXT, end + CONTEXT + 1) ? "…" : cut));
  const words = make("span", { dir: "auto" }, !isRelation(decision) && before, goTo(shown, decision), !isRelation(decision) && after);
  const labels = [decision.gold, decision.run].map((item) =>
    (item ? (item.label || "(bare)").split(/(?<=[/|])/).flatMap((part) => [part, make("wbr")]) : []));
  return tableRow("td", [source.id, chip(decision.kind), words, ...labels], 5);
}

/** @param {Shown} shown @param {number} count */
export function drawMatches(shown, count = PAGE) {
  const { matches, cut } = shown;
  replace("count", matches.length === 1 ? "1 decision matches" : `${whole(matches.length)} decisions match`, cut > 0 && `; only the first ${whole(cut)} of the run’s are in this page`);
  replace("matches", make("thead", {}, tableRow("th", ["Document", "Outcome", "In context", "Gold", "Run"], 5)),
    make("tbody", {}, matches.slice(0, count).map((each) => matchRow(shown, each))));
  replace("more", count < matches.length && make("button", { type: "button", id: "show-more", click: () => drawMatches(shown, 2 * count) }, "Show more"));
}
