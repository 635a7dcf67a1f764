// Writes on the map. What matters most comes first, and the rest waits for the user to point at it or to zoom in.

import { clamp } from "../kit/text.js";
import { INK } from "./paint.js";

/** @import { Thing } from "../types" */
/** @import { Camera } from "./camera.js" */
/** @import { Pen, Scene } from "./paint.js" */
/** @typedef {{ at: number[], text: string, colour: string }} Label */

const LINE_PIXELS = 14;
/** Labels cover no more of the map than this, and plain names stop at the second. */
const [MOST_COVERED, MOST_COVERED_BY_NAMES] = [0.2, 0.07];
const MOST_TRIED = 400;

/** @param {Thing} thing */
export function nameOf({ name, entity }) {
  return name ?? (entity === null ? "a point" : `entity ${entity}`);
}

/** @param {Thing} thing */
export function describe(thing) {
  return thing.holders.length > 0 ? `${nameOf(thing)}: held by ${thing.holders.join(", ")}` : nameOf(thing);
}

/**
 * Those that were asked for, those that say something of the selected agent, and the names of all else, nearest first.
 * @param {Scene} scene
 * @param {Camera} camera
 * @returns {Label[][]}
 */
function wanted({ ground, selected, showsNames, showsFindings }, camera) {
  const dots = ground.dots.map(([id, x, y, , , name]) => ({ id, at: [x, y], text: name, colour: INK.plain }));
  const own = dots.find(({ id }) => id === selected);
  const troubles = (showsFindings ? ground.findings : []).flatMap(({ agent, symptom }) => {
    const dot = dots.find(({ id }) => id === agent);
    return dot ? [{ ...dot, text: `${dot.text}: ${symptom.replace("_", " ")}`, colour: INK.trouble }] : [];
  });
  const asked = [
    ...(ground.found?.items ?? []).map((thing) => ({
      at: thing.at,
      text: describe(thing),
      colour: INK.found,
    })),
    ...(own ? [{ ...own, colour: INK.selected }] : []),
  ];
  const urgent = [
    ...ground.sensed.map(({ thing, age }) => ({
      at: thing.at,
      text: age === null ? nameOf(thing) : `${nameOf(thing)}, ${age.toFixed(1)} s ago`,
      colour: age === null ? INK.sensed : INK.quiet,
    })),
    ...troubles,
    ...ground.labels,
  ];
  const things = ground.things.map((thing) => ({
    at: thing.at,
    text: describe(thing),
    colour: thing.holders.length > 0 ? INK.claimed : INK.quiet,
  }));
  const [x, y] = own && camera.sees(own.at) ? own.at : [camera.x, camera.y];
  const distance = (/** @type {Label} */ { at }) => Math.hypot(at[0] - x, at[1] - y);
  return [
    asked,
    urgent,
    [...things, ...(showsNames ? dots : [])].sort((one, other) => distance(one) - distance(other)),
  ];
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
function overlap(one, other) {
  const across = one.left < other.right + 3 && other.left < one.right + 3;
  return across && one.top < other.bottom + 3 && other.top < one.bottom + 3;
}

/**
 * The labels at one place, but for those that another says too.
 * @param {Label[]} labels
 */
function stacked(labels) {
  /** @type {Map<string, Label[]>} */
  const stacks = new Map();
  for (const label of labels) {
    const stack = stacks.get(label.at.join()) ?? [];
    if (!stack.some(({ text }) => text.includes(label.text))) stacks.set(label.at.join(), [...stack, label]);
  }
  return stacks;
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Label | null} pointed
 */
export function paintLabels(pen, camera, scene, pointed) {
  const [asked, urgent, names] = wanted(scene, camera).map((all) => all.filter(({ at }) => camera.sees(at)));
  const first = stacked([...(pointed ? [pointed] : []), ...asked, ...urgent]);
  const rest = [...stacked(names.slice(0, MOST_TRIED))].filter(([place]) => !first.has(place));
  const spot = (/** @type {number[]} */ [x, y]) => new DOMRect(x - 2, y - 2, 4, 4);
  // A label must not hide what another is about, or be taken for that one's.
  const taken = [...first.values()].slice(0, MOST_TRIED).map(([{ at }]) => spot(camera.toCanvas(at)));
  /** @type {DOMRect[]} */
  const written = [];
  let covered = 0;

  const write = (/** @type {Label[]} */ stack, /** @type {number} */ mostCovered, avoided = taken) => {
    const width = Math.max(...stack.map(({ text }) => pen.measureText(text).width)) + 8;
    const [[x, y], height] = [camera.toCanvas(stack[0].at), stack.length * LINE_PIXELS + 2];
    if (covered + width * height > mostCovered * camera.width * camera.height) return false;
    const corners = [
      [x - width / 2, y - height - 10],
      [x + 10, y - height / 2],
      [x - width - 10, y - height / 2],
      [x - width / 2, y + 10],
    ];
    const box = corners
      .map(([left, top]) => new DOMRect(clamp(left, 2, camera.width - width - 2), top, width, height))
      .filter(({ top, bottom }) => top >= 0 && bottom <= camera.height)
      .find((box) => stack[0] === pointed || !avoided.some((other) => overlap(box, other)));
    if (!box) return false;
    taken.push(box, spot([x, y]));
    written.push(box);
    covered += width * height;
    pen.fillStyle = "#0e1116c8";
    pen.fillRect(box.x, box.y, width, height);
    for (const [line, { text, colour }] of stack.entries()) {
      pen.fillStyle = colour;
      pen.fillText(text, box.x + 4, box.y + 1 + (line + 0.5) * LINE_PIXELS);
    }
    return true;
  };
  for (const stack of [...first.values()].slice(0, MOST_TRIED)) {
    // What was asked for is written even in a crowd: alone, and over what other labels are about.
    const isAsked = stack[0] === pointed || asked.includes(stack[0]);
    if (!write(stack, MOST_COVERED) && isAsked) write([stack[0]], MOST_COVERED, written);
  }
  const mostCovered = Math.min(
    covered / (camera.width * camera.height) + MOST_COVERED_BY_NAMES,
    MOST_COVERED,
  );
  for (const [, stack] of rest) write(stack.slice(0, 1), mostCovered);
}
