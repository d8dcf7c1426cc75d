import { token } from "../lib/dom.js";

/** @import { Act } from "./types.js" */
/** @import { Scene } from "./series.js" */

/**
 * A canvas in CSS pixels, with the way from a scene's numbers to them.
 *
 * @typedef {object} Sheet
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width
 * @property {number} height
 * @property {(seconds: number) => number} x
 * @property {(price: number) => number} y
 */

/** @typedef {Pick<Act, "event_type" | "side" | "own" | "busted">} Kind */

const FAINT = 0.3;
const FEW_MARKS = 60;

export function palette() {
  return {
    BUY: token("--buy"),
    SELL: token("--sell"),
    own: token("--own"),
    text: token("--text"),
    muted: token("--muted"),
    grid: token("--grid"),
    surface: token("--surface"),
  };
}

/** @typedef {ReturnType<typeof palette>} Palette */

/**
 * Shades each price by the size that all traders showed there.
 *
 * @param {Sheet} sheet
 * @param {Scene} scene
 * @param {Palette} colours
 */
export function drawDepth({ pen, x, y }, { market, prices, length }, colours) {
  const isShown = (/** @type {number} */ price) => price >= prices[0] && price <= prices[1];
  const levels = market
    .flatMap((book) => [...book.BUY, ...book.SELL])
    .filter(([price]) => isShown(price));
  const most = levels.reduce((largest, [, quantity]) => Math.max(largest, quantity), 0);
  const thickness = room(
    levels.map(([price]) => y(price)),
    14,
  );
  market.forEach((book, i) => {
    const [left, right] = [Math.round(x(book.x)), Math.round(x(market[i + 1]?.x ?? length))];
    for (const side of /** @type {const} */ (["BUY", "SELL"])) {
      pen.fillStyle = colours[side];
      for (const [price, quantity] of right > left ? book[side] : []) {
        pen.globalAlpha = 0.03 + 0.27 * Math.sqrt(Math.min(1, quantity / most));
        pen.fillRect(left, y(price) - thickness / 2, right - left, thickness);
      }
    }
  });
}

/**
 * Draws each order as a bar for as long as it rested, and a mark for each of its events.
 *
 * @param {Sheet} sheet
 * @param {Scene} scene
 * @param {Palette} colours
 */
export function drawOrders({ pen, x, y }, { spans, marks }, colours) {
  const scale = marks.filter((mark) => mark.act.involved).length > FEW_MARKS ? 0.6 : 1;
  const most = spans.reduce((largest, span) => Math.max(largest, span.quantity), 0);
  const thickest = room(
    spans.map((span) => y(span.price)),
    10,
  );
  for (const span of spans) {
    const thickness = Math.max(1, thickest * (0.2 + (0.8 * span.quantity) / most));
    pen.globalAlpha = span.act.involved ? 0.75 : FAINT;
    pen.fillStyle = span.act.own ? colours.own : colours.muted;
    pen.fillRect(x(span.x), y(span.price) - thickness / 2, x(span.end) - x(span.x), thickness);
  }

  const rank = (/** @type {Act} */ act) =>
    Number(act.involved) * 4 + (act.event_type === "FILL" ? 2 + Number(act.side === "BUY") : 0);
  const drawn = new Set();
  const placeOf = (/** @type {Scene["marks"][0]} */ mark) =>
    `${x(mark.x) >> 1} ${y(mark.price) >> 1}`;
  const fills = marks.filter(({ act }) => act.event_type === "FILL" && act.involved);
  const traded = new Set(fills.map(placeOf));
  const sold = new Set(fills.filter(({ act }) => act.side === "SELL").map(placeOf));
  for (const at of marks.toSorted((one, other) => rank(one.act) - rank(other.act))) {
    const [{ act }, place] = [at, placeOf(at)];
    const isFill = act.event_type === "FILL";
    // Thousands of events can fall on the same few pixels.
    const key = [place, act.event_type, act.side, act.own, act.involved, act.busted].join();
    if (!drawn.has(key) && (isFill || !traded.has(place))) {
      drawn.add(key);
      // Both sides of one trade show as a circle inside a diamond.
      const isInside = isFill && act.side === "BUY" && sold.has(place);
      const size = (isFill ? Math.max(scale, 0.8) : scale) * (isInside ? 0.6 : 1);
      pen.globalAlpha = act.involved ? 1 : FAINT;
      drawMark(pen, act, x(at.x), y(at.price), act.involved ? size : 0.6, colours);
    }
  }
}

/**
 * How thick bars at these heights can be without touching.
 *
 * @param {number[]} heights
 * @param {number} most
 */
function room(heights, most) {
  const rows = [...new Set(heights)].sort((one, other) => one - other);
  return Math.max(
    1,
    rows.reduce((least, row, i) => Math.min(least, row - (rows[i - 1] ?? -Infinity) - 1), most),
  );
}

/**
 * Each kind has its own shape, and another party's is hollow, so colour is never needed.
 *
 * @param {CanvasRenderingContext2D} pen
 * @param {Kind} kind
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 * @param {Palette} colours
 */
export function drawMark(pen, { event_type, side, own, busted }, x, y, scale, colours) {
  const sells = side === "SELL";
  /** @type {Record<string, string>} */
  const outlines = {
    NEW: sells ? "M-8 -6H8L0 8Z" : "M-8 6H8L0 -8Z",
    REPLACE: "M-3 -3H3V3H-3Z",
    FILL: sells ? "M0 -10L10 0L0 10L-10 0Z" : "M-7 0A7 7 0 1 0 7 0A7 7 0 1 0 -7 0Z",
    CANCEL: "M-6 -6L6 6M6 -6L-6 6",
  };
  const shape = new Path2D(outlines[event_type]);
  const colour =
    event_type === "FILL" ? colours[sells ? "SELL" : "BUY"] : own ? colours.own : colours.muted;
  /** @type {(path: Path2D, style: string, width: number) => void} */
  const stroke = (path, style, width) => {
    [pen.strokeStyle, pen.lineWidth] = [style, width];
    pen.stroke(path);
  };
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  pen.lineJoin = "round";
  pen.lineCap = "round";
  if (event_type === "CANCEL") {
    stroke(shape, colours.surface, scale < 1 ? 3 : 5.5);
    stroke(shape, own ? colours.text : colours.muted, own ? 2.5 : 1.25);
  } else {
    stroke(shape, colours.surface, scale < 1 ? 2 : 4);
    pen.fillStyle = own && !busted ? colour : colours.surface;
    pen.fill(shape);
    stroke(shape, own && event_type === "FILL" ? colours.text : colour, 1.5);
  }
  if (busted) {
    stroke(new Path2D("M-11 11L11 -11"), colours.text, 2.5);
  }
  pen.restore();
}
