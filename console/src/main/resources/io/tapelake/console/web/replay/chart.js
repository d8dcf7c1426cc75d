import { uPlot } from "../lib/chart.js";
import { fill, h, token } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { deed, nearest } from "./acts.js";
import { clamp, within } from "./exact.js";
import { palette } from "./marks.js";
import { depthPanel, positionPanel, pricePanel, ratePanel } from "./panels.js";
import { scene, seconds } from "./series.js";

/** @import { Sheet } from "./marks.js" */
/** @import { Panel } from "./panels.js" */
/** @import { Mark } from "./series.js" */
/** @import { Act, Activity, Stretch, VenueDepth } from "./types.js" */

/**
 * @typedef {object} Setting
 * @property {Activity} activity
 * @property {string} who whose orders are drawn solid
 * @property {boolean} showsRate whether the last strip counts messages, and not fills
 * @property {bigint | null} closeNs the market's close, where that matters
 * @property {(ns: bigint) => void} onSeek
 * @property {(act: Act) => void} onAct
 * @property {(view: Stretch) => void} onZoom
 */

const AXIS_WIDTH = 62;
const RIGHT_MARGIN = 14;
const TIME_AXIS_HEIGHT = 24;
const LEAST_DRAG = 6;
const REACH = 12;
const TICKS_NS = [
  ...Array.from({ length: 10 }, (_, power) =>
    [1n, 2n, 5n].map((n) => n * 10n ** BigInt(power)),
  ).flat(),
  ...[10n, 15n, 30n, 60n, 120n, 300n, 600n, 900n, 1800n, 3600n, 7200n, 14400n].map(
    (n) => n * 10n ** 9n,
  ),
];

/** Price, depth and the owner's position or pace, in strips over one axis of time. */
export class Chart {
  root = h("div", { class: "chart", role: "img" });
  /** @type {InstanceType<typeof uPlot>[]} */
  #plots = [];
  /** @type {HTMLElement[]} */
  #heads = [];
  #tip = h("div", { class: "chart-tip", hidden: true });
  #setting;
  /** @type {Stretch} */
  #view = { from: 0n, to: 1n };

  /**
   * @param {Setting} setting
   * @param {AbortSignal} signal
   */
  constructor(setting, signal) {
    this.#setting = setting;
    const told = setting.activity.story.map((sentence) => sentence.text).join(" ");
    this.root.setAttribute("aria-label", `Price and depth over time. ${told}`);
    const fit = () => {
      const width = this.root.clientWidth;
      for (const plot of this.#plots.filter((each) => width > 0 && each.width !== width)) {
        plot.setSize({ width, height: plot.height });
      }
    };
    const watch = new ResizeObserver(() => requestAnimationFrame(fit));
    watch.observe(this.root);
    signal.addEventListener("abort", () => {
      watch.disconnect();
      this.#clear();
    });
  }

  /**
   * @param {Stretch} view
   * @param {VenueDepth[]} venues
   */
  draw(view, venues) {
    const { activity, who, showsRate, closeNs } = this.#setting;
    const shown = scene(activity, venues, view);
    const colours = palette();
    const last = (showsRate ? ratePanel : positionPanel)(shown, colours, who);
    const panels = [pricePanel(shown, colours), depthPanel(shown, colours), last];
    this.#clear();
    this.#view = view;
    for (const panel of panels) {
      const strip = h("div", {}, h("h3", {}, panel.title));
      this.root.append(strip);
      const plot = this.#plot(panel, panel === last, strip);
      const head = h("div", { class: "playhead", hidden: true });
      plot.under.append(head);
      if (closeNs && within(closeNs, view)) {
        const close = h("div", { class: "milestone" }, panel === panels[0] && "Close");
        close.style.left = this.#share(closeNs);
        plot.under.append(close);
      }
      this.#listen(plot, panel === panels[0] ? shown.marks : []);
      this.#plots.push(plot);
      this.#heads.push(head);
    }
  }

  /** @param {bigint} ns */
  point(ns) {
    for (const head of this.#heads) {
      head.hidden = !within(ns, this.#view);
      head.style.left = this.#share(ns);
    }
  }

  /** @param {bigint} ns */
  #share(ns) {
    return `${(100 * seconds(ns, this.#view)) / seconds(this.#view.to, this.#view)}%`;
  }

  #clear() {
    for (const plot of this.#plots) {
      plot.destroy();
    }
    [this.#plots, this.#heads] = [[], []];
    fill(this.root);
  }

  /**
   * @param {Panel} panel
   * @param {boolean} hasTimes
   * @param {HTMLElement} strip
   */
  #plot(panel, hasTimes, strip) {
    const view = this.#view;
    const step = TICKS_NS.find((each) => (view.to - view.from) / each < 8n) ?? 10n ** 14n;
    /** @type {bigint[]} */
    const times = [];
    for (let ns = ((view.from + step - 1n) / step) * step; ns <= view.to; ns += step) {
      times.push(ns);
    }
    const digits = Math.max(0, 10 - String(step).length);
    // A label at the very end would be cut off.
    const hasRoom = (/** @type {bigint} */ ns) => (view.to - ns) * 25n > view.to - view.from;
    const axis = {
      stroke: token("--muted"),
      font: `11px ${token("--sans")}`,
      grid: { stroke: token("--grid"), width: 1 },
      ticks: { show: false },
    };
    /** @type {ConstructorParameters<typeof uPlot>[0]} */
    const options = {
      width: this.root.clientWidth || 800,
      height: panel.height + (hasTimes ? TIME_AXIS_HEIGHT : 0),
      padding: [5, RIGHT_MARGIN, hasTimes ? 0 : 5, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: LEAST_DRAG } },
      scales: { x: { time: false, range: [0, seconds(view.to, view)] }, y: { range: panel.range } },
      axes: [
        {
          ...axis,
          size: hasTimes ? TIME_AXIS_HEIGHT : 0,
          splits: () => times.map((ns) => seconds(ns, view)),
          values: () => times.map((ns) => (hasTimes && hasRoom(ns) ? clock(ns, digits) : "")),
        },
        {
          ...axis,
          size: AXIS_WIDTH,
          ...(panel.ticks ? { splits: () => panel.ticks ?? [], space: 1 } : { space: 30 }),
          values: (/** @type {unknown} */ _, /** @type {number[]} */ ticks) =>
            ticks.map((tick) => panel.tick(tick)),
        },
      ],
      series: [{}, ...panel.lines.map(({ style }) => ({ points: { show: false }, ...style }))],
      hooks: {
        drawAxes: [() => paint(plot, panel.under)],
        draw: [() => paint(plot, panel.over)],
        setSelect: [() => this.#zoom(plot)],
      },
    };
    const plot = new uPlot(options, uPlot.join(panel.lines.map((line) => line.points)), strip);
    return plot;
  }

  /** @param {InstanceType<typeof uPlot>} plot */
  #zoom(plot) {
    const { left, width } = plot.select;
    const [from, to] = [this.#timeAt(plot, left), this.#timeAt(plot, left + width)];
    if (width >= LEAST_DRAG && to > from) {
      this.#setting.onZoom({ from, to });
    }
  }

  /**
   * @param {InstanceType<typeof uPlot>} plot
   * @param {Mark[]} marks
   */
  #listen(plot, marks) {
    /** @param {MouseEvent} event */
    const markAt = ({ offsetX, offsetY }) =>
      nearest(marks, ({ x, price }) => {
        const apart = Math.hypot(
          plot.valToPos(x, "x") - offsetX,
          plot.valToPos(price, "y") - offsetY,
        );
        return apart < REACH ? apart : Infinity;
      });
    plot.over.addEventListener("click", (/** @type {MouseEvent} */ event) => {
      const mark = markAt(event);
      if (mark) {
        this.#setting.onAct(mark.act);
      } else {
        this.#setting.onSeek(this.#timeAt(plot, event.offsetX));
      }
    });
    plot.over.addEventListener("mouseleave", () => (this.#tip.hidden = true));
    plot.over.addEventListener("mousemove", (/** @type {MouseEvent} */ event) => {
      const act = markAt(event)?.act;
      this.#tip.hidden = !act;
      if (act) {
        fill(this.#tip, h("div", { class: "mono" }, clock(act.ts_ns)), `${act.party} ${deed(act)}`);
        const isRight = event.offsetX > plot.over.clientWidth / 2;
        this.#tip.style.translate = isRight ? "calc(-100% - 14px) 14px" : "14px 14px";
        [this.#tip.style.left, this.#tip.style.top] = [`${event.offsetX}px`, `${event.offsetY}px`];
        plot.over.append(this.#tip);
      }
    });
  }

  /**
   * @param {InstanceType<typeof uPlot>} plot
   * @param {number} x
   */
  #timeAt(plot, x) {
    return clamp(this.#view.from + BigInt(Math.round(plot.posToVal(x, "x") * 1e9)), this.#view);
  }
}

/**
 * @param {InstanceType<typeof uPlot>} plot
 * @param {((sheet: Sheet) => void) | undefined} draw
 */
function paint(plot, draw) {
  const { ctx: pen, bbox } = plot;
  const [width, height] = [bbox.width / uPlot.pxRatio, bbox.height / uPlot.pxRatio];
  pen.save();
  pen.translate(bbox.left, bbox.top);
  pen.scale(uPlot.pxRatio, uPlot.pxRatio);
  pen.setLineDash([]);
  pen.clip(new Path2D(`M0 0H${width}V${height}H0Z`));
  draw?.({
    pen,
    width,
    height,
    x: (at) => plot.valToPos(at, "x"),
    y: (price) => plot.valToPos(price, "y"),
  });
  pen.restore();
}
