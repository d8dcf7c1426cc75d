import { get, url } from "../lib/api.js";
import { badge, field, fill, h, panel } from "../lib/dom.js";
import { figure, largest, rounded, signed } from "../lib/figures.js";
import { dayAndClock, number } from "../lib/format.js";
import { navigate } from "../lib/router.js";
import { empty } from "../lib/states.js";
import { follow } from "../lib/stream.js";
import { table } from "../lib/table.js";

/** @import { Page } from "../lib/router.js" */
/** @import { Column } from "../lib/table.js" */

/** @typedef {Record<string, string | null>} Measure */
/** @typedef {{ currency: string | null, positions: number, net_exposure: string, gross_exposure: string }} Total */
/** @typedef {{ measures: Measure[], totals: Total[], desks: string[] }} Measures */

/** @param {Page} page */
export async function show({ root, query, signal, me }) {
  const filter = { desk: query.get("desk") ?? "", symbol: query.get("symbol") ?? "" };
  /** @type {Measures} */
  const first = await get("/v1/measures", filter, signal);
  const state = h("span", { role: "status" }, badge("Connecting"));
  const totals = h("div", { class: "figures" });
  const count = h("span", { class: "muted push" });
  const list = h("div", { class: "scroll" });
  fill(
    root,
    h(
      "div",
      { class: "toolbar" },
      h("div", { class: "row" }, h("h1", {}, "Running measures"), state),
      form(filter, first.desks),
    ),
    totals,
    h("div", { class: "measures" }, panel(["Positions, largest exposure first", count], list)),
  );

  /** @param {Measures} now */
  const draw = (now) => {
    const all = now.totals.reduce((sum, total) => sum + total.positions, 0);
    const hint =
      filter.desk || filter.symbol
        ? "Clear the desk and the symbol to see the rest."
        : "They come from live feeds, and appear here with the first order. Files do not count.";
    totals.hidden = all === 0;
    fill(totals, now.totals.map(summary));
    fill(count, all > now.measures.length && `${number(now.measures.length)} of ${number(all)}`);
    fill(
      list,
      all
        ? table(columns(now.measures, me.sees_clients), now.measures)
        : empty("No measures", hint),
    );
  };
  draw(first);

  follow(url("/v1/stream/measures", filter), "measures", {
    signal,
    item: draw,
    state: (isLive) => fill(state, isLive ? badge("Live", "good") : badge("Reconnecting", "warn")),
  });
}

/**
 * @param {{ desk: string, symbol: string }} filter
 * @param {string[]} desks
 */
function form(filter, desks) {
  /** @param {Event} event */
  const apply = (event) => {
    event.preventDefault();
    navigate(url("/measures", { desk: desk.value, symbol: symbol.value.trim() }));
  };
  const options = [...new Set(["", ...desks, filter.desk])].map((value) =>
    h("option", { value, selected: value === filter.desk }, value || "All"),
  );
  const desk = h("select", { onchange: apply }, options);
  const symbol = h("input", { size: 8, value: filter.symbol, placeholder: "All" });
  return h(
    "form",
    { class: "toolbar push", onsubmit: apply },
    field("Desk", desk),
    field("Symbol", symbol),
    h("button", {}, "Filter"),
  );
}

/** @param {Total} total */
function summary({ currency, positions, net_exposure, gross_exposure }) {
  return h(
    "div",
    { class: "panel" },
    figure("Currency", currency ?? "Unknown"),
    figure("Positions", number(positions)),
    currency && figure("Net exposure", rounded(net_exposure, 0)),
    currency && figure("Gross exposure", rounded(gross_exposure, 0)),
  );
}

/**
 * @param {Measure[]} rows
 * @param {boolean} seesClients
 * @returns {Column<Measure>[]}
 */
function columns(rows, seesClients) {
  const scale = largest(rows, "exposure");
  /** @type {(title: string, name: string) => Column<Measure>} */
  const size = (title, name) => ({ title, class: "num", cell: (row) => number(row[name]) });
  /** @type {(title: string, name: string, places: number) => Column<Measure>} */
  const amount = (title, name, places) => ({
    title,
    class: "num",
    cell: (row) => rounded(row[name], places),
  });
  /** @param {Measure} row */
  const book = (row) =>
    h("a", { href: url("/explorer", { symbol: row.symbol, at: row.ts_ns }) }, row.symbol);
  const nobody = () => h("span", { class: "muted" }, seesClients ? "None" : "Masked");
  return [
    { title: "Account", class: "clip", cell: (row) => row.account ?? nobody() },
    { title: "Desk", class: "clip", cell: (row) => row.desk },
    { title: "Symbol", cell: book },
    size("Position", "position"),
    { title: "Exposure", class: "num", cell: (row) => signed(row.exposure, 0, scale) },
    amount("Worst case", "worst_exposure", 0),
    { title: "Ccy", cell: (row) => row.currency },
    amount("Mark", "mark_price", 4),
    size("Bought", "bought"),
    amount("Buy VWAP", "buy_vwap", 4),
    size("Sold", "sold"),
    amount("Sell VWAP", "sell_vwap", 4),
    {
      title: "Open buy / sell",
      class: "num",
      cell: (row) => `${number(row.open_buy)} / ${number(row.open_sell)}`,
    },
    {
      title: "Changed, UTC",
      class: "muted",
      cell: (row) => row.ts_ns && dayAndClock(row.ts_ns, 0),
    },
  ];
}
