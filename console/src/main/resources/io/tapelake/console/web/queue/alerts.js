// What the queue knows of alerts, apart from how it draws them.

/**
 * @typedef {object} LiveAlert
 * @property {string} alert_id
 * @property {number} version
 * @property {"OPEN" | "SUPERSEDED"} status
 * @property {number} score
 * @property {string} rule
 * @property {string | null} owner
 * @property {string | null} desk
 * @property {string} symbol
 * @property {string} trading_date
 * @property {string} start_ns
 * @property {string | null} summary
 */

/**
 * @typedef {object} CaseState
 * @property {"NEW" | "OPEN" | "ESCALATED" | "CLOSED" | "SUPERSEDED"} state
 * @property {string | null} case_id
 * @property {string | null} assignee
 * @property {number | null} case_step
 */

/** @typedef {LiveAlert & CaseState} QueuedAlert */
/** @typedef {{ alerts: QueuedAlert[], next: string | null }} AlertPage */
/** @typedef {Record<"state" | "rule" | "owner" | "symbol" | "date" | "assignee", string>} Filter */

/**
 * The order of the API: falling score, then start, then id.
 *
 * @param {LiveAlert} a
 * @param {LiveAlert} b
 */
export function rank(a, b) {
  const later = BigInt(a.start_ns) - BigInt(b.start_ns);
  return b.score - a.score || Number(later) || (a.alert_id < b.alert_id ? -1 : 1);
}

/**
 * An alert that has just been raised, and so has no case.
 *
 * @param {LiveAlert} alert
 * @returns {QueuedAlert}
 */
export function raised(alert) {
  return { ...alert, state: "NEW", case_id: null, assignee: null, case_step: null };
}

/**
 * Whether a newly raised alert passes a filter.
 *
 * @param {LiveAlert} alert
 * @param {Filter} filter
 */
export function passes(alert, filter) {
  const pairs = [
    [filter.rule, alert.rule],
    [filter.owner, alert.owner],
    [filter.symbol, alert.symbol],
    [filter.date, alert.trading_date],
    [filter.assignee, null],
  ];
  const isWanted = !filter.state || filter.state.split(",").includes("NEW");
  return isWanted && pairs.every(([wanted, value]) => !wanted || wanted === value);
}

/**
 * A page, with those of the new alerts that rank within it and that the table does not yet hold.
 *
 * @param {AlertPage} page
 * @param {boolean} isFirst
 * @param {QueuedAlert[]} arrivals
 */
export function merged(page, isFirst, arrivals) {
  const first = page.alerts[0];
  const last = page.alerts.at(-1);
  const listed = new Set(page.alerts.map((alert) => alert.alert_id));
  const missing = arrivals
    .filter((alert) => !listed.has(alert.alert_id))
    .filter((alert) => isFirst || (first && rank(first, alert) < 0))
    .filter((alert) => !page.next || (last && rank(alert, last) < 0));
  return [...page.alerts, ...missing].sort(rank);
}
