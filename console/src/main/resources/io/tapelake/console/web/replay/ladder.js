import { fill, h } from "../lib/dom.js";
import { clock, isoTime, number, words } from "../lib/format.js";
import { empty, failure, loading } from "../lib/states.js";
import { deed, plainId } from "./acts.js";
import { places, size, units } from "./exact.js";
import { ALL } from "./reel.js";

/** @import { Player } from "./player.js" */
/** @import { Reel } from "./reel.js" */
/** @import { Frame, Level, Order } from "./types.js" */

const DEPTHS = [10, 25, 50];

/**
 * The book at the player's position.
 *
 * @param {Player} player
 * @param {string} whose such as "Owner's"
 */
export function ladder(player, whose) {
  const owned = new Set(
    player.subject.acts
      .filter((act) => act.own)
      .map((act) => `${act.venue} ${act.side} ${plainId(act.venue_order_id)}`),
  );
  const tabs = player.subject.venues.map((venue) =>
    h("button", { type: "button", class: "tab", onclick: () => player.showVenue(venue) }, venue),
  );
  /** @type {HTMLSelectElement} */
  const depth = h(
    "select",
    {
      class: "push",
      "aria-label": "Levels",
      onchange: () => player.showDepth(Number(depth.value)),
    },
    DEPTHS.map((count) => h("option", { value: count }, `${count} levels`)),
  );
  const now = h("div", { class: "ladder-now" });
  const body = h("div", { class: "ladder-body" }, loading());
  const notes = h("div", { class: "ladder-notes" });
  const title = h("h2", {}, "Book", tabs, tabs.length > 0 && depth);
  const root = h("section", { class: "panel ladder" }, title, now, body, notes);

  let shownDepth = 0;
  player.addEventListener("busy", () => root.setAttribute("aria-busy", "true"));
  player.addEventListener("change", () => {
    const { reel, position, venue } = player;
    root.setAttribute("aria-busy", String(player.pending > 0));
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", String(tab.textContent === venue));
    }
    fill(now, ...moment(player));
    if (player.failure) {
      fill(
        body,
        failure(player.failure, () => player.seek(position.ns, position.step)),
      );
    } else if (reel) {
      const isOwn = (/** @type {Order} */ order) =>
        owned.has(`${venue} ${order.side} ${order.venue_order_id}`);
      fill(body, rungs(reel, player, whose, isOwn));
    } else {
      fill(body, empty("No book", "No feed of this symbol is stored for that day."));
    }
    if (reel && shownDepth !== player.depth) {
      shownDepth = player.depth;
      body.scrollTop = (body.scrollHeight - body.clientHeight) / 2;
    }

    const caveats = reel?.page.caveats.filter((each) => BigInt(each.from_ns) <= position.ns) ?? [];
    const sentences = caveats.map((each) => each.sentence).join(" ");
    fill(
      notes,
      sentences &&
        h("p", { class: "notice" }, h("b", {}, "This book may be incomplete. "), sentences),
      reel?.remarks.map((remark) => h("p", { class: "muted" }, remark)),
    );
  });
  return root;
}

/**
 * The time, and the event that led to it.
 *
 * @param {Player} player
 */
function moment({ reel, position, act, venue, subject }) {
  const frame = reel?.frame;
  const isAtFrame = frame?.ts_ns === String(position.ns);
  const sequence = isAtFrame ? frame.sequence : null;
  // With none of a nanosecond's events, the book is that of the nanosecond before.
  const at = position.step === 0 ? position.ns - 1n : position.ns;
  const command = [
    `tapelake book ${quoted(subject.symbol)} --venue ${quoted(venue ?? "")} --at ${isoTime(at)}`,
    sequence && position.step !== ALL && `--sequence ${sequence}`,
    subject.asOf && `--as-of ${quoted(subject.asOf)}`,
  ];
  return [
    h(
      "p",
      { class: "ladder-time", title: venue && command.filter(Boolean).join(" ") },
      h(
        "time",
        { class: "mono", datetime: isoTime(position.ns), "data-step": position.step },
        clock(position.ns),
      ),
      h("span", { class: "muted" }, " UTC"),
      sequence &&
        h("span", { class: "muted push" }, "message ", h("data", { value: sequence }, sequence)),
    ),
    act
      ? h("p", { class: "ladder-event own" }, `${act.party} ${deed(act)}`)
      : h("p", { class: "ladder-event" }, frame ? told(frame, isAtFrame) : ""),
  ];
}

/** @param {string} word of a shell's command */
function quoted(word) {
  return /^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {Frame} frame
 * @param {boolean} isNow
 */
function told(frame, isNow) {
  const parts = [
    `${isNow ? "" : "Last: "}${words(frame.event_type)}`,
    frame.side && (frame.side === "BUY" ? "bid" : "offer"),
    number(frame.quantity),
    frame.price && `at ${number(frame.price, 2)}`,
    frame.venue_order_id && frame.venue_order_id !== "0" && `· order ${frame.venue_order_id}`,
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * The offers above the bids, with the touch always in the same place.
 *
 * @param {Reel} reel
 * @param {Player} player
 * @param {string} whose
 * @param {(order: Order) => boolean} isOwn
 */
function rungs(reel, { depth, position }, whose, isOwn) {
  const frame = reel.frame?.ts_ns === String(position.ns) ? reel.frame : undefined;
  const [bids, offers] = [reel.levels("BUY"), reel.levels("SELL")];
  const all = [...bids, ...offers];
  const most = Math.max(...all.map((level) => Number(level.quantity)));
  const decimals = places(all.map((level) => level.price));

  /** @type {Map<string, { ahead: number, own: { ahead: number, quantity: string }[] }>} */
  const queues = new Map(all.map((level) => [level.side + level.price, { ahead: 0, own: [] }]));
  for (const order of reel.orders.values()) {
    const queue = queues.get(order.side + order.price);
    if (queue) {
      if (isOwn(order)) {
        queue.own.push({ ahead: queue.ahead, quantity: order.quantity });
      }
      queue.ahead += Number(order.quantity);
    }
  }

  /** @param {Level | undefined} level */
  const rung = (level) => {
    if (!level) {
      return h("tr", {}, h("td", { colspan: 5 }));
    }
    const own = queues.get(level.side + level.price)?.own ?? [];
    const total = own.reduce((sum, order) => sum + units(order.quantity), 0n);
    const isTouched = frame?.side === level.side && frame.price === level.price;
    return h(
      "tr",
      { "data-side": level.side, class: `${isTouched ? "touched" : ""} ${total ? "owned" : ""}` },
      h("td", { class: `price ${level.side.toLowerCase()}` }, number(level.price, decimals)),
      h("td", { class: "size" }, number(level.quantity)),
      h("td", { class: "orders muted" }, level.orders),
      h(
        "td",
        { class: "bars" },
        bar(level.side.toLowerCase(), 0, Number(level.quantity) / most),
        own.map((order) => bar("own", order.ahead / most, Number(order.quantity) / most)),
      ),
      h("td", { class: "own" }, total > 0n && size(total)),
    );
  };

  const gap = bids[0] && offers[0] ? units(offers[0].price) - units(bids[0].price) : null;
  const spread = gap === null ? "" : gap < 0n ? "crossed" : `spread ${size(gap)}`;
  const titles = ["Price", "Size", "Orders", "Queue", whose];
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        titles.map((title) => h("th", {}, title)),
      ),
    ),
    h(
      "tbody",
      {},
      Array.from({ length: depth }, (_, i) => rung(offers[depth - 1 - i])),
      h(
        "tr",
        { class: "spread" },
        h(
          "td",
          { colspan: 5 },
          h("span", { class: "sell" }, "↑ Offers"),
          spread,
          h("span", { class: "buy" }, "Bids ↓"),
        ),
      ),
      Array.from({ length: depth }, (_, i) => rung(bids[i])),
    ),
  );
}

/**
 * @param {string} kind
 * @param {number} start as a share of the widest
 * @param {number} length
 */
function bar(kind, start, length) {
  const element = h("i", { class: kind });
  element.style.left = `${100 * start}%`;
  element.style.width = `${100 * length}%`;
  return element;
}
