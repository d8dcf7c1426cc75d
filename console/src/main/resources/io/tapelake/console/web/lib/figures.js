import { h } from "./dom.js";
import { number } from "./format.js";

/** @import { Child } from "./dom.js" */

/**
 * A decimal, rounded half away from zero without passing through a floating-point number.
 *
 * @param {string | null | undefined} value
 * @param {number} places
 */
export function rounded(value, places) {
  if (value === null || value === undefined) {
    return "";
  }
  const [whole = "", fraction = ""] = value.replace("-", "").split(".");
  const units = (BigInt(whole + fraction.padEnd(places + 1, "0").slice(0, places + 1)) + 5n) / 10n;
  const digits = String(units).padStart(places + 1, "0");
  const point = digits.length - places;
  const sign = value.startsWith("-") && units > 0n ? "-" : "";
  return sign + number(`${digits.slice(0, point)}.${digits.slice(point)}`);
}

/**
 * A figure beside a bar that grows left or right from a line, so that its sign needs no colour.
 *
 * @param {string | null | undefined} value
 * @param {number} places
 * @param {number} scale the size that fills the bar
 */
export function signed(value, places, scale) {
  if (value === null || value === undefined) {
    return "";
  }
  const size = Number(value);
  const bar = h("i", { class: size < 0 ? "below" : "above" });
  bar.style.width = `${Math.min(1, Math.abs(size) / (scale || 1)) * 50}%`;
  return h("span", { class: "signed" }, h("span", {}, bar), rounded(value, places));
}

/**
 * The largest size of a field's values.
 *
 * @template {string} K
 * @param {{[key in K]?: string | null}[]} rows
 * @param {K} name
 */
export function largest(rows, name) {
  return rows.reduce((most, row) => Math.max(most, Math.abs(Number(row[name] ?? 0))), 0);
}

/**
 * A headline figure under its label.
 *
 * @param {string} label
 * @param {Child} value
 */
export function figure(label, value) {
  return h("div", { class: "figure" }, h("span", {}, label), h("strong", {}, value));
}
