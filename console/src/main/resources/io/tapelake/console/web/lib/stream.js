import { get } from "./api.js";

const RETRY_MILLIS = 5000;

/**
 * Follows server-sent events until the signal aborts. It rests while the tab is hidden, as a browser
 * allows few connections to a server. Nothing is sent again after a break.
 *
 * @template T
 * @param {string} address
 * @param {string} name of the events that carry items
 * @param {object} listener
 * @param {AbortSignal} listener.signal
 * @param {(item: T) => void} listener.item
 * @param {(isLive: boolean) => void} listener.state
 */
export function follow(address, name, { signal, item, state }) {
  /** @type {EventSource | undefined} */
  let source;
  let retry = 0;
  const connect = () => {
    source?.close();
    clearTimeout(retry);
    if (signal.aborted || document.hidden) {
      return;
    }
    source = new EventSource(address);
    source.addEventListener("ready", () => state(true));
    source.addEventListener(name, (event) => item(JSON.parse(event.data)));
    source.addEventListener("signed-out", () => dispatchEvent(new Event("signed-out")));
    source.addEventListener("error", () => {
      source?.close();
      state(false);
      retry = setTimeout(connect, RETRY_MILLIS);
      // An EventSource does not say why it failed. This finds out if the session has ended.
      get("/v1/session").catch(() => {});
    });
  };
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", connect);
  connect();
}
