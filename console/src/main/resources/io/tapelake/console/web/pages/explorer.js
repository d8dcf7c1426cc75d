import { get, url } from "../lib/api.js";
import { badge, field, fill, h, panel } from "../lib/dom.js";
import { clock, dayAndClock, duration, isoTime, number, parseTime, words } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { empty, load } from "../lib/states.js";
import { table } from "../lib/table.js";
import { eventTable, orderLink, sideWord } from "../replay/events.js";
import { within } from "../replay/exact.js";
import { KnownAt, pastNotice } from "../replay/known.js";
import { stage, timeIn } from "../replay/stage.js";

/** @import { Query } from "../lib/api.js" */
/** @import { Page } from "../lib/router.js" */
/** @import { Act, Activity, Stretch } from "../replay/types.js" */

/**
 * @typedef {Pick<Act, "ts_ns" | "trading_date" | "venue" | "side" | "price" | "quantity" | "account" | "order_id">
 *   & { exec_id: string | null, corrected_ns: string | null }} Fill
 */

const SECOND = 1_000_000_000n;
const WIDTHS = [1n, 10n, 60n, 600n, 3600n].map((seconds) => seconds * SECOND);
const USUAL_WIDTH = 60n * SECOND;

/** @param {Page} page */
export async function show(page) {
  const { root, query, signal } = page;
  const [symbol, account, asOf] = [query.get("symbol"), query.get("account"), query.get("as_of")];
  const [from, to] = [timeIn(query, "from"), timeIn(query, "to")];
  const given = from !== null && to !== null && from < to ? { from, to } : null;
  const at = timeIn(query, "at") ?? given?.from ?? null;
  const stretch = given ?? (at === null ? null : about(at, USUAL_WIDTH));
  const { form, time } = picker(query, at, stretch);
  const head = h(
    "header",
    { class: "toolbar" },
    h("h1", { class: "page-title" }, "Explorer"),
    form,
  );
  if (!symbol || !stretch) {
    const hint =
      "Give a symbol and a time to see its book, the firm's orders and their fills. Each alert also links here.";
    fill(root, head, h("div", { class: "panel" }, empty("Any symbol, at any nanosecond", hint)));
    return;
  }

  const kept = { symbol, account, as_of: asOf, ...stretch };
  const here = { ...kept, at, venue: query.get("venue") };
  const scene = h("div", { class: "stage-room stack" });
  const [fills, events] = [h("div", { class: "fills scroll" }), h("div")];
  const busts = h("div", { class: "busts" });
  const fillsTitle = asOf ? "Fills as they stood then" : "Fills as they now stand";
  fill(
    root,
    head,
    pastNotice(asOf, here),
    scene,
    panel(fillsTitle, busts, fills),
    panel("Order events", events),
  );

  void load(fills, async () => fillTable(await get("/v1/fills", kept, signal), asOf));
  await load(scene, async () => {
    /** @type {Activity} */
    const activity = await get("/v1/activity", kept, signal);
    const [who, whose] = account ? [`account ${account}`, "Account's"] : ["the firm", "Firm's"];
    const shown = await stage(page, {
      symbol,
      asOf,
      activity,
      who,
      whose,
      showsRate: false,
      closeNs: null,
      kept,
    });
    const { player } = shown;
    player.addEventListener("change", () => {
      if (document.activeElement !== time) {
        time.value = dayAndClock(player.position.ns, 9);
      }
    });
    const amendments = activity.events.filter((act) =>
      ["BUST", "CORRECTION"].includes(act.event_type),
    );
    fill(
      busts,
      amendments.map((act) => amendment(act, here)),
    );
    const listed = (/** @type {Act} */ act) =>
      within(BigInt(act.ts_ns), stretch) || amendments.includes(act);
    fill(events, eventTable(activity.events.filter(listed), player));
    return [...activity.caveats.map((caveat) => h("p", { class: "notice" }, caveat)), shown.root];
  });
}

/**
 * @param {bigint} at
 * @param {bigint} width
 */
function about(at, width) {
  return { from: at - width / 2n, to: at + width / 2n };
}

/**
 * @param {URLSearchParams} query
 * @param {bigint | null} at
 * @param {Stretch | null} stretch
 */
function picker(query, at, stretch) {
  const symbol = h("input", {
    name: "symbol",
    size: 9,
    required: true,
    value: query.get("symbol"),
  });
  const account = h("input", {
    name: "account",
    size: 12,
    placeholder: "all",
    value: query.get("account"),
  });
  /** @type {HTMLInputElement} */
  const time = h("input", {
    name: "at",
    size: 30,
    class: "mono",
    required: true,
    placeholder: "YYYY-MM-DD 14:30:00.000000000",
    value: at === null ? null : dayAndClock(at, 9),
    oninput: () => time.setCustomValidity(""),
  });
  const shown = stretch ? stretch.to - stretch.from : USUAL_WIDTH;
  const width = h(
    "select",
    { name: "width" },
    [...new Set([...WIDTHS, shown])].map((each) =>
      h("option", { value: String(each), selected: each === shown }, duration(each)),
    ),
  );
  const known = new KnownAt(query.get("as_of"));
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const ns = parseTime(time.value);
    if (ns === null) {
      time.setCustomValidity("Write it like 2026-03-02 14:30:00.5, with up to 9 decimals.");
      time.reportValidity();
    } else {
      const venue = new URLSearchParams(location.search).get("venue");
      const subject = {
        symbol: symbol.value.trim(),
        account: account.value.trim(),
        as_of: known.value,
      };
      navigate(url("/explorer", { ...subject, ...about(ns, BigInt(width.value)), venue, at: ns }));
    }
  };
  const form = h(
    "form",
    { class: "toolbar", onsubmit },
    field("Symbol", symbol),
    field("Market time (UTC)", time),
    field("Window", width),
    field("Account", account),
    known.field,
    h("button", { class: "primary" }, "Show"),
  );
  return { form, time };
}

/**
 * A bust or correction, with a link to the lake as it was just before that reached it.
 *
 * @param {Act} act
 * @param {Query} here
 */
function amendment(act, here) {
  const before = act.publish_ns && url("/explorer", { ...here, as_of: isoTime(act.publish_ns) });
  return h(
    "p",
    { class: "notice" },
    `${words(act.event_type)} at ${dayAndClock(act.ts_ns)} UTC: ${act.party}, `,
    `${act.side?.toLowerCase() ?? "trade"} ${number(act.quantity)} at ${number(act.price, 2)}. `,
    before && h("a", { href: before }, "Show what was known before it arrived"),
  );
}

/**
 * @param {{ fills: Fill[], has_more: boolean }} found
 * @param {string | null} asOf
 */
function fillTable({ fills, has_more }, asOf) {
  if (fills.length === 0) {
    return empty(
      "No fills in this window",
      asOf && "A fill that was loaded together with its bust never stood.",
    );
  }
  return [
    table(
      [
        { title: "Time (UTC)", class: "mono", cell: (each) => clock(each.ts_ns) },
        { title: "Side", cell: (each) => sideWord(each.side) },
        { title: "Size", class: "num", cell: (each) => number(each.quantity) },
        { title: "Price", class: "num", cell: (each) => number(each.price, 2) },
        { title: "Venue", cell: (each) => each.venue },
        { title: "Account", cell: (each) => each.account },
        {
          title: "Execution",
          cell: (each) => [each.exec_id, " ", each.corrected_ns && badge("corrected", "warn")],
        },
        { title: "Order", class: "wide", cell: (each) => orderLink(each, asOf) },
      ],
      fills,
    ),
    has_more &&
      h(
        "p",
        { class: "muted pad" },
        `The first ${number(fills.length)}. Narrow the window for the rest.`,
      ),
  ];
}
