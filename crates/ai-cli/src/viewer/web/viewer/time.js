// Ticks and times, and moving among them.

import { get, messageOf } from "../kit/requests.js";
import { clamp, parseSeconds, timeText } from "../kit/text.js";
import { command, hasNotice, refuse, select, selectedAgent, state, update } from "./state.js";

/** @import { Finding, Moment } from "../types" */

const FEWEST_TICKS_SHOWN = 10;
const SECONDS_SHOWN = 40;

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

/** How many ticks the timeline is to show. */
export function windowLength() {
  return state.hasZoomed ? state.window.to - state.window.from : ticksIn(SECONDS_SHOWN);
}

/**
 * Shows some ticks on the timeline, as far as there are any. A log that grows has room to.
 * @param {number} from
 * @param {number} length
 */
export function showTicks(from, length) {
  const all = extent();
  const room = state.session.is_growing ? ticksIn(SECONDS_SHOWN) : FEWEST_TICKS_SHOWN;
  const most = Math.max(all.to + 1 - all.from, room);
  const kept = clamp(Math.round(length), FEWEST_TICKS_SHOWN, most);
  const first = clamp(Math.round(from), all.from, all.from + most - kept);
  if (first !== state.window.from || first + kept !== state.window.to)
    update({ window: { from: first, to: first + kept } });
}

/**
 * @param {number} factor
 * @param {number} [tick] the one that stays in place
 */
export function zoomTicks(factor, tick = state.tick) {
  const { from, to } = state.window;
  update({ hasZoomed: true });
  showTicks(Number.isFinite(factor) ? tick - (tick - from) * factor : 0, (to - from) * factor);
}

/** @param {number} wanted */
function seek(wanted) {
  const [all, { from, to }] = [extent(), state.window];
  const tick = clamp(Math.floor(wanted), all.from, all.to);
  if (tick < from || tick >= to) showTicks(tick - (to - from) / 4, to - from);
  update({ tick, isFollowing: false });
}

/** @param {number} tick */
export function pauseAt(tick) {
  update({ isPlaying: false });
  seek(tick);
}

/** Why there is nothing before the first tick, or after the last. @param {"from" | "to"} end */
export function edgeText(end) {
  const tick = extent()[end];
  const moment = `tick ${tick} (${timeText(microsAt(tick), 1)})`;
  if (end === "to") return `${state.session.is_growing ? "The present is" : "The log ends at"} ${moment}.`;
  return state.session.game
    ? `The viewer has the game's past only from ${moment}.`
    : `The log begins at ${moment}.`;
}

/** As `pauseAt`, and says so if there is no such tick. @param {number} tick */
export function goTo(tick) {
  const { from, to } = extent();
  if (!state.isOpen) return refuse("There is nothing to show yet.");
  refuse(tick < from ? edgeText("from") : tick > to ? edgeText("to") : "");
  pauseAt(tick);
}

/** As `goTo`, and Back undoes it. @param {number} tick */
export function jumpTo(tick) {
  update({ jumps: state.jumps + 1 });
  goTo(tick);
}

/** To the present, or the end of a log. */
export function goToEnd() {
  update({ jumps: state.jumps + 1 });
  pauseAt(extent().to);
  if (state.session.is_growing) update({ isFollowing: true, liveScores: [] });
  if (state.session.game && hasNotice("newer")) command("reopen");
}

/**
 * The tick that `120`, a time such as `3:14` or `2.5s`, or `-5s` before the end stands for. Otherwise it refuses.
 * @param {string} text
 */
export async function parseMoment(text) {
  if (/^\d+$/.test(text)) return Number(text);
  const [isBack, last] = [text.startsWith("-"), microsAt(extent().to)];
  const seconds = parseSeconds(text.slice(isBack ? 1 : 0));
  try {
    if (seconds === null) throw new Error("Give a tick such as 120, a time such as 3:14 or 2.5s, or -5s.");
    const micros = Math.round(isBack ? last - seconds * 1e6 : seconds * 1e6);
    if (micros < 0 || micros > last) return micros < 0 ? -1 : Infinity;
    // Times are shown cut to the millisecond, and one that is copied must give its tick.
    const moment = /** @type {Moment | null} */ (
      await get("moment", { micros: micros - (micros % 1000) + 999 })
    );
    return moment?.tick ?? (extent().from === 0 ? 0 : -1);
  } catch (error) {
    refuse(messageOf(error));
    return null;
  }
}

/** @param {Finding} finding */
export function showFinding(finding) {
  select(finding.agent);
  update({ showsStats: false });
  jumpTo(Math.min(finding.first.tick, extent().to));
}

/** @param {"previous" | "next"} direction */
export async function stepToDecision(direction) {
  const agent = selectedAgent();
  if (!agent) return refuse("Select an agent first.");
  try {
    const tick = await get("decision", { agent: agent.id, tick: state.tick, direction });
    if (tick === null) refuse(`${agent.name} has no ${direction} decision.`);
    else goTo(Math.min(tick, extent().to));
  } catch (error) {
    refuse(messageOf(error));
  }
}

let nextPlayFrame = 0;

/** Playing a log that grows ends in following it. */
export function togglePlay() {
  cancelAnimationFrame(nextPlayFrame);
  if (state.isPlaying || state.isFollowing || !state.isOpen) return jumpTo(state.tick);
  if (state.tick >= extent().to && !state.session.is_growing) seek(extent().from);
  update({ isPlaying: true });
  let [micros, before] = [microsAt(state.tick), performance.now()];
  const advance = () => {
    if (!state.isPlaying) return;
    const now = performance.now();
    micros += (now - before) * 1000 * state.speed;
    before = now;
    seek(Math.max(state.tick, tickAt(micros)));
    if (state.tick >= extent().to) update({ isPlaying: false, isFollowing: state.session.is_growing });
    nextPlayFrame = requestAnimationFrame(advance);
  };
  advance();
}
