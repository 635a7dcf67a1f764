// Keeps the replies in step with what the user has chosen.

import { FINDINGS_PAGE, NODES_PAGE, ROSTER_PAGE, replies, selectedAgent, selectedId } from "./state.js";
import { snapshot, state, update } from "./state.js";
import { extent, ticksIn } from "./time.js";

/** @import { ScoreSample } from "../types" */

const SECONDS_OF_SCORES = 8;
const MOST_LIVE_SCORES = 100;

/** The selected agent's scores around the chosen tick. @returns {ScoreSample[]} */
export function scoreHistory() {
  if (state.isFollowing) return state.liveScores;
  return (replies.scores.query.agent === snapshot()?.agent.id && replies.scores.value) || [];
}

/** Changes as the log grows, until it has passed that tick. @param {number} tick */
function growthUpTo(tick) {
  return tick > extent().to ? state.session.bytes : 0;
}

let scoresStretch = { length: 0, opening: -1 };

function wantScores() {
  const shown = snapshot();
  const options = shown?.rows.filter((row) => row.kind === "option") ?? [];
  if (!shown || options.length === 0 || shown.agent.id !== selectedId()) return;
  if (!state.isFollowing) {
    // Stretches begin at fixed ticks, so that scrubbing within one asks for nothing, even as the log's pace drifts.
    const [length, { opening }] = [Math.ceil(ticksIn(SECONDS_OF_SCORES) / 2), state.session];
    if (opening !== scoresStretch.opening || Math.abs(Math.log2(length / scoresStretch.length)) > 0.5)
      scoresStretch = { length, opening };
    const half = scoresStretch.length;
    const from = Math.max(0, (Math.round(shown.tick / half) - 1) * half);
    replies.scores.want({ agent: shown.agent.id, from, to: from + 2 * half }, growthUpTo(from + 2 * half));
  } else if (state.liveScores.at(-1)?.tick !== shown.tick) {
    const known = options.filter((row) => row.number !== undefined || row.mark === "vetoed");
    /** @type {ScoreSample["scores"]} */
    const scores = known.map((row) => [row.node ?? 0, row.name, row.number ?? 0]);
    const earlier = state.liveScores.filter((sample) => sample.tick < shown.tick);
    state.liveScores = [...earlier.slice(1 - MOST_LIVE_SCORES), { tick: shown.tick, scores }];
  }
}

function wantStats() {
  const { showsStats, recounts, nodes, session } = state;
  replies.stats.want(showsStats ? {} : null, `${recounts} ${session.counted === 1}`);
  const { brain, offset, neverRan } = nodes;
  const query = { brain, offset, limit: NODES_PAGE, never_ran: String(neverRan) };
  replies.nodes.want(showsStats && replies.stats.value?.brains.length ? query : null, recounts);
}

/** @param {"outline" | "level"} name @param {string | null | undefined} key */
function wantAttachment(name, key) {
  replies[name].want(key ? { key } : null, replies[name].error ? state.session.bytes : 0);
}

/** Fetches what the page shows, and nothing else. */
export function sync() {
  const { isFollowing, categories, view, find, session } = state;
  const frame = replies.frame.value;
  if (isFollowing && frame && replies.frame.query.tick === null) state.tick = frame.at.tick;
  const tick = isFollowing ? null : state.tick;
  const findings = session.findings_version;
  const version = `${findings} ${extent().from} ${isFollowing && session.bytes}`;

  replies.roster.want({ tick, ...state.filter, offset: state.rosterOffset, limit: ROSTER_PAGE }, version);
  replies.groups.want({ offset: state.groupsOffset, limit: FINDINGS_PAGE }, findings);
  const group = state.group && { group: state.group.id, offset: state.findingsOffset, limit: FINDINGS_PAGE };
  replies.findings.want(group, findings);
  const listed = replies.roster.value?.page.items ?? [];
  if (state.carriedAgent && frame) {
    const isLacking = state.agent === state.carriedAgent && !frame.agent;
    update({ agent: isLacking ? "" : state.agent, carriedAgent: "" });
  }
  if (!state.agent && listed.length > 0) update({ agent: listed[0].id });
  if (state.agent || replies.roster.value)
    replies.frame.want({ tick, agent: state.agent, categories, view, find: find.trim() }, version);
  wantAttachment("outline", frame?.outline);
  wantAttachment("level", frame?.ground.level);
  const agents = [...new Set([selectedAgent(), ...listed].flatMap((agent) => agent?.id ?? []))].join();
  replies.timeline.want(
    agents ? { agents, ...state.window } : null,
    `${findings} ${growthUpTo(state.window.to)}`,
  );
  wantScores();
  wantStats();
}
