// Ticks and times, and moving among them.

import { get, messageOf } from "./api.js";
import { select, selectedId, state, update } from "./state.js";

/** @import { Finding } from "./types" */

const FEWEST_TICKS_SHOWN = 10;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** The first tick and the last. */
export function extent() {
  const { clock } = state.session;
  return { from: clock[0]?.tick ?? 0, to: clock.at(-1)?.tick ?? 0 };
}

/**
 * @param {"tick" | "micros"} known
 * @param {"tick" | "micros"} wanted
 * @param {number} value
 */
function interpolate(known, wanted, value) {
  const { clock } = state.session;
  const next = clock.findIndex((moment) => moment[known] >= value);
  if (next <= 0) return clock.at(next)?.[wanted] ?? 0;
  const [early, late] = [clock[next - 1], clock[next]];
  const share = (value - early[known]) / (late[known] - early[known]);
  return early[wanted] + share * (late[wanted] - early[wanted]);
}

/** @param {number} tick */
export function microsAt(tick) {
  return interpolate("tick", "micros", tick);
}

/** @param {number} micros */
export function tickAt(micros) {
  return interpolate("micros", "tick", micros);
}

/** @param {number} seconds */
export function ticksIn(seconds) {
  const { from, to } = extent();
  const rate = ((to - from) * 1e6) / (microsAt(to) - microsAt(from));
  return Math.max(FEWEST_TICKS_SHOWN, Math.round(seconds * (Number.isFinite(rate) ? rate : 60)));
}

/**
 * `[h:]mm:ss.mmm`
 * @param {number} micros
 * @param {number} [decimals]
 */
export function timeText(micros, decimals = 3) {
  const pad = (/** @type {number} */ value, width = 2) => String(Math.floor(value)).padStart(width, "0");
  const seconds = micros / 1e6;
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  const fraction = decimals ? `.${pad((micros / 1000) % 1000, 3).slice(0, decimals)}` : "";
  return `${hours}${pad((seconds / 60) % 60)}:${pad(seconds % 60)}${fraction}`;
}

/**
 * A tick, from `120` or from a time such as `3:14` or `2.5s`.
 * @param {string} text
 */
export function parseMoment(text) {
  if (/^\d+$/.test(text)) return Number(text);
  if (!/^(\d+:){0,2}\d+(\.\d+)?s?$/.test(text)) return null;
  const seconds = text.split(":").reduce((sum, part) => sum * 60 + parseFloat(part), 0);
  return Math.round(tickAt(seconds * 1e6));
}

/**
 * Shows some ticks on the timeline, as far as there are any.
 * @param {number} from
 * @param {number} length
 */
export function showTicks(from, length) {
  const all = extent();
  const most = Math.max(all.to + 1 - all.from, FEWEST_TICKS_SHOWN);
  const kept = clamp(Math.round(length), FEWEST_TICKS_SHOWN, most);
  const first = clamp(Math.round(from), all.from, all.from + most - kept);
  update({ window: { from: first, to: first + kept } });
}

/**
 * @param {number} factor
 * @param {number} tick the one that stays in place
 */
export function zoomTicks(factor, tick) {
  const { from, to } = state.window;
  showTicks(tick - (tick - from) * factor, (to - from) * factor);
}

/** @param {number} wanted */
export function seek(wanted) {
  if (state.session.live) return;
  const [all, { from, to }] = [extent(), state.window];
  const tick = clamp(Math.floor(wanted), all.from, all.to);
  if (tick < from || tick >= to) showTicks(tick - (to - from) / 4, to - from);
  update({ tick });
}

/** @param {number} tick */
export function pauseAt(tick) {
  update({ isPlaying: false });
  seek(tick);
}

/** @param {Finding} finding */
export function showFinding(finding) {
  select(finding.agent);
  pauseAt(finding.first.tick);
}

/** @param {"previous" | "next"} direction */
export async function stepToDecision(direction) {
  if (!state.agent || state.session.live) return;
  try {
    const tick = await get("decision", { agent: selectedId(), tick: state.tick, direction });
    update({ refusal: tick === null ? `This agent has no ${direction} decision.` : "" });
    if (tick !== null) pauseAt(tick);
  } catch (error) {
    update({ refusal: messageOf(error) });
  }
}

let nextPlayFrame = 0;

export function togglePlay() {
  cancelAnimationFrame(nextPlayFrame);
  update({ isPlaying: !state.isPlaying && !state.session.live });
  if (!state.isPlaying) return;
  if (state.tick >= extent().to) seek(extent().from);
  let [micros, before] = [microsAt(state.tick), performance.now()];
  const advance = () => {
    if (!state.isPlaying) return;
    const now = performance.now();
    micros += (now - before) * 1000 * state.speed;
    before = now;
    seek(Math.max(state.tick, tickAt(micros)));
    update({ isPlaying: state.tick < extent().to });
    nextPlayFrame = requestAnimationFrame(advance);
  };
  advance();
}
