// Paints the ground: a grid, the level, the overlay's lines, things, agents and what one of them senses.

import { actionColour } from "../kit/colours.js";
import { clamp } from "../kit/text.js";

/** @import { Ground, Level } from "../types" */
/** @import { Camera } from "./camera.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/**
 * @typedef {object} Scene
 * @property {Ground} ground
 * @property {Level} level
 * @property {string[]} actions all of the library's, for their colours
 * @property {string} selected an agent's id
 * @property {boolean} showsNames of the other agents
 * @property {boolean} showsFindings
 */

export const INK = {
  grid: "#ffffff0c",
  level: "#7f8ba3",
  quiet: "#98a2b3",
  plain: "#c8cdd7",
  selected: "#fff",
  claimed: "#c896ff",
  sensed: "#ff8a7a",
  found: "#f59a4a",
  trouble: "#ffbe46",
  held: "#ff6b6b",
};

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number[][][]} lines on the canvas
 */
function stroke(pen, colour, lines) {
  pen.strokeStyle = colour;
  pen.beginPath();
  for (const [[fromX, fromY], [toX, toY]] of lines) {
    pen.moveTo(fromX, fromY);
    pen.lineTo(toX, toY);
  }
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {number[]} centre on the canvas
 * @param {number} radius
 */
function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
function paintGrid(pen, camera) {
  const { width, height, scale } = camera;
  const power = 10 ** Math.floor(Math.log10(40 / scale));
  const step = power * ([1, 2, 5].find((times) => times * power * scale >= 40) ?? 10);
  const pixels = step * scale;
  const [left, top] = camera.toCanvas([0, 0]).map((origin) => origin % pixels);
  for (let x = left; x < width; x += pixels) pen.fillRect(x, 0, 1, height);
  for (let y = top; y < height; y += pixels) pen.fillRect(0, y, width, 1);
  pen.fillStyle = INK.quiet;
  pen.fillRect(width - 10 - pixels, height - 8, pixels, 1);
  pen.textAlign = "right";
  pen.fillText(`${Number(step.toPrecision(1))} m`, width - 10, height - 17);
  pen.textAlign = "left";
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {number} radius of an agent
 */
function paintRings(pen, camera, { ground, selected, showsFindings }, radius) {
  const ring = (/** @type {number[]} */ at, /** @type {string} */ colour, margin = 3.5) => {
    pen.strokeStyle = colour;
    circle(pen, camera.toCanvas(at), radius + margin);
    pen.stroke();
  };
  const troubled = new Set(showsFindings ? ground.findings.map(({ agent }) => agent) : []);
  for (const [id, x, y, , isHeld] of ground.dots) {
    if (isHeld || id === selected) ring([x, y], isHeld ? INK.held : INK.selected);
    if (troubled.has(id)) ring([x, y], INK.trouble, 6.5);
  }
  for (const { thing, age } of ground.sensed) ring(thing.at, age === null ? INK.sensed : INK.quiet);
  for (const { at } of ground.found?.items ?? []) ring(at, INK.found, 8);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Scene} scene
 */
export function paintGround(pen, camera, scene) {
  const { ground, level, actions, selected } = scene;
  const segment = (/** @type {number[]} */ from, /** @type {number[]} */ to) => [
    camera.toCanvas(from),
    camera.toCanvas(to),
  ];
  pen.fillStyle = INK.grid;
  paintGrid(pen, camera);
  pen.lineWidth = level.length > 2000 ? 1 : 2;
  stroke(
    pen,
    INK.level,
    level.map(([fromX, fromY, toX, toY]) => segment([fromX, fromY], [toX, toY])),
  );
  pen.lineWidth = 1;
  for (const { from, to, colour, is_anothers } of ground.lines) {
    pen.globalAlpha = is_anothers ? 0.22 : 1;
    stroke(pen, colour, [segment(from, to)]);
  }
  pen.globalAlpha = 1;
  const own = ground.dots.find(([id]) => id === selected);
  for (const { thing, age } of own ? ground.sensed : []) {
    pen.setLineDash(age === null ? [] : [3, 3]);
    stroke(pen, age === null ? INK.sensed : INK.quiet, [segment([own?.[1] ?? 0, own?.[2] ?? 0], thing.at)]);
  }
  pen.setLineDash([]);

  const radius = clamp(camera.scale * 0.5, ground.dots.length > 2000 ? 1.2 : 2.5, 7);
  const side = Math.max(1.4 * radius, 3);
  for (const { at, holders } of ground.things) {
    const [x, y] = camera.toCanvas(at);
    pen.fillStyle = holders.length > 0 ? INK.claimed : INK.quiet;
    pen.fillRect(x - side / 2, y - side / 2, side, side);
  }
  const colours = ground.actions.map((action) => actionColour(actions, action));
  for (const [, x, y, action] of ground.dots) {
    pen.fillStyle = action === null ? actionColour(actions, null) : colours[action];
    circle(pen, camera.toCanvas([x, y]), radius);
    pen.fill();
  }
  pen.lineWidth = 2;
  paintRings(pen, camera, scene, radius);
}
