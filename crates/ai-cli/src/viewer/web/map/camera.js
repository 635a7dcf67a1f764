// Which part of the ground a canvas shows. The ground is in metres, with y down the page.

import { clamp } from "../kit/text.js";

/** No less than this is fitted. */
const LEAST_METRES = 30;

export class Camera {
  /** The ground at the middle of the canvas, and pixels to a metre. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;

  /** @param {number[]} point on the ground */
  toCanvas([x, y]) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  /** @param {number[]} point on the canvas */
  toGround([x, y]) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  /** @param {number[]} point on the ground */
  sees(point) {
    const [x, y] = this.toCanvas(point);
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** @param {number[]} bounds left, top, right and bottom */
  fit([left, top, right, bottom]) {
    const [width, height] = [Math.max(right - left, LEAST_METRES), Math.max(bottom - top, LEAST_METRES)];
    const scale = 0.86 * Math.min(this.width / width, this.height / height);
    if (scale > 0) Object.assign(this, { x: (left + right) / 2, y: (top + bottom) / 2, scale });
  }

  /** @param {number[]} pixels */
  pan([across, down]) {
    this.x += across / this.scale;
    this.y += down / this.scale;
  }

  /**
   * @param {number} factor
   * @param {number[]} [point] on the canvas, which stays where it is
   */
  zoom(factor, point = [this.width / 2, this.height / 2]) {
    const fixed = this.toGround(point);
    this.scale = clamp(this.scale * factor, 1e-5, 1e4);
    const [x, y] = this.toCanvas(fixed);
    this.pan([x - point[0], y - point[1]]);
  }
}
