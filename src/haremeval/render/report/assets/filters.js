// Which decisions the choices keep. Outcomes and labels are Python's; here they are only compared.
import { choose } from "report/address";
import { itemWords } from "report/data";
import { byId, distinct, make, replace, setOptions, whole } from "report/dom";

/** @type {Record<string, string>} */
const SIGNS = {
  "correct": "✓", "incomplete-label": "◐", "wrong-label": "≠", "wrong-boundary": "↔",
  "missing": "−", "spurious": "+", "other-reading": "○", "omitted": "∅",
};

/** @param {string} outcome */
export const signOf = (outcome) => SIGNS[outcome] ?? "";
/** @param {string} name */
export const spoken = (name) => name.replaceAll("-", " ");
/** @param {Kind} kind */
export const chip = (kind) =>
  make("span", { class: "chip " + kind.outcome }, `${signOf(kind.outcome)} ${spoken(kind.boundary || kind.outcome)}`);

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Decision} decision */
const identity = ({ document, kind, gold, run }) =>
  JSON.stringify([document, kind.outcome, gold?.spans, run?.spans, kind.outcome !== "correct" && kind.labels]);

/**
 * Those that pass every filter but the outcome.
 * @param {Decision[]} decisions @param {Choices} choices @param {Source[]} sources @param {Decision[] | null} rival
 */
export function candidatesAmong(decisions, { label, gold, given, find }, sources, rival) {
  const sought = plain(find.trim());
  const shared = new Set(rival?.map(identity));
  const named = sources.map((source) => Boolean(sought) && plain(source.id).includes(sought));
  /** @param {Decision} each */
  const hasWords = (each) => [each.gold, each.run]
    .some((item) => item && plain(`${itemWords(sources[each.document], item)}\n${each.kind.wording ?? ""}`).includes(sought));
  return decisions.filter((each) =>
    (!label || each.kind.paths.includes(label))
    && (!gold || each.kind.cells.some((cell) => cell[0] === gold && cell[1] === given))
    && (!sought || named[each.document] || hasWords(each))
    && !(rival && shared.has(identity(each))));
}

/** @param {Decision[]} candidates @param {string} outcome @param {string[]} errors */
export function withOutcome(candidates, outcome, errors) {
  const wanted = new Set(outcome.split(",").flatMap((name) => (name === "errors" ? errors : [name])));
  return outcome ? candidates.filter(({ kind }) => wanted.has(kind.outcome) || (kind.boundary && wanted.has(kind.boundary))) : candidates;
}

/** @param {Shown} shown */
export function drawFilters({ choices, summary, candidates, byDocument, result }) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { kind } of candidates) {
    const names = ["", kind.outcome, ...(kind.boundary ? [kind.boundary] : []), ...(summary.errors.includes(kind.outcome) ? ["errors"] : [])];
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const pressed = choices.outcome.split(",");
  const names = ["", "errors", ...summary.outcomes].filter((name) => !name || counts.has(name) || pressed.includes(name));
  replace("outcomes", names.map((name) => make("button", {
    type: "button",
    id: "outcome-" + (name || "all"),
    class: "chip " + (name in SIGNS ? name : ["", "errors"].includes(name) ? "any" : "wrong-boundary"),
    "aria-pressed": pressed.includes(name),
    click: () => choose({ outcome: pressed.includes(name) ? "" : name }),
  }, `${signOf(name)} ${spoken(name || "all")} `, make("b", {}, whole(counts.get(name) ?? 0)))));

  const paths = distinct(distinct(byDocument.flat().map((each) => each.kind)).flatMap((kind) => kind.paths));
  setOptions("label", [["", "any"], ...distinct([...paths, choices.label]).filter(Boolean).sort().map((path) => [path])], choices.label);
  const rivals = distinct(summary.results.map((each) => each.name)).filter((name) => name !== result.name);
  setOptions("versus", [["", "no other run"], ...rivals.map((name) => [name])], rivals.includes(choices.versus) ? choices.versus : "");
  if (document.activeElement !== byId("find")) byId("find").value = choices.find;
  replace("cell", choices.gold && make("button", { type: "button", click: () => choose({ gold: "", given: "" }) },
    `gold ${choices.gold}, run ${choices.given} ×`));
}
