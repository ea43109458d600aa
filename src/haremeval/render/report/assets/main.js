// From the address to the page, and from the controls to the address.
import { choose, chosen } from "report/address";
import { readDecisions, unpack } from "report/data";
import { byId } from "report/dom";
import { candidatesAmong, drawFilters, withOutcome } from "report/filters";
import { drawDocument, drawMatches, reveal, step } from "report/reader";
import { drawCharts, drawScores } from "report/scores";

/** @type {[Summary, Source[]]} */
const [summary, sources] = await Promise.all([unpack("summary"), unpack("documents")]);
/** @type {Shown | undefined} */
let shown;
let latest = 0;

/** The first result that fits as many of the choices as can be met. @param {{scenario: string, alt: string}} view @param {string} run */
function resultFor({ scenario, alt }, run) {
  const tests = /** @type {((each: Result) => boolean)[]} */ ([
    (each) => each.scenario === scenario, (each) => each.alt === alt, (each) => each.name === run,
  ]);
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), summary.results)[0];
}

/** @param {Result} result */
const decisionsOf = (result) => unpack("decisions-" + summary.results.indexOf(result), readDecisions);

/** The decision that the address names or, under another run or mode, the nearest. @param {string} at @param {Decision[][]} byDocument @param {Decision[]} matches */
function placed(at, byDocument, matches) {
  const [index, start, order] = at.split(".").map(Number);
  if (!at || !byDocument[index]) return { document: matches[0]?.document ?? 0, current: null };
  if (start === undefined) return { document: index, current: null };
  const distance = (/** @type {Decision} */ each) => Math.abs(each.first.spans[0].start - start) * 1e6 + Math.abs(each.order - order);
  const nearest = byDocument[index].reduce((best, each) => (best && distance(best) <= distance(each) ? best : each), /** @type {Decision | null} */ (null));
  return { document: index, current: nearest };
}

/** @param {boolean} isSought */
async function show(isSought) {
  const turn = ++latest, choices = chosen(), result = resultFor(choices, choices.run), rival = resultFor(result, choices.versus);
  document.body.dataset.ready = "";
  if (!Object.hasOwn(result.bars, choices.score)) choices.score = summary.headline;
  const [figures, own, theirs] = await Promise.all([
    /** @type {Promise<Figures>} */ (unpack("figures-" + summary.results.indexOf(result))),
    decisionsOf(result),
    rival !== result && rival.name === choices.versus ? decisionsOf(rival) : null,
  ]);
  if (turn !== latest) return;
  const before = shown, isSame = before && JSON.stringify({ ...before.choices, at: "" }) === JSON.stringify({ ...choices, at: "" });
  const candidates = isSame ? before.candidates : candidatesAmong(own.byDocument.flat(), choices, sources, theirs && theirs.byDocument.flat());
  const matches = isSame ? before.matches : withOutcome(candidates, choices.outcome, summary.errors);
  shown = { choices, summary, sources, result, figures, ...own, candidates, matches, ...placed(choices.at, own.byDocument, matches) };
  if (before?.result !== result || before.choices.score !== choices.score) drawScores(shown);
  if (!isSame) {
    drawFilters(shown);
    drawMatches(shown);
  }
  drawDocument(shown);
  reveal(isSought);
  document.body.dataset.ready = "yes";
}

let address = location.hash;
window.addEventListener("choice", (event) => {
  address = location.hash;
  show(/** @type {CustomEvent<boolean>} */ (event).detail);
});
window.addEventListener("hashchange", () => {
  if (address !== location.hash) show(false);
  address = location.hash;
});
window.addEventListener("resize", () => shown && drawCharts(shown));
window.addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
for (const id of ["scenario", "alt", "run", "score"]) byId(id).onchange = () => choose({ [id]: byId(id).value });
for (const id of ["label", "versus"]) byId(id).onchange = () => choose({ [id]: byId(id).value, at: "" });
byId("find").oninput = () => choose({ find: byId("find").value, at: "" }, { replace: Boolean(chosen().find) });
byId("document").onchange = () => choose({ at: byId("document").value });
byId("previous").onclick = () => shown && step(shown, -1);
byId("next").onclick = () => shown && step(shown, 1);
for (const link of document.querySelectorAll("nav button")) {
  link.addEventListener("click", () => byId(link.getAttribute("aria-controls") ?? "").scrollIntoView());
}
document.addEventListener("keydown", (event) => {
  if (event.target === byId("find") && event.key === "Enter") byId("next").focus();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("find") || !["j", "k"].includes(event.key)) return;
  // A list that has the focus would take the letter for a choice.
  event.preventDefault();
  if (shown) step(shown, event.key === "j" ? 1 : -1);
});
await show(Boolean(chosen().at));
