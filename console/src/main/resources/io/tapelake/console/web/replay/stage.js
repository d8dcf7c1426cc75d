import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { parseTime } from "../lib/format.js";
import { keepInUrl } from "../lib/router.js";
import { failure } from "../lib/states.js";
import { nearest } from "./acts.js";
import { Chart } from "./chart.js";
import { clamp, within } from "./exact.js";
import { ladder } from "./ladder.js";
import { legend } from "./legend.js";
import { Player } from "./player.js";
import { ALL } from "./reel.js";
import { totals } from "./series.js";
import { transport } from "./transport.js";

/** @import { Query } from "../lib/api.js" */
/** @import { Page } from "../lib/router.js" */
/** @import { Activity, Stretch, VenueDepth } from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {string} symbol
 * @property {string | null} asOf
 * @property {Activity} activity
 * @property {string} who whose orders these are
 * @property {string} whose the same for a narrow column, such as "Owner's"
 * @property {boolean} showsRate
 * @property {bigint | null} closeNs
 * @property {Query} kept what the address holds besides the position
 */

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;
const LEAST_REST_NS = 200_000;

/**
 * A time in an address, as nanoseconds or ISO 8601.
 *
 * @param {URLSearchParams} query
 * @param {string} name
 */
export function timeIn(query, name) {
  const text = query.get(name) ?? "";
  return /^\d{1,19}$/.test(text) ? BigInt(text) : parseTime(text);
}

/**
 * The chart, the ladder and the controls, which keep their position in the address.
 *
 * @param {Page} page
 * @param {Setting} setting
 */
export async function stage({ query, signal }, setting) {
  const { symbol, asOf, activity, who, whose, showsRate, closeNs } = setting;
  const bounds = { from: BigInt(activity.from_ns), to: BigInt(activity.to_ns) };
  const focus = { from: BigInt(activity.focus_from_ns), to: BigInt(activity.focus_to_ns) };
  const asked = {
    from: clamp(timeIn(query, "from") ?? focus.from, bounds),
    to: clamp(timeIn(query, "to") ?? focus.to, bounds),
  };
  let view = asked.from < asked.to ? asked : focus;
  const isFocus = () => view.from === focus.from && view.to === focus.to;

  /** @type {(stretch: Stretch) => Promise<{ venues: VenueDepth[] }>} */
  const depth = (stretch) =>
    get("/v1/depth", { symbol, as_of: asOf, ...stretch, depth: 50 }, signal);
  const first = await depth(view);
  const venues = first.venues.map((each) => each.venue);
  const opening = telling(activity, focus);
  const venue = [query.get("venue"), opening?.venue].find((name) => name && venues.includes(name));
  const subject = { symbol, asOf, bounds, venues, acts: activity.events };
  const player = new Player(subject, venue ?? venues[0] ?? null, signal);

  const problem = h("div");
  let turn = 0;
  /** @param {Stretch} wanted */
  const zoom = async (wanted) => {
    const mine = ++turn;
    chart.root.setAttribute("aria-busy", "true");
    try {
      const { venues: depths } = await depth(wanted);
      if (mine === turn) {
        view = wanted;
        fill(problem);
        chart.draw(view, depths);
        controls.update();
        follow();
      }
    } catch (error) {
      fill(
        problem,
        failure(error, () => zoom(wanted)),
      );
    }
    chart.root.setAttribute("aria-busy", String(mine !== turn));
  };
  const widen = () => {
    const half = (view.to - view.from) / 2n + 1n;
    return zoom({ from: clamp(view.from - half, bounds), to: clamp(view.to + half, bounds) });
  };
  const onSeek = (/** @type {bigint} */ ns) => {
    player.pause();
    player.seek(ns);
  };
  const chart = new Chart(
    {
      activity,
      who,
      showsRate,
      closeNs,
      onSeek,
      onAct: (act) => player.showAct(act),
      onZoom: zoom,
    },
    signal,
  );
  const controls = transport(player, () => view, signal);
  const out = h("button", { type: "button", onclick: widen }, "Zoom out");
  const reset = h("button", { type: "button", onclick: () => zoom(focus) }, "Reset");
  controls.buttons.append(
    h("span", { class: "muted push zoom-hint" }, "Drag on the chart to zoom"),
    out,
    reset,
  );

  let timer = 0;
  const follow = () => {
    const { ns, step } = player.position;
    chart.point(ns);
    out.disabled = view.from === bounds.from && view.to === bounds.to;
    reset.disabled = isFocus();
    const place = { venue: player.venue, at: ns, step: step === ALL ? null : step };
    clearTimeout(timer);
    timer = setTimeout(
      () => keepInUrl({ ...setting.kept, ...(isFocus() ? {} : view), ...place }),
      ADDRESS_DELAY_MS,
    );
  };
  player.addEventListener("change", follow);
  signal.addEventListener("abort", () => clearTimeout(timer));

  const inView = activity.events.filter((act) => within(BigInt(act.ts_ns), focus));
  const root = h(
    "div",
    { class: "stage" },
    h("section", { class: "panel" }, legend(inView, whose), problem, chart.root, controls.root),
    ladder(player, whose),
  );
  chart.draw(view, first.venues);
  const at = timeIn(query, "at");
  if (at !== null) {
    player.seek(at, Math.min(ALL, Number(/^\d+$/.exec(query.get("step") ?? "")?.[0] ?? ALL)));
  } else if (opening) {
    player.showAct(opening);
  } else {
    player.seek(view.from);
  }
  return { root, player };
}

/**
 * The event after which the owner showed most in the episode, or else its first.
 *
 * @param {Activity} activity
 * @param {Stretch} focus
 */
function telling({ events, spans }, focus) {
  const isTold = (/** @type {Activity["events"][0]} */ act) =>
    act.own && act.involved && within(BigInt(act.ts_ns), focus);
  const time = (/** @type {string} */ ns) => Number(BigInt(ns) - focus.from);
  const resting = spans.flatMap(({ event, to_ns, quantity }) => {
    const act = events[event];
    return act && isTold(act)
      ? [{ act, end: to_ns ? time(to_ns) : Infinity, size: Number(quantity) }]
      : [];
  });
  // An order that trades at once is never seen in the book.
  const lasting = resting.filter(({ act, end }) => end - time(act.ts_ns) > LEAST_REST_NS);
  const [times, sizes] = totals(
    lasting.flatMap(({ act, end, size }) => [
      [time(act.ts_ns), size],
      [end, -size],
    ]),
    Number(focus.to - focus.from),
  );
  const shown = new Map(times.map((x, i) => [x, sizes[i] ?? 0]));
  const peak = nearest(lasting, ({ act }) => -(shown.get(time(act.ts_ns)) ?? 0));
  return peak?.act ?? events.find(isTold);
}
