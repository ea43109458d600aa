// Unpacking what Python packed, and reading the gold's text.

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();
const MOST_KEPT = 12;

/**
 * @template T
 * @param {string} name @param {(value: any) => T} read @returns {Promise<T>}
 */
export function unpack(name, read = (value) => value) {
  const found = unpacked.get(name) ?? inflate(name).then(read);
  unpacked.delete(name);
  unpacked.set(name, found);
  for (const old of [...unpacked.keys()].slice(0, -MOST_KEPT)) unpacked.delete(old);
  return found;
}

/** @param {string} name */
function inflate(name) {
  const binary = atob(document.getElementById("data-" + name)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The inverse of `decisions` in data.py. @param {Packed} packed */
export function readDecisions({ kinds, rows, cut }) {
  const lines = [0, 0];
  let start = 0;
  /** @param {Place} place @param {number} side @param {Kind} kind @returns {Item | null} */
  const readItem = (place, side, kind) => {
    if (!place) return null;
    const spans = [];
    for (let at = 1; at < place.length; at += 2) {
      start += Number(place[at]);
      const size = place[at + 1];
      spans.push(typeof size === "string" ? { start, end: start, adrift: size } : { start, end: start + size });
    }
    return { line: (lines[side] += Number(place[0])), spans, label: kind.labels[side] };
  };
  /** @type {Decision[][]} */
  const byDocument = rows.map((own, index) => own.map(([number, ...places], order) => {
    const [gold, run] = places.map((place, side) => readItem(place, side, kinds[number]));
    return { kind: kinds[number], document: index, order, gold, run, first: /** @type {Item} */ (gold ?? run) };
  }));
  return { byDocument, cut };
}

/** Offsets count code points, as Python does. @param {Source} source */
export const charactersOf = (source) => (source.characters ??= Array.from(source.text ?? ""));

/** @param {Source} source @param {number} start @param {number} end */
export const slice = (source, start, end) =>
  charactersOf(source).slice(Math.max(start, 0), end).join("").replace(/\s+/g, " ");

/** @param {Source} source @param {Span} span */
export const spanWords = (source, span) =>
  span.adrift ?? (slice(source, span.start, span.end) || `${span.start}–${span.end}`);

/** @param {Source} source @param {Item} item */
export const itemWords = (source, item) => item.spans.map((span) => spanWords(source, span)).join(" → ");

/** @param {Decision} decision */
export const isRelation = (decision) => decision.first.spans.length > 1;
