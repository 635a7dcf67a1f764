// Small things that several views show.

import { h } from "./dom.js";
import { state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Page } from "./types" */

export const SYMPTOMS = [
  "flapping",
  "stuck_failing",
  "idle",
  "thrashing",
  "hung",
  "undelivered",
  "unanswered",
];

/** Neighbours differ most. */
const PALETTE =
  `#6cb6ff #f78fa7 #b79cf7 #f2c96b #4fd6d0 #e8796f #c5d96b #5fb89a #d98fe8 #f5a36b #8f9ff5 #a9dcf2
  #d9b99b #7ddc8f #c97fb0 #9aa84f #f7c6e0 #5f93c9 #c9953f #bfe8c9`.split(/\s+/);

/** @param {number} index */
export function colour(index) {
  return PALETTE.at(index % PALETTE.length) ?? "";
}

/** An action has one colour everywhere. @param {string | null | undefined} action */
export function actionColour(action) {
  return action ? colour(state.session.actions.indexOf(action)) : "#667085";
}

/** @param {string | null} action */
export function swatch(action) {
  return h("span.swatch", { style: { background: actionColour(action) } });
}

/** @param {string} symptom */
export function symptomTag(symptom) {
  return h("span.tag.bad", {}, symptom.replace("_", " "));
}

/** Text in which what stands between backticks is code. @param {string} text */
export function prose(text) {
  return text.split("`").map((part, place) => (place % 2 ? h("code", {}, part) : part));
}

/** A name that may wrap after an underscore, or a dot that is in no number. @param {string} name */
export function breakable(name) {
  return name.split(/(?<=_|\.(?!\d))/).flatMap((part) => [part, h("wbr")]);
}

/** A path that may wrap after a slash. @param {string} path */
export function breakablePath(path) {
  return path.split(/(?<=\/)/).flatMap((step) => [step, h("wbr")]);
}

/** @param {number} share */
export function percent(share) {
  return `${(share * 100).toFixed(3)}%`;
}

/**
 * @param {Child} label
 * @param {string} title
 * @param {() => void} onclick
 * @param {import("./dom.js").Props} [props]
 */
export function button(label, title, onclick, props) {
  return h("button", { title, "aria-label": title, onclick, ...props }, label);
}

/**
 * A count, or where the page lies in the list and buttons to turn it.
 * @param {Page<unknown> | null} page
 * @param {number} size
 * @param {(offset: number) => void} turn
 */
export function pager(page, size, turn) {
  if (!page) return null;
  const { offset, total } = page;
  if (total <= size) return h("span.pager", {}, String(total));
  return h(
    "span.pager",
    {},
    `${offset + 1}–${offset + page.items.length} of ${total.toLocaleString("en")}`,
    button("‹", "Previous page", () => turn(Math.max(0, offset - size)), { disabled: offset === 0 }),
    button("›", "Next page", () => turn(offset + size), { disabled: offset + size >= total }),
  );
}
