// The address holds every choice, so that reloading, Back and a shared link all show the same.

/** @type {Choice[]} */
const NAMES = ["scenario", "alt", "run", "score", "outcome", "label", "gold", "given", "find", "versus", "at"];

export function chosen() {
  const written = new URLSearchParams(location.hash.slice(1));
  return /** @type {Choices} */ (Object.fromEntries(NAMES.map((name) => [name, written.get(name) ?? ""])));
}

/**
 * Typing and stepping `replace` the last entry of the history, so that Back undoes a whole move.
 * @param {Partial<Choices>} changes @param {{replace?: boolean, reveal?: boolean}} how
 */
export function choose(changes, how = {}) {
  const written = new URLSearchParams(Object.entries({ ...chosen(), ...changes }).filter(([, value]) => value));
  if (how.replace) location.replace("#" + written);
  else location.hash = String(written);
  window.dispatchEvent(new CustomEvent("choice", { detail: Boolean(how.reveal) }));
}

/** @param {Decision} decision */
export const placeOf = (decision) => `${decision.document}.${decision.first.spans[0].start}.${decision.order}`;
