// Charts as SVG. Every bar has its name beside it, and none is left out.
import { heading, make, makeSvg, save } from "report/dom";

// A saved chart keeps the colour after each comma, which is that of the light theme.
const INK = "var(--ink,#1c2430)", SOFT = "var(--soft,#566173)", RULE = "var(--rule,#d9dee6)";
const FILL = "var(--bar,#9dbfe8)", ACCENT = "var(--accent,#1858a8)";
const LETTER = 6.9;

/** @param {number} x @param {number} y @param {string} text @param {string} anchor @param {string} colour */
const words = (x, y, text, anchor = "start", colour = INK) =>
  makeSvg("text", { x, y, "text-anchor": anchor, style: `fill:${colour}` }, text);

/** @param {string} path @param {string} colour @param {string} dashes */
const line = (path, colour, dashes = "none") =>
  makeSvg("path", { d: path, style: `fill:none;stroke:${colour};stroke-width:1.5;stroke-dasharray:${dashes}` });

/** @param {string} title @param {number} width @param {number} height @param {Child[]} parts */
function chart(title, width, height, parts) {
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const svg = makeSvg("svg", { ...size, role: "group", "aria-label": title, "font-family": "sans-serif", "font-size": 12 }, parts);
  const source = () => new XMLSerializer().serializeToString(svg).replace(/var\(--\w+, ?(#\w+)\)/g, "$1");
  const savePng = async () => {
    const image = new Image();
    image.src = "data:image/svg+xml," + encodeURIComponent(source());
    await image.decode();
    const scale = Math.min(3, 16_000 / height);
    const canvas = new OffscreenCanvas(width * scale, height * scale);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, 0, 0, canvas.width, canvas.height);
    save(title + ".png", await canvas.convertToBlob());
  };
  const savers = { SVG: () => save(title + ".svg", new Blob([source()], { type: "image/svg+xml" })), PNG: savePng };
  return make("figure", { class: "chart" }, heading(title, savers), make("div", { class: "scroll" }, svg));
}

/** A name too long for the margin goes on lines of its own, whole. @param {string} name @param {number} most */
const linesOf = (name, most) => name.match(new RegExp(`.{1,${most}}`, "gsu")) ?? [""];

/**
 * @param {string} title @param {Bar[]} bars @param {number} width
 * @param {{top?: number, chosen?: string, pick: (bar: Bar) => void}} how `top` is the value of a full bar
 */
export function barChart(title, bars, width, { top = 1, chosen, pick }) {
  const longest = bars.reduce((most, bar) => Math.max(most, bar.name.length), 0) * LETTER * 1.2 + 8;
  const isAbove = longest > width * 0.55;
  const left = isAbove ? 2 : longest, reach = width - left - 62;
  let y = 4;
  const rows = bars.map((bar) => {
    const names = isAbove ? linesOf(bar.name, Math.floor(width / LETTER / 1.1)) : [bar.name];
    const first = y, middle = y + (isAbove ? names.length * 15 : 0) + 9;
    y = middle + 12;
    const [low, high] = (bar.interval ?? []).map((end) => left + reach * end / top);
    const activate = (/** @type {KeyboardEvent} */ event) => (event.type === "click" || event.key === "Enter") && pick(bar);
    return makeSvg("g", { class: "row", tabindex: 0, role: "button", "aria-label": `${bar.name}: ${bar.text}`, click: activate, keydown: activate },
      makeSvg("rect", { x: 0, y: first, width, height: y - first, "fill-opacity": 0 }),
      names.map((name, at) => (isAbove ? words(2, first + 12 + at * 15, name) : words(left - 8, middle + 4, name, "end"))),
      line(`M${left} ${middle}h${reach}`, RULE),
      makeSvg("rect", { x: left, y: middle - 6, width: reach * bar.value / top, height: 12, style: `fill:${bar.name === chosen ? ACCENT : FILL}` }),
      bar.interval && line(`M${low} ${middle - 4}v8m0 -4H${high}m0 -4v8`, INK),
      words(width - 4, middle + 4, bar.text, "end"));
  });
  return chart(title, width, Math.max(y + 4, 30), rows.length ? rows : [words(2, 16, "None", "start", SOFT)]);
}

/** @param {string} title @param {Figures["curve"]} points @param {number} width */
export function curveChart(title, points, width) {
  const left = 34, top = 26, wide = width - left - 18, tall = 200;
  const low = points[0][0], span = points[points.length - 1][0] - low || 1;
  const x = (/** @type {number} */ threshold) => (left + wide * (threshold - low) / span).toFixed(1);
  const y = (/** @type {number} */ share) => top + tall * (1 - share);
  const ticks = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    line(`M${left} ${y(share)}h${wide}`, RULE),
    words(left - 5, y(share) + 4, String(share), "end", SOFT),
    words(left + wide * share, top + tall + 16, (low + span * share).toPrecision(2), "middle", SOFT),
  ]);
  const series = [["precision", SOFT, "6 3"], ["recall", SOFT, "2 3"], ["F1", ACCENT, "none"]].flatMap(([name, colour, dashes], at) => [
    line("M" + points.map((point) => `${x(point[0])} ${y(point[at + 1]).toFixed(1)}`).join("L"), colour, dashes),
    line(`M${left + at * 100} 10h24`, colour, dashes),
    words(left + at * 100 + 30, 14, name),
  ]);
  return chart(title, width, top + tall + 38, [...ticks, ...series, words(left + wide / 2, top + tall + 33, "threshold", "middle", SOFT)]);
}
