// Small things that several views show.

import { h } from "./dom.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { Page } from "../types" */

/** @param {string} colour */
export function swatch(colour) {
  return h("span.swatch", { style: { background: colour } });
}

/** Text in which what stands between backticks is code. @param {string} text */
export function prose(text) {
  return text.split("`").map((part, place) => (place % 2 ? h("code", {}, breakable(part)) : part));
}

/**
 * Text that may wrap after a slash. A name that fits no line wraps after an underscore or a dot.
 * @param {string} text
 */
export function breakable(text) {
  const joints = (/** @type {string} */ word) =>
    word.split(/(?<=_|\.(?!\d))/).flatMap((part) => [part, h("wbr")]);
  return text
    .split(/(\s+)|(?<=\/)/)
    .flatMap((word) => (word && /[_./]/.test(word) ? h("span.word", {}, joints(word)) : (word ?? [])));
}

/**
 * @param {Child} label
 * @param {string} title
 * @param {(event: MouseEvent) => void} onclick
 * @param {Props} [props]
 */
export function button(label, title, onclick, props) {
  return h("button", { title, "aria-label": title, onclick, ...props }, label);
}

/**
 * A click that takes its row away ignores the rest of a double click, which would land on the next row.
 * @param {() => void} act
 */
export function singleClick(act) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
}

/**
 * A count, or where the page lies in the list and buttons to turn it.
 * @param {Page<unknown> | null | undefined} page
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
