// A lane of actions for each agent, under a ruler and a strip that stands for the whole log.

import { changeTest, drag, find, h, render } from "./dom.js";
import { actionColour, button, percent } from "./parts.js";
import { replies, select, selectedId, state } from "./state.js";
import { laneAgents } from "./sync.js";
import {
  clamp,
  extent,
  microsAt,
  pauseAt,
  showFinding,
  showTicks,
  tickAt,
  timeText,
  zoomTicks,
} from "./time.js";

/** @import { Finding, Lane, Run } from "./types" */
/** @typedef {{ from: number, to: number }} Ticks */

const RULER_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const PIXELS_PER_MARK = 90;
const PIXELS_PER_LETTER = 6.5;

function track() {
  return find("#timeline-cursor").getBoundingClientRect();
}

/**
 * The tick under the pointer.
 * @param {MouseEvent} event
 * @param {Ticks} ticks those that the track's width stands for
 */
function tickUnder(event, { from, to }) {
  const { left, width } = track();
  return from + clamp((event.clientX - left) / width, 0, 0.9999) * (to - from);
}

/**
 * Where some ticks lie on a track.
 * @param {number} start
 * @param {number} end
 * @param {Ticks} ticks
 */
function placed(start, end, { from, to } = state.window) {
  const [left, right] = [start, end].map((tick) => clamp((tick - from) / (to - from), 0, 1));
  return { left: percent(left), width: percent(right - left) };
}

/** @param {Ticks} ticks */
function scrubber(ticks) {
  return (/** @type {PointerEvent} */ event) => {
    const scrub = (/** @type {PointerEvent} */ moved) => pauseAt(tickUnder(moved, ticks));
    scrub(event);
    drag(scrub);
  };
}

function overview() {
  const all = { from: extent().from, to: extent().to + 1 };
  const findings = replies.findings.value?.items ?? [];
  return h(
    "div.track.overview",
    { title: "The whole log", onpointerdown: scrubber(all) },
    h("div.window", { style: placed(state.window.from, state.window.to, all) }),
    findings.map(({ first, last }) => h("div.trouble", { style: placed(first.tick, last.tick + 1, all) })),
    h("div.now", { style: { left: placed(state.tick, state.tick, all).left } }),
  );
}

function ruler() {
  const { from, to } = state.window;
  const [first, last] = [microsAt(from), microsAt(to)];
  const pixels = (track().width * (Math.min(to, extent().to) - from)) / (to - from);
  const least = ((last - first) / 1e6) * (PIXELS_PER_MARK / Math.max(pixels, 1));
  const step = (RULER_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 3600) * 3600) * 1e6;
  const marks = [];
  for (let micros = Math.ceil(first / step) * step; micros < last; micros += step) {
    const tick = tickAt(micros);
    if (((to - tick) / (to - from)) * track().width < PIXELS_PER_MARK / 2) break;
    marks.push(
      h("span.mark", { style: { left: placed(tick, tick).left } }, timeText(micros, step < 1e6 ? 1 : 0)),
    );
  }
  return h("div.track.ruler", { onpointerdown: scrubber(state.window) }, marks);
}

/**
 * @param {Run} run
 * @param {string} action
 * @param {number} rows
 * @param {number} pixelsPerTick
 */
function runBar({ start, end, ending, row, count }, action, rows, pixelsPerTick) {
  const { from, to } = state.window;
  const pixels = (Math.min(end, to) - Math.max(start, from)) * pixelsPerTick;
  const title =
    count > 1 ? `${count} short runs, from ${action}; zoom in to see them` : `${action}: ${ending}`;
  const style = { ...placed(start, end), "--colour": actionColour(action), "--row": row, "--rows": rows };
  const fits = count === 1 && rows === 1 && pixels > action.length * PIXELS_PER_LETTER + 10;
  return h(
    "div.run",
    { title, style, is: { merged: count > 1, failed: ending === "failed" } },
    fits && action,
  );
}

/** @param {Finding} finding */
function findingBar(finding) {
  const title = `${finding.symptom}: ${finding.summary}`;
  const onpointerdown = (/** @type {PointerEvent} */ event) => event.stopPropagation();
  const style = placed(finding.first.tick, finding.last.tick + 1);
  return h("button.trouble", { title, style, onpointerdown, onclick: () => showFinding(finding) });
}

/**
 * @param {Lane} lane
 * @param {string[]} actions
 * @param {number} pixelsPerTick
 */
function laneContent({ runs, notes, findings }, actions, pixelsPerTick) {
  const { from, to } = state.window;
  const isShown = (/** @type {number} */ start, /** @type {number} */ end) => end >= from && start < to;
  const rows = runs.reduce((most, run) => Math.max(most, run.row + 1), 1);
  return [
    ...runs
      .filter((run) => isShown(run.start, run.end))
      .map((run) => runBar(run, actions[run.action], rows, pixelsPerTick)),
    ...findings.filter(({ first, last }) => isShown(first.tick, last.tick)).map(findingBar),
    ...notes
      .filter(({ tick }) => isShown(tick, tick))
      .map(({ tick, kind, text }) =>
        h("div.note", { title: text, "data-kind": kind, style: { left: placed(tick, tick).left } }),
      ),
  ];
}

const lanesChanged = changeTest();

/** There may be thousands of bars, so they are left alone while only the tick moves. */
function drawLanes() {
  const [agents, timeline, { from, to }, { width }] = [
    laneAgents(),
    replies.timeline.value,
    state.window,
    track(),
  ];
  const names = agents.map(({ id, name }) => id + name).join();
  if (!lanesChanged(timeline, from, to, width, selectedId(), names)) return;
  const lanes = agents.map(({ id, name }) => {
    const lane = timeline?.lanes.find((each) => each.agent === id);
    const onpointerdown = (/** @type {PointerEvent} */ event) => {
      select(id);
      scrubber(state.window)(event);
    };
    return h(
      "div.lane",
      { is: { selected: id === selectedId() } },
      h("button.link.name", { title: name, onclick: () => select(id) }, name),
      h(
        "div.track",
        { onpointerdown },
        timeline && lane && laneContent(lane, timeline.actions, width / (to - from)),
      ),
    );
  });
  render(find("#lanes"), lanes);
}

export function drawTimeline() {
  const { from, to } = state.window;
  const zoom = !state.session.live && [
    button("−", "Zoom out (Ctrl+wheel)", () => zoomTicks(2, state.tick)),
    button("+", "Zoom in (Ctrl+wheel)", () => zoomTicks(0.5, state.tick)),
    button("All", "Show the whole log", () => showTicks(0, Infinity)),
  ];
  render(
    find("#timeline-head"),
    h("div.bar", {}, h("h2", {}, "Timeline"), zoom),
    h("div.scales", {}, !state.session.live && overview(), ruler()),
  );
  drawLanes();
  const left = placed(state.tick + 0.5, state.tick + 0.5).left;
  render(
    find("#timeline-cursor"),
    from <= state.tick && state.tick < to && h("div.now", { style: { left } }),
  );
}

/** @param {WheelEvent} event */
function onWheel(event) {
  if (state.session.live) return;
  const { from, to } = state.window;
  const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  const isOverRuler = find("#timeline-head").contains(/** @type {Node} */ (event.target));
  if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
    showTicks(from + (sideways / track().width) * (to - from), to - from);
  } else if (event.ctrlKey || isOverRuler) {
    zoomTicks(event.deltaY > 0 ? 1.25 : 0.8, tickUnder(event, state.window));
  } else return;
  event.preventDefault();
}

export function startTimeline() {
  find("#timeline").addEventListener("wheel", onWheel, { passive: false });
}
