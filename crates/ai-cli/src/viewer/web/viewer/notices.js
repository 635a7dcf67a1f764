// What the page has to tell. Notices lie over it, so nothing moves as they come and go.

import { find, h, render } from "../kit/dom.js";
import { counted, timeText } from "../kit/text.js";
import { button, prose, singleClick } from "../kit/widgets.js";
import { control } from "./control.js";
import { command, redraw, refuse, replies, state } from "./state.js";
import { goToEnd } from "./time.js";

/** @import { View } from "../kit/dom.js" */
/** @import { EarlierRun, NewRun, Notice, ReloadReport } from "../types" */
/** @typedef {{ text: string, tone?: "good" | "bad", action?: View | View[], fades?: boolean }} Wording */

const FADE_MILLISECONDS = { least: 4000, perLetter: 45 };
/** @type {Record<NewRun, string>} */
const NEW_RUNS = {
  rewritten: "This log has been written again since it was opened.",
  restarted: "The game has started again.",
  interrupted: "A part of the game's log was lost, so its past begins again.",
};

/** When each notice that is still so was first shown, or minus infinity if it has been dismissed. */
let since = /** @type {Map<string, number>} */ (new Map());
let timer = 0;

/** @param {string[]} names */
function quoted(names) {
  return names.map((name) => `\`${name}\``).join(", ");
}

/** @param {ReloadReport} report @returns {Wording} */
function reloadWording({ keys, brains, stopped_actions, breakpoints }) {
  const losses = [
    keys.length > 0 && `The values of ${quoted(keys)} are lost.`,
    brains.length > 0 && `The agents of ${quoted(brains)} are despawned, since that is gone.`,
    stopped_actions > 0 && `It stopped ${counted(stopped_actions, "action")}.`,
    breakpoints.length > 0 &&
      `It cleared ${counted(breakpoints.length, "breakpoint")}: ${quoted(breakpoints)}.`,
  ].filter(Boolean);
  const text = ["The assets were reloaded.", ...losses].join(" ");
  return losses.length > 0 ? { text } : { text, tone: "good", fades: true };
}

/** @param {{ cause: NewRun, runs: EarlierRun[], dropped: number }} earlier @returns {Wording} */
function earlierWording({ cause, runs, dropped }) {
  const link = (/** @type {EarlierRun} */ { number, from, to }) => {
    const label = runs.length > 1 ? `Save run ${number}` : "Save the earlier run";
    const title = `Ticks ${from} to ${to}`;
    return h("a.button", { href: `api/earlier-log?number=${number}`, download: "", title }, label);
  };
  const lost = dropped > 0 ? ` Its shortest runs are not kept: ${dropped} so far.` : "";
  return { text: NEW_RUNS[cause] + lost, action: runs.map(link) };
}

/** @param {Notice} notice @returns {Wording} */
function wording(notice) {
  switch (notice.kind) {
    case "damaged": {
      const places = [
        ...notice.places,
        ...(notice.more > 0 ? [`and ${counted(notice.more, "more place")}`] : []),
      ];
      return { text: `This log is damaged, and is shown as far as it can be read: ${places.join("; ")}.` };
    }
    case "diagnosis_stopped":
      return { text: `Diagnosis stopped early: ${notice.cause}.` };
    case "not_copied":
      return {
        text: `The log could not be copied to the temporary folder (${notice.cause}), so do not write over it.`,
      };
    case "not_following":
      return { text: `The log cannot be followed: ${notice.cause}.`, tone: "bad" };
    case "newer": {
      const [label, open] = state.session.game
        ? ["Go to the present", goToEnd]
        : ["Open the new log", () => command("reopen")];
      return {
        text: `${NEW_RUNS[notice.cause]} The page still shows the earlier run.`,
        action: button(label, label, open),
      };
    }
    case "earlier":
      return earlierWording(notice);
    case "findings_left_out":
      return { text: `Only the latest ${notice.shown} of ${notice.total} findings are shown.` };
    case "unreachable":
      return notice.has_answered
        ? {
            text: `Connection lost: ${notice.cause}. Its past can still be read and saved. Trying again…`,
            tone: "bad",
          }
        : { text: `Waiting for the game: ${notice.cause}. Trying again…` };
    case "refused_reload":
      return {
        text: `The assets were not reloaded, and the last good ones run on.\n${notice.cause}`,
        tone: "bad",
      };
    case "reloaded":
      return reloadWording(notice.report);
    case "dropped_breakpoints":
      return {
        text: `The restart dropped ${counted(notice.count, "breakpoint")}.`,
        action: button("Set again", "Set the dropped breakpoints again", () =>
          control("restore-breakpoints"),
        ),
      };
    case "edit_undone": {
      const { name, key, edit, value, at } = notice;
      const undone = `The game writes ${name}'s \`${key}\` itself: by ${timeText(at.micros, 1)} it had put ${value}`;
      return { text: `${undone} in place of your ${edit}.`, fades: true };
    }
  }
}

/** What tells a notice from the next of its kind, so that one which is dismissed stays so. @param {Notice} notice */
function identify(notice) {
  return ["unreachable", "findings_left_out"].includes(notice.kind) ? notice.kind : JSON.stringify(notice);
}

/** @returns {(Wording & { id: string })[]} */
function all() {
  if (state.isServerLost)
    return [{ id: "lost", text: "wily view is not answering. Trying again…", tone: "bad" }];
  const errors = new Set(Object.values(replies).flatMap(({ error }) => error || []));
  const { text, at } = state.refusal;
  return [
    ...(text ? [{ id: `refusal ${at}`, text: text[0].toUpperCase() + text.slice(1), fades: true }] : []),
    ...[...errors].map((text) => ({ id: text, text, tone: /** @type {const} */ ("bad") })),
    ...state.session.notices.map((notice) => ({ id: identify(notice), ...wording(notice) })),
  ];
}

/** One that offers something stays, since the offer is nowhere else. */
export function dismissNotices() {
  for (const { id, action } of all()) if (!action) since.set(id, -Infinity);
  refuse("");
}

export function drawNotices() {
  const [notices, now] = [all(), performance.now()];
  since = new Map(notices.map(({ id }) => [id, since.get(id) ?? now]));
  const timeLeft = (/** @type {(typeof notices)[number]} */ { id, text, fades }) => {
    const shown = since.get(id) ?? now;
    if (!fades) return shown === -Infinity ? 0 : Infinity;
    return shown + FADE_MILLISECONDS.least + text.length * FADE_MILLISECONDS.perLetter - now;
  };
  const shown = notices.filter((notice) => timeLeft(notice) > 0);
  const soonest = Math.min(...shown.map(timeLeft));
  clearTimeout(timer);
  if (Number.isFinite(soonest)) timer = setTimeout(redraw, soonest);
  const view = (/** @type {(typeof notices)[number]} */ { id, text, tone, action }) => {
    const dismiss = singleClick(() => {
      since.set(id, -Infinity);
      redraw();
    });
    const [sentence, ...lines] = text.split("\n");
    const words = h("div", {}, prose(sentence), lines.length > 0 && h("pre", {}, lines.join("\n")));
    return h(
      "div.notice",
      { "data-tone": tone },
      words,
      action,
      button("×", action ? "Dismiss" : "Dismiss (Escape)", dismiss),
    );
  };
  render(find("#notices"), shown.map(view));
}
