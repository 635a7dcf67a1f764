// A state machine: its states as boxes and its transitions as labelled arrows, and beneath them each open state.

import { h } from "../kit/dom.js";
import { layOut } from "./layout.js";
import { opener } from "./node.js";
import { property } from "./picture.js";
import { branch } from "./tree.js";

/** @import { NodeOutline, TransitionOutline } from "../types" */
/** @import { Item, Size } from "./layout.js" */
/** @import { DrawInside } from "./node.js" */
/** @import { Picture } from "./picture.js" */

/** In pixels, as states.css has them. A label's font has one width for all letters. */
const LABEL = { letter: 6.7, line: 14, padding: 6 };
const STATE = { letter: 8.5, least: 124, most: 190, height: 46 };
const FINISH = { width: 84, height: 24 };
const START = { width: 10, height: 10 };
const [MOST_LETTERS, MOST_LINES] = [18, 4];
const ANY = "from any state";

/**
 * A layout depends only on the outline, so nothing moves from tick to tick.
 * @type {WeakMap<NodeOutline, ReturnType<typeof plan>>}
 */
const plans = new WeakMap();

/** The lines of a transition's label. @param {TransitionOutline} transition */
function wording({ text }) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && longer.length <= MOST_LETTERS) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, Infinity, `${lines[MOST_LINES - 1]} …`);
  return lines;
}

/** @param {string[]} lines */
function labelSize(lines) {
  const letters = Math.min(Math.max(...lines.map((line) => line.length)), 1.5 * MOST_LETTERS);
  return {
    width: letters * LABEL.letter + 2 * LABEL.padding,
    height: lines.length * LABEL.line + LABEL.padding,
  };
}

/**
 * The boxes are the states and then the machine's ends. The arrows are the transitions and then the start.
 * @param {NodeOutline[]} states
 * @param {TransitionOutline[]} transitions
 */
function plan(states, transitions) {
  const ends = [true, false].filter((success) => transitions.some(({ finish }) => finish === success));
  const places = new Map(states.map(({ id }, place) => [id, place]));
  const arrows = transitions.map((transition) => {
    const { from, to, finish } = transition;
    return {
      from: from === null ? null : (places.get(from) ?? 0),
      to: to === null ? states.length + ends.indexOf(finish === true) : (places.get(to) ?? 0),
      label: labelSize([...(from === null ? [ANY] : []), ...wording(transition)]),
    };
  });
  const boxes = states.map(({ label }) => ({
    width: Math.min(Math.max(label.length * STATE.letter + 44, STATE.least), STATE.most),
    height: STATE.height,
  }));
  const start = { from: null, to: 0, label: START };
  return { ends, ...layOut([...boxes, ...ends.map(() => FINISH)], [...arrows, start]) };
}

/** @param {Size} size */
function sized({ width, height }) {
  return { width: `${width}px`, height: `${height}px` };
}

/** @param {Item} item */
function placed(item) {
  return { left: `${item.x - item.width / 2}px`, top: `${item.y}px`, ...sized(item) };
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} node
 * @param {Item} item
 */
function stateBox(picture, node, item) {
  const [present] = picture.rows(node, "state");
  const summary = `${node.kind} ${property(node, node.kind) ?? ""}`;
  const time = present?.number === undefined ? "next" : `for ${present.number.toFixed(1)} s`;
  return h(
    "div.card.state",
    { ...picture.props(node, present !== undefined), title: node.label, style: placed(item) },
    h("div.heading", {}, h("b", {}, node.label), opener(picture, node, true)),
    present ? h("div.progress", {}, time) : h("div.quiet", {}, summary),
  );
}

/**
 * How each transition stands: the last taken, a way out of the present state, or one of the state that is pointed at.
 * @param {Picture} picture
 * @param {NodeOutline} machine
 * @param {TransitionOutline[]} transitions
 */
function standings(picture, machine, transitions) {
  const present = picture.allRows.find(({ kind, parent }) => kind === "state" && parent === machine.id);
  const exits = new Map(picture.rows(machine, "transition").map((row) => [row.transition, row]));
  const focused = picture.focused?.id;
  return transitions.map(({ from, to, text }, number) => {
    const [exit, taken] = [exits.get(number), present?.transition === number];
    const is = {
      taken,
      exit: exit !== undefined,
      due: exit?.active,
      near: from === focused || to === focused,
    };
    return { is, title: [text, taken && "It was taken last.", exit?.value].filter(Boolean).join("\n") };
  });
}

/**
 * @param {Picture} picture
 * @param {NodeOutline} machine
 * @param {DrawInside} drawInside
 */
export function drawMachine(picture, machine, drawInside) {
  const [states, transitions] = [picture.children(machine), machine.transitions ?? []];
  const laid = plans.get(machine) ?? plan(states, transitions);
  plans.set(machine, laid);
  const marks = standings(picture, machine, transitions);
  const arrows = laid.arrows.map(({ line, head }, number) =>
    h("g.arrow", { is: marks[number]?.is }, h("path.line", { d: line }), h("path.head", { d: head })),
  );
  const labels = transitions.map((transition, number) =>
    h(
      "div.transition",
      { ...marks[number], style: placed(laid.arrows[number].label) },
      transition.from === null && h("div.any", {}, ANY),
      wording(transition).map((line) => h("div", {}, line)),
    ),
  );
  const ends = laid.ends.map((success, place) =>
    h(
      "div.finish",
      { is: { success }, title: "The machine ends", style: placed(laid.boxes[states.length + place]) },
      success ? "success" : "failure",
    ),
  );
  const diagram = h(
    "div.diagram",
    { style: sized(laid) },
    h("svg", { width: laid.width, height: laid.height }, arrows),
    h("div.start", { title: "The first state", style: placed(laid.arrows[transitions.length].label) }),
    states.map((node, place) => stateBox(picture, node, laid.boxes[place])),
    ends,
    labels,
  );
  const open = states.filter((node) => picture.isOpen(node));
  return h(
    "div.machine",
    {},
    diagram,
    open.map((node) => h("div.inside", {}, branch(picture, node, drawInside))),
  );
}
