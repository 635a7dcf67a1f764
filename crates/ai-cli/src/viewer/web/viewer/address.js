// The address holds the agent and the tick, so that it can be sent to somebody, and so that Back works.

import { state, update } from "./state.js";
import { goTo, parseMoment } from "./time.js";

/** Browsers limit how often the address may change. */
const WRITE_MILLISECONDS = 300;

/** What the page last showed, and after how many jumps. */
let shown = { hash: "", jumps: 0 };
let timer = 0;
let readings = 0;

/** With no tick, it is the present of a log that grows. */
export async function readAddress(url = location.href) {
  const address = new URLSearchParams(new URL(url).hash.slice(1));
  const moment = address.get("tick")?.trim();
  clearTimeout(timer);
  timer = 0;
  readings++;
  const tick = moment ? await parseMoment(moment) : null;
  readings--;
  update({ agent: address.get("agent") ?? state.agent, liveScores: [] });
  if (tick !== null) goTo(tick);
  else if (state.session.is_growing) update({ isFollowing: true, isPlaying: false });
}

/** After each change. */
export function writeAddress() {
  if (readings > 0) return;
  const address = new URLSearchParams(state.agent ? { agent: state.agent } : {});
  if (!state.isFollowing) address.set("tick", String(state.tick));
  const [before, hash] = [shown, `#${address}`];
  shown = { hash, jumps: state.jumps };
  if (before.jumps !== state.jumps && before.hash !== hash) {
    history.replaceState(null, "", before.hash || hash);
    history.pushState(null, "", hash);
  } else if (before.hash !== hash) {
    timer ||= setTimeout(() => {
      timer = 0;
      history.replaceState(null, "", shown.hash);
    }, WRITE_MILLISECONDS);
  }
}
