// Which part of the town is in the window. `zoom` is in pixels a tile.

const CLOSEST = 96;
// Pixels for the title above the town and for an edge around it, and tiles of margin.
const [HEADROOM, EDGE, MARGIN] = [64, 28, 1];

export class Camera {
  x = 0;
  y = 0;
  zoom = 16;
  width = 1;
  height = 1;
  /** Until the user moves it, it fits the town to the window, whatever size that takes. */
  isFitted = true;
  /** @type {{x: number, y: number, zoom: number} | null} */
  #goal = null;
  onMove = () => {};
  onDrag = () => {};

  /** @param {Box} town */
  constructor(town) {
    this.town = town;
  }

  get seen() {
    const [[left, top], [right, bottom]] = [
      this.toTown(0, 0),
      this.toTown(this.width, this.height),
    ];
    return { left, top, right, bottom };
  }

  /** @param {number} x @param {number} y @returns {Tile} */
  toScreen(x, y) {
    return [(x - this.x) * this.zoom + this.width / 2, (y - this.y) * this.zoom + this.height / 2];
  }

  /** @param {number} x @param {number} y @returns {Tile} */
  toTown(x, y) {
    return [(x - this.width / 2) / this.zoom + this.x, (y - this.height / 2) / this.zoom + this.y];
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.isFitted) Object.assign(this, this.#whole());
    this.onMove();
  }

  fit() {
    this.#goal = this.#whole();
    this.isFitted = true;
    this.onMove();
  }

  /** @param {number} x @param {number} y @param {number} zoom */
  jump(x, y, zoom) {
    Object.assign(this, this.#within(x, y, zoom), { isFitted: false });
    this.#goal = null;
    this.onMove();
  }

  /** @param {number} x @param {number} y */
  glide(x, y, zoom = this.#goal?.zoom ?? this.zoom) {
    this.#goal = this.#within(x, y, zoom);
    this.isFitted = false;
  }

  /** @param {number} factor */
  magnify(factor) {
    const { x, y, zoom } = this.#goal ?? this;
    this.glide(x, y, zoom * factor);
    this.onMove();
  }

  /** Keeps the point under the pointer where it is.
   * @param {number} factor @param {number} x @param {number} y */
  magnifyAt(factor, x, y) {
    const [i, j] = this.toTown(x, y);
    const { zoom } = this.#within(i, j, this.zoom * factor);
    this.jump(i - (x - this.width / 2) / zoom, j - (y - this.height / 2) / zoom, zoom);
  }

  /** @param {number} dx @param {number} dy */
  drag(dx, dy) {
    this.onDrag();
    this.jump(this.x - dx / this.zoom, this.y - dy / this.zoom, this.zoom);
  }

  /** @param {number} seconds */
  ease(seconds) {
    const goal = this.#goal;
    if (!goal) return;
    const pixels = Math.hypot(goal.x - this.x, goal.y - this.y) * this.zoom;
    const isThere = pixels < 0.5 && Math.abs(goal.zoom / this.zoom - 1) < 0.002;
    const share = isThere ? 1 : 1 - Math.exp(-9 * seconds);
    if (isThere) this.#goal = null;
    if (!pixels && goal.zoom === this.zoom) return;
    for (const key of /** @type {const} */ (["x", "y", "zoom"])) {
      this[key] = isThere ? goal[key] : this[key] + (goal[key] - this[key]) * share;
    }
    this.onMove();
  }

  #whole() {
    const { left, top, right, bottom } = this.town;
    const across = Math.max(1, this.width - EDGE) / (right - left + 2 * MARGIN);
    const down = Math.max(1, this.height - HEADROOM - EDGE) / (bottom - top + 2 * MARGIN);
    const zoom = Math.min(across, down, 56);
    return { x: (left + right) / 2, y: (top + bottom) / 2 - HEADROOM / 2 / zoom, zoom };
  }

  /** @param {number} x @param {number} y @param {number} zoom */
  #within(x, y, zoom) {
    const { left, top, right, bottom } = this.town;
    return {
      x: Math.max(left - 8, Math.min(right + 8, x)),
      y: Math.max(top - 8, Math.min(bottom + 8, y)),
      zoom: Math.max(0.6 * this.#whole().zoom, Math.min(CLOSEST, zoom)),
    };
  }
}
