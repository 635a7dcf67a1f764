// Starts the page: its views, its keys and its splitters.

import { drag, find } from "../kit/dom.js";
import { settleFocus, startFocus } from "../kit/focus.js";
import { clamp } from "../kit/text.js";
import { readAddress, writeAddress } from "./address.js";
import { drawBrain } from "./brain.js";
import { drawFindings } from "./findings.js";
import { startKeys } from "./keys.js";
import { drawMap } from "./map.js";
import { drawNotices } from "./notices.js";
import { drawRoster } from "./roster.js";
import { poll } from "./session.js";
import { onChange, redraw, replies, state } from "./state.js";
import { drawStats } from "./stats.js";
import { sync } from "./sync.js";
import { drawTables } from "./tables.js";
import { drawTimeline, startTimeline } from "./timeline.js";
import { drawToolbar } from "./toolbar.js";

const VIEWS = [drawToolbar, drawNotices, drawStats, drawFindings, drawRoster, drawBrain, drawMap, drawTables];
const KEY_PIXELS = 24;

/**
 * @param {"right" | "bottom"} side of the window, whose panel the splitter sizes
 * @param {number} least in pixels
 */
function startSplitter(side, least) {
  const [splitter, isUpright] = [find(`#split-${side}`), side === "right"];
  const moveTo = (/** @type {{ x: number, y: number }} */ { x, y }) => {
    const [whole, place] = isUpright ? [innerWidth, x] : [innerHeight, y];
    find("main").style.setProperty(`--${side}`, `${clamp(whole - place, least, whole * 0.6)}px`);
    redraw();
  };
  splitter.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    drag(moveTo);
  });
  splitter.addEventListener("keydown", (event) => {
    const way = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
    if (way < 0) return;
    event.preventDefault();
    const [{ x, y }, pixels] = [splitter.getBoundingClientRect(), (2 * way - 1) * KEY_PIXELS];
    moveTo({ x: x + pixels, y: y + pixels });
  });
}

onChange(() => {
  if (state.isOpen) {
    sync();
    writeAddress();
  }
  for (const draw of [...VIEWS, drawTimeline]) draw();
  settleFocus();
  const isBusy = !state.isOpen || Object.values(replies).some((reply) => reply.isLoading);
  find("main").setAttribute("aria-busy", String(isBusy));
});
addEventListener("hashchange", (event) => state.isOpen && readAddress(event.newURL));
addEventListener("resize", redraw);
startSplitter("right", 340);
startSplitter("bottom", 80);
startFocus();
startKeys();
startTimeline();
poll();
