// The map's panel: its search, its categories and its captions.

import { find, h, render, valueOf } from "../kit/dom.js";
import { focusInside } from "../kit/focus.js";
import { Steady } from "../kit/steady.js";
import { button } from "../kit/widgets.js";
import { describe } from "../map/labels.js";
import { INK } from "../map/paint.js";
import { MapView } from "../map/view.js";
import { redraw, refuse, replies, select, selectedId, state, update } from "./state.js";

/** @import { Ground, Level, Thing } from "../types" */

const CATEGORIES = ["Agents", "Doing", "Why", "Data", "Senses", "Shapes", "Findings"];
/** @type {Level} */
const NO_LEVEL = [];

export const map = new MapView(/** @type {HTMLCanvasElement} */ (find("#map canvas")), { redraw, select });
const steady = new Steady(find("#map-found"), "", redraw);
/** Whether Enter has been pressed in the search, whose reply may be yet to come. */
let isPicking = false;

/** @param {number} digit */
export function toggleCategory(digit) {
  const [{ categories, isFollowing, session }, own] = [state, String(digit)];
  const isLacking = digit > CATEGORIES.length && !categories.includes(own);
  if (isLacking && !(session.game && isFollowing))
    refuse(`Category ${digit} is drawn by the game itself, so only the present of a live game has it.`);
  else if (isLacking && !session.game?.categories.some(([drawn]) => drawn === digit))
    refuse(`The game draws nothing for category ${digit}.`);
  else update({ categories: categories.includes(own) ? categories.replace(own, "") : categories + own });
}

export function toggleMapSize() {
  update({ isMapLarge: !state.isMapLarge, showsStats: false });
}

/** @param {Thing} thing */
function goTo({ at, agent }) {
  map.centreOn(at);
  if (agent) select(agent);
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  isPicking = event.key === "Enter" && state.find.trim() !== "";
  redraw();
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  focusInside(find("#map-found"));
}

function bar() {
  const search = {
    id: "find",
    type: "search",
    placeholder: "Find anything  ( . )",
    "aria-label": "Search the map",
  };
  const oninput = (/** @type {Event} */ event) => update({ find: valueOf(event) });
  return [
    h("h2", {}, "Map"),
    h("input", { ...search, autocomplete: "off", value: state.find, oninput, onkeydown: onSearchKey }),
    button("Fit", "Show every agent (F)", () => map.fit(), { tabindex: -1 }),
    button(state.isMapLarge ? "Shrink" : "Enlarge", "Show the map in place of the brain (M)", toggleMapSize, {
      tabindex: -1,
    }),
  ];
}

function categories() {
  const own = CATEGORIES.map((name, place) => /** @type {const} */ ([place + 1, name]));
  return [...own, ...(state.session.game?.categories ?? [])].map(([digit, name]) => {
    const props = { "data-item": "", "aria-pressed": String(state.categories.includes(String(digit))) };
    return button(name, `${name} (${digit})`, () => toggleCategory(digit), props);
  });
}

/** @param {NonNullable<Ground["found"]>} found */
function matches({ total, items }) {
  const listed = steady.list("found", items, ({ entity, at }) => entity ?? at.join());
  // The search keeps the focus, without which this list is hidden.
  const onpointerdown = (/** @type {Event} */ event) => event.preventDefault();
  const item = (/** @type {Thing} */ thing) =>
    h("button.item.name", { "data-item": "", onpointerdown, onclick: () => goTo(thing) }, describe(thing));
  const rest =
    total === 0 ? "Nothing on the map matches." : total > items.length && `and ${total - items.length} more`;
  return [...listed.map(item), rest && h("p.empty", {}, rest)];
}

/** @param {Ground} ground */
function captions({ bounds, in_view, dots, screen, findings }) {
  const own = findings.filter(({ agent }) => state.categories.includes("7") && agent === selectedId());
  const troubles = own.map(({ symptom, summary }) => ({
    text: `${symptom}: ${summary}`,
    colour: INK.trouble,
  }));
  const isUnplaced = !bounds && !state.view && !replies.frame.value?.problem;
  return [
    isUnplaced && h("p.quiet", {}, "No agent has a position."),
    in_view > dots.length &&
      h("p.quiet", {}, `Showing ${dots.length} of ${in_view} agents. Zoom in for the rest.`),
    ...[...screen, ...troubles].map(({ text, colour }) => h("p", { style: { color: colour } }, text || " ")),
  ];
}

export function drawMap() {
  const { value: frame, query } = replies.frame;
  const ground = frame?.ground;
  find("main").classList.toggle("large-map", state.isMapLarge);
  render(find("#map-bar"), bar());
  render(find("#categories"), categories());
  render(find("#map-text"), ground && captions(ground));
  steady.draw([query.find], () => render(find("#map-found"), ground?.found && matches(ground.found)));
  if (isPicking && ground?.found && query.find === state.find.trim()) {
    isPicking = false;
    if (ground.found.total > 0) goTo(ground.found.items[0]);
  }
  const level = (ground?.level && replies.level.value) || NO_LEVEL;
  const [showsNames, showsFindings] = ["1", "7"].map((digit) => state.categories.includes(digit));
  const scene = ground && { ground, level, actions: state.session.actions, selected: selectedId() };
  map.show(scene ? { ...scene, showsNames, showsFindings } : null, !query.view);
  if (map.view !== state.view) update({ view: map.view });
}
