import { post } from "../lib/api.js";
import { dialog } from "../lib/dialog.js";
import { field, h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { toast } from "../lib/states.js";

/** @import { CaseState, QueuedAlert } from "./alerts.js" */
/** @typedef {(state: CaseState) => void} Done */

const KEYS = [
  [["j", "↓"], "Next alert"],
  [["k", "↑"], "Previous alert"],
  [["Enter", "o"], "Open the alert"],
  [["a"], "Assign it, to yourself unless you name another"],
  [["e"], "Escalate it, with a reason"],
  [["c"], "Close it, with a reason"],
  [["n", "p"], "Next and previous page"],
  [["/"], "Go to the filters"],
  [["r"], "Read the page again"],
  [["?"], "These keys"],
];

export function help() {
  const lines = KEYS.flatMap(([names = [], meaning]) => [
    h(
      "dt",
      {},
      [names].flat().map((name) => h("kbd", {}, name)),
    ),
    h("dd", {}, meaning),
  ]);
  dialog("Keys", h("dl", { class: "keys" }, lines));
}

/**
 * @param {QueuedAlert} alert
 * @param {string} me
 * @param {Done} done
 */
export function assign(alert, me, done) {
  const assignee = h("input", { name: "assignee", value: me, required: true });
  const action = alert.assignee ? "REASSIGN" : "ASSIGN";
  ask(alert, "Assign", field("To", assignee), () => ({ action, assignee: assignee.value }), done);
  assignee.select();
}

/**
 * @param {QueuedAlert} alert
 * @param {"CLOSE" | "ESCALATE"} action
 * @param {Done} done
 */
export function decide(alert, action, done) {
  const note = h("input", { name: "note", required: true, autocomplete: "off" });
  ask(alert, words(action), field("Reason", note), () => ({ action, note: note.value }), done);
}

/**
 * @param {QueuedAlert} alert
 * @param {string} verb
 * @param {HTMLElement} control
 * @param {() => object} step
 * @param {Done} done
 */
function ask(alert, verb, control, step, done) {
  // One id for all tries, so that a repeat after a lost reply adds nothing.
  const request = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const run = async () => {
    const body = { ...step(), seen: alert.case_step, request_id: request };
    /** @type {{ case_id: string, status: CaseState["state"], assignee: string | null, step: number }} */
    const now = await post(`/v1/alerts/${encodeURIComponent(alert.alert_id)}/case`, body);
    toast(
      `${now.case_id} is ${now.status.toLowerCase()}${now.assignee ? `, with ${now.assignee}` : ""}.`,
    );
    done({ state: now.status, case_id: now.case_id, assignee: now.assignee, case_step: now.step });
  };
  const scope =
    alert.case_id && h("p", { class: "muted" }, `This applies to every alert of ${alert.case_id}.`);
  const title = `${verb}: ${words(alert.rule).toLowerCase()} in ${alert.symbol}`;
  dialog(title, [h("p", {}, alert.summary), control, scope], { label: `${verb} the case`, run });
}
