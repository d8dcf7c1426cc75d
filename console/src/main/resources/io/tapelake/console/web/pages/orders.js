import { get, url } from "../lib/api.js";
import { field, fill, h, panel } from "../lib/dom.js";
import { dayAndClock, duration, number, words } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { empty, load } from "../lib/states.js";
import { table } from "../lib/table.js";
import { original, sideWord } from "../replay/events.js";
import { KnownAt, pastNotice } from "../replay/known.js";

/** @import { Column } from "../lib/table.js" */
/** @import { Page } from "../lib/router.js" */
/** @import { Message } from "../replay/types.js" */

/**
 * @typedef {{ event_type: string, order_id: string } & Record<"ts_ns" | "symbol" | "venue" | "side"
 *   | "limit_price" | "quantity" | "last_price" | "last_quantity" | "leaves_quantity" | "reason"
 *   | "initiator" | "client_order_id" | "venue_order_id" | "account" | "desk" | "text", string | null>} Step
 */

/** @param {Page} page */
export async function show({ root, query, signal }) {
  const asked = { id: query.get("id"), date: query.get("date"), as_of: query.get("as_of") };
  const id = h("input", { name: "id", size: 52, class: "mono", required: true, value: asked.id });
  const date = h("input", { name: "date", type: "date", required: true, value: asked.date });
  const known = new KnownAt(asked.as_of);
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    navigate(url("/orders", { id: id.value.trim(), date: date.value, as_of: known.value }));
  };
  const form = h(
    "form",
    { class: "toolbar", onsubmit },
    field("Order id: Tapelake's, the client's or the venue's", id),
    field("Trading date", date),
    known.field,
    h("button", { class: "primary" }, "Show"),
  );
  const found = h("div", { class: "stack" });
  const head = h(
    "header",
    { class: "toolbar" },
    h("h1", { class: "page-title" }, "An order's life"),
    form,
  );
  fill(root, head, pastNotice(asked.as_of, asked), found);
  if (!asked.id || !asked.date) {
    const hint =
      "Give its id and a day on which it had an event. Alerts and the explorer also link here.";
    fill(found, h("div", { class: "panel" }, empty("Every event of one order", hint)));
    return;
  }

  await load(found, async () => {
    /** @type {{ events: Step[], messages: Message[] }} */
    const { events, messages } = await get("/v1/orders", asked, signal);
    if (events.length === 0) {
      const hint = `No order that you may see has that id on ${asked.date}.`;
      return h("div", { class: "panel" }, empty("No such order", hint));
    }
    // A client's or a venue's id may have been used for several.
    const ids = [...new Set(events.map((step) => step.order_id))];
    const lives = ids.map((each) => events.filter((step) => step.order_id === each));
    return [...lives.map((steps) => life(steps, asked.as_of)), messagePanel(messages)];
  });
}

/**
 * @param {Step[]} steps
 * @param {string | null} asOf
 */
function life(steps, asOf) {
  const first = (/** @type {keyof Step} */ key) =>
    steps.find((step) => step[key] !== null)?.[key] ?? null;
  const limit = first("limit_price");
  const title = [
    `${words(first("side") ?? "order")} ${number(first("quantity"))} ${first("symbol") ?? ""}`,
    limit && `at ${number(limit, 2)}`,
    first("venue") && `on ${first("venue")}`,
    first("account") && `for ${first("account")}`,
    first("desk") && `· desk ${first("desk")}`,
  ];
  const start = BigInt(first("ts_ns") ?? 0);
  /** @param {Step} step */
  const time = ({ ts_ns, symbol, venue }) => {
    const href = url("/explorer", { symbol, venue, at: ts_ns, as_of: asOf });
    return ts_ns && h("a", { href, title: "Show the book then" }, dayAndClock(ts_ns, 9));
  };
  /** @type {Column<Step>[]} */
  const columns = [
    { title: "Time (UTC)", class: "mono", cell: time },
    {
      title: "Age",
      class: "num muted",
      cell: ({ ts_ns }) => ts_ns && duration(BigInt(ts_ns) - start),
    },
    { title: "Event", cell: (step) => words(step.event_type) },
    { title: "Side", cell: (step) => sideWord(step.side) },
    { title: "Size", class: "num", cell: (step) => number(step.quantity) },
    { title: "Limit", class: "num", cell: (step) => number(step.limit_price, 2) },
    {
      title: "Traded",
      class: "num",
      cell: (step) =>
        Number(step.last_quantity) > 0 &&
        `${number(step.last_quantity)} at ${number(step.last_price, 2)}`,
    },
    { title: "Left", class: "num", cell: (step) => number(step.leaves_quantity) },
    { title: "Client's id", class: "mono", cell: (step) => step.client_order_id },
    { title: "Venue's id", class: "mono", cell: (step) => step.venue_order_id },
    {
      title: "Why",
      class: "wide",
      cell: (step) =>
        [step.initiator && `By ${step.initiator.toLowerCase()}`, step.reason, step.text]
          .filter(Boolean)
          .join(" · "),
    },
  ];
  return panel(
    [title.filter(Boolean).join(" "), h("code", { class: "muted push" }, first("order_id"))],
    h("div", { class: "scroll" }, table(columns, steps)),
  );
}

/** @param {Message[]} messages */
function messagePanel(messages) {
  /** @type {Column<Message>[]} */
  const columns = [
    { title: "Time (UTC)", class: "mono", cell: ({ ts_ns }) => ts_ns && dayAndClock(ts_ns, 9) },
    { title: "Event", cell: (message) => words(message.event_type) },
    { title: "Channel", cell: (message) => message.channel },
    { title: "Number", class: "num", cell: (message) => message.sequence },
    { title: "As received", class: "wrap", cell: original },
  ];
  return panel("Original messages, from every session", table(columns, messages));
}
