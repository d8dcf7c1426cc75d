import { download, get, post } from "../lib/api.js";
import { dialog } from "../lib/dialog.js";
import { badge, field, fill, h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { failure, load, toast } from "../lib/states.js";

/** @import { Page } from "../lib/router.js" */

/**
 * @typedef {object} Case
 * @property {string} case_id
 * @property {"OPEN" | "ESCALATED" | "CLOSED"} status
 * @property {string | null} assignee
 * @property {number} step
 * @property {{ action: string, acted_at: string, acted_by: string, note: string | null, assignee: string | null }[]} history
 */

const TONES = /** @type {const} */ ({ OPEN: "info", ESCALATED: "warn", CLOSED: "good" });
const DONE = new Map([
  ["OPEN", "Opened"],
  ["ADD_ALERTS", "Alerts added"],
  ["ASSIGN", "Assigned"],
  ["REASSIGN", "Reassigned"],
  ["ESCALATE", "Escalated"],
  ["CLOSE", "Closed"],
  ["REOPEN", "Reopened"],
]);
const LONGEST_NOTE = 20_000;

/**
 * The alert's case, what can be done about it, and its evidence pack.
 *
 * @param {Page} page
 * @param {HTMLElement} state is given the case's status, for the page's heading
 */
export function casework({ id, me, signal }, state) {
  const path = `/v1/alerts/${encodeURIComponent(id)}/case`;
  const root = h("div", { class: "casework pad stack" });
  const progress = h("div", { role: "status" });
  /** @type {Case | null} */
  let shown = null;

  /**
   * @param {string} action
   * @param {string} title
   * @param {string | null} noteLabel
   */
  const ask = (action, title, noteLabel) => {
    const note = h("textarea", { name: "note", rows: 4, required: true, maxlength: LONGEST_NOTE });
    const assigns = action.endsWith("ASSIGN");
    const assignee = h("input", {
      name: "assignee",
      required: assigns,
      value: assigns ? me.name : "",
    });
    // A second try after a lost reply must not add a second step.
    const request_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const run = async () => {
      const step = {
        action,
        note: note.value,
        assignee: assignee.value,
        seen: shown?.step,
        request_id,
      };
      try {
        fill(root, ...view(await post(path, step)));
      } catch (error) {
        // Someone else may have changed the case.
        void refresh();
        throw error;
      }
    };
    const fields = [
      noteLabel && field(noteLabel, note),
      assigns && field("To", assignee),
      action === "ESCALATE" && field("To (optional)", assignee),
    ];
    dialog(title, fields, { label: title, run });
  };

  const pack = h("button", { type: "button", onclick: () => makePack() }, "Download evidence");
  const makePack = async () => {
    pack.disabled = true;
    fill(progress, h("span", { class: "muted" }, "Making the pack. This takes up to a minute…"));
    try {
      const name = await download("/v1/evidence", { subject: shown?.case_id ?? id });
      fill(
        progress,
        "Saved ",
        h("code", {}, name),
        ". Check it with ",
        h("code", {}, "tapelake evidence verify"),
        ".",
      );
      toast(`Saved ${name}`);
    } catch (error) {
      fill(progress, failure(error));
    }
    pack.disabled = false;
  };

  /** @param {Case | null} found */
  const view = (found) => {
    shown = found;
    fill(
      state,
      found
        ? badge(`${words(found.status)} · ${found.case_id}`, TONES[found.status])
        : badge("No case yet"),
    );
    /** @type {(action: string, title: string, noteLabel: string | null, style?: string) => HTMLElement} */
    const button = (action, title, noteLabel, style) =>
      h(
        "button",
        { type: "button", class: style, onclick: () => ask(action, title, noteLabel) },
        title,
      );
    const decisions =
      found?.status === "CLOSED"
        ? [button("REOPEN", "Reopen", "Reason")]
        : [
            button("CLOSE", "Close alert", "Reason", "primary"),
            found?.status !== "ESCALATED" && button("ESCALATE", "Escalate", "Reason"),
            found?.assignee
              ? button("REASSIGN", "Reassign", null)
              : button("ASSIGN", "Assign", null),
          ];
    const mayAct = me.permissions.includes("CASES");
    const steps = (found?.history ?? [])
      .toReversed()
      .map((step) =>
        h(
          "li",
          {},
          h("b", {}, DONE.get(step.action) ?? words(step.action)),
          step.action.endsWith("ASSIGN") && ` to ${step.assignee}`,
          h(
            "span",
            { class: "muted" },
            ` by ${step.acted_by}, ${step.acted_at.slice(0, 19).replace("T", " ")} UTC`,
          ),
          step.note && h("p", { class: "note" }, step.note),
        ),
      );
    const hint = mayAct
      ? "Nobody has acted on this alert. Any of these actions opens its case."
      : "Nobody has acted on this alert.";
    return [
      h(
        "div",
        { class: "row" },
        mayAct && [...decisions, button("COMMENT", "Comment", "Comment")],
        me.permissions.includes("EVIDENCE") && pack,
      ),
      progress,
      found ? h("ol", { class: "history" }, steps) : h("p", { class: "muted" }, hint),
    ];
  };

  const refresh = () =>
    load(root, async () =>
      view(/** @type {{ case: Case | null }} */ (await get(path, {}, signal)).case),
    );
  void refresh();
  return root;
}
