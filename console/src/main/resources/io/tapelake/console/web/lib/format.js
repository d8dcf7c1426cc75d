// Times are UTC. No nanosecond, id or price passes through a floating-point number here.

const SECOND = 1_000_000_000n;
const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)? ?(Z|[+-]\d\d:\d\d)?$/;

/**
 * Such as `2026-03-02T14:30:00.000000001Z`.
 *
 * @param {bigint | string} nanos since 1970
 */
export function isoTime(nanos) {
  const fraction = ((BigInt(nanos) % SECOND) + SECOND) % SECOND;
  const seconds = new Date(Number((BigInt(nanos) - fraction) / 1_000_000n)).toISOString();
  return `${seconds.slice(0, 19)}.${String(fraction).padStart(9, "0")}Z`;
}

/**
 * Such as `14:30:00.000000001`, cut to this many digits of a second.
 *
 * @param {bigint | string} nanos
 */
export function clock(nanos, digits = 9) {
  return isoTime(nanos).slice(11, digits > 0 ? 20 + digits : 19);
}

/**
 * Such as `2026-03-02 14:30:00.000`.
 *
 * @param {bigint | string} nanos
 */
export function dayAndClock(nanos, digits = 3) {
  return `${isoTime(nanos).slice(0, 10)} ${clock(nanos, digits)}`;
}

/**
 * Nanoseconds since 1970 from ISO 8601, which is UTC if it has no offset. Null if it is no time.
 *
 * @param {string} text
 * @returns {bigint | null}
 */
export function parseTime(text) {
  const [, day, minute, second = "00", fraction = "", offset = "Z"] = ISO.exec(text.trim()) ?? [];
  const local = `${day}T${minute}:${second}`;
  const millis = Date.parse(local + offset);
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(millis) || !new Date(`${local}Z`).toISOString().startsWith(local)) {
    return null;
  }
  return BigInt(millis) * 1_000_000n + BigInt(fraction.padEnd(9, "0"));
}

/**
 * A length of time to about three digits, such as `412 ms`.
 *
 * @param {bigint | string} nanos
 */
export function duration(nanos) {
  /** @type {[string, number][]} */
  const units = [
    ["d", 864e11],
    ["h", 36e11],
    ["min", 6e10],
    ["s", 1e9],
    ["ms", 1e6],
    ["µs", 1e3],
  ];
  const length = Number(nanos);
  const [name, size] = units.find((unit) => Math.abs(length) >= unit[1]) ?? ["ns", 1];
  return `${Number((length / size).toPrecision(3))} ${name}`;
}

/**
 * An exact number with its thousands marked, padded to at least this many decimal places.
 *
 * @param {bigint | string | number | null | undefined} value
 */
export function number(value, places = 0) {
  if (value === null || value === undefined) {
    return "";
  }
  const [whole = "", fraction = ""] = String(value).split(".");
  const padded = fraction.padEnd(places, "0");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",") + (padded ? `.${padded}` : "");
}

/**
 * A code such as `wash_trade` or `SELL_SHORT` as words.
 *
 * @param {string} code
 */
export function words(code) {
  return code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replaceAll("_", " ");
}
