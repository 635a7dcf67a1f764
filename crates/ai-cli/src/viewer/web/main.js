// Starts the page: its views, its keys and its splitters.

import { drawBrain } from "./brain/panel.js";
import { drag, find } from "./dom.js";
import { drawLists } from "./lists.js";
import { drawMap, fitMap, startMap, toggleCategory, toggleMapSize } from "./map.js";
import { onChange, replies, state, update } from "./state.js";
import { drawStats, toggleStats } from "./stats.js";
import { poll, readAddress, sync } from "./sync.js";
import { drawTables } from "./tables.js";
import { clamp, extent, pauseAt, stepToDecision, togglePlay } from "./time.js";
import { drawTimeline, startTimeline } from "./timeline.js";
import { drawToolbar } from "./toolbar.js";

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  ArrowLeft: (event) => (event.shiftKey ? stepToDecision("previous") : pauseAt(state.tick - 1)),
  ArrowRight: (event) => (event.shiftKey ? stepToDecision("next") : pauseAt(state.tick + 1)),
  Home: () => pauseAt(extent().from),
  End: () => pauseAt(extent().to),
  "/": () => find("#search").focus(),
  f: fitMap,
  m: toggleMapSize,
  s: toggleStats,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^\d$/.test(event.key)) toggleCategory(Number(event.key));
  else if (Object.hasOwn(KEYS, event.key)) KEYS[event.key](event);
  else return;
  event.preventDefault();
}

/**
 * @param {string} side of the window, whose panel the splitter sizes
 * @param {(event: PointerEvent) => number} size
 */
function startSplitter(side, size) {
  const resize = (/** @type {PointerEvent} */ event) => {
    find("main").style.setProperty(`--${side}`, `${size(event)}px`);
    update();
  };
  find(`#split-${side}`).addEventListener("pointerdown", (event) => {
    event.preventDefault();
    drag(resize);
  });
}

onChange(() => {
  if (state.version > 0) sync();
  for (const draw of [drawToolbar, drawStats, drawLists, drawBrain, drawMap, drawTables, drawTimeline])
    draw();
  const isBusy = state.version === 0 || Object.values(replies).some((reply) => reply.isLoading);
  find("main").setAttribute("aria-busy", String(isBusy));
});
addEventListener("keydown", onKey);
addEventListener("hashchange", (event) => readAddress(event.newURL));
addEventListener("resize", () => update());
startSplitter("right", (event) => clamp(innerWidth - event.clientX, 380, innerWidth * 0.6));
startSplitter("bottom", (event) => clamp(innerHeight - event.clientY, 80, innerHeight * 0.7));
startMap();
startTimeline();
poll();
