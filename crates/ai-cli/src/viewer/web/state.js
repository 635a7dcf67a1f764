// What the user has chosen, and what the server has said about it. Views read both, and change the first.

import { Latest, messageOf, post } from "./api.js";

/** @import { Finding, FindingGroup, Frame, Member, NodeStats, Outline, Page } from "./types" */
/** @import { ScoreSample, Session, Stats, Timeline } from "./types" */

export const ROSTER_PAGE = 25;
export const FINDINGS_PAGE = 50;
export const NODES_PAGE = 100;

export const state = {
  /** @type {Session} */
  session: {
    title: "",
    clock: [],
    brains: [],
    actions: [],
    warnings: [],
    findings: 0,
    diagnosed: 0,
    indexed: 1,
    live: null,
  },
  /** Rises whenever a question that has been answered may have a new answer. */
  version: 0,
  isServerLost: false,
  /** Why the user's last command failed. */
  refusal: "",
  /** An id, or a name from the address. */
  agent: "",
  tick: 0,
  /** The ticks that the timeline shows. */
  window: { from: 0, to: 1 },
  isPlaying: false,
  speed: 1,
  filter: { search: "", brain: "", action: "", symptom: "" },
  rosterOffset: 0,
  groupsOffset: 0,
  /** The group whose findings are listed, in place of the groups. @type {FindingGroup | null} */
  group: null,
  findingsOffset: 0,
  showsStats: false,
  /** Which nodes the stats list, and the path of one to pick out. */
  nodes: { brain: 0, offset: 0, neverRan: false, chosen: "" },
  /** The digits of the overlay's categories that are on. */
  categories: "16",
  /** Left, top, right and bottom of the ground that the map shows. */
  view: "",
  isMapLarge: false,
  /** Whether a new breakpoint is for the selected agent alone. */
  breaksOneAgent: true,
  /** The selected agent's scores, gathered while watching a live game. @type {ScoreSample[]} */
  liveScores: [],
};

/** @type {(() => void)[]} */
const listeners = [];
let isScheduled = false;

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes) {
  Object.assign(state, changes);
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    for (const listener of listeners) listener();
  });
}

export const replies = {
  /** @type {Latest<Frame>} */
  frame: new Latest("frame", update),
  /** @type {Latest<Outline>} */
  outline: new Latest("outline", update),
  /** @type {Latest<Page<Member>>} */
  roster: new Latest("roster", update),
  /** @type {Latest<Page<Finding>>} */
  findings: new Latest("findings", update),
  /** @type {Latest<Page<FindingGroup>>} */
  groups: new Latest("groups", update),
  /** @type {Latest<Stats>} */
  stats: new Latest("stats", update),
  /** @type {Latest<Page<NodeStats>>} */
  nodes: new Latest("nodes", update),
  /** @type {Latest<Timeline>} */
  timeline: new Latest("timeline", update),
  /** @type {Latest<ScoreSample[]>} */
  scores: new Latest("scores", update),
};

/** The selected agent's snapshot. */
export function snapshot() {
  return replies.frame.value?.snapshot ?? null;
}

/** The selected agent's id, even if the address gave its name. */
export function selectedId() {
  return (replies.frame.query.agent === state.agent && snapshot()?.agent.id) || state.agent;
}

/** @param {string} agent */
export function select(agent) {
  if (agent !== state.agent) update({ agent, liveScores: [] });
}

/**
 * Asks something of the live game, or of the server.
 * @param {string} name
 * @param {import("./api.js").Query} query
 */
export async function command(name, query) {
  try {
    await post(name, query);
    update({ refusal: "" });
  } catch (error) {
    update({ refusal: messageOf(error) });
  }
}
