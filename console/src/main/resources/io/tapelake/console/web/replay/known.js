import { url } from "../lib/api.js";
import { field, h } from "../lib/dom.js";
import { isoTime, parseTime } from "../lib/format.js";

/** @import { Query } from "../lib/api.js" */

/** The "as known at" control, which takes what `--as-of` takes. */
export class KnownAt {
  /** @param {string | null} asOf */
  constructor(asOf) {
    const hint = "A commit time, a snapshot id or a tag";
    this.input = h("input", {
      name: "as_of",
      size: 32,
      class: "mono",
      placeholder: "now",
      title: hint,
      value: asOf,
    });
    this.field = field("As known at (UTC)", this.input);
  }

  /** A time with no offset is in UTC, as everywhere in the console. */
  get value() {
    const time = parseTime(this.input.value);
    return time === null ? this.input.value.trim() : isoTime(time);
  }
}

/**
 * Says that the page shows the past, with the way back.
 *
 * @param {string | null} asOf
 * @param {Query} now the page's query without it
 */
export function pastNotice(asOf, now) {
  const back = h(
    "a",
    { href: url(location.pathname, { ...now, as_of: null }) },
    "Show what is known now",
  );
  return (
    asOf &&
    h("p", { class: "notice" }, "This is what the lake held at ", h("code", {}, asOf), ". ", back)
  );
}
