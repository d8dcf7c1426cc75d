import { url } from "./api.js";

/**
 * @typedef {object} Me
 * @property {string} name
 * @property {boolean} sees_all_desks
 * @property {string[]} desks
 * @property {boolean} sees_clients
 * @property {("CASES" | "EVIDENCE" | "EXPORT" | "HEALTH" | "AUDIT")[]} permissions
 */

/**
 * What a page's `show` is given.
 *
 * @typedef {object} Page
 * @property {HTMLElement} root empty, and in the document
 * @property {string} id the last part of a path such as `/alerts/ID`, or empty
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborts when the page is left
 * @property {Me} me
 */

/**
 * Goes to another page, as a click on a link does.
 *
 * @param {string} address
 */
export function navigate(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Replaces the address's query string, without showing the page anew.
 *
 * @param {import("./api.js").Query} query
 * @param {object | null} [state] is `history.state` when someone goes back to this page
 */
export function keepInUrl(query, state = null) {
  history.replaceState(state, "", url(location.pathname, query));
}
