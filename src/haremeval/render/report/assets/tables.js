// Tables that Python wrote, cell for cell.
import { heading, make, save } from "report/dom";

/** The first `words` columns are aligned left. @param {string} tag @param {(Child | Child[])[]} cells @param {number} words */
export const tableRow = (tag, cells, words) =>
  make("tr", {}, cells.map((cell, index) => make(tag, index < words ? { class: "words" } : {}, cell)));

/** @param {Table} table @param {(cell: string) => Child} link gives a cell of words its button, if it has one */
export function drawTable(table, link = (cell) => cell) {
  const bold = new Set(table.bold.map(String));
  const rows = table.rows.map((row, down) => tableRow("td", row.map((cell, across) =>
    (bold.has(`${down},${across}`) ? make("b", {}, cell) : across < table.words ? link(cell) : cell)), table.words));
  return make("figure", { class: "table" },
    heading(table.title, {
      // The mark at the start tells a spreadsheet that this is UTF-8.
      CSV: () => save(table.title + ".csv", new Blob(["\ufeff", table.csv], { type: "text/csv" })),
      LaTeX: () => save(table.title + ".tex", new Blob([table.latex], { type: "text/plain" })),
    }),
    make("div", { class: "scroll", tabindex: 0 },
      make("table", {}, make("thead", {}, tableRow("th", table.headings, table.words)), make("tbody", {}, rows))),
    table.notes.map((note) => make("p", { class: "note" }, note)));
}
