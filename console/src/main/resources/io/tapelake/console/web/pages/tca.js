import { get, url } from "../lib/api.js";
import { field, fill, h, panel } from "../lib/dom.js";
import { largest, rounded, signed } from "../lib/figures.js";
import { clock, number, words } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { empty, load } from "../lib/states.js";
import { table } from "../lib/table.js";

/** @import { Page } from "../lib/router.js" */
/** @import { Column } from "../lib/table.js" */

/** @typedef {Record<string, string | null>} Row */
/** @typedef {{ rows: (Row & { flags: string[] })[], notes: string[], row_count: string }} Costs */

const MOST_ORDERS = 10_000;
const PAGE = 50;

/** What the orders can be ranked by, largest first. */
const RANKS = {
  notional: "Notional",
  shortfall: "Shortfall",
  shortfall_bps: "Shortfall in bps",
  arrival_slippage_bps: "Slippage to arrival",
  vwap_slippage_bps: "Slippage to VWAP",
};

/** @param {Page} page */
export async function show({ root, query, signal }) {
  /** @type {{ days: string[] }} */
  const { days } = query.has("date") ? { days: [] } : await get("/v1/tca/days", {}, signal);
  const filter = {
    date: query.get("date") ?? days[0] ?? "",
    symbol: query.get("symbol") ?? "",
    order: query.get("order") ?? "",
    as_of: query.get("as_of") ?? "",
  };
  const venues = h("div", { class: "scroll" });
  const orders = h("div");
  const notes = h("p", { class: "notice", hidden: true });
  const heading = h("h1", {}, "Transaction costs");
  if (!filter.date) {
    const hint = "Costs appear once orders that you may see have been filled.";
    fill(root, heading, panel("Parent orders", empty("No fills", hint)));
    return;
  }

  const aside = "In basis points unless named. Positive is a cost, except in a markout.";
  fill(
    root,
    h("div", { class: "toolbar" }, heading, form(filter)),
    notes,
    h(
      "div",
      { class: "stack costs" },
      panel(["By venue", h("span", { class: "muted push" }, aside)], venues),
      panel("By parent order", orders),
    ),
  );

  /** @type {(by: string) => Promise<Costs>} */
  const costs = (by) => get("/v1/tca", { ...filter, by, limit: MOST_ORDERS }, signal);
  void load(venues, async () => byVenue(await costs("VENUE")));
  void load(orders, async () => {
    const found = await costs("ORDER");
    const cut = `Only the first ${number(MOST_ORDERS)} of ${number(found.row_count)} orders are ranked. Name a symbol to see the rest.`;
    const all = [...found.notes, ...(Number(found.row_count) > MOST_ORDERS ? [cut] : [])];
    fill(notes, all.join(" "));
    notes.hidden = all.length === 0;
    return byOrder(found.rows, filter.as_of);
  });
}

/** @param {Record<"date" | "symbol" | "order" | "as_of", string>} filter */
function form(filter) {
  const inputs = {
    date: h("input", { type: "date", required: true, value: filter.date }),
    symbol: h("input", { size: 8, value: filter.symbol, placeholder: "All" }),
    order: h("input", { size: 18, value: filter.order, placeholder: "Order id or ClOrdID" }),
    as_of: h("input", { size: 20, value: filter.as_of, placeholder: "Now" }),
  };
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const values = Object.entries(inputs).map(([name, input]) => [name, input.value.trim()]);
    navigate(url("/tca", Object.fromEntries(values)));
  };
  return h(
    "form",
    { class: "toolbar push", onsubmit: submit },
    field("Trading date", inputs.date),
    field("Symbol", inputs.symbol),
    field("Order", inputs.order),
    field("As known at", inputs.as_of),
    h("button", { class: "primary" }, "Analyse"),
  );
}

/** @param {Costs} costs */
function byVenue({ rows }) {
  if (rows.length === 0) {
    return empty("No order that fits went to a venue");
  }
  /** @type {Column<Row>[]} */
  const columns = [
    { title: "Venue", cell: (row) => row.venue ?? "None named" },
    { title: "Currency", cell: (row) => row.currency ?? `Unknown (${row.symbol})` },
    amount("Orders", "parent_orders", 0),
    amount("Fills", "fills", 0),
    amount("Notional", "notional", 0),
    bars("To arrival", "arrival_slippage_bps", rows),
    bars("To VWAP", "vwap_slippage_bps", rows),
    amount("Eff. spread", "effective_spread_bps", 2),
    amount("Impact", "price_impact_bps", 2),
    amount("Markout 1 s", "markout_1s_bps", 2),
    amount("Markout 1 min", "markout_1m_bps", 2),
    share("Passive", "passive_rate"),
  ];
  return table(columns, rows);
}

/**
 * @param {Costs["rows"]} rows
 * @param {string} asOf
 */
function byOrder(rows, asOf) {
  if (rows.length === 0) {
    return empty("No parent order fits", "Try another date, or clear the symbol and the order.");
  }
  const options = Object.entries(RANKS).map(([value, text]) => h("option", { value }, text));
  const rank = h("select", { "aria-label": "Rank by", onchange: () => turn(0) }, options);
  const list = h("div", { class: "scroll" });
  const pager = h("span", { class: "row push" });

  /** @param {number} start */
  function turn(start) {
    const size = (/** @type {Row} */ row) => Number(row[rank.value] ?? -Number.MAX_VALUE);
    const shown = rows.toSorted((a, b) => size(b) - size(a)).slice(start, start + PAGE);
    const end = start + shown.length;
    fill(list, table(orderColumns(shown, asOf), shown));
    fill(
      pager,
      h(
        "span",
        { class: "muted" },
        `${number(start + 1)} to ${number(end)} of ${number(rows.length)}`,
      ),
      h("button", { disabled: start === 0, onclick: () => turn(start - PAGE) }, "Previous"),
      h("button", { disabled: end === rows.length, onclick: () => turn(end) }, "Next"),
    );
  }

  turn(0);
  return [
    h("div", { class: "row pad" }, h("span", { class: "muted" }, "Rank by"), rank, pager),
    list,
  ];
}

/**
 * @param {Row[]} rows
 * @param {string} asOf
 * @returns {Column<Costs["rows"][number]>[]}
 */
function orderColumns(rows, asOf) {
  /** @param {Row} row */
  const link = (row) =>
    h(
      "a",
      {
        href: url("/orders", { id: row.order_id, date: row.trading_date, as_of: asOf }),
        title: row.order_id,
      },
      row.client_order_id ?? row.order_id,
    );
  /** @param {Row} row */
  const side = ({ side }) =>
    h("span", { class: side === "BUY" ? "buy" : "sell" }, words(side ?? ""));
  return [
    { title: "Order", class: "mono clip", cell: link },
    { title: "Arrived, UTC", cell: (row) => row.ts_ns && clock(row.ts_ns, 3) },
    { title: "Symbol", cell: (row) => row.symbol },
    { title: "Side", cell: side },
    { title: "Desk", class: "clip", cell: (row) => row.desk },
    { title: "Ordered", class: "num", cell: (row) => number(row.quantity) },
    share("Filled", "fill_rate"),
    amount("Notional", "notional", 0),
    amount("To arrival", "arrival_slippage_bps", 2),
    amount("To VWAP", "vwap_slippage_bps", 2),
    bars("Shortfall", "shortfall_bps", rows),
    {
      title: "In money",
      class: "num",
      cell: (row) => row.shortfall && `${rounded(row.shortfall, 2)} ${row.currency ?? ""}`,
    },
    { title: "Caveats", class: "wide muted", cell: (row) => row.flags.map(words).join(", ") },
  ];
}

/** @type {(title: string, name: string, places: number) => Column<Row>} */
const amount = (title, name, places) => ({
  title,
  class: "num",
  cell: (row) => rounded(row[name], places),
});

/** @type {(title: string, name: string) => Column<Row>} */
const share = (title, name) => ({
  title,
  class: "num",
  cell: (row) => row[name] && `${(Number(row[name]) * 100).toFixed(0)}%`,
});

/** @type {(title: string, name: string, rows: Row[]) => Column<Row>} */
const bars = (title, name, rows) => {
  const scale = largest(rows, name);
  return { title, class: "num", cell: (row) => signed(row[name], 2, scale) };
};
