// The keyboard's focus. An element with `data-roving` is one stop for Tab, and the arrows move among those inside it
// with `data-item`: up and down, or left and right if it is a `row`.

import { clamp } from "./text.js";

/** @param {Element} group */
function itemsOf(group) {
  return /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[data-item]")]);
}

/** @param {HTMLElement[]} items */
function current(items) {
  const chosen =
    items.find((item) => item.matches(".selected")) ?? items.findLast((it) => it.matches(".active"));
  return items.find((item) => item === document.activeElement) ?? chosen ?? items.at(0);
}

/** After each drawing. */
export function settleFocus() {
  for (const items of [...document.querySelectorAll("[data-roving]")].map(itemsOf)) {
    const stop = current(items);
    for (const item of items) {
      const index = item === stop ? "0" : "-1";
      if (item.getAttribute("tabindex") !== index) item.setAttribute("tabindex", index);
    }
  }
}

/** In a box, typing then replaces what it says. @param {HTMLElement} group */
export function focusInside(group) {
  (current(itemsOf(group)) ?? group).focus();
  if (group instanceof HTMLInputElement) group.select();
}

/** @param {KeyboardEvent} event */
function rove(event) {
  const item = /** @type {HTMLElement} */ (event.target);
  const group = item.matches("[data-item]:not(input)") ? item.closest("[data-roving]") : null;
  if (!group || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
  const isRow = group.getAttribute("data-roving") === "row";
  const way = (isRow ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
  if (way < 0) return;
  event.preventDefault();
  const items = itemsOf(group);
  const next = items[clamp(items.indexOf(item) + 2 * way - 1, 0, items.length - 1)];
  next.focus();
  if (next.role === "tab") next.click();
  settleFocus();
}

/** A button or a menu that is worked by the pointer does not keep the focus, so the page's keys go on working. */
export function startFocus() {
  let isByPointer = false;
  addEventListener("pointerdown", () => (isByPointer = true), true);
  addEventListener("keydown", () => (isByPointer = false), true);
  const letGo = (/** @type {string} */ selector) => () => {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    if (isByPointer && focused?.matches(selector)) focused.blur();
  };
  addEventListener("click", letGo("button, a, [type=checkbox], canvas, [data-item]:not(input)"));
  addEventListener("change", letGo("select"));
  document.addEventListener("keydown", rove);
}
