// The world from above: a dot for each agent, and the overlay's lines and labels.

import { changeTest, drag, find, h, render } from "./dom.js";
import { actionColour, button } from "./parts.js";
import { replies, select, selectedId, state, update } from "./state.js";
import { clamp } from "./time.js";

/** @import { Ground } from "./types" */
/** @typedef {CanvasRenderingContext2D} Pen */

const CATEGORIES = ["Agent", "Doing", "Why", "Data", "Senses", "Shapes", "Findings", "Game", "Game"];
/** The rest are drawn by a game, so a log has none. */
const OWN_CATEGORIES = 7;
const PICK_PIXELS = 12;
const LINE_PIXELS = 14;

const canvas = /** @type {HTMLCanvasElement} */ (find("#map canvas"));
/** The ground at the middle of the canvas, and pixels to a metre. Until the user moves it, it fits everyone. */
const camera = { x: 0, y: 0, scale: 1, isPlaced: false, isMoved: false };
/** The agent that was last brought into view. */
let revealed = "";
const pictureChanged = changeTest();

/** @param {number} digit */
export function toggleCategory(digit) {
  if (digit < 1 || digit > CATEGORIES.length) return;
  const { categories } = state;
  update({
    categories: categories.includes(`${digit}`) ? categories.replace(`${digit}`, "") : categories + digit,
  });
}

export function toggleMapSize() {
  update({ isMapLarge: !state.isMapLarge });
}

export function fitMap() {
  camera.isPlaced = camera.isMoved = false;
  update();
}

/** @param {number[]} point on the ground */
function toCanvas([x, y]) {
  return [
    (x - camera.x) * camera.scale + canvas.clientWidth / 2,
    (y - camera.y) * camera.scale + canvas.clientHeight / 2,
  ];
}

/** @param {number[]} point on the canvas */
function toGround([x, y]) {
  return [
    (x - canvas.clientWidth / 2) / camera.scale + camera.x,
    (y - canvas.clientHeight / 2) / camera.scale + camera.y,
  ];
}

/** @param {number[]} point on the ground */
function isInView(point) {
  const [x, y] = toCanvas(point);
  return x >= 0 && y >= 0 && x <= canvas.clientWidth && y <= canvas.clientHeight;
}

/** @param {NonNullable<Ground["bounds"]>} bounds */
function fit([left, top, right, bottom]) {
  const [width, height] = [Math.max(right - left, 30), Math.max(bottom - top, 30)];
  const scale = 0.86 * Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  if (scale > 0)
    Object.assign(camera, { x: (left + right) / 2, y: (top + bottom) / 2, scale, isPlaced: true });
}

/** Pans to an agent that has just been selected elsewhere. @param {Ground} ground */
function reveal(ground) {
  const dot = ground.dots.find(([id]) => id === selectedId());
  if (!dot || dot[0] === revealed) return;
  const [id, x, y] = dot;
  revealed = id;
  if (!isInView([x, y])) Object.assign(camera, { x, y });
}

/**
 * @param {Pen} pen
 * @param {number[]} from
 * @param {number[]} to
 * @param {string} colour
 */
function line(pen, [fromX, fromY], [toX, toY], colour) {
  pen.strokeStyle = colour;
  pen.beginPath();
  pen.moveTo(fromX, fromY);
  pen.lineTo(toX, toY);
  pen.stroke();
}

/** @param {Pen} pen */
function drawGrid(pen) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const power = 10 ** Math.floor(Math.log10(40 / camera.scale));
  const step = power * ([1, 2, 5].find((times) => times * power * camera.scale >= 40) ?? 10);
  const pixels = step * camera.scale;
  const [left, top] = toCanvas([0, 0]).map((origin) => origin % pixels);
  for (let x = left; x < width; x += pixels) line(pen, [x, 0], [x, height], "#ffffff0c");
  for (let y = top; y < height; y += pixels) line(pen, [0, y], [width, y], "#ffffff0c");
  line(pen, [width - 10 - pixels, height - 8], [width - 10, height - 8], "#98a2b3");
  pen.fillStyle = "#98a2b3";
  pen.textAlign = "right";
  pen.fillText(`${Number(step.toPrecision(1))} m`, width - 10, height - 17);
  pen.textAlign = "left";
}

/**
 * @param {Pen} pen
 * @param {Ground} ground
 */
function drawDots(pen, { dots, actions }) {
  const radius = clamp(camera.scale * 0.5, dots.length > 2000 ? 1.2 : 2.5, 7);
  const colours = actions.map(actionColour);
  const disc = (/** @type {number[]} */ point, /** @type {number} */ size) => {
    const [x, y] = toCanvas(point);
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
  };
  for (const [, x, y, action] of dots) {
    pen.fillStyle = action === null ? actionColour(null) : colours[action];
    disc([x, y], radius);
    pen.fill();
  }
  pen.lineWidth = 2;
  const selected = selectedId();
  for (const [, x, y, , isHeld] of dots.filter(([id, , , , isHeld]) => isHeld || id === selected)) {
    pen.strokeStyle = isHeld ? "#ff6b6b" : "#fff";
    disc([x, y], radius + 3.5);
    pen.stroke();
  }
}

/**
 * Where a stack of labels may go, best first: an agent's above it, and any other on some free side of its place.
 * @param {Ground["labels"]} stack
 * @param {number} width
 */
function boxes([{ agent, at }, ...rest], width) {
  const [[x, y], height] = [toCanvas(at), (rest.length + 1) * LINE_PIXELS + 2];
  const box = (/** @type {number} */ left, /** @type {number} */ top) =>
    new DOMRect(clamp(left, 2, canvas.clientWidth - width - 2), top, width, height);
  if (agent) return [box(x - width / 2, y - height < 12 ? y + 10 : y - height - 10)];
  const beside = [x + 10, x - width - 10].map((left) => box(left, y - height / 2));
  const all = [...beside, box(x - width / 2, y + 10), box(x - width / 2, y - height - 10)];
  return all.filter(({ top, bottom }) => top >= 0 && bottom <= canvas.clientHeight);
}

/**
 * The labels of one agent, or at one place, are stacked. Those that would cover an earlier stack wait for the user
 * to zoom in.
 * @param {Pen} pen
 * @param {Ground["labels"]} labels
 */
function drawLabels(pen, labels) {
  /** @type {Map<string, Ground["labels"]>} */
  const stacks = new Map();
  for (const label of labels.filter(({ at }) => isInView(at))) {
    const key = label.agent ?? label.at.join();
    stacks.set(key, [...(stacks.get(key) ?? []), label]);
  }
  const spot = (/** @type {number[]} */ [x, y]) => new DOMRect(x - 5, y - 5, 10, 10);
  // A label must not hide a candidate, or be taken for that candidate's.
  const places = [...stacks.values()].filter(([{ agent }]) => !agent).map(([{ at }]) => spot(toCanvas(at)));
  /** @type {DOMRect[]} */
  const taken = [];
  for (const stack of stacks.values()) {
    const width = Math.max(...stack.map(({ text }) => pen.measureText(text).width)) + 8;
    const kept = stack[0].agent ? taken : [...taken, ...places];
    const box = boxes(stack, width).find((box) => !kept.some((other) => overlap(box, other)));
    if (!box) continue;
    taken.push(box, spot(toCanvas(stack[0].at)));
    pen.fillStyle = "#0e1116d8";
    pen.fillRect(box.x, box.y, box.width, box.height);
    for (const [place, { text, colour }] of stack.entries()) {
      pen.fillStyle = colour;
      pen.fillText(text, box.x + 4, box.y + 1 + (place + 0.5) * LINE_PIXELS);
    }
  }
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
function overlap(one, other) {
  const across = one.left < other.right + 4 && other.left < one.right + 4;
  return across && one.top < other.bottom + 4 && other.top < one.bottom + 4;
}

function bar() {
  const categories = CATEGORIES.slice(0, state.session.live ? undefined : OWN_CATEGORIES).map(
    (name, place) => {
      const isOn = state.categories.includes(`${place + 1}`);
      const props = {
        title: `${name} (${place + 1})`,
        "aria-pressed": `${isOn}`,
        onclick: () => toggleCategory(place + 1),
      };
      return h("button.category", props, `${place + 1}`, h("span", {}, name));
    },
  );
  return [
    h("h2", {}, "Map"),
    ...categories,
    button("Fit", "Show every agent (F)", fitMap),
    button(state.isMapLarge ? "Shrink" : "Enlarge", "Show the map in place of the brain (M)", toggleMapSize),
  ];
}

/** @param {Ground} ground */
function captions({ bounds, in_view, dots, screen }) {
  const thinned = `Showing ${dots.length} of ${in_view} agents. Zoom in for the rest.`;
  return [
    !bounds && h("p.quiet", {}, "No agent has a position."),
    in_view > dots.length && h("p.quiet", {}, thinned),
    ...screen.map(({ text, colour }) => h("p", { style: { color: colour } }, text || " ")),
  ];
}

export function drawMap() {
  const ground = replies.frame.value?.ground;
  find("main").classList.toggle("large-map", state.isMapLarge);
  render(find("#map-bar"), bar());
  render(find("#map-text"), ground && captions(ground));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    camera.isPlaced &&= camera.isMoved;
  }
  const pen = canvas.getContext("2d");
  if (!pen || !ground) return;
  if (!camera.isMoved && !replies.frame.query.view && ground.bounds) {
    const isWhole = isInView(ground.bounds) && isInView(ground.bounds.slice(2));
    if (!camera.isPlaced || !isWhole) fit(ground.bounds);
  }
  reveal(ground);
  if (!pictureChanged(ground, selectedId(), width, height, ...Object.values(camera))) return;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  drawGrid(pen);
  for (const { from, to, colour } of ground.lines) line(pen, toCanvas(from), toCanvas(to), colour);
  drawDots(pen, ground);
  drawLabels(pen, ground.labels);

  const corners = [toGround([-20, -20]), toGround([canvas.clientWidth + 20, canvas.clientHeight + 20])];
  const view = camera.isMoved ? corners.flat().join() : "";
  if (view !== state.view) update({ view });
}

/** @param {PointerEvent} event */
function pick({ offsetX, offsetY }) {
  let [nearest, least] = ["", PICK_PIXELS];
  for (const [id, x, y] of replies.frame.value?.ground.dots ?? []) {
    const [across, down] = toCanvas([x, y]);
    const distance = Math.hypot(across - offsetX, down - offsetY);
    if (distance < least) [nearest, least] = [id, distance];
  }
  if (nearest) select(nearest);
}

/** @param {PointerEvent} pressed */
function onPress(pressed) {
  const start = { ...camera };
  let isPanning = false;
  const pan = (/** @type {PointerEvent} */ moved) => {
    const [across, down] = [moved.clientX - pressed.clientX, moved.clientY - pressed.clientY];
    isPanning ||= Math.hypot(across, down) > 3;
    if (!isPanning) return;
    Object.assign(camera, {
      x: start.x - across / start.scale,
      y: start.y - down / start.scale,
      isMoved: true,
    });
    update();
  };
  drag(pan, () => isPanning || pick(pressed));
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pointer = [event.offsetX, event.offsetY];
  const [x, y] = toGround(pointer);
  camera.scale = clamp(camera.scale * Math.exp(-clamp(event.deltaY, -200, 200) / 400), 1e-5, 1e4);
  const [slidX, slidY] = toGround(pointer);
  Object.assign(camera, { x: camera.x + x - slidX, y: camera.y + y - slidY, isMoved: true });
  update();
}

export function startMap() {
  canvas.addEventListener("pointerdown", onPress);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  new ResizeObserver(() => update()).observe(canvas);
}
