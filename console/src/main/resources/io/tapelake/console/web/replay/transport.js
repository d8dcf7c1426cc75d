import { h, keys } from "../lib/dom.js";
import { ALL } from "./reel.js";

/** @import { Player } from "./player.js" */
/** @import { Stretch } from "./types.js" */

const NOTCHES = 10_000n;
const SPEEDS = [0.001, 0.01, 0.1, 1, 10, 100];

/** At the usual speed, whatever is in view takes this long to play. */
const USUAL_SECONDS = 15;

/**
 * The controls of a replay, and their keys.
 *
 * @param {Player} player
 * @param {() => Stretch} view
 * @param {AbortSignal} signal
 */
export function transport(player, view, signal) {
  const length = () => view().to - view().from;
  const speed = h(
    "select",
    { "aria-label": "Speed" },
    h("option", { value: "" }, `View in ${USUAL_SECONDS} s`),
    SPEEDS.map((each) => h("option", { value: each }, each === 1 ? "Real time" : `${each}×`)),
  );
  const toggle = () =>
    player.isPlaying
      ? player.pause()
      : player.play(view, () => Number(speed.value) || Number(length()) / 1e9 / USUAL_SECONDS);

  /** @param {() => void} move */
  const paused = (move) => () => {
    player.pause();
    move();
  };
  const moves = {
    ArrowLeft: paused(() => player.step(-1)),
    ArrowRight: paused(() => player.step(1)),
    "[": paused(() => player.stepAct(-1)),
    "]": paused(() => player.stepAct(1)),
    ",": paused(() => player.seek(player.position.ns - length() / 50n)),
    ".": paused(() => player.seek(player.position.ns + length() / 50n)),
    Home: paused(() => player.seek(view().from, 0)),
    End: paused(() => player.seek(view().to, ALL)),
    " ": toggle,
  };
  keys(signal, moves);

  const slider = h("input", {
    type: "range",
    max: Number(NOTCHES),
    "aria-label": "Time",
    oninput: paused(() => player.scrub(view().from + (length() * BigInt(slider.value)) / NOTCHES)),
    // The keys mean the same here as anywhere else on the page.
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const move = Object.entries(moves).find(([key]) => key === event.key)?.[1];
      if (move && !event.altKey && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        move();
      }
    },
  });

  /**
   * @param {keyof typeof moves} key
   * @param {string} shown the key's face
   * @param {string} text
   * @param {string} title
   */
  const button = (key, shown, text, title) =>
    h(
      "button",
      { type: "button", title, "aria-label": title, onclick: moves[key] },
      text,
      h("kbd", {}, shown),
    );
  const play = h(
    "button",
    { type: "button", class: "primary play", title: "Space", onclick: toggle },
    "▶ Play",
  );
  const update = () => {
    play.textContent = player.isPlaying ? "❚❚ Pause" : "▶ Play";
    if (player.pending === 0 || player.isPlaying) {
      slider.value = String(((player.position.ns - view().from) * NOTCHES) / (length() || 1n));
    }
  };
  player.addEventListener("change", update);

  const buttons = h(
    "div",
    { class: "row" },
    play,
    speed,
    button("ArrowLeft", "←", "Back", "Previous event"),
    button("ArrowRight", "→", "Step", "Next event"),
    button("[", "[", "Previous act", "Previous act"),
    button("]", "]", "Next act", "Next act"),
  );
  return { root: h("div", { class: "transport" }, slider, buttons), buttons, update };
}
