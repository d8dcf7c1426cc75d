/** @typedef {Node | string | number | bigint | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * Builds an element. A string child is always text, never markup. A function under a name such as
 * `onclick` is a listener. The content security policy forbids `style`: use `element.style`.
 *
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 *
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children
      .flat()
      .filter((child) => child !== null && child !== undefined && child !== false)
      .map((child) => (child instanceof Node ? child : String(child))),
  );
}

/**
 * A titled box.
 *
 * @param {Child} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  return h("section", { class: "panel" }, h("h2", {}, title), ...children);
}

/**
 * A control under its label.
 *
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * A state in a word. Each tone but the plain one has its own sign as well as its colour.
 *
 * @param {string} text
 * @param {"plain" | "info" | "good" | "warn" | "bad"} [tone]
 */
export function badge(text, tone = "plain") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * The value of a token of the style sheet, such as `--buy`, for drawing on a canvas.
 *
 * @param {string} name
 */
export function token(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * Binds keys, by `KeyboardEvent.key`, until the signal aborts. They rest while someone types or a
 * dialog is open, and leave Enter and the space bar to a focused button or link.
 *
 * @param {AbortSignal} signal
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions
 */
export function keys(signal, actions) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const action = actions[event.key];
    const activates = event.key === "Enter" || event.key === " ";
    const owners = `input, select, textarea, dialog${activates ? ", button, a, summary" : ""}`;
    const taken = event.target instanceof Element && event.target.closest(owners);
    if (action && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action(event);
    }
  };
  document.addEventListener("keydown", press, { signal });
}
