import { h } from "../lib/dom.js";
import { drawMark, palette } from "./marks.js";
import { hatching } from "./panels.js";

/** @import { Act } from "./types.js" */

const WIDTH = 22;
const HEIGHT = 18;

/**
 * What the chart's shapes mean, less those that it does not use.
 *
 * @param {Act[]} acts
 * @param {string} whose such as "Owner's"
 */
export function legend(acts, whose) {
  const colours = palette();
  /** @type {(text: string, draw: (pen: CanvasRenderingContext2D) => void) => HTMLElement} */
  const entry = (text, draw) => {
    const canvas = h("canvas", {
      width: WIDTH * devicePixelRatio,
      height: HEIGHT * devicePixelRatio,
    });
    const pen = canvas.getContext("2d");
    if (pen) {
      pen.scale(devicePixelRatio, devicePixelRatio);
      draw(pen);
    }
    return h("span", {}, canvas, text);
  };
  /** @type {(text: string, kind: Partial<Act>) => HTMLElement | false} */
  const mark = (text, kind) => {
    const like = { event_type: "NEW", side: null, own: true, busted: false, ...kind };
    const wanted = Object.entries(kind);
    const isUsed = acts.some((act) =>
      wanted.every(([key, value]) => Reflect.get(act, key) === value),
    );
    return isUsed && entry(text, (pen) => drawMark(pen, like, WIDTH / 2, HEIGHT / 2, 0.7, colours));
  };
  /** @type {(text: string, style: string | CanvasPattern, width: number, dash?: number[]) => HTMLElement} */
  const line = (text, style, width, dash = []) =>
    entry(text, (pen) => {
      [pen.strokeStyle, pen.lineWidth] = [style, width];
      pen.setLineDash(dash);
      pen.stroke(new Path2D(`M1 ${HEIGHT / 2}H${WIDTH - 2}`));
    });
  return h(
    "div",
    { class: "legend" },
    mark("Buy order", { event_type: "NEW", side: "BUY" }),
    mark("Sell order", { event_type: "NEW", side: "SELL" }),
    line("Resting", colours.own, 5),
    mark("Change", { event_type: "REPLACE" }),
    mark("Cancel", { event_type: "CANCEL" }),
    mark("Bought", { event_type: "FILL", side: "BUY" }),
    mark("Sold", { event_type: "FILL", side: "SELL" }),
    mark("Busted", { event_type: "FILL", busted: true }),
    mark("Another party", { own: false, involved: true }),
    acts.some((act) => !act.involved) && h("span", {}, "Faint: not in the alert"),
    line("Best bid", colours.BUY, 1.5),
    line("Best offer", colours.SELL, 1.5, [5, 3]),
    line("Market's size", `${colours.BUY}33`, 12),
    line(`${whose} size`, hatching(colours), 12),
  );
}
