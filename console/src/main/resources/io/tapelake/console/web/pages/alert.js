import { get, url } from "../lib/api.js";
import { badge, fill, h, panel } from "../lib/dom.js";
import { dayAndClock, duration, number, words } from "../lib/format.js";
import { empty, load, loading } from "../lib/states.js";
import { table } from "../lib/table.js";
import { casework } from "../replay/casework.js";
import { eventTable } from "../replay/events.js";
import { PATTERNS, reasons } from "../replay/reasons.js";
import { stage } from "../replay/stage.js";

/** @import { Page } from "../lib/router.js" */
/** @import { Player } from "../replay/player.js" */
/** @import { Activity, Alert } from "../replay/types.js" */

/** @typedef {Pick<Alert, "alert_id" | "rule" | "symbol" | "status" | "start_ns" | "summary" | "score">} Earlier */

const RULES_OF_PACE = ["quote_stuffing", "cancel_burst", "order_to_trade"];
const MOST_SENTENCES_AS_SUMMARY = 4;

/** @param {Page} page */
export async function show(page) {
  const { root, id, signal } = page;
  const path = `/v1/alerts/${encodeURIComponent(id)}`;
  fill(root, loading());
  /** @type {Promise<Activity> | null} */
  let early = get(`${path}/story`, {}, signal);
  // If there is no such alert, the next request says so.
  early.catch(() => null);
  /** @type {Alert} */
  const alert = await get(path, {}, signal);
  const title = `${words(alert.rule)} by ${alert.owner} in ${alert.symbol}`;
  document.title = `${title} · Tapelake`;

  const state = h("span", { class: "case-state" });
  const summary = h("p", { class: "summary" }, alert.summary || PATTERNS.get(alert.rule));
  const explore = h(
    "a",
    { href: url("/explorer", { symbol: alert.symbol, at: alert.start_ns }) },
    "Open in the explorer",
  );
  const scene = h("div", { class: "stage-room stack" });
  const [told, events, earlier] = [h("div"), h("div"), h("div", { class: "scroll" })];
  fill(
    root,
    h(
      "header",
      { class: "alert-head" },
      heading(alert, title, state),
      h("div", { class: "lead" }, summary, explore),
    ),
    alert.status === "SUPERSEDED" &&
      h(
        "p",
        { class: "notice" },
        "This alert no longer stands: a bust, a correction or a later run of the rules undid it.",
      ),
    scene,
    h(
      "div",
      { class: "thirds" },
      panel(
        "What happened",
        told,
        h(
          "p",
          { class: "muted pad" },
          h("b", {}, `${words(alert.rule)}: `),
          PATTERNS.get(alert.rule),
        ),
      ),
      panel("Why it was raised", reasons(alert)),
      panel("Case and evidence", casework(page, state)),
    ),
    panel("Events and original messages", events),
    panel(`Earlier alerts of ${alert.owner}`, earlier),
  );

  await load(scene, async () => {
    const story = early ?? get(`${path}/story`, {}, signal);
    early = null;
    const activity = await story;
    const { root: stageRoot, player } = await stage(page, {
      symbol: alert.symbol,
      asOf: null,
      activity,
      who: alert.owner,
      whose: "Owner's",
      showsRate: RULES_OF_PACE.includes(alert.rule),
      closeNs: alert.reference_data.close_ns ? BigInt(alert.reference_data.close_ns) : null,
      kept: {},
    });
    const sentences = activity.story.map((sentence) => sentence.text);
    if (!alert.summary && sentences.length > 0 && sentences.length <= MOST_SENTENCES_AS_SUMMARY) {
      fill(summary, sentences.join(" "));
    }
    fill(told, storyList(alert, activity, player));
    fill(
      events,
      eventTable(
        activity.events.filter((act) => act.involved),
        player,
      ),
    );
    return [...activity.caveats.map((caveat) => h("p", { class: "notice" }, caveat)), stageRoot];
  });
  await load(earlier, async () => earlierTable(await get(`${path}/earlier`, {}, signal)));
}

/**
 * @param {Alert} alert
 * @param {string} title
 * @param {HTMLElement} state
 */
function heading(alert, title, state) {
  const facts = [
    `${dayAndClock(alert.start_ns)} UTC, for ${duration(BigInt(alert.end_ns) - BigInt(alert.start_ns))}`,
    alert.occurrences > 1 && `${alert.occurrences} times`,
    alert.desk && `desk ${alert.desk}`,
    alert.counterparties.length > 0 && `with ${alert.counterparties.join(", ")}`,
  ];
  return h(
    "div",
    { class: "row" },
    h(
      "span",
      { class: "alert-score", title: "Score, from 0 to 100" },
      h("small", {}, "Score "),
      alert.score,
    ),
    h("h1", {}, title),
    alert.status === "SUPERSEDED" && badge("Superseded", "warn"),
    state,
    h("span", { class: "muted push" }, facts.filter(Boolean).join(" · ")),
    h("code", { class: "muted" }, alert.alert_id),
  );
}

/**
 * @param {Alert} alert
 * @param {Activity} activity
 * @param {Player} player
 */
function storyList(alert, { story, events }, player) {
  const items = story.map((sentence, i) => {
    const act = events[sentence.event];
    const since = BigInt(sentence.from_ns) - BigInt(alert.start_ns);
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", title: "Show the book then", onclick: () => act && player.showAct(act) },
        h("b", {}, i + 1),
        h(
          "span",
          { class: "muted" },
          since === 0n ? "start" : `${since > 0n ? "+" : ""}${duration(since)}`,
        ),
        h("span", {}, sentence.text),
      ),
    );
  });
  return items.length > 0
    ? h("ol", { class: "story" }, items)
    : empty("None of its order events can be shown");
}

/** @param {{ alerts: Earlier[], total: string }} found */
function earlierTable({ alerts, total }) {
  if (alerts.length === 0) {
    return empty("No earlier alerts", "Only those of the desks that you may see are counted.");
  }
  const link = (/** @type {Earlier} */ each) => `/alerts/${encodeURIComponent(each.alert_id)}`;
  return [
    table(
      [
        { title: "Start (UTC)", class: "mono", cell: (each) => dayAndClock(each.start_ns) },
        { title: "Score", class: "num", cell: (each) => each.score },
        { title: "Rule", cell: (each) => h("a", { href: link(each) }, words(each.rule)) },
        { title: "Symbol", cell: (each) => each.symbol },
        {
          title: "Summary",
          class: "wide",
          cell: (each) => [each.status === "SUPERSEDED" && badge("Superseded"), " ", each.summary],
        },
      ],
      alerts,
    ),
    Number(total) > alerts.length &&
      h("p", { class: "muted pad" }, `The latest ${alerts.length} of ${number(total)}.`),
  ];
}
