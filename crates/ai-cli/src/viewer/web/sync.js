// Keeps the replies in step with what the user has chosen, and the address with both.

import { get } from "./api.js";
import {
  FINDINGS_PAGE,
  NODES_PAGE,
  ROSTER_PAGE,
  replies,
  select,
  selectedId,
  snapshot,
  state,
  update,
} from "./state.js";
import { extent, pauseAt, showTicks, ticksIn } from "./time.js";

/** @import { ScoreSample, Session } from "./types" */

const POLL_MILLISECONDS = { busy: 200, settled: 1500 };
const SECONDS_SHOWN = { log: 40, live: 20 };
const SECONDS_OF_SCORES = 8;
const MOST_LIVE_SCORES = 100;

/** Asks the server how things stand, now and for as long as the page is open. */
export async function poll() {
  try {
    adopt(await get("session"));
  } catch {
    update({ isServerLost: true });
  }
  const { live, diagnosed, counted = 1 } = state.session;
  const isBusy = !state.isServerLost && (live || diagnosed < 1 || (state.showsStats && counted < 1));
  setTimeout(poll, isBusy ? POLL_MILLISECONDS.busy : POLL_MILLISECONDS.settled);
}

let liveTicksShown = 0;

/** @param {Session} session */
function adopt(session) {
  const isFirst = state.version === 0;
  if (!isFirst && (session.opening ?? 0) > (state.session.opening ?? 0)) location.reload();
  const isNews = isFirst || state.isServerLost || (session.live && !session.live.lost);
  update({ session, isServerLost: false, version: state.version + (isNews ? 1 : 0) });
  if (session.live) {
    // The pace is known only once the game has run a little; the user may have zoomed since.
    const [{ from, to: tick }, shown] = [extent(), state.window.to - state.window.from];
    liveTicksShown ||= tick > from ? ticksIn(SECONDS_SHOWN.live) : 0;
    const length = state.window.to > 1 ? shown : liveTicksShown;
    const first = Math.max(from, tick + 1 - length);
    update({ tick, window: length ? { from: first, to: first + length } : state.window });
  } else if (isFirst) {
    showTicks(extent().from, ticksIn(SECONDS_SHOWN.log));
    pauseAt(extent().from);
    update({ showsStats: Boolean(session.has_good_logs) });
  }
  if (isFirst) readAddress(location.href);
}

/** @param {string} url */
export function readAddress(url) {
  const address = new URLSearchParams(new URL(url).hash.slice(1));
  const tick = Number(address.get("tick") ?? NaN);
  select(address.get("agent") ?? state.agent);
  if (Number.isFinite(tick)) pauseAt(tick);
}

let addressTimer = 0;

/** Browsers limit how often the address may change. */
function writeAddress() {
  addressTimer ||= setTimeout(() => {
    addressTimer = 0;
    const address = new URLSearchParams(state.agent ? { agent: state.agent } : {});
    if (!state.session.live) address.set("tick", String(state.tick));
    if (location.hash !== `#${address}`) history.replaceState(null, "", `#${address}`);
  }, 300);
}

/** The agents that have lanes: the selected one, and then the roster's page. */
export function laneAgents() {
  const listed = replies.roster.value?.items ?? [];
  const id = selectedId();
  const known = [snapshot()?.agent, ...listed].find((agent) => agent?.id === id);
  const selected = known ?? (/^\d+v\d+$/.test(id) ? { id, name: id } : null);
  return [...(selected ? [selected] : []), ...listed.filter((agent) => agent.id !== id)];
}

/** The selected agent's scores around the chosen tick. @returns {ScoreSample[]} */
export function scoreHistory() {
  if (state.session.live) return state.liveScores;
  return (replies.scores.query.agent === snapshot()?.agent.id && replies.scores.value) || [];
}

function wantScores() {
  const shown = snapshot();
  const options = shown?.rows.filter((row) => row.kind === "option") ?? [];
  if (!shown || options.length === 0 || shown.agent.id !== selectedId()) return;
  if (!state.session.live) {
    // Stretches begin at fixed ticks, so that scrubbing within one asks for nothing.
    const half = Math.ceil(ticksIn(SECONDS_OF_SCORES) / 2);
    const from = Math.max(0, (Math.round(shown.tick / half) - 1) * half);
    replies.scores.want({ agent: shown.agent.id, from, to: from + 2 * half }, state.version);
  } else if (state.liveScores.at(-1)?.tick !== shown.tick) {
    const known = options.filter((row) => row.number !== undefined || row.value === "vetoed");
    /** @type {ScoreSample["scores"]} */
    const scores = known.map((row) => [row.node ?? 0, row.name, row.number ?? 0]);
    const earlier = state.liveScores.filter((sample) => sample.tick < shown.tick);
    state.liveScores = [...earlier.slice(1 - MOST_LIVE_SCORES), { tick: shown.tick, scores }];
  }
}

function wantStats() {
  replies.stats.want({}, `${state.version} ${state.session.counted === 1}`);
  if (!replies.stats.value?.brains.length) return;
  const { brain, offset, neverRan } = state.nodes;
  replies.nodes.want({ brain, offset, limit: NODES_PAGE, never_ran: String(neverRan) }, state.version);
}

/** Fetches what the page shows, and nothing else. */
export function sync() {
  const { tick, version, categories, view, session } = state;
  const withFindings = `${version} ${session.findings}`;
  replies.roster.want(
    { tick, ...state.filter, offset: state.rosterOffset, limit: ROSTER_PAGE },
    withFindings,
  );
  replies.groups.want({ offset: state.groupsOffset, limit: FINDINGS_PAGE }, withFindings);
  const group = state.group?.id;
  if (group)
    replies.findings.want({ group, offset: state.findingsOffset, limit: FINDINGS_PAGE }, withFindings);
  if (!state.agent) select(replies.roster.value?.items[0]?.id ?? "");
  if (state.agent || replies.roster.value) {
    replies.frame.want({ tick, agent: state.agent, categories, view }, withFindings);
  }
  const key = replies.frame.value?.outline;
  if (key) replies.outline.want({ key }, replies.outline.error ? version : 0);
  const agents = laneAgents().map((agent) => agent.id);
  if (agents.length > 0 && (state.window.to > 1 || !session.live))
    replies.timeline.want({ agents: agents.join(), ...state.window }, withFindings);
  wantScores();
  if (state.showsStats) wantStats();
  writeAddress();
}
