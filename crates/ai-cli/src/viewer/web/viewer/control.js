// Whether the page may change the game, and why not.

import { command, hasNotice, refuse, state } from "./state.js";

export function isGameLost() {
  return state.isServerLost || hasNotice("unreachable");
}

/** Empty if it may. */
export function whyNoControl() {
  const { game } = state.session;
  if (!game) return "A log cannot be changed. To hold agents or edit keys, use `wily view --attach`.";
  if (game.has_control === null) return "No game has answered yet.";
  if (isGameLost()) return "The game is not answering, so nothing can be sent to it.";
  if (hasNotice("newer")) return "This is an earlier run. Go to the present first.";
  if (game.has_control) return "";
  return (
    "The game has not granted control. Give `wily run` the option `--allow-control`, " +
    "or have your game call `wily_channel_set_control` or set `grants_control`."
  );
}

/**
 * Has the game do something, unless there is a reason why not.
 * @param {string} name
 * @param {import("../kit/requests.js").Query} [query]
 * @param {string | false} [reason]
 */
export async function control(name, query, reason) {
  const refusal = whyNoControl() || reason;
  if (refusal) refuse(refusal);
  return !refusal && command(name, query);
}
