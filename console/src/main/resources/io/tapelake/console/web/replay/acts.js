import { number, words } from "../lib/format.js";

/** @import { Act, Frame } from "./types.js" */

/** The feed's events that an order's event can show as. */
const FEED_TYPES = new Map([
  ["NEW", ["ADD"]],
  ["REPLACE", ["REPLACE", "CANCEL", "ADD"]],
  ["CANCEL", ["DELETE", "CANCEL"]],
  ["EXPIRE", ["DELETE"]],
  ["FILL", ["EXECUTE", "TRADE", "CROSS"]],
  ["BUST", ["BREAK"]],
]);

/** A feed and an order session stamp one event with different clocks. */
const CLOCKS_APART_NS = 1_000_000_000;

/**
 * Whether it changed an order, as opposed to asking for a change or refusing one.
 *
 * @param {Act} act
 */
export function isDeed(act) {
  return FEED_TYPES.has(act.event_type) || act.event_type === "CORRECTION";
}

/**
 * An id as the feed writes it, which has no leading zeros.
 *
 * @param {string | null} id
 */
export function plainId(id) {
  return id?.replace(/^0+(?=\d)/, "") ?? null;
}

/**
 * The less, the likelier that the two tell of one event. Infinity if they cannot.
 *
 * @param {Act} act
 * @param {Frame} frame
 */
export function distance(act, frame) {
  const orders = [frame.venue_order_id, frame.previous_venue_order_id];
  const isSameTrade = frame.match_id !== null && frame.match_id === plainId(act.match_id);
  const isSameOrder = act.venue_order_id !== null && orders.includes(plainId(act.venue_order_id));
  if (
    !(isSameTrade || isSameOrder) ||
    !FEED_TYPES.get(act.event_type)?.includes(frame.event_type)
  ) {
    return Infinity;
  }
  const apart = Math.abs(Number(BigInt(act.ts_ns) - BigInt(frame.ts_ns)));
  // An order can have many fills, so a trade's own id counts for more than any time.
  return apart > CLOCKS_APART_NS ? Infinity : apart + (isSameTrade ? 0 : CLOCKS_APART_NS);
}

/**
 * The item with the least measure, unless all are infinite.
 *
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 */
export function nearest(items, measure) {
  let least = Infinity;
  let found;
  for (const item of items) {
    const value = measure(item);
    if (value < least) {
      [least, found] = [value, item];
    }
  }
  return found;
}

/**
 * Such as `sold 300 at 19.12`.
 *
 * @param {Act} act
 */
export function deed(act) {
  const terms = `${number(act.quantity)}${act.price ? ` at ${number(act.price, 2)}` : ""}`;
  const order = `an order to ${act.side?.toLowerCase() ?? "trade"} ${terms}`;
  const traded = { BUY: "bought", SELL: "sold", "": "traded" }[act.side ?? ""];
  /** @type {Record<string, string>} */
  const deeds = {
    NEW: `entered ${order}`,
    REPLACE: `changed to ${order}`,
    CANCEL: `cancelled ${order}`,
    FILL: `${traded} ${terms}${act.busted ? ", later busted" : ""}`,
    BUST: `had a fill of ${terms} busted`,
  };
  return deeds[act.event_type] ?? `${words(act.event_type).toLowerCase()}: ${order}`;
}
