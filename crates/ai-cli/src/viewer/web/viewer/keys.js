// The page's keys, and the list of them.

import { find, h, render } from "../kit/dom.js";
import { focusInside } from "../kit/focus.js";
import { button } from "../kit/widgets.js";
import { shownPicture, zoomBrain } from "./brain.js";
import { setBreakpoint, stepAgent } from "./breakpoints.js";
import { map, toggleCategory, toggleMapSize } from "./map.js";
import { dismissNotices } from "./notices.js";
import { refuse, state, update } from "./state.js";
import { toggleStats } from "./stats.js";
import { extent, goTo, goToEnd, jumpTo, stepToDecision, togglePlay, zoomTicks } from "./time.js";

const help = /** @type {HTMLDialogElement} */ (find("#help"));

/** Goes to something that the stats or the large map may be covering. @param {string} selector */
function focus(selector) {
  return () => {
    update({ showsStats: false, isMapLarge: state.isMapLarge && selector !== "#graph" });
    requestAnimationFrame(() => focusInside(find(selector)));
  };
}

/** @param {"previous" | "next"} direction */
function move(direction) {
  return (/** @type {KeyboardEvent} */ event) =>
    event.shiftKey ? stepToDecision(direction) : goTo(state.tick + (direction === "next" ? 1 : -1));
}

function save() {
  if (state.session.game) find("#save").click();
  else refuse("This is a log already.");
}

/**
 * Each line of the list: its keys as they are shown, what they do, and each key's action.
 * @type {[string, string, Record<string, (event: KeyboardEvent) => unknown>][]}
 */
const KEYS = [
  ["Space, K", "Play or pause", { " ": togglePlay, k: togglePlay }],
  [
    "← →",
    "A tick back or on; with Shift, a decision",
    { ArrowLeft: move("previous"), ArrowRight: move("next") },
  ],
  [
    "Home, End",
    "The first tick; the last, or the present",
    { Home: () => jumpTo(extent().from), End: goToEnd },
  ],
  ["G", "Go to a tick, a time such as 3:14, or -5s", { g: () => find("#tick").focus() }],
  [
    "+ − 0",
    "Zoom the timeline in, out, or to the whole",
    {
      "+": () => zoomTicks(0.5),
      "=": () => zoomTicks(0.5),
      "-": () => zoomTicks(2),
      0: () => zoomTicks(Infinity),
    },
  ],
  ["/", "Search the agents", { "/": () => focusInside(find("#search")) }],
  ["I", "Go to the findings; ↑ ↓ choose", { i: () => focusInside(find("#findings .scroll")) }],
  ["E", "Go to the brain; ↑ ↓ choose a node, and Enter opens it", { e: focus("#graph") }],
  ["[ ]", "Shrink or enlarge the brain", { "[": () => zoomBrain(0.85), "]": () => zoomBrain(1 / 0.85) }],
  ["T", "Go to the tables; ← → choose one", { t: focus("#tabs") }],
  ["V", "Go to the map; the arrows move it, and + − zoom", { v: focus("#map canvas") }],
  [".", "Search the map", { ".": focus("#find") }],
  ["F, M", "Fit the map; enlarge it", { f: () => map.fit(), m: toggleMapSize }],
  [
    "1 to 9",
    "The map's categories",
    Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => [digit, () => toggleCategory(digit)])),
  ],
  ["S", "Open or close the stats", { s: toggleStats }],
  ["B", "Break at the chosen node", { b: () => setBreakpoint(shownPicture()) }],
  [
    "R, N, O",
    "Resume; step to the next node; leave this node",
    {
      r: () => stepAgent("resume", shownPicture()),
      n: () => stepAgent("step", shownPicture()),
      o: () => stepAgent("leave", shownPicture()),
    },
  ],
  ["L", "Save a live game's past as a log", { l: save }],
  ["Escape", "Leave a box or a list; dismiss the notices that offer nothing", { Escape: dismissNotices }],
  ["?", "This list", { "?": () => help.showModal() }],
];
const ACTIONS = new Map(KEYS.flatMap(([, , actions]) => Object.entries(actions)));

/**
 * A box takes all keys, a button Space, and a menu all but those that move in time.
 * @param {HTMLElement} target
 * @param {string} key
 */
function takes(target, key) {
  if (target.matches("select")) return !["ArrowLeft", "ArrowRight"].includes(key);
  return target.matches("input:not([type=checkbox])") || (key === " " && target.matches("button, input"));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  // AltGr, which some layouts need for a bracket, comes as Ctrl and Alt.
  const isChord = event.metaKey || (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
  if (event.defaultPrevented || isChord || help.open) return;
  if (event.key === "Escape" && target !== document.body) return target.blur();
  const act = ACTIONS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!act || takes(target, event.key)) return;
  event.preventDefault();
  act(event);
}

export function startKeys() {
  addEventListener("keydown", onKey);
  const lines = KEYS.map(([keys, meaning]) => h("tr", {}, h("th", {}, keys), h("td", {}, meaning)));
  const close = button("×", "Close", () => help.close());
  render(help, h("div.bar", {}, h("h2", {}, "Keys"), close), h("table", {}, h("tbody", {}, lines)));
}
