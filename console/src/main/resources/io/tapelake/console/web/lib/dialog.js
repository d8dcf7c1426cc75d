import { fill, h } from "./dom.js";
import { failure } from "./states.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a modal form, which stays open with the cause if its action fails.
 *
 * @param {string} title
 * @param {Child} content
 * @param {{ label: string, run: () => Promise<unknown> }} [action]
 */
export function dialog(title, content, action) {
  const problem = h("div");
  const confirm = h("button", { class: "primary" }, action?.label);
  /** @type {() => void} */
  const close = () => modal.close();
  const cancel = h("button", { type: "button", onclick: close }, action ? "Cancel" : "Close");
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    await action?.run().then(close, (error) => fill(problem, failure(error)));
    confirm.disabled = false;
  };
  const buttons = h("footer", {}, cancel, action && confirm);
  const form = h("form", { onsubmit }, h("h2", {}, title), content, problem, buttons);
  const modal = h("dialog", { "aria-label": title }, form);
  modal.addEventListener("close", () => modal.remove());
  document.body.append(modal);
  modal.showModal();
}
