// A canvas that shows the ground from above, and is moved by the pointer or the keys.

import { changeTest, drag } from "../kit/dom.js";
import { clamp } from "../kit/text.js";
import { Camera } from "./camera.js";
import { describe, paintLabels } from "./labels.js";
import { INK, paintGround } from "./paint.js";

/** @import { Level } from "../types" */
/** @import { Scene } from "./paint.js" */

const PICK_PIXELS = 12;
const KEY_PIXELS = 48;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/**
 * The bounds with the level's, unless that would make the agents much smaller.
 * @param {number[]} bounds
 * @param {Level} level
 */
function withLevel(bounds, level) {
  const whole = level.reduce(
    ([left, top, right, bottom], [fromX, fromY, toX, toY]) => [
      Math.min(left, fromX, toX),
      Math.min(top, fromY, toY),
      Math.max(right, fromX, toX),
      Math.max(bottom, fromY, toY),
    ],
    bounds,
  );
  const size = (/** @type {number[]} */ [left, top, right, bottom]) =>
    Math.max(right - left, bottom - top, 30);
  return size(whole) <= 2 * size(bounds) ? whole : bounds;
}

export class MapView {
  #canvas;
  #redraw;
  #camera = new Camera();
  /** Until the user moves it, it fits everyone. */
  #isMoved = false;
  /** The size of the canvas and of the level when it last did. */
  #fitted = "";
  /** The agent that was last brought into view. */
  #revealed = "";
  /** @type {number[] | null} */
  #pointer = null;
  /** @type {Scene | null} */
  #scene = null;
  #hasChanged = changeTest();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{ redraw: () => void, select: (agent: string) => void }} page
   */
  constructor(canvas, { redraw, select }) {
    this.#canvas = canvas;
    this.#redraw = redraw;
    const point = (/** @type {number[] | null} */ pointer) => {
      this.#pointer = pointer;
      redraw();
    };
    const pick = (/** @type {number[]} */ point) => {
      const agent = this.#nearest(point)?.agent;
      if (agent) select(agent);
    };
    canvas.addEventListener("pointermove", (event) => point([event.offsetX, event.offsetY]));
    canvas.addEventListener("pointerleave", () => point(null));
    canvas.addEventListener("pointerdown", (event) => this.#onPress(event, pick));
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => redraw()).observe(canvas);
  }

  /** Left, top, right and bottom of the ground that it needs; or nothing while it shows everyone. */
  get view() {
    const camera = this.#camera;
    const corners = [camera.toGround([-20, -20]), camera.toGround([camera.width + 20, camera.height + 20])];
    return this.#isMoved ? corners.flat().join() : "";
  }

  fit() {
    this.#isMoved = false;
    this.#fitted = "";
    this.#redraw();
  }

  /** @param {number[]} point on the ground */
  centreOn([x, y]) {
    this.#move(() => Object.assign(this.#camera, { x, y, scale: Math.max(this.#camera.scale, 6) }));
  }

  /**
   * @param {Scene | null} scene
   * @param {boolean} isWhole whether it has all the ground, and not only a `view` of it
   */
  show(scene, isWhole) {
    const [canvas, camera] = [this.#canvas, this.#camera];
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#scene = scene;
    if (scene) this.#aim(scene, isWhole);
    const pointed = this.#pointer && this.#nearest(this.#pointer);
    const pen = canvas.getContext("2d");
    const sources = [pointed?.text, width, height, ...Object.values(camera), ...Object.values(scene ?? {})];
    if (!pen || !this.#hasChanged(scene === null, ...sources)) return;
    pen.reset();
    if (!scene) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = "middle";
    paintGround(pen, camera, scene);
    paintLabels(pen, camera, scene, pointed && { ...pointed, colour: INK.selected });
  }

  /**
   * Fits everyone, but not under the pointer; and pans to an agent that has just been selected elsewhere.
   * @param {Scene} scene
   * @param {boolean} isWhole
   */
  #aim({ ground: { bounds, dots }, level, selected }, isWhole) {
    const camera = this.#camera;
    const fitted = [camera.width, camera.height, level.length].join();
    if (!this.#isMoved && isWhole && bounds) {
      const hasStrayed = !this.#pointer && !(camera.sees(bounds) && camera.sees(bounds.slice(2)));
      if (fitted !== this.#fitted || hasStrayed) camera.fit(withLevel(bounds, level));
      this.#fitted = fitted;
    }
    const dot = dots.find(([id]) => id === selected);
    if (!dot || selected === this.#revealed) return;
    this.#revealed = selected;
    if (!camera.sees([dot[1], dot[2]])) Object.assign(camera, { x: dot[1], y: dot[2] });
  }

  /** @param {number[]} point on the canvas */
  #nearest([x, y]) {
    const { dots = [], things = [], actions = [] } = this.#scene?.ground ?? {};
    let [nearest, least] = [
      /** @type {{ at: number[], text: string, agent?: string } | null} */ (null),
      PICK_PIXELS,
    ];
    const isNearer = (/** @type {number[]} */ at) => {
      const [across, down] = this.#camera.toCanvas(at);
      const distance = Math.hypot(across - x, down - y);
      return distance < least && (least = distance) >= 0;
    };
    for (const [agent, across, down, action, , name] of dots) {
      const text = () => (action === null ? name : `${name}: ${actions[action]}`);
      if (isNearer([across, down])) nearest = { at: [across, down], text: text(), agent };
    }
    // An agent can be picked even where it sits on something.
    least -= nearest ? PICK_PIXELS / 3 : 0;
    for (const thing of things) if (isNearer(thing.at)) nearest = { at: thing.at, text: describe(thing) };
    return nearest;
  }

  /** @param {() => unknown} move */
  #move(move) {
    move();
    this.#isMoved = true;
    this.#redraw();
  }

  /**
   * @param {PointerEvent} pressed
   * @param {(point: number[]) => void} pick
   */
  #onPress(pressed, pick) {
    const point = [pressed.offsetX, pressed.offsetY];
    let last = pressed;
    const pan = (/** @type {PointerEvent} */ moved) => {
      const pixels = [last.clientX - moved.clientX, last.clientY - moved.clientY];
      if (last === pressed && Math.hypot(...pixels) <= 3) return;
      last = moved;
      this.#move(() => this.#camera.pan(pixels));
    };
    drag(pan, () => last === pressed && pick(point));
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const factor = Math.exp(-clamp(event.deltaY, -200, 200) / 400);
    this.#move(() => this.#camera.zoom(factor, [event.offsetX, event.offsetY]));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [way, factor] = [ARROWS[event.key], ZOOMS[event.key]];
    if ((!way && !factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#move(() => (way ? this.#camera.pan(way.map((it) => it * KEY_PIXELS)) : this.#camera.zoom(factor)));
  }
}
