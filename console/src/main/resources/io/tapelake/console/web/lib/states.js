import { fill, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

export function loading(text = "Loading…") {
  return h("div", { class: "state loading", role: "status" }, text);
}

/**
 * @param {string} text what is not there
 * @param {Child} [hint] what to do about it
 */
export function empty(text, hint) {
  return h("div", { class: "state empty" }, h("strong", {}, text), hint && h("p", {}, hint));
}

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function failure(error, retry) {
  return h(
    "div",
    { class: "state error", role: "alert" },
    h("strong", {}, error instanceof Error ? error.message : String(error)),
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
  );
}

/** @type {WeakMap<Element, object>} */
const latest = new WeakMap();

/**
 * Shows the loading state in an element, then what the function gives or why it failed. If it is
 * called again for the element meanwhile, the later call wins.
 *
 * @param {Element} element
 * @param {() => Promise<Child>} content
 */
export async function load(element, content) {
  const turn = {};
  latest.set(element, turn);
  fill(element, loading());
  const shown = await content().catch((error) => failure(error, () => load(element, content)));
  if (latest.get(element) === turn) {
    fill(element, shown);
  }
}

/**
 * Says briefly, in a corner, that something was done.
 *
 * @param {Child} text
 */
export function toast(text) {
  const note = h("div", { class: "toast", role: "status" }, text);
  document.querySelector(".toast")?.remove();
  document.body.append(note);
  setTimeout(() => note.remove(), 5000);
}
