import { badge, h } from "../lib/dom.js";
import { dayAndClock, words } from "../lib/format.js";

/** @import { QueuedAlert } from "./alerts.js" */

/** @type {Record<QueuedAlert["state"], Parameters<typeof badge>>} */
const STATES = {
  NEW: ["New", "info"],
  OPEN: ["In review", "plain"],
  ESCALATED: ["Escalated", "warn"],
  CLOSED: ["Closed", "good"],
  SUPERSEDED: ["Superseded", "plain"],
};

/** @param {QueuedAlert} alert */
export function address(alert) {
  return `/alerts/${encodeURIComponent(alert.alert_id)}`;
}

/** @type {import("../lib/table.js").Column<QueuedAlert>[]} */
export const COLUMNS = [
  { title: "Score", cell: score },
  {
    title: "Rule",
    cell: (alert) => h("a", { href: address(alert), tabindex: -1 }, words(alert.rule)),
  },
  { title: "Symbol", cell: (alert) => h("strong", {}, alert.symbol), class: "short" },
  { title: "Owner", cell: (alert) => alert.owner ?? "…", class: "short" },
  { title: "Desk", cell: (alert) => alert.desk, class: "short" },
  { title: "Start", cell: (alert) => dayAndClock(alert.start_ns, 0) },
  { title: "What happened", cell: (alert) => alert.summary, class: "wide muted" },
  { title: "State", cell: state },
  { title: "Assignee", cell: (alert) => alert.assignee, class: "short" },
];

/** @param {QueuedAlert} alert */
function score(alert) {
  const bar = h("i");
  bar.style.width = `${alert.score}%`;
  return h("span", { class: "queue-score" }, h("b", {}, alert.score), h("span", {}, bar));
}

/** @param {QueuedAlert} alert */
function state(alert) {
  const isUndone = alert.status === "SUPERSEDED" && alert.case_id;
  return [badge(...STATES[alert.state]), isUndone && " ", isUndone && badge(...STATES.SUPERSEDED)];
}
