import { h } from "../lib/dom.js";
import { dayAndClock, duration, words } from "../lib/format.js";
import { table } from "../lib/table.js";

/** @import { Alert, Measurement } from "./types.js" */

/** What each rule looks for. */
export const PATTERNS = new Map([
  ["spoofing", "Showing size on one side to get a fill on the other, and then withdrawing it."],
  [
    "layering",
    "Stacking orders at several prices to get a fill on the other side, and then withdrawing them.",
  ],
  ["wash_trade", "Buying and selling with no real change in who owns the position."],
  [
    "prearranged_trade",
    "Two owners entering matching orders at almost the same time, so that they meet.",
  ],
  [
    "marking_the_close",
    "Moving the closing or an auction's price by trading or cancelling just before it.",
  ],
  ["quote_stuffing", "Flooding the venue with orders that are cancelled at once."],
  [
    "momentum_ignition",
    "Sweeping the book to start a move, and then unwinding into it at a profit.",
  ],
  ["front_running", "Trading for the house or staff ahead of a client's large order."],
  ["cancel_burst", "Pulling many resting orders at once, when others do not."],
  ["order_to_trade", "Sending far more orders over the day than the venue allows for each trade."],
]);

const MEANINGS = new Map(
  Object.entries({
    advantage_ticks: "Price advantage over the client",
    aggressive_share: "Share that took liquidity",
    auction_share: "Share of the auction's interest",
    baseline_ratio: "Rate, against the owner's usual",
    by_number: "Orders for each trade, by number",
    by_volume: "Orders for each trade, by volume",
    cancelled_share: "Share that was cancelled",
    client_median_order_ratio: "Client's order, against the median",
    client_touch_ratio: "Client's order, against the touch",
    client_volume_share: "Client's order, of the day's volume",
    crowd_ratio: "Others' cancels, against their usual",
    depth_share: "Share of the depth near the touch",
    direction_share: "Share that went one way",
    executed_share: "Share of it that traded",
    extension_ticks: "How far the price went on",
    filled_share: "Share that was filled",
    house_median_order_ratio: "House's trading, against the median order",
    levels: "Price levels taken",
    market_move_ticks: "Market's move before the withdrawal",
    median_life_seconds: "Median life of an order",
    median_order_ratio: "Size, against the median order",
    met_share: "Share of the orders that met",
    mid_after: "Mid price after",
    mid_at_end: "Mid price at the end",
    mid_before: "Mid price before",
    mid_move_ticks: "Mid's move by the fill",
    move_ticks: "Price move",
    mutual_share: "Share of their volume with each other",
    net_share: "Net position, of what was traded",
    others_cancels_ratio: "Others' cancels, against the owner's",
    pace_ratio: "Pace, against earlier in the day",
    price_difference_ticks: "Difference in price",
    profit_ticks: "Profit",
    renewed_share: "Share that was put back",
    seconds_before_auction: "Time before the auction",
    seconds_between_orders: "Time between the orders",
    seconds_to_unwind: "Time to unwind",
    seconds_to_withdrawal: "Time from fill to withdrawal",
    share_of_cancels: "Share of all cancels",
    share_of_depth: "Share of the depth near the touch",
    size_difference_share: "Difference in size",
    size_ratio: "Size shown, against the other side",
    traffic_share: "Share of all messages",
    unwound_share: "Share that was unwound",
    volume_share: "Share of the volume",
    window_seconds: "Window",
    withdrawn_share: "Share that was withdrawn",
  }),
);

const plain = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const rounded = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/**
 * Each test that the rule made, with what it measured beside its threshold.
 *
 * @param {Alert} alert
 */
export function reasons(alert) {
  const tests = alert.measurements.filter((each) => each.threshold !== null);
  const notes = alert.measurements.filter((each) => each.threshold === null);
  const pairs = [...Object.entries(alert.parameters), ...Object.entries(alert.reference_data)];
  return [
    table(
      [
        { title: "Test", class: "wide", cell: (each) => meaning(each) },
        {
          title: "Measured",
          class: "num",
          cell: (each) => h("b", { title: each.value }, amount(each.name, each.value)),
        },
        { title: "Threshold", cell: threshold },
      ],
      tests,
    ),
    h(
      "details",
      { class: "pad" },
      h(
        "summary",
        {},
        `Other measurements, settings of rule version ${alert.rule_version}, and history`,
      ),
      h(
        "dl",
        { class: "pairs" },
        ...[
          ...notes.map((each) => [meaning(each), amount(each.name, each.value)]),
          ...pairs,
          ...alert.versions.map((each) => [
            `Version ${each.version}, ${each.source.toLowerCase()}`,
            `${words(each.status)}, score ${each.score}, ${dayAndClock(each.ts_ns, 0)}`,
          ]),
        ].map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
      ),
    ),
  ];
}

/** @param {Measurement} measurement */
function meaning({ name }) {
  return h("span", { title: name }, MEANINGS.get(name) ?? words(name));
}

/** @param {Measurement} measurement */
function threshold({ name, threshold: text }) {
  const [, sign, limit] = /^([<>]=) (\S+)$/.exec(text ?? "") ?? [];
  return limit ? `${sign === ">=" ? "at least" : "at most"} ${amount(name, Number(limit))}` : text;
}

/**
 * A measurement's name says what its unit is.
 *
 * @param {string} name
 * @param {number} value
 */
function amount(name, value) {
  if (name.includes("share")) {
    return `${rounded.format(100 * value)}%`;
  } else if (name.includes("seconds")) {
    return value === 0 ? "0 s" : duration(BigInt(Math.round(value * 1e9)));
  } else if (name.endsWith("ratio")) {
    return `${rounded.format(value)}×`;
  } else if (name.endsWith("ticks")) {
    return `${rounded.format(value)} tick${value === 1 ? "" : "s"}`;
  }
  return (name.startsWith("mid_") ? plain : rounded).format(value);
}
