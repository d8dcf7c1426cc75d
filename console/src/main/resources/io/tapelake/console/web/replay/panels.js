import { uPlot } from "../lib/chart.js";
import { drawLabels } from "./labels.js";
import { drawDepth, drawOrders } from "./marks.js";
import { best, totals } from "./series.js";

/** @import { Palette, Sheet } from "./marks.js" */
/** @import { Range, Scene } from "./series.js" */
/** @import { Side } from "./types.js" */

/**
 * One strip of the chart.
 *
 * @typedef {object} Panel
 * @property {string} title
 * @property {number} height
 * @property {Range} range
 * @property {number[]} [ticks] if they are not to be chosen by the range
 * @property {(value: number) => string} tick
 * @property {{ points: [number[], (number | null)[]], style: object }[]} lines
 * @property {(sheet: Sheet) => void} [under]
 * @property {(sheet: Sheet) => void} [over]
 */

const SIDES = /** @type {const} */ (["BUY", "SELL"]);
const RATE_BARS = 120;
const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const steps = uPlot.paths.stepped?.({ align: 1 });

/**
 * @param {Scene} scene
 * @param {Palette} colours
 * @returns {Panel}
 */
export function pricePanel(scene, colours) {
  const [low, high] = scene.prices;
  const decimals = Math.min(8, Math.max(2, Math.ceil(-Math.log10((high - low) / 4))));
  return {
    title: "Price",
    height: 264,
    range: scene.prices,
    tick: (price) =>
      Math.abs(price - Number(price.toFixed(decimals))) < 1e-9 ? price.toFixed(decimals) : "",
    lines: SIDES.map((side) => ({
      points: ofMarket(scene, (book) => best(book, side)),
      style: {
        paths: steps,
        stroke: colours[side],
        width: 1.5,
        dash: side === "SELL" ? [5, 3] : [],
      },
    })),
    under: (sheet) => drawDepth(sheet, scene, colours),
    over: (sheet) => {
      drawOrders(sheet, scene, colours);
      drawLabels(sheet, scene, colours);
    },
  };
}

/**
 * @param {Scene} scene
 * @param {Palette} colours
 * @returns {Panel}
 */
export function depthPanel(scene, colours) {
  const isShown = (/** @type {number} */ price) =>
    price >= scene.prices[0] && price <= scene.prices[1];
  const sign = (/** @type {Side} */ side) => (side === "SELL" ? 1 : -1);
  const everyone = SIDES.map((side) => ({
    points: ofMarket(scene, (book) =>
      [...book[side]].reduce(
        (sum, [price, size]) => sum + (isShown(price) ? sign(side) * size : 0),
        0,
      ),
    ),
    style: { paths: steps, stroke: colours[side], fill: `${colours[side]}26`, width: 1 },
  }));
  const own = SIDES.map((side) => ({
    points: totals(
      scene.spans
        .filter(({ act, price }) => act.own && act.side === side && isShown(price))
        .flatMap(({ x, end, quantity }) => [
          [x, sign(side) * quantity],
          [end, -sign(side) * quantity],
        ]),
      scene.length,
    ),
    style: { paths: steps, stroke: colours.own, fill: hatching(colours), width: 1 },
  }));
  return aboutZero(
    "Size shown at those prices: offers above the line, bids below",
    100,
    [...everyone, ...own],
    (size) => whole.format(Math.abs(size)),
  );
}

/**
 * @param {Scene} scene
 * @param {Palette} colours
 * @param {string} who
 * @returns {Panel}
 */
export function positionPanel({ marks, length }, colours, who) {
  const points = totals(
    marks
      .filter(({ act }) => act.own && act.event_type === "FILL" && act.side && !act.busted)
      .map(({ act, x }) => [x, (act.side === "BUY" ? 1 : -1) * Number(act.quantity)]),
    length,
  );
  const style = { paths: steps, stroke: colours.own, fill: `${colours.own}26`, width: 1.5 };
  return aboutZero(`Bought less sold by ${who}`, 56, [{ points, style }], whole.format);
}

/**
 * @param {Scene} scene
 * @param {Palette} colours
 * @param {string} who
 * @returns {Panel}
 */
export function ratePanel({ marks, length }, colours, who) {
  const width = length / RATE_BARS;
  const times = Array.from({ length: RATE_BARS + 1 }, (_, i) => i * width);
  const rates = times.map(() => 0);
  for (const { act, x } of marks) {
    const bar = Math.floor(x / width);
    rates[bar] = (rates[bar] ?? 0) + (act.own && act.event_type !== "FILL" ? 1 / width : 0);
  }
  const style = { paths: steps, fill: `${colours.own}aa`, width: 0 };
  const title = `Orders, changes and cancels a second by ${who}`;
  return aboutZero(title, 56, [{ points: [times, rates], style }], (rate) =>
    whole.format(Number(rate.toPrecision(3))),
  );
}

/**
 * Stripes, which mark the owner's size wherever it is shown.
 *
 * @param {Palette} colours
 */
export function hatching(colours) {
  const side = Math.round(6 * devicePixelRatio);
  const pen = new OffscreenCanvas(side, side).getContext("2d");
  if (!pen) {
    return colours.own;
  }
  pen.scale(side / 6, side / 6);
  pen.fillStyle = `${colours.own}55`;
  pen.fillRect(0, 0, 6, 6);
  [pen.strokeStyle, pen.lineWidth] = [colours.own, 1.5];
  pen.stroke(new Path2D("M-1 7L7 -1M-1 1L1 -1M5 7L7 5"));
  return pen.createPattern(pen.canvas, "repeat") ?? colours.own;
}

/**
 * @param {string} title
 * @param {number} height
 * @param {Panel["lines"]} lines
 * @param {Panel["tick"]} tick
 * @returns {Panel}
 */
function aboutZero(title, height, lines, tick) {
  const values = lines.flatMap(({ points }) => points[1]).map((value) => value ?? 0);
  const low = values.reduce((one, other) => Math.min(one, other), 0);
  const high = values.reduce((one, other) => Math.max(one, other), 0);
  const room = (high - low) / 12 || 1;
  // The extremes, unless they would be written over the zero.
  const ticks = [low, 0, high].filter(
    (value, i) => i === 1 || (Math.abs(value) / (14 * room)) * height > 14,
  );
  return { title, height, range: [low - room, high + room], ticks, tick, lines };
}

/**
 * @param {Scene} scene
 * @param {(book: Scene["market"][0]) => number | null} measure
 * @returns {[number[], (number | null)[]]}
 */
function ofMarket({ market, length }, measure) {
  const books = market.filter((book) => book.x < length);
  const values = books.map(measure);
  return [
    [...books.map((book) => book.x), length],
    [...values, values.at(-1) ?? null],
  ];
}
