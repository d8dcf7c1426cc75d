import { get } from "../lib/api.js";
import { badge, fill, h, keys } from "../lib/dom.js";
import { number, words } from "../lib/format.js";
import { keepInUrl, navigate } from "../lib/router.js";
import { empty, failure, loading, toast } from "../lib/states.js";
import { follow } from "../lib/stream.js";
import { table } from "../lib/table.js";
import { merged, passes, raised } from "../queue/alerts.js";
import { filterBar, filterOf, queryOf } from "../queue/filters.js";
import { address, COLUMNS } from "../queue/rows.js";
import { assign, decide, help } from "../queue/triage.js";

/** @import { AlertPage, CaseState, LiveAlert, QueuedAlert } from "../queue/alerts.js" */

const PAGE_SIZE = 50;
// An alert is on the stream a commit or two before it is in the table.
const REREAD_MILLIS = 5000;
const KEEP_ARRIVAL_MILLIS = 120_000;

/** @param {import("../lib/router.js").Page} page */
export async function show(page) {
  await new Queue(page).read();
}

class Queue {
  /** @type {AlertPage | null} */
  page = null;
  /** @type {QueuedAlert[]} */
  shown = [];
  /** @type {Map<string, { alert: QueuedAlert, at: number }>} */
  arrivals = new Map();
  arrived = 0;
  reads = 0;
  timer = 0;
  frame = 0;
  list = h("div", { class: "queue-list scroll" });
  problem = h("div");
  preview = h("div", { class: "queue-preview" });
  footer = h("footer", { class: "row" });
  live = h("span", { role: "status" }, badge("Connecting"));
  news = h("span", { class: "muted", role: "status" });

  /** @param {import("../lib/router.js").Page} page */
  constructor({ root, query, signal, me }) {
    this.me = me;
    this.signal = signal;
    this.filter = filterOf(query);
    this.after = query.get("after") ?? "";
    // Going back to the queue restores these.
    /** @type {string[]} */
    this.earlier = history.state?.earlier ?? [];
    /** @type {string | undefined} */
    this.selected = history.state?.selected;

    const filters = filterBar(this.filter, () => {
      this.earlier = [];
      this.turn("");
    });
    const keysButton = h("button", { type: "button", onclick: help }, "Keys ", h("kbd", {}, "?"));
    filters.append(h("div", { class: "row push" }, this.news, this.live, keysButton));
    root.classList.add("queue");
    fill(
      root,
      filters,
      h("section", { class: "panel" }, this.problem, this.list, this.preview, this.footer),
    );
    fill(this.list, loading());
    this.bindKeys(() => filters.querySelector("select")?.focus());
    follow("/v1/stream/alerts", "alert", {
      signal,
      item: (/** @type {LiveAlert} */ alert) => this.arrive(alert),
      state: (isLive) => {
        fill(this.live, isLive ? badge("Live", "info") : badge("Reconnecting", "warn"));
        if (isLive) {
          this.rereadSoon();
        }
      },
    });
  }

  /** @param {() => void} toFilters */
  bindKeys(toFilters) {
    keys(this.signal, {
      j: () => this.move(1),
      ArrowDown: () => this.move(1),
      k: () => this.move(-1),
      ArrowUp: () => this.move(-1),
      Enter: () => this.open(),
      o: () => this.open(),
      a: () => this.act("ASSIGN"),
      e: () => this.act("ESCALATE"),
      c: () => this.act("CLOSE"),
      n: () => this.next(),
      p: () => this.previous(),
      r: () => this.read(),
      "/": toFilters,
      "?": help,
    });
  }

  /** Keeps what is shown until the answer comes, and also if it fails. */
  async read() {
    const turn = ++this.reads;
    try {
      const query = { ...this.filter, after: this.after, limit: PAGE_SIZE };
      /** @type {AlertPage} */
      const page = await get("/v1/alerts", query, this.signal);
      if (turn === this.reads) {
        this.page = page;
        fill(this.problem);
        this.draw();
      }
    } catch (error) {
      if (turn === this.reads) {
        fill(
          this.page ? this.problem : this.list,
          failure(error, () => this.read()),
        );
      }
    }
  }

  rereadSoon() {
    this.timer ||= setTimeout(async () => {
      await this.read();
      this.timer = 0;
      const isBehind = this.shown.length > (this.page?.alerts.length ?? 0);
      if (isBehind && !this.signal.aborted) {
        this.rereadSoon();
      }
    }, REREAD_MILLIS);
  }

  /** @param {LiveAlert} alert */
  arrive(alert) {
    if (alert.version === 1 && passes(alert, this.filter)) {
      this.arrivals.set(alert.alert_id, { alert: raised(alert), at: Date.now() });
      fill(this.news, `${number(++this.arrived)} new`);
      this.frame ||= requestAnimationFrame(() => this.draw());
    }
    this.rereadSoon();
  }

  /** @param {string} after */
  turn(after) {
    this.after = after;
    this.page = null;
    this.shown = [];
    this.arrivals.clear();
    this.select(undefined);
    fill(this.list, loading());
    fill(this.footer);
    this.read();
  }

  next() {
    if (this.page?.next) {
      this.earlier.push(this.after);
      this.turn(this.page.next);
    }
  }

  previous() {
    if (this.after) {
      this.turn(this.earlier.pop() ?? "");
    }
  }

  draw() {
    this.frame = 0;
    if (!this.page || this.signal.aborted) {
      return;
    }
    for (const [id, { at }] of this.arrivals) {
      if (Date.now() - at > KEEP_ARRIVAL_MILLIS) {
        this.arrivals.delete(id);
      }
    }
    const place = this.index();
    const arrivals = [...this.arrivals.values()]
      .map(({ alert }) => alert)
      .filter(({ state }) => state === "NEW");
    this.shown = merged(this.page, !this.after, arrivals).slice(0, 4 * PAGE_SIZE);
    const rows = table(COLUMNS, this.shown, (alert) => ({
      class: this.arrivals.has(alert.alert_id) && "arrived",
      onclick: () => this.select(alert),
      ondblclick: () => this.open(),
    }));
    fill(this.list, this.shown.length ? rows : this.nothing());
    const kept = this.shown[this.index()];
    this.select(kept ?? this.shown[Math.max(place, 0)] ?? this.shown.at(-1), place < 0);
    const isCounted = !this.after || this.earlier[0] === "";
    fill(
      this.footer,
      h(
        "span",
        { class: "muted" },
        isCounted && `Page ${number(this.earlier.length + 1)} · `,
        `${this.shown.length} shown, highest score first`,
      ),
      h(
        "button",
        { type: "button", class: "push", disabled: !this.after, onclick: () => this.previous() },
        this.earlier.length || !this.after ? "Previous" : "First page",
      ),
      h(
        "button",
        { type: "button", disabled: !this.page.next, onclick: () => this.next() },
        "Next",
      ),
    );
  }

  nothing() {
    const isNarrowed = this.after || Object.values(queryOf(this.filter)).some(Boolean);
    return isNarrowed
      ? empty("No alert matches these filters.", h("a", { href: "/" }, "Reset the filters"))
      : empty("No alert is waiting.", "New alerts appear here as the rules raise them.");
  }

  index() {
    return this.shown.findIndex((alert) => alert.alert_id === this.selected);
  }

  /** @param {number} by */
  move(by) {
    const alert = this.shown[this.index() + by];
    if (alert) {
      this.select(alert, true);
    }
  }

  /** @param {QueuedAlert | undefined} alert */
  select(alert, isBroughtIntoView = false) {
    this.selected = alert?.alert_id;
    keepInUrl(
      { ...queryOf(this.filter), after: this.after },
      { earlier: this.earlier, selected: this.selected },
    );
    const row = this.list.querySelectorAll("tbody tr")[this.index()];
    this.list.querySelector(".selected")?.classList.remove("selected");
    row?.classList.add("selected");
    if (isBroughtIntoView) {
      row?.scrollIntoView({ block: "nearest" });
    }
    /** @type {(text: string, key: string, onclick: () => void, disabled?: boolean) => HTMLElement} */
    const button = (text, key, onclick, disabled) =>
      h("button", { type: "button", onclick, disabled }, `${text} `, h("kbd", {}, key));
    const isBarred = !this.me.permissions.includes("CASES") || alert?.state === "CLOSED";
    fill(
      this.preview,
      alert && [
        h(
          "p",
          {},
          h("strong", {}, `${words(alert.rule)} in ${alert.symbol}. `),
          alert.summary,
          " ",
          h("span", { class: "muted mono" }, alert.alert_id, " ", alert.case_id),
        ),
        button("Open", "o", () => this.open()),
        button("Assign", "a", () => this.act("ASSIGN"), isBarred),
        button(
          "Escalate",
          "e",
          () => this.act("ESCALATE"),
          isBarred || alert.state === "ESCALATED",
        ),
        button("Close", "c", () => this.act("CLOSE"), isBarred),
      ],
    );
  }

  open() {
    const alert = this.shown[this.index()];
    if (alert) {
      navigate(address(alert));
    }
  }

  /** @param {"ASSIGN" | "ESCALATE" | "CLOSE"} action */
  act(action) {
    const alert = this.shown[this.index()];
    if (!alert) {
      return;
    }
    /** @param {CaseState} state */
    const done = (state) => {
      for (const same of [alert, ...this.shown.filter((row) => row.alert_id === alert.alert_id)]) {
        Object.assign(same, state);
      }
      this.arrivals.delete(alert.alert_id);
      if (action === "CLOSE") {
        this.move(1);
      }
      this.draw();
      this.read();
    };
    if (!this.me.permissions.includes("CASES")) {
      toast("None of your roles may work on cases.");
    } else if (alert.state === "CLOSED") {
      toast(`${alert.case_id} is closed. Open the alert to reopen it.`);
    } else if (action === "ASSIGN") {
      assign(alert, this.me.name, done);
    } else {
      decide(alert, action, done);
    }
  }
}
