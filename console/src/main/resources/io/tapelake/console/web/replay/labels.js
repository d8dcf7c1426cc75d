import { token } from "../lib/dom.js";
import { nearest } from "./acts.js";

/** @import { Palette, Sheet } from "./marks.js" */
/** @import { Scene } from "./series.js" */

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */

const HEIGHT = 22;
const PADDING = 7;
const MARK = 11;

/**
 * Writes the story beside its marks. A label that finds no room keeps only its number.
 *
 * @param {Sheet} sheet
 * @param {Scene} scene
 * @param {Palette} colours
 */
export function drawLabels(sheet, { labels, marks, spans }, colours) {
  const { pen, x, y } = sheet;
  pen.font = `600 12px ${token("--sans")}`;
  pen.textBaseline = "middle";
  pen.globalAlpha = 1;
  /** @type {Box[]} */
  const busy = [
    ...marks
      .filter((mark) => mark.act.involved)
      .map((mark) => ({
        left: x(mark.x) - MARK,
        top: y(mark.price) - MARK,
        width: 2 * MARK,
        height: 2 * MARK,
      })),
    ...spans
      .filter((span) => span.act.involved)
      .map((span) => ({
        left: x(span.x),
        top: y(span.price) - 3,
        width: x(span.end) - x(span.x),
        height: 6,
      })),
  ];
  // A sample of a crowd is enough to steer clear of it.
  const sparse = busy.filter((_, i) => i % Math.ceil(busy.length / 300) === 0);

  /** @type {Box[]} */
  const taken = [];
  const isFill = (/** @type {typeof labels[0]} */ label) => Number(label.act.event_type === "FILL");
  const placed = labels
    .toSorted((one, other) => isFill(other) - isFill(one))
    .flatMap((label) => {
      const anchor = { x: x(label.x), y: y(label.price) };
      const badge = label.number ? HEIGHT : 0;
      const full = label.text.charAt(0).toUpperCase() + label.text.slice(1);
      const roomy = place(
        sheet,
        anchor,
        badge + pen.measureText(full).width + 2 * PADDING,
        taken,
        sparse,
      );
      const box = roomy ?? (badge ? place(sheet, anchor, badge, taken, sparse) : undefined);
      if (box) {
        taken.push(box);
      }
      return box ? [{ label, anchor, box, badge, text: roomy ? full : "" }] : [];
    });

  pen.strokeStyle = colours.text;
  pen.lineWidth = 1;
  for (const { anchor, box } of placed) {
    const end = closest(box, anchor);
    const share = MARK / Math.max(MARK, Math.hypot(end.x - anchor.x, end.y - anchor.y));
    pen.beginPath();
    pen.moveTo(anchor.x + (end.x - anchor.x) * share, anchor.y + (end.y - anchor.y) * share);
    pen.lineTo(end.x, end.y);
    pen.stroke();
  }
  for (const { label, box, badge, text } of placed) {
    const [left, top] = [Math.round(box.left) + 0.5, Math.round(box.top) + 0.5];
    pen.beginPath();
    pen.roundRect(left, top, Math.round(box.width), HEIGHT, 3);
    pen.fillStyle = colours.surface;
    pen.fill();
    pen.stroke();
    pen.fillStyle = colours.text;
    pen.fillRect(left, top, badge, HEIGHT);
    pen.textAlign = "left";
    pen.fillText(text, left + badge + PADDING, top + HEIGHT / 2 + 0.5);
    pen.fillStyle = colours.surface;
    pen.textAlign = "center";
    pen.fillText(badge ? String(label.number) : "", left + badge / 2, top + HEIGHT / 2 + 0.5);
  }
}

/**
 * The nearest place that covers no other label, and as little else as it can.
 *
 * @param {Sheet} sheet
 * @param {{ x: number, y: number }} anchor
 * @param {number} width
 * @param {Box[]} taken
 * @param {Box[]} busy
 */
function place(sheet, anchor, width, taken, busy) {
  /** @type {Box[]} */
  const boxes = [];
  for (let top = 3; top + HEIGHT < sheet.height; top += 7) {
    for (const shift of [-width / 2, -HEIGHT / 2, HEIGHT / 2 - width, 20, -20 - width]) {
      const left = Math.max(3, Math.min(sheet.width - width - 3, anchor.x + shift));
      boxes.push({ left, top, width, height: HEIGHT });
    }
  }
  return nearest(boxes, (box) => {
    const end = closest(box, anchor);
    const apart = Math.hypot(end.x - anchor.x, end.y - anchor.y);
    const leader = {
      left: Math.min(end.x, anchor.x),
      top: Math.min(end.y, anchor.y),
      width: Math.abs(end.x - anchor.x),
      height: Math.abs(end.y - anchor.y),
    };
    if (width > sheet.width || taken.some((other) => overlap(box, other, 4))) {
      return Infinity;
    }
    const covered = busy.filter((other) => overlap(box, other, 2)).length;
    const crossed = taken.filter((other) => overlap(leader, other, 0)).length;
    return Math.abs(apart - 28) + leader.width + 120 * Math.sqrt(covered) + 80 * crossed;
  });
}

/**
 * @param {Box} box
 * @param {{ x: number, y: number }} point
 */
function closest(box, point) {
  return {
    x: Math.max(box.left, Math.min(box.left + box.width, point.x)),
    y: Math.max(box.top, Math.min(box.top + box.height, point.y)),
  };
}

/**
 * @param {Box} one
 * @param {Box} other
 * @param {number} gap
 */
function overlap(one, other, gap) {
  return (
    one.left < other.left + other.width + gap &&
    other.left < one.left + one.width + gap &&
    one.top < other.top + other.height + gap &&
    other.top < one.top + one.height + gap
  );
}
