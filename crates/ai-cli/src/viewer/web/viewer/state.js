// What the user has chosen, and what the server has said about it. Views read both, and change the first.

import { Latest, messageOf, post } from "../kit/requests.js";

/** @import { Query } from "../kit/requests.js" */
/** @import { BrainOutline, Finding, FindingGroup, Frame, Level, ListedNode, Page, Roster } from "../types" */
/** @import { ScoreSample, Session, Stats, Timeline } from "../types" */

export const ROSTER_PAGE = 25;
export const FINDINGS_PAGE = 50;
export const NODES_PAGE = 100;

export const state = {
  /** @type {Session} */
  session: {
    title: "",
    opening: 0,
    clock: [],
    bytes: 0,
    is_growing: false,
    actions: [],
    notices: [],
    findings_version: 0,
    diagnosed: 0,
    indexed: 1,
    counted: 0,
    has_good_logs: false,
    game: null,
  },
  /** Whether a run has been opened and the address read, so that there is something to ask about. */
  isOpen: false,
  isServerLost: false,
  /** Why the user's last wish was not met, and when that was. */
  refusal: { text: "", at: 0 },
  /** An id, or a name from the address. */
  agent: "",
  /** The name that has been carried over from another run, until it is known whether this one has it. */
  carriedAgent: "",
  tick: 0,
  /** Whether it shows the present of a log that grows. */
  isFollowing: false,
  /** Rises with each move that Back should undo. */
  jumps: 0,
  /** The ticks that the timeline shows. */
  window: { from: 0, to: 1 },
  hasZoomed: false,
  isPlaying: false,
  speed: 1,
  filter: { search: "", brain: "", action: "", symptom: "" },
  rosterOffset: 0,
  groupsOffset: 0,
  /** The group whose findings are listed, in place of the groups. @type {FindingGroup | null} */
  group: null,
  findingsOffset: 0,
  tab: "why",
  showsStats: false,
  recounts: 0,
  /** Which nodes the stats list, and the path of one to pick out. */
  nodes: { brain: 0, offset: 0, neverRan: false, chosen: "" },
  /** The digits of the overlay's categories that are on. */
  categories: "16",
  /** Left, top, right and bottom of the ground that the map shows. */
  view: "",
  /** What the map is searched for. */
  find: "",
  isMapLarge: false,
  /** The selected agent's scores, gathered while following. @type {ScoreSample[]} */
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

export const redraw = () => update();

export const replies = {
  /** @type {Latest<Frame>} */
  frame: new Latest("frame", redraw),
  /** @type {Latest<BrainOutline>} */
  outline: new Latest("outline", redraw),
  /** @type {Latest<Level>} */
  level: new Latest("level", redraw),
  /** @type {Latest<Roster>} */
  roster: new Latest("roster", redraw),
  /** @type {Latest<Page<Finding>>} */
  findings: new Latest("findings", redraw),
  /** @type {Latest<Page<FindingGroup>>} */
  groups: new Latest("groups", redraw),
  /** @type {Latest<Stats>} */
  stats: new Latest("stats", redraw),
  /** @type {Latest<Page<ListedNode>>} */
  nodes: new Latest("nodes", redraw),
  /** @type {Latest<Timeline>} */
  timeline: new Latest("timeline", redraw),
  /** @type {Latest<ScoreSample[]>} */
  scores: new Latest("scores", redraw),
};

/** The selected agent's snapshot. */
export function snapshot() {
  return replies.frame.value?.snapshot ?? null;
}

/** The selected agent's id and name, whichever the address gave, once they are known. */
export function selectedAgent() {
  const named = replies.frame.value?.agent;
  const listed = replies.roster.value?.page.items ?? [];
  return [named, ...listed].find((agent) => agent && [agent.id, agent.name].includes(state.agent)) ?? null;
}

export function selectedId() {
  return selectedAgent()?.id ?? state.agent;
}

/** @param {string} agent */
export function select(agent) {
  if (agent !== selectedId()) update({ agent, liveScores: [], jumps: state.jumps + 1 });
}

/**
 * The user's choices that a reply answers, for a part that is kept steady. Time that runs by itself is none of them.
 * @param {Latest<unknown>} reply
 */
export function choicesBehind({ query, value }) {
  const { tick, ...rest } = query;
  return [value === null, state.isPlaying ? "playing" : tick, rest];
}

/** @param {import("../types").Notice["kind"]} kind */
export function hasNotice(kind) {
  return state.session.notices.some((notice) => notice.kind === kind);
}

/** Says why something cannot be done. @param {string} text */
export function refuse(text) {
  update({ refusal: { text, at: performance.now() } });
}

/**
 * Asks something of the server, and returns whether it was done.
 * @param {string} name
 * @param {Query} [query]
 */
export async function command(name, query = {}) {
  try {
    await post(name, query);
    refuse("");
    return true;
  } catch (error) {
    refuse(messageOf(error));
    return false;
  }
}
