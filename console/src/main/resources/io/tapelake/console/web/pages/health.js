import { get } from "../lib/api.js";
import { badge, fill, h, panel } from "../lib/dom.js";
import { duration, number, words } from "../lib/format.js";
import { empty, failure, load, loading } from "../lib/states.js";
import { table } from "../lib/table.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {Record<string, string | boolean | null>} Row */

/**
 * @typedef {object} Health
 * @property {string} checked_at
 * @property {boolean} healthy
 * @property {{ check: string, subject: string, sentence: string }[]} problems
 * @property {string[]} notes
 * @property {Record<string, Row[]>} figures
 */

const REFRESH_MILLIS = 15_000;

/**
 * The title of each kind of row, and what to say if it has none. With nothing to say it is left out.
 *
 * @type {Record<string, [string, string?]>}
 */
const KINDS = {
  table: ["Freshness and lag", "The tables could not be read."],
  channel: ["Channels", "No channel has delivered recently."],
  service: ["Services", "The services could not be asked."],
  feed: ["Live feeds", "No live feed is configured."],
  gap: ["Gaps", "No recent gap is open."],
  unmapped: ["Names that the reference data lacks"],
  maintenance: ["Maintenance", "Its state could not be read."],
  day: ["Days yet to be checked"],
  task: ["Tasks that have gone wrong"],
  derived: ["Derived tables"],
  history: ["Time travel"],
};

/** @param {import("../lib/router.js").Page} page */
export async function show({ root, signal }) {
  const report = h("div", { class: "stack" }, loading("Asking Kafka and the catalog…"));
  const storage = h("div", { class: "scroll" });
  fill(root, report, panel("Storage", storage));
  load(storage, async () => storageTable(await get("/v1/storage", {}, signal)));

  let timer = 0;
  const refresh = async () => {
    clearTimeout(timer);
    try {
      if (!document.hidden || !timer) {
        fill(report, sections(await get("/v1/health", {}, signal)));
      }
    } catch (error) {
      fill(report, failure(error, refresh));
    }
    if (!signal.aborted) {
      timer = setTimeout(refresh, REFRESH_MILLIS);
    }
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  await refresh();
}

/** @param {Health} health */
function sections({ checked_at, healthy, problems, notes, figures }) {
  const isPartial = problems.some(({ check }) => check === "unknown" || check === "service");
  /** @param {string} kind */
  const section = (kind) => {
    const [title, none] = KINDS[kind] ?? [kind];
    const rows = figures[kind] ?? [];
    const why = none && (isPartial ? "None is known, but not everything could be read." : none);
    const content = rows.length ? figureTable(rows) : why && h("p", { class: "pad muted" }, why);
    return content && panel(title, h("div", { class: "scroll" }, content));
  };
  const count = `${problems.length} ${problems.length === 1 ? "problem" : "problems"}`;
  return [
    h(
      "div",
      { class: "row" },
      h("h1", {}, "Health"),
      healthy ? badge("Within every threshold", "good") : badge(count, "bad"),
      h("span", { class: "muted push" }, `Checked at ${time(checked_at)}`),
    ),
    !healthy &&
      h(
        "ul",
        { class: "health-problems" },
        problems.map(({ sentence }) => h("li", {}, sentence)),
      ),
    ...notes.map((note) => h("p", { class: "notice" }, note)),
    h(
      "div",
      { class: "columns" },
      section("service"),
      h("div", { class: "stack" }, ["gap", "maintenance"].map(section)),
    ),
    ...["feed", "table", "channel"].map(section),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, ["day", "task", "derived"].map(section)),
      h("div", { class: "stack" }, ["history", "unmapped"].map(section)),
    ),
  ];
}

/** @param {{ checked_at: string, tables: Row[] }} storage */
function storageTable({ checked_at, tables }) {
  /** @param {string} name */
  const sum = (name) => tables.reduce((total, row) => total + Number(row[name]), 0);
  const total = `${bytes(sum("bytes"))} in ${number(sum("files"))} files, at $${number(sum("monthly_usd").toFixed(2))} a month`;
  const largest = tables.toSorted((a, b) => Number(b.bytes) - Number(a.bytes));
  return tables.length
    ? [
        h(
          "p",
          { class: "pad" },
          total,
          h("span", { class: "muted" }, ` · counted at ${time(checked_at)}`),
        ),
        figureTable(largest),
      ]
    : empty("No table has a file yet.");
}

/**
 * Leaves out the columns that no row has a value in.
 *
 * @param {Row[]} rows
 */
function figureTable(rows) {
  const names = Object.keys(rows[0] ?? {}).filter((name) =>
    rows.some((row) => (row[name] ?? "") !== ""),
  );
  const columns = names.map((name) => {
    const isNumber = name !== "name" && rows.some((row) => /^[\d.]+$/.test(String(row[name])));
    return {
      title: name === "monthly_usd" ? "USD a month" : words(name.replace(/_(seconds|bytes)$/, "")),
      cell: (/** @type {Row} */ row) => figure(name, row[name] ?? null, isNumber),
      class: isNumber
        ? "num"
        : ({ name: "health-name", state: "wrap", examples: "wrap" }[name] ?? ""),
    };
  });
  return table(columns, rows);
}

/**
 * @param {string} name
 * @param {string | boolean | null} value
 * @param {boolean} isNumber
 * @returns {Child}
 */
function figure(name, value, isNumber) {
  if (value === null) {
    return h("span", { class: "muted" }, "–");
  }
  if (typeof value === "boolean") {
    return value ? badge("Yes", "good") : badge("No", "bad");
  }
  if (name.endsWith("_seconds")) {
    return Number(value) ? duration(BigInt(Math.round(Number(value) * 1e9))) : "0 s";
  }
  if (name.endsWith("bytes")) {
    return bytes(Number(value));
  }
  if (name === "error_rate") {
    return `${(Number(value) * 100).toFixed(2)}%`;
  }
  if (name === "dead_letters" && value !== "0") {
    return badge(number(value), "warn");
  }
  if (name === "monthly_usd") {
    return Number(value) < 0.01 ? "< 0.01" : number(Number(value).toFixed(2));
  }
  if (isNumber) {
    return number(value);
  }
  return /^[\d-]{10}T[\d:.]+Z$/.test(value) ? time(value) : value;
}

/** @param {string} iso */
function time(iso) {
  return iso.slice(0, 19).replace("T", " ");
}

/** @param {number} count */
function bytes(count) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  return `${(count / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}
