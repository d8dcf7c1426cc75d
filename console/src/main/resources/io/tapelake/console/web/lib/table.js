import { h } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Child} cell
 * @property {string} [class] such as `num`, `mono` or `wide`
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 * @param {(row: T) => Attributes} [attributes] of each row
 */
export function table(columns, rows, attributes = () => ({})) {
  const titles = columns.map((column) => h("th", { class: column.class }, column.title));
  const lines = rows.map((row) =>
    h(
      "tr",
      attributes(row),
      columns.map((column) => h("td", { class: column.class }, column.cell(row))),
    ),
  );
  return h("table", { class: "data" }, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, lines));
}
