// A lane of actions for each agent, under a ruler and a strip that stands for the whole log.

import { actionColour } from "../kit/colours.js";
import { changeTest, drag, find, h, render } from "../kit/dom.js";
import { Steady } from "../kit/steady.js";
import { clamp, percent, timeText } from "../kit/text.js";
import { button } from "../kit/widgets.js";
import { choicesBehind, redraw, replies, select, selectedAgent, selectedId, state, update } from "./state.js";
import {
  extent,
  microsAt,
  pauseAt,
  showFinding,
  showTicks,
  tickAt,
  windowLength,
  zoomTicks,
} from "./time.js";

/** @import { Ending, Finding, Lane, Note, NoteKind, Run } from "../types" */
/** @typedef {{ from: number, to: number }} Ticks */

const RULER_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const PIXELS_PER_MARK = 90;
const PIXELS_PER_LETTER = 6.5;

/** @type {Record<NoteKind, (note: Note) => string>} */
const NOTES = {
  marker: ({ subject }) => subject,
  planned: ({ subject, steps }) => `a plan for ${subject}, of length ${steps}`,
  no_plan: ({ subject }) => `no plan for ${subject}`,
  held: ({ subject }) => `held at ${subject}`,
  stop_timed_out: ({ subject }) => `${subject} did not stop in time`,
  despawned: () => "despawned",
  brain_changed: () => "brain changed",
  resumed: () => "resumed",
  paused: () => "paused",
  unpaused: () => "unpaused",
};

const steady = new Steady(find("#timeline"), "", redraw);

/** @param {Ending} ending */
function endingText(ending) {
  return ending.kind === "stopped" ? `stopped (${ending.reason.replaceAll("_", " ")})` : ending.kind;
}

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
    update({ jumps: state.jumps + 1 });
    scrub(event);
    drag(scrub);
  };
}

function overview() {
  const all = steady.value("whole", { from: extent().from, to: Math.max(extent().to + 1, state.window.to) });
  const findings = state.group
    ? replies.findings.value?.items
    : replies.groups.value?.items.map((it) => it.earliest);
  return h(
    "div.track.overview",
    { title: "The whole log", onpointerdown: scrubber(all) },
    h("div.window", { style: placed(state.window.from, state.window.to, all) }),
    findings?.map(({ first, last }) => h("div.trouble", { style: placed(first.tick, last.tick + 1, all) })),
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
    count > 1
      ? `${count} short runs, from ${action}; zoom in to see them`
      : `${action}: ${endingText(ending)}`;
  const style = {
    ...placed(start, end),
    "--colour": actionColour(state.session.actions, action),
    "--row": row,
    "--rows": rows,
  };
  const fits = count === 1 && rows === 1 && pixels > action.length * PIXELS_PER_LETTER + 10;
  return h(
    "div.run",
    { title, style, is: { merged: count > 1, failed: ending.kind === "failed" } },
    fits && action,
  );
}

/** @param {Finding} finding */
function findingBar(finding) {
  const title = `${finding.symptom}: ${finding.summary}`;
  const onpointerdown = (/** @type {PointerEvent} */ event) => event.stopPropagation();
  const style = placed(finding.first.tick, finding.last.tick + 1);
  return h("button.trouble", {
    title,
    style,
    is: { ended: !finding.is_ongoing },
    tabindex: -1,
    onpointerdown,
    onclick: () => showFinding(finding),
  });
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
      .map((note) => {
        const style = { left: placed(note.tick, note.tick).left };
        return h("div.note", { title: NOTES[note.kind](note), "data-kind": note.kind, style });
      }),
  ];
}

const lanesChanged = changeTest();

/**
 * The selected agent's comes first, and again in its place among the roster's, so that choosing one moves none. There may
 * be thousands of bars, so they are left alone while only the tick moves.
 */
function drawLanes() {
  const listed = steady.list("lanes", replies.roster.value?.page.items ?? [], ({ id }) => id);
  const isAlone = listed.length === 1 && listed[0].id === selectedId();
  const agents = [selectedAgent() ?? { id: "", name: "" }, ...(isAlone ? [] : listed)];
  const [timeline, { from, to }, { width }] = [replies.timeline.value, state.window, track()];
  if (!lanesChanged(timeline, from, to, width, agents.map(({ id, name }) => id + name).join())) return;
  const lanes = agents.map(({ id, name }, place) => {
    const lane = timeline?.lanes.find((each) => each.agent === id);
    const choose = () => id && select(id);
    const onpointerdown = (/** @type {PointerEvent} */ event) => {
      choose();
      scrubber(state.window)(event);
    };
    return h(
      "div.lane",
      { is: { pinned: place === 0, selected: id === selectedId() } },
      h("button.link.name", { title: name, tabindex: -1, onclick: choose }, name),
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
  const zoom = [
    button("−", "Zoom out (−, or Ctrl+wheel)", () => zoomTicks(2), { tabindex: -1 }),
    button("+", "Zoom in (+, or Ctrl+wheel)", () => zoomTicks(0.5), { tabindex: -1 }),
    button("All", "Show the whole log (0)", () => zoomTicks(Infinity), { tabindex: -1 }),
  ];
  // Scrubbing changes the tick, and must move nothing.
  const [isEmpty, , filters] = choicesBehind(replies.roster);
  steady.draw([isEmpty, filters], (isStill) => {
    if (state.isFollowing && !isStill) showTicks(Infinity, windowLength());
    render(
      find("#timeline-head"),
      h("div.bar", {}, h("h2", {}, "Time"), zoom),
      h("div.scales", {}, state.isOpen && [overview(), ruler()]),
    );
    drawLanes();
  });
  const { from, to } = state.window;
  const left = placed(state.tick + 0.5, state.tick + 0.5).left;
  render(
    find("#timeline-cursor"),
    from <= state.tick && state.tick < to && h("div.now", { style: { left } }),
  );
}

/** @param {WheelEvent} event */
function onWheel(event) {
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
