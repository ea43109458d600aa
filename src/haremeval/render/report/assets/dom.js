// Building the page. Users' text only ever becomes text nodes.

/** @typedef {Record<string, string | number | boolean | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export const make = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export const makeSvg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement & {value: string}} */ (document.getElementById(id));

/** @param {string} id @param {(Child | Child[])[]} children */
export function replace(id, ...children) {
  const focused = document.activeElement?.id;
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
  if (focused && document.activeElement?.id !== focused) document.getElementById(focused)?.focus();
}

/** A switch with one option is no switch. @param {string} id @param {string[][]} options @param {string} value */
export function setOptions(id, options, value) {
  replace(id, options.map(([key, text]) => make("option", { value: key }, text ?? key)));
  byId(id).value = value;
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = options.length < 2;
}

/** @template T @param {Iterable<T>} values */
export const distinct = (values) => [...new Set(values)];

/** @param {number} count */
export const whole = (count) => count.toLocaleString("en");

/** @param {string} name @param {Blob} content */
export function save(name, content) {
  const address = URL.createObjectURL(content);
  make("a", { href: address, download: name.replace(/[^\p{L}\p{N}.]+/gu, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {string} title @param {Record<string, () => unknown>} savers */
export function heading(title, savers) {
  const buttons = Object.entries(savers).map(([format, click]) =>
    make("button", { type: "button", "aria-label": `Save ${title} as ${format}`, click }, format));
  return make("figcaption", {}, make("h3", {}, title), make("span", { class: "save" }, buttons));
}
