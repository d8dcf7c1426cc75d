import { get } from "../lib/api.js";
import { distance, isDeed, nearest } from "./acts.js";
import { clamp, within } from "./exact.js";
import { ALL, Reel } from "./reel.js";

/** @import { Position } from "./reel.js" */
/** @import { Act, ReplayPage, Stretch } from "./types.js" */

const PAGE = { before: 300, after: 1200 };

/** In play of more events a second than this, pages would come too late, so it takes glimpses. */
const FASTEST_PACE = 5000;
const GLIMPSE = { before: 1, after: 50 };
const FRAME_NS = 16e6;

/** The next page is fetched while this many events are still in hand, or at once in play. */
const EVENTS_IN_HAND = 400;

/**
 * @typedef {object} Subject
 * @property {string} symbol
 * @property {string | null} asOf
 * @property {Stretch} bounds
 * @property {string[]} venues those that have a book
 * @property {Act[]} acts
 */

/**
 * The replay's position, with one page of events about it. Commands take effect in the order in
 * which they were given, and each ends in a `change` event.
 */
export class Player extends EventTarget {
  /** @type {Reel | null} Null without a venue. */
  reel = null;
  /** @type {Act | undefined} The firm's event that the position is at. */
  act;
  /** @type {unknown} Why the last command failed, if it did. */
  failure;
  pending = 0;
  depth = 10;
  isPlaying = false;
  #queue = Promise.resolve();
  /** @type {bigint | null} */
  #scrubbed = null;
  /** @type {Reel | null} */
  #next = null;
  /** @type {Reel | null} */
  #fetchedAheadOf = null;
  /** @type {symbol | null} */
  #run = null;
  #speed = 0;
  #signal;

  /**
   * @param {Subject} subject
   * @param {string | null} venue
   * @param {AbortSignal} signal
   */
  constructor(subject, venue, signal) {
    super();
    this.subject = subject;
    this.venue = venue;
    /** @type {Position} */
    this.position = { ns: subject.bounds.from, step: 0 };
    this.deeds = subject.acts.filter(
      (act) => isDeed(act) && within(BigInt(act.ts_ns), subject.bounds),
    );
    this.#signal = signal;
    signal.addEventListener("abort", () => this.pause());
  }

  /**
   * @param {bigint} ns
   * @param {string | null} venue
   */
  seek(ns, step = ALL, venue = this.venue) {
    this.#command(() => this.#go({ ns: clamp(ns, this.subject.bounds), step }, venue));
  }

  /**
   * Of the times that come while a page is awaited, only the last is shown.
   *
   * @param {bigint} ns
   */
  scrub(ns) {
    if (this.#scrubbed === null) {
      this.#command(() => {
        const wanted = clamp(this.#scrubbed ?? ns, this.subject.bounds);
        this.#scrubbed = null;
        return this.#go({ ns: wanted, step: ALL });
      });
    }
    this.#scrubbed = ns;
  }

  /** @param {1 | -1} direction by one event of the feed */
  step(direction) {
    if (this.venue === null) {
      this.stepAct(direction);
      return;
    }
    this.#command(async () => {
      const neighbour = () => this.reel?.stops[this.reel.count + direction];
      if (!neighbour() && this.reel?.page[direction > 0 ? "has_later" : "has_earlier"]) {
        this.reel = await this.#fetch(this.position, this.venue);
      }
      await this.#go(neighbour() ?? this.position);
    });
  }

  /** @param {1 | -1} direction to the neighbouring event of the episode's orders */
  stepAct(direction) {
    this.#command(async () => {
      const deeds = this.deeds.filter((act) => act.involved || act === this.act);
      const { ns } = this.position;
      const next = this.act
        ? deeds[deeds.indexOf(this.act) + direction]
        : direction > 0
          ? deeds.find((act) => BigInt(act.ts_ns) >= ns)
          : deeds.findLast((act) => BigInt(act.ts_ns) < ns);
      if (next) {
        await this.#goToAct(next);
      }
    });
  }

  /** @param {Act} act */
  showAct(act) {
    this.pause();
    this.#command(() => this.#goToAct(act));
  }

  /** @param {string} venue */
  showVenue(venue) {
    // A step counts one venue's events, so it means nothing at another.
    this.#command(() => this.#go({ ns: this.position.ns, step: ALL }, venue));
  }

  /** @param {number} depth */
  showDepth(depth) {
    this.#command(async () => {
      this.depth = depth;
      this.#next = null;
      this.reel = await this.#fetch(this.position, this.venue);
    });
  }

  /**
   * @param {() => Stretch} view where to play, from its start if the position is not inside it
   * @param {() => number} speed seconds of the market in each second
   */
  play(view, speed) {
    const run = Symbol();
    let ns = within(this.position.ns + 1n, view()) ? this.position.ns : view().from;
    let last = performance.now();
    const tick = () => {
      if (this.#run === run) {
        const now = performance.now();
        this.#speed = speed();
        ns = clamp(ns + BigInt(Math.ceil((now - last) * 1e6 * this.#speed)), view());
        last = now;
        this.scrub(ns);
        if (ns === view().to) {
          this.pause();
        }
        requestAnimationFrame(tick);
      }
    };
    this.#run = run;
    this.isPlaying = true;
    tick();
  }

  pause() {
    if (this.isPlaying) {
      this.#run = null;
      this.isPlaying = false;
      this.#announce();
    }
  }

  /** @param {() => Promise<void>} work */
  #command(work) {
    this.pending++;
    this.dispatchEvent(new Event("busy"));
    this.#queue = this.#queue.then(async () => {
      try {
        await work();
        this.failure = undefined;
      } catch (error) {
        this.failure = error;
        this.pause();
      }
      this.pending--;
      this.#announce();
    });
  }

  #announce() {
    if (!this.#signal.aborted) {
      this.dispatchEvent(new Event("change"));
    }
  }

  /**
   * Shows the act's own venue, just after the feed's event of it if there is one.
   *
   * @param {Act} act
   */
  async #goToAct(act) {
    const venue = this.subject.venues.find((name) => name === act.venue) ?? this.venue;
    const stamped = { ns: clamp(BigInt(act.ts_ns), this.subject.bounds), step: 0 };
    const reel = await this.#reelAt(stamped, venue);
    const frame =
      venue === act.venue ? nearest(reel?.page.events ?? [], (each) => distance(act, each)) : null;
    await this.#go(frame ? { ns: BigInt(frame.ts_ns), step: frame.step } : stamped, venue, reel);
    this.act = act;
  }

  /**
   * @param {Position} position
   * @param {string | null} venue
   * @param {Reel | null} [likely]
   */
  async #go(position, venue = this.venue, likely) {
    const reel = likely?.covers(position) ? likely : await this.#reelAt(position, venue);
    reel?.wind(position);
    [this.reel, this.venue, this.position] = [reel, venue, position];

    const frame = reel?.frame;
    const stop = reel?.stops[reel.count];
    const isAtFrame = frame && stop?.ns === position.ns && !this.isPlaying;
    this.act = isAtFrame
      ? nearest(this.deeds, (act) => (act.venue === venue ? distance(act, frame) : Infinity))
      : this.deeds.find((act) => position.step === 0 && act.ts_ns === String(position.ns));
    const isLow = reel && reel.stops.length - reel.count < EVENTS_IN_HAND;
    if (reel?.page.has_later && (isLow || this.isPlaying) && !this.#isRacing()) {
      this.#fetchAhead(reel);
    }
  }

  /**
   * @param {Position} position
   * @param {string | null} venue
   */
  async #reelAt(position, venue) {
    const known = [this.#next, this.reel].find(
      (reel) => reel?.page.venue === venue && reel.covers(position),
    );
    return known ?? this.#fetch(position, venue);
  }

  #isRacing() {
    return this.isPlaying && (this.reel?.pace ?? 0) * this.#speed > FASTEST_PACE;
  }

  /** @param {Reel} reel whose end the next page follows */
  #fetchAhead(reel) {
    if (this.#fetchedAheadOf !== reel) {
      const { depth } = this;
      this.#fetchedAheadOf = reel;
      this.#fetch(reel.stops.at(-1) ?? this.position, this.venue).then(
        (next) => {
          if (this.#fetchedAheadOf === reel && depth === this.depth) {
            this.#next = next;
          }
        },
        // It fails again, and is shown, if the page is needed.
        () => null,
      );
    }
  }

  /**
   * @param {Position} position
   * @param {string | null} venue
   */
  async #fetch(position, venue) {
    if (venue === null) {
      return null;
    }
    const { symbol, asOf, bounds } = this.subject;
    const query = { symbol, venue, as_of: asOf, ...bounds, at: position.ns, step: position.step };
    // The server reads less of a window that ends soon.
    const soon = clamp(position.ns + BigInt(Math.ceil(this.#speed * FRAME_NS)), bounds);
    const size = this.#isRacing() ? { ...GLIMPSE, to: soon } : { ...PAGE, to: bounds.to };
    /** @type {ReplayPage} */
    const page = await get("/v1/replay", { ...query, ...size, depth: this.depth }, this.#signal);
    const reel = new Reel({ ...page, has_later: page.has_later || size.to < bounds.to });
    reel.wind(position);
    return reel;
  }
}
