import { url } from "../lib/api.js";
import { badge, fill, h } from "../lib/dom.js";
import { clock, dayAndClock, isoTime, number, words } from "../lib/format.js";
import { empty } from "../lib/states.js";
import { table } from "../lib/table.js";
import { within } from "./exact.js";

/** @import { Column } from "../lib/table.js" */
/** @import { Player } from "./player.js" */
/** @import { Act, Message } from "./types.js" */

const ROWS_AT_ONCE = 50;

/** @param {string | null} side */
export function sideWord(side) {
  return side && h("span", { class: side.startsWith("BUY") ? "buy" : "sell" }, words(side));
}

/**
 * @param {{ order_id: string, trading_date: string }} row
 * @param {string | null} asOf
 */
export function orderLink({ order_id, trading_date }, asOf) {
  return h(
    "a",
    { href: url("/orders", { id: order_id, date: trading_date, as_of: asOf }), title: order_id },
    order_id,
  );
}

/**
 * A message as it was received, with a bar for FIX's separator, after which a line may break.
 *
 * @param {Message} message
 */
export function original({ text }) {
  return text === null
    ? h("span", { class: "muted" }, "Not kept, or hidden by the access policy")
    : h(
        "code",
        {},
        text.split("\\x01").flatMap((part, i) => (i ? ["│", h("wbr"), part] : [part])),
      );
}

/**
 * The firm's events, each of which opens to its original messages and can be shown in the book.
 *
 * @param {Act[]} acts
 * @param {Player} player
 */
export function eventTable(acts, player) {
  if (acts.length === 0) {
    return empty("No order events", "None that you may see is stored for this time.");
  }
  const { bounds, asOf } = player.subject;
  const day = isoTime(bounds.from).slice(0, 10);
  /** @param {Act} act */
  const time = (act) => {
    const text = isoTime(act.ts_ns).startsWith(day) ? clock(act.ts_ns) : dayAndClock(act.ts_ns, 9);
    const onclick = () => {
      player.showAct(act);
      document.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
    };
    return within(BigInt(act.ts_ns), bounds)
      ? h("button", { type: "button", class: "link", title: "Show the book then", onclick }, text)
      : text;
  };
  /** @type {Column<Act>[]} */
  const columns = [
    { title: "Time (UTC)", class: "mono", cell: time },
    {
      title: "Event",
      cell: (act) => [
        words(act.event_type),
        " ",
        act.cited && badge("cited"),
        " ",
        act.busted && badge("busted", "bad"),
      ],
    },
    { title: "Side", cell: (act) => sideWord(act.side) },
    { title: "Size", class: "num", cell: (act) => number(act.quantity) },
    { title: "Price", class: "num", cell: (act) => number(act.price, 2) },
    { title: "Venue", cell: (act) => act.venue },
    { title: "Venue's id", class: "mono", cell: (act) => act.venue_order_id },
    { title: "Account", cell: (act) => act.account },
    { title: "Trader", cell: (act) => act.trader },
    { title: "Order", class: "wide", cell: (act) => [orderLink(act, asOf), " ", act.text] },
    { title: "Original", cell: (act) => act.messages && opener(act.messages, columns.length) },
  ];

  const root = h("div", { class: "events scroll" });
  /** @param {number} first */
  const showFrom = (first) => {
    const last = Math.min(acts.length, first + ROWS_AT_ONCE);
    /** @type {(text: string, to: number) => HTMLElement} */
    const turn = (text, to) =>
      h(
        "button",
        {
          type: "button",
          disabled: to < 0 || to >= acts.length || to === first,
          onclick: () => showFrom(to),
        },
        text,
      );
    const pager = h(
      "div",
      { class: "row pad" },
      turn("First", 0),
      turn("Earlier", first - ROWS_AT_ONCE),
      turn("Later", first + ROWS_AT_ONCE),
      turn("Last", acts.length - 1 - ((acts.length - 1) % ROWS_AT_ONCE)),
      h(
        "span",
        { class: "muted" },
        `${number(first + 1)} to ${number(last)} of ${number(acts.length)}`,
      ),
    );
    fill(root, acts.length > ROWS_AT_ONCE && pager, table(columns, acts.slice(first, last)));
  };
  showFrom(0);
  return root;
}

/**
 * @param {Message[]} messages
 * @param {number} width in columns
 */
function opener(messages, width) {
  const lines = () =>
    messages.map((message) =>
      h(
        "p",
        {},
        h("span", { class: "muted" }, `${message.channel} #${message.sequence ?? ""} `),
        original(message),
      ),
    );
  const row = h("tr", { class: "messages" });
  const onclick = () => {
    button.setAttribute("aria-expanded", String(!row.isConnected));
    if (row.isConnected) {
      row.remove();
    } else {
      fill(row, h("td", { colspan: width, class: "wrap" }, lines()));
      button.closest("tr")?.after(row);
    }
  };
  const text = messages.length === 1 ? "1 message" : `${messages.length} messages`;
  const button = h(
    "button",
    { type: "button", class: "link", "aria-expanded": "false", onclick },
    text,
  );
  return button;
}
