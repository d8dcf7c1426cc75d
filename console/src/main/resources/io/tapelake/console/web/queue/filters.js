import { field, h } from "../lib/dom.js";
import { words } from "../lib/format.js";

/** @import { Filter } from "./alerts.js" */

export const TO_DO = "NEW,OPEN,ESCALATED";

/** @type {[string, string][]} */
const STATES = [
  [TO_DO, "To do"],
  ["NEW", "New"],
  ["OPEN", "In review"],
  ["ESCALATED", "Escalated"],
  ["CLOSED", "Closed"],
  ["SUPERSEDED", "Superseded"],
  ["", "All"],
];
const RULES = [
  "spoofing",
  "layering",
  "wash_trade",
  "prearranged_trade",
  "marking_the_close",
  "quote_stuffing",
  "momentum_ignition",
  "front_running",
  "cancel_burst",
  "order_to_trade",
];

/**
 * In an address, no state means those to do, and `ALL` means any.
 *
 * @param {URLSearchParams} query
 * @returns {Filter}
 */
export function filterOf(query) {
  const state = query.get("state") ?? TO_DO;
  return {
    state: state === "ALL" ? "" : state,
    rule: query.get("rule") ?? "",
    owner: query.get("owner") ?? "",
    symbol: query.get("symbol") ?? "",
    date: query.get("date") ?? "",
    assignee: query.get("assignee") ?? "",
  };
}

/** @param {Filter} filter */
export function queryOf(filter) {
  return { ...filter, state: filter.state === TO_DO ? "" : filter.state || "ALL" };
}

/**
 * @param {Filter} filter which the controls change
 * @param {() => void} changed
 */
export function filterBar(filter, changed) {
  /**
   * @param {keyof Filter} name
   * @param {HTMLInputElement | HTMLSelectElement} control
   */
  const bind = (name, control) => {
    control.name = name;
    control.value = filter[name];
    control.addEventListener("change", () => {
      filter[name] = control.value.trim();
      changed();
    });
    return control;
  };
  /**
   * @param {keyof Filter} name
   * @param {[string, string][]} choices
   */
  const select = (name, choices) => {
    const isListed = choices.some(([value]) => value === filter[name]);
    const all = isListed ? choices : [...choices, [filter[name], filter[name]]];
    return bind(
      name,
      h(
        "select",
        {},
        all.map(([value, text]) => h("option", { value }, text)),
      ),
    );
  };
  /** @param {keyof Filter} name */
  const text = (name) =>
    bind(name, h("input", { size: 12, placeholder: "Any", spellcheck: "false" }));
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    // Hands the keys back to the list.
    if (["Enter", "Escape"].includes(event.key) && event.target instanceof HTMLElement) {
      event.target.blur();
    }
  };
  /** @type {[string, string][]} */
  const rules = RULES.map((rule) => [rule, words(rule)]);
  return h(
    "div",
    { class: "toolbar", role: "search", onkeydown },
    field("State", select("state", STATES)),
    field("Rule", select("rule", [["", "Any"], ...rules])),
    field("Owner", text("owner")),
    field("Symbol", text("symbol")),
    field("Day", bind("date", h("input", { type: "date" }))),
    field("Assignee", text("assignee")),
    h("a", { class: "queue-reset", href: "/" }, "Reset"),
  );
}
