// Asks the server how things stand, for as long as the page is open, and starts afresh when another run is opened.

import { get } from "../kit/requests.js";
import { readAddress } from "./address.js";
import { command, hasNotice, replies, selectedAgent, state, update } from "./state.js";
import { extent, pauseAt, showTicks, windowLength } from "./time.js";

/** @import { Session } from "../types" */

const POLL_MILLISECONDS = { busy: 150, settled: 1000 };

/** The tick at which the log that the page was following stopped growing. @type {number | null} */
let followedTo = null;

export async function poll() {
  /** @type {Session | null} */
  const session = await get("session").catch(() => null);
  if (session) await adopt(session);
  else update({ isServerLost: true });
  const { game, is_growing, diagnosed, counted } = state.session;
  const isBusy = session && (game || is_growing || diagnosed < 1 || (state.showsStats && counted < 1));
  setTimeout(poll, isBusy ? POLL_MILLISECONDS.busy : POLL_MILLISECONDS.settled);
}

/** @param {Session} session */
async function adopt(session) {
  // A server that was lost may have been started again, on anything.
  const isOtherRun = state.isServerLost || session.opening !== state.session.opening;
  const isFirst = state.session.title === "";
  const wasFollowing = state.isFollowing;
  if (isOtherRun) forgetRun();
  update({
    session,
    isServerLost: false,
    showsStats: state.showsStats || (isFirst && session.has_good_logs),
  });
  if (!state.isOpen && session.clock.length > 0) {
    update({ isOpen: true });
    showTicks(extent().from, windowLength());
    pauseAt(extent().from);
    await readAddress();
  } else if (wasFollowing && !session.is_growing) {
    followedTo = extent().to;
    pauseAt(followedTo);
  } else if (wasFollowing && session.game && hasNotice("newer")) {
    await command("reopen");
  }
}

/** Another run has other ids, so the agent is looked for by its name. */
function forgetRun() {
  const agent = selectedAgent()?.name ?? state.agent;
  const address = new URLSearchParams({ agent });
  update({ agent, carriedAgent: agent });
  const isInPresent = state.isFollowing || state.tick === followedTo;
  followedTo = null;
  if (!isInPresent && !state.session.game) address.set("tick", String(state.tick));
  if (state.isOpen) history.replaceState(null, "", `#${address}`);
  for (const reply of Object.values(replies)) reply.forget();
  update({ isOpen: false, isPlaying: false, group: null, rosterOffset: 0, groupsOffset: 0, liveScores: [] });
  update({ nodes: { brain: 0, offset: 0, neverRan: false, chosen: "" } });
}
