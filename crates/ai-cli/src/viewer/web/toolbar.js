// The bar at the top, and the notices under it.

import { find, h, render, valueOf } from "./dom.js";
import { button } from "./parts.js";
import { command, replies, state, update } from "./state.js";
import { toggleStats } from "./stats.js";
import { extent, parseMoment, pauseAt, stepToDecision, timeText, togglePlay } from "./time.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const NEWER = "This log has been written since it was opened. The page still shows it as it was.";
const ICONS = {
  previous: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10 3l1.4 1.4L7.8 8l3.6 3.6L10 13 5 8z",
  play: "M4 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M6 3L4.6 4.4 8.2 8l-3.6 3.6L6 13l5-5z",
  next: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/** @param {keyof typeof ICONS} name */
function icon(name) {
  return h("svg.icon", { viewBox: "0 0 16 16" }, h("path", { d: ICONS[name] }));
}

/** @param {Event} event */
function goTo(event) {
  const tick = parseMoment(valueOf(event).trim());
  update({ refusal: tick === null ? "Give a tick, such as 120, or a time, such as 3:14 or 2.5s." : "" });
  if (tick !== null) pauseAt(tick);
  /** @type {HTMLElement} */ (event.target).blur();
}

function transport() {
  const onchange = (/** @type {Event} */ event) => update({ speed: Number(valueOf(event)) });
  return h(
    "div.transport",
    {},
    button(icon("previous"), "Previous decision (Shift+←)", () => stepToDecision("previous")),
    button(icon("back"), "Previous tick (←)", () => pauseAt(state.tick - 1)),
    button(icon(state.isPlaying ? "pause" : "play"), "Play or pause (Space)", togglePlay, { id: "play" }),
    button(icon("forward"), "Next tick (→)", () => pauseAt(state.tick + 1)),
    button(icon("next"), "Next decision (Shift+→)", () => stepToDecision("next")),
    h(
      "select",
      { "aria-label": "Speed", value: String(state.speed), onchange },
      SPEEDS.map((speed) => h("option", { value: String(speed) }, `${speed}×`)),
    ),
    h(
      "label",
      { title: "Go to a tick, or to a time such as 3:14" },
      "tick",
      h("input", { id: "tick", value: String(state.tick), onchange: goTo, autocomplete: "off" }),
    ),
    h("span.quiet", {}, `of ${extent().to}`),
  );
}

async function reopen() {
  await command("reopen", {});
  if (!state.refusal) location.reload();
}

function notices() {
  const { live, warnings, has_newer } = state.session;
  if (state.isServerLost) return [h("p.notice.bad", {}, "wily view is not answering. Trying again…")];
  if (live?.lost) return [h("p.notice.bad", {}, `Connection lost: ${live.lost}. Trying again…`)];
  const errors = new Set(Object.values(replies).map((reply) => reply.error));
  const dismiss = button("×", "Dismiss", () => update({ refusal: "" }));
  return [
    ...warnings.map((warning) => h("p.notice", {}, warning)),
    has_newer &&
      h("p.notice", { id: "newer" }, NEWER, button("Open the new log", "Open the new log", reopen)),
    ...[...errors].map((error) => error && h("p.notice.bad", {}, error)),
    state.refusal && h("p.notice", {}, state.refusal, dismiss),
  ];
}

export function drawToolbar() {
  const { title, live, indexed } = state.session;
  const at = replies.frame.value?.at;
  const isLost = state.isServerLost || Boolean(live?.lost);
  document.title = `${title} · Wily`;
  document.body.classList.toggle("lost", isLost);
  render(
    find("#toolbar"),
    h(
      "div.title",
      {},
      h("img", { src: "icon.svg", alt: "" }),
      h("h1", {}, "Wily"),
      h("span.name", { title }, title),
      !live &&
        button("Stats", "Stats of each node (S)", toggleStats, {
          id: "show-stats",
          "aria-pressed": String(state.showsStats),
        }),
      indexed < 1 &&
        h("span.tag", { title: "Jumps beyond this are slower" }, `indexing ${Math.floor(indexed * 100)}%`),
      live && h("span.tag", { id: "link", is: { good: !isLost, bad: isLost } }, isLost ? "offline" : "live"),
    ),
    live ? h("div.transport.quiet", {}, `tick ${state.tick}`) : transport(),
    h(
      "time",
      { id: "clock", "data-tick": at?.tick, is: { behind: !live && at?.tick !== state.tick } },
      at && timeText(at.micros),
    ),
  );
  render(find("#notices"), notices());
}
