import { number } from "../lib/format.js";

/** @import { Stretch } from "./types.js" */

const PLACES = 8;

/**
 * A decimal in hundred-millionths, so that sums are exact.
 *
 * @param {string} decimal
 */
export function units(decimal) {
  const [whole = "", fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0"));
}

/** @param {bigint} count of hundred-millionths, not negative */
export function size(count) {
  const digits = String(count).padStart(PLACES + 1, "0");
  const fraction = digits.slice(-PLACES).replace(/0+$/, "");
  return number(digits.slice(0, -PLACES) + (fraction && `.${fraction}`));
}

/**
 * @param {bigint} ns
 * @param {Stretch} stretch
 */
export function clamp(ns, { from, to }) {
  return within(ns, { from, to }) ? ns : ns < from ? from : to;
}

/**
 * @param {bigint} ns
 * @param {Stretch} stretch
 */
export function within(ns, { from, to }) {
  return from <= ns && ns <= to;
}

/**
 * The decimal places that line up these prices.
 *
 * @param {string[]} prices
 */
export function places(prices) {
  return prices.reduce((most, price) => Math.max(most, price.split(".")[1]?.length ?? 0), 2);
}
