// Keeps the painted scenery in squares, at each level of zoom, so that a frame only copies it.

import { brushOf, sized } from "../dom.js";
import { box } from "./paint.js";
import { GRASS, overview, paintScenery } from "./scenery.js";

/** @import { Camera } from "./camera.js" */
/** @import { Ground } from "./ground.js" */

const SQUARE = 512;
const SQUARES_KEPT = 140;
const MILLISECONDS_A_FRAME = 12;
// A map of more tiles than this, seen at a smaller zoom than that, is not painted in full.
const [MANY_TILES, FAR] = [50_000, 4];

export class Backdrop {
  /** @type {Map<string, HTMLCanvasElement>} */
  #squares = new Map();
  /** @type {HTMLCanvasElement | undefined} */
  #overview;
  // While the camera is still, the squares need not be scaled again.
  #picture = document.createElement("canvas");
  #sharpView = "";

  /** @param {Ground} ground */
  constructor(ground) {
    this.ground = ground;
  }

  /** Returns false if a coarser square had to stand in, for want of time.
   * @param {Brush} brush @param {Camera} camera */
  draw(brush, camera) {
    const { x, y, zoom, width, height } = camera;
    const view = [x, y, zoom, width, height, devicePixelRatio].join();
    if (view !== this.#sharpView) {
      this.#sharpView = this.#compose(sized(this.#picture, width, height), camera) ? view : "";
    }
    const [across, down] = [this.#picture.width, this.#picture.height];
    if (across && down)
      brush.drawImage(this.#picture, 0, 0, across / devicePixelRatio, down / devicePixelRatio);
    return this.#sharpView === view;
  }

  /** @param {Brush} brush @param {Camera} camera */
  #compose(brush, camera) {
    const level =
      2 ** Math.min(7, Math.max(1, Math.ceil(Math.log2(camera.zoom * devicePixelRatio) - 0.1)));
    const [span, seen] = [SQUARE / level, camera.seen];
    const deadline = performance.now() + MILLISECONDS_A_FRAME;
    /** Whole pixels, or seams would show. @param {number} column @param {number} row */
    const corner = (column, row) =>
      camera
        .toScreen(column * span, row * span)
        .map((n) => Math.round(n * devicePixelRatio) / devicePixelRatio);
    box(brush, GRASS, 0, 0, camera.width, camera.height);
    if (camera.zoom < FAR && this.ground.cells.length > MANY_TILES) {
      this.#overview ??= overview(this.ground);
      const { width, height } = this.ground;
      brush.drawImage(
        this.#overview,
        ...camera.toScreen(0, 0),
        width * camera.zoom,
        height * camera.zoom,
      );
      return true;
    }
    let isSharp = true;
    for (let row = Math.floor(seen.top / span); row * span < seen.bottom; row++) {
      for (let column = Math.floor(seen.left / span); column * span < seen.right; column++) {
        const [[left, top], [right, bottom]] = [corner(column, row), corner(column + 1, row + 1)];
        /** @param {number} times */
        const coarser = (times) =>
          /** @type {const} */ ([
            level / times,
            Math.floor(column / times),
            Math.floor(row / times),
          ]);
        const kept = [1, 2, 4, 8, 16].find((times) => this.#squares.has(coarser(times).join()));
        const times = kept && performance.now() > deadline ? kept : 1;
        const [, i, j] = coarser(times);
        const size = SQUARE / times;
        const [x, y] = [(column - i * times) * size, (row - j * times) * size];
        const square = this.#square(...coarser(times));
        brush.drawImage(square, x, y, size, size, left, top, right - left, bottom - top);
        isSharp &&= times === 1;
      }
    }
    return isSharp;
  }

  /** @param {number} level Pixels a tile. @param {number} column @param {number} row */
  #square(level, column, row) {
    const key = [level, column, row].join();
    let canvas = this.#squares.get(key);
    if (!canvas) {
      canvas = Object.assign(document.createElement("canvas"), { width: SQUARE, height: SQUARE });
      const [brush, span] = [brushOf(canvas), SQUARE / level];
      const [left, top] = [column * span, row * span];
      brush.setTransform(level, 0, 0, level, -left * level, -top * level);
      paintScenery(
        brush,
        this.ground,
        { left, top, right: left + span, bottom: top + span },
        level >= 8,
      );
    }
    this.#squares.delete(key);
    this.#squares.set(key, canvas);
    if (this.#squares.size > SQUARES_KEPT) this.#squares.delete([...this.#squares.keys()][0]);
    return canvas;
  }
}
