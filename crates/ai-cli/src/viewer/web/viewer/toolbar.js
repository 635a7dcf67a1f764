// The bar at the top: what is shown, and the moment.

import { find, h, render, valueOf } from "../kit/dom.js";
import { timeText } from "../kit/text.js";
import { button } from "../kit/widgets.js";
import { isGameLost } from "./control.js";
import { refuse, replies, state, update } from "./state.js";
import { toggleStats } from "./stats.js";
import { extent, goTo, goToEnd, jumpTo, microsAt, parseMoment, stepToDecision, togglePlay } from "./time.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const ICONS = {
  previous: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10 3l1.4 1.4L7.8 8l3.6 3.6L10 13 5 8z",
  play: "M4 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M6 3L4.6 4.4 8.2 8l-3.6 3.6L6 13l5-5z",
  next: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/** @param {keyof typeof ICONS} name */
function icon(name) {
  return h("svg.icon", { viewBox: "0 0 16 16" }, h("path", { d: ICONS[name] }));
}

/** @param {KeyboardEvent & { target: HTMLInputElement }} event */
async function onTickKey(event) {
  const way = ["ArrowDown", "ArrowUp"].indexOf(event.key);
  if (way >= 0) {
    event.preventDefault();
    goTo(state.tick + 2 * way - 1);
  }
  if (event.key !== "Enter") return;
  const text = valueOf(event).trim();
  event.target.blur();
  const tick = await parseMoment(text);
  if (tick !== null) jumpTo(tick);
}

/** Those that have a key of their own are no stops for Tab. */
function transport() {
  const onchange = (/** @type {Event} */ event) => update({ speed: Number(valueOf(event)) });
  const keyed = { tabindex: -1 };
  const isRunning = state.isPlaying || state.isFollowing;
  const onfocus = (/** @type {{ target: HTMLInputElement }} */ event) => event.target.select();
  const box = { id: "tick", onfocus, value: String(state.tick), autocomplete: "off", onkeydown: onTickKey };
  return h(
    "div.transport",
    {},
    button(icon("previous"), "Previous decision (Shift+←)", () => stepToDecision("previous"), keyed),
    button(icon("back"), "Previous tick (←)", () => goTo(state.tick - 1), keyed),
    button(icon(isRunning ? "pause" : "play"), "Play or pause (Space)", togglePlay, {
      id: "play",
      is: { primary: true },
    }),
    button(icon("forward"), "Next tick (→)", () => goTo(state.tick + 1), keyed),
    button(icon("next"), "Next decision (Shift+→)", () => stepToDecision("next"), keyed),
    h(
      "select",
      { "aria-label": "Speed", value: String(state.speed), onchange },
      SPEEDS.map((speed) => h("option", { value: String(speed) }, `${speed}×`)),
    ),
    h("label", { title: "Go to a tick, a time such as 3:14, or -5s (G)" }, "tick", h("input", box)),
    h("span.quiet.last", {}, `of ${Math.max(extent().to, state.isFollowing ? state.tick : 0)}`),
  );
}

/** It says how far the page is from the present, and goes there. */
function presentButton() {
  const ago = (microsAt(extent().to) - microsAt(state.tick)) / 1e6;
  const now = isGameLost() ? "offline" : state.session.game ? "live" : "following";
  const is = { good: state.isFollowing && !isGameLost(), bad: isGameLost(), past: !state.isFollowing };
  const label =
    state.isFollowing || !state.isOpen ? now : `${ago < 100 ? ago.toFixed(1) : Math.round(ago)} s ago`;
  return button(label, "Go to the present (End)", goToEnd, { id: "present", is });
}

function saveLink() {
  const onclick = (/** @type {Event} */ event) => {
    if (state.isOpen && !state.isServerLost) return;
    event.preventDefault();
    refuse(state.isServerLost ? "wily view is not answering." : "The game has given nothing to save yet.");
  };
  const title = "Save all the past that the viewer has, as a log (L)";
  return h("a.button", { id: "save", href: "api/log", download: "", title, onclick }, "Save log");
}

export function drawToolbar() {
  const { title, game, is_growing, indexed } = state.session;
  const at = replies.frame.value?.at;
  const isBehind = !state.isFollowing && at?.tick !== state.tick;
  document.title = `${title} · Wily`;
  document.body.classList.toggle("lost", state.isServerLost || (isGameLost() && state.isFollowing));
  render(
    find("#toolbar"),
    h(
      "div.title",
      {},
      h("img", { src: "icon.svg", alt: "Wily" }),
      button("Stats", "Stats of each node (S)", toggleStats, {
        id: "show-stats",
        "aria-pressed": String(state.showsStats),
      }),
      game && saveLink(),
      h("h1.name", { title }, title),
      indexed < 1 &&
        !game &&
        h("span.tag", { title: "Jumps beyond this are slower" }, `indexing ${Math.floor(indexed * 100)}%`),
    ),
    transport(),
    h(
      "div.moment",
      {},
      h("span", {}, (game || is_growing) && presentButton()),
      h("time", { id: "clock", "data-tick": at?.tick, is: { behind: isBehind } }, at && timeText(at.micros)),
      button("?", "The keys (?)", () => /** @type {HTMLDialogElement} */ (find("#help")).showModal()),
    ),
  );
}
