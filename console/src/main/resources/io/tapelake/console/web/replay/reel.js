import { units } from "./exact.js";

/** @import { Level, Order, ReplayPage, Side } from "./types.js" */

/**
 * After all events before a nanosecond, and so many of its own.
 *
 * @typedef {{ ns: bigint, step: number }} Position
 */

/** The step after all of a nanosecond's events. */
export const ALL = 2 ** 31 - 1;

/**
 * @param {Position} one
 * @param {Position} other
 */
function compare(one, other) {
  return one.ns === other.ns ? one.step - other.step : one.ns < other.ns ? -1 : 1;
}

/** A page of a replay, wound to some event. It only copies in what the server worked out. */
export class Reel {
  /** How many of the page's events have happened. */
  count = 0;
  /** @type {Map<string, Level>} */
  #levels = new Map();
  /** @type {Map<string, Order>} In order of arrival. */
  orders = new Map();
  /** @type {string[]} */
  remarks = [];

  /** @param {ReplayPage} page */
  constructor(page) {
    this.page = page;
    /** @type {Position[]} The position after none of the events, after one, and so on. */
    this.stops = [page.start, ...page.events].map((at) => ({
      ns: BigInt(at.ts_ns),
      step: at.step,
    }));
    this.#rewind();
  }

  /** The last event that has happened, if it is on this page. */
  get frame() {
    return this.page.events[this.count - 1];
  }

  /** Its events in each second of the market. */
  get pace() {
    const spanNs = Number((this.stops.at(-1)?.ns ?? 0n) - BigInt(this.page.start.ts_ns));
    return (this.page.events.length * 1e9) / Math.max(1, spanNs);
  }

  /** @param {Position} position */
  covers(position) {
    const reached = this.#reached(position);
    const last = this.stops.at(-1) ?? position;
    // With earlier events, the one that led to the position must be here to be shown.
    const hasStart = reached >= (this.page.has_earlier ? 1 : 0);
    return hasStart && (!this.page.has_later || compare(position, last) <= 0);
  }

  /** @param {Position} position */
  wind(position) {
    const count = Math.max(0, this.#reached(position));
    if (count < this.count) {
      this.#rewind();
    }
    for (const frame of this.page.events.slice(this.count, count)) {
      this.#put(frame.changes);
      this.remarks = frame.remarks ?? this.remarks;
      this.orders.delete(frame.previous_venue_order_id ?? "");
      if (!frame.resting || frame.event_type === "ADD") {
        this.orders.delete(frame.venue_order_id ?? "");
      }
      if (frame.resting) {
        this.orders.set(frame.resting.venue_order_id, frame.resting);
      }
    }
    this.count = count;
  }

  /**
   * The best first.
   *
   * @param {Side} side
   */
  levels(side) {
    const sign = side === "BUY" ? -1 : 1;
    return [...this.#levels.values()]
      .filter((level) => level.side === side)
      .sort((one, other) => (units(one.price) < units(other.price) ? -sign : sign));
  }

  #rewind() {
    const { levels, orders, remarks } = this.page.start;
    this.count = 0;
    this.#levels.clear();
    this.#put(levels);
    this.orders = new Map(orders.map((order) => [order.venue_order_id, order]));
    this.remarks = remarks;
  }

  /** @param {Level[]} levels */
  #put(levels) {
    for (const level of levels) {
      if (level.orders === 0) {
        this.#levels.delete(level.side + level.price);
      } else {
        this.#levels.set(level.side + level.price, level);
      }
    }
  }

  /** @param {Position} position */
  #reached(position) {
    return this.stops.findLastIndex((stop) => compare(stop, position) <= 0);
  }
}
