// Numbers for drawing, and only for that: times are seconds from the view's start.

import { deed } from "./acts.js";

/** @import { Act, Activity, Side, Stretch, VenueDepth } from "./types.js" */

/** @typedef {{ x: number, BUY: Map<number, number>, SELL: Map<number, number> }} Market */
/** @typedef {{ act: Act, x: number, price: number }} Mark */
/** @typedef {{ act: Act, x: number, end: number, price: number, quantity: number }} Span */
/** @typedef {[number, number]} Range */

/**
 * @typedef {object} Scene
 * @property {number} length of the view
 * @property {Market[]} market size by price over all venues, from each time on
 * @property {Mark[]} marks
 * @property {Span[]} spans
 * @property {(Mark & { number: number, text: string })[]} labels
 * @property {Range} prices
 */

const MARKED = ["NEW", "REPLACE", "CANCEL", "FILL"];
const MOST_LABELS = 6;

/**
 * @param {string | bigint} ns
 * @param {Stretch} view
 */
export function seconds(ns, view) {
  return Number(BigInt(ns) - view.from) / 1e9;
}

/**
 * @param {Activity} activity
 * @param {VenueDepth[]} venues
 * @param {Stretch} view
 * @returns {Scene}
 */
export function scene(activity, venues, view) {
  const length = seconds(view.to, view);
  const market = merged(venues, view);
  const marks = activity.events
    .filter((act) => MARKED.includes(act.event_type))
    .map((act) => ({ act, x: seconds(act.ts_ns, view), price: Number(act.price ?? NaN) }))
    .filter(({ x }) => x >= 0 && x <= length)
    // An order with no limit is drawn at the price that it would take.
    .map((mark) => (Number.isNaN(mark.price) ? { ...mark, price: touch(market, mark) } : mark))
    .filter((mark) => !Number.isNaN(mark.price));
  const spans = activity.spans.flatMap(({ event, to_ns, price, quantity }) => {
    const act = activity.events[event];
    const x = Math.max(0, seconds(act?.ts_ns ?? view.to, view));
    const end = Math.min(length, seconds(to_ns ?? view.to, view));
    return act && x < end
      ? [{ act, x, end, price: Number(price), quantity: Number(quantity) }]
      : [];
  });

  const labels =
    activity.story.length > 0 ? storyLabels(activity, marks, spans) : fillLabels(marks);
  const essential = marks.filter(({ act }) =>
    activity.story.length > 0 ? act.involved : act.event_type === "FILL" || market.length === 0,
  );
  return { length, market, marks, spans, labels, prices: priceRange(market, essential) };
}

/**
 * @param {Market} book
 * @param {Side} side
 */
export function best(book, side) {
  return book[side].size === 0 ? null : Math[side === "BUY" ? "max" : "min"](...book[side].keys());
}

/**
 * Running totals of changes, as times and values, from 0 to the view's end.
 *
 * @param {[number, number][]} changes
 * @param {number} length
 * @returns {[number[], number[]]}
 */
export function totals(changes, length) {
  const values = new Map([[0, 0]]);
  let total = 0;
  for (const [x, change] of changes.toSorted((one, other) => one[0] - other[0])) {
    total += change;
    if (x < length) {
      values.set(x, total);
    }
  }
  const held = [...values.values()];
  return [
    [...values.keys(), length],
    [...held, held.at(-1) ?? 0],
  ];
}

/**
 * Of a long story, only the first trades.
 *
 * @param {Activity} activity
 * @param {Mark[]} marks
 * @param {Span[]} spans
 */
function storyLabels({ story, events }, marks, spans) {
  const told = story.flatMap((sentence, i) => {
    const act = events[sentence.event];
    // An order that was entered before the view is named where its bar comes in.
    const mark = marks.find((each) => each.act === act) ?? spans.find((each) => each.act === act);
    const text = act?.own ? sentence.label : `${act?.party}: ${sentence.label}`;
    return mark ? [{ ...mark, number: i + 1, text }] : [];
  });
  const trades = told.filter((label) => label.act.event_type === "FILL");
  return (told.length > MOST_LABELS && trades.length > 0 ? trades : told).slice(0, MOST_LABELS);
}

/**
 * Of many fills, only those that were busted.
 *
 * @param {Mark[]} marks
 */
function fillLabels(marks) {
  const fills = marks.filter((mark) => mark.act.event_type === "FILL");
  return fills
    .filter((mark) => fills.length <= MOST_LABELS || mark.act.busted)
    .slice(0, MOST_LABELS)
    .map((mark) => ({ ...mark, number: 0, text: deed(mark.act) }));
}

/**
 * @param {VenueDepth[]} venues
 * @param {Stretch} view
 */
function merged(venues, view) {
  const samples = venues
    .flatMap(({ venue, samples }) =>
      samples.map((sample) => ({ venue, sample, x: seconds(sample.ts_ns, view) })),
    )
    .sort((one, other) => one.x - other.x);
  /** @type {Map<string, import("./types.js").Sample>} */
  const latest = new Map();
  /** @type {Map<number, Market>} */
  const market = new Map();
  for (const { venue, sample, x } of samples) {
    latest.set(venue, sample);
    /** @param {"bids" | "offers"} side */
    const sizes = (side) => {
      /** @type {Map<number, number>} */
      const byPrice = new Map();
      for (const [price, quantity] of [...latest.values()].flatMap((each) => each[side])) {
        byPrice.set(Number(price), (byPrice.get(Number(price)) ?? 0) + Number(quantity));
      }
      return byPrice;
    };
    market.set(x, { x, BUY: sizes("bids"), SELL: sizes("offers") });
  }
  return [...market.values()];
}

/**
 * @param {Market[]} market
 * @param {Mark} mark
 */
function touch(market, { act, x }) {
  const book = market.findLast((each) => each.x < x) ?? market[0];
  return (book && best(book, act.side === "SELL" ? "BUY" : "SELL")) ?? NaN;
}

/**
 * @param {Market[]} market
 * @param {Mark[]} marks that must be in view
 * @returns {Range}
 */
function priceRange(market, marks) {
  const quotes = market
    .flatMap((book) => [best(book, "BUY"), best(book, "SELL")])
    .filter((price) => price !== null)
    .sort((one, other) => one - other);
  // A side that is swept for a moment would otherwise flatten the rest.
  const outliers = Math.floor(quotes.length / 50);
  const prices = [
    ...quotes.slice(outliers, quotes.length - outliers),
    ...marks.map((mark) => mark.price),
  ];
  const low = prices.reduce((one, other) => Math.min(one, other), prices[0] ?? 0);
  const high = prices.reduce((one, other) => Math.max(one, other), prices[0] ?? 1);
  const room = Math.max((high - low) / 4, Math.abs(high) * 2e-4, 1e-7);
  return [low - room, high + room];
}
