// Works out what each tile looks like from the map, which says only what blocks and what is where.

import { lastLevel, levels } from "../words.js";
import { choose } from "./chance.js";
import { kindOf } from "./furniture.js";
import { layLanes } from "./lanes.js";

/**
 * @typedef {{address: string, box: Box, depth: number, floor: string, colour: string, tiles: Tile[], sign: Tile, hasRug: boolean}} Area
 * @typedef {{address: string, kind: string, x: number, y: number}} Spot
 */

export const [OPEN, WALL, HEDGE, FIXTURE] = [0, 1, 2, 3];
const WALLS = ["#b25a44", "#54779c", "#a87a2c", "#84618f", "#45837a", "#ab5c72", "#85705c"];
const WOODS = ["#ecd3a9", "#e6c697", "#f0dbb8", "#e2c3a0"];
const MOST_FLOWER_BEDS = 8;
const OUTDOORS =
  /\b(park|gardens?|green|lawn|yard|courtyard|fields?|meadow|orchard|woods?|forest|beach|shore|square|plaza|playground|allotments?)$|[公花果菜]园|院子|广场|操场|草坪/i;
/** @type {[RegExp, string, string][]} */
const FLOORS = [
  [OUTDOORS, "lawn", "#b5d68a"],
  [
    /bath|toilet|restroom|washroom|shower|clinic|ward\b|surgery|lab\b|浴|卫生间|厕/i,
    "tiles",
    "#cfe6e8",
  ],
  [/kitchen|galley|shop|store|market|pharmacy|厨|店$/i, "tiles", "#efe3cb"],
];
export const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const AROUND = [...SIDES, [1, 1], [1, -1], [-1, 1], [-1, -1]];

export class Ground {
  /** @type {Map<string, Area>} */
  areas = new Map();
  /** Where objects are drawn, from the top down. @type {Spot[]} */
  spots = [];
  /** @type {Map<string, string>} */
  wallColours = new Map();

  /** @param {Town} town */
  constructor(town) {
    this.rows = town.rows;
    this.width = town.rows[0].length;
    this.height = town.rows.length;
    /** Each tile's room, or else its place. @type {(Area | undefined)[]} */
    this.cells = new Array(this.width * this.height).fill(undefined);
    /** @type {Map<number, string>} */
    this.objects = new Map();
    const addresses = Object.keys(town.areas).filter((address) => town.areas[address].length);
    addresses.sort((a, b) => levels(a).length - levels(b).length);
    for (const address of addresses) this.#add(address, town.areas[address]);
    this.spots.sort((a, b) => a.y - b.y);
    /** Where each object's state is shown. */
    this.firstSpots = new Map(this.spots.toReversed().map((spot) => [spot.address, spot]));
    this.#markPlaces();
    this.blocks = new Uint8Array(this.cells.length);
    for (let y = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) this.blocks[this.index(x, y)] = this.#block(x, y);
    }
    /** All that is built on. */
    this.box = around([...this.areas.values()].map(({ box }) => box));
    this.lanes = layLanes(this);
  }

  /** @param {number} index @returns {Tile} */
  tileOf(index) {
    return [index % this.width, Math.floor(index / this.width)];
  }

  /** -1 beyond the map. @param {number} x @param {number} y */
  index(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? y * this.width + x : -1;
  }

  /** @param {number} x @param {number} y */
  area(x, y) {
    const index = this.index(x, y);
    return index < 0 ? undefined : this.cells[index];
  }

  /** @param {number} x @param {number} y */
  block(x, y) {
    const index = this.index(x, y);
    return index < 0 ? OPEN : this.blocks[index];
  }

  /** @param {number} x @param {number} y */
  isIndoors(x, y) {
    return (this.area(x, y)?.floor ?? "lawn") !== "lawn";
  }

  /** @param {number} x @param {number} y */
  addressAt(x, y) {
    return this.objects.get(this.index(x, y)) ?? this.area(x, y)?.address;
  }

  /** The colour of the building that a wall belongs to. @param {number} x @param {number} y */
  wallColour(x, y) {
    const area = this.area(x, y) ?? AROUND.map(([i, j]) => this.area(x + i, y + j)).find(Boolean);
    return this.wallColours.get(levels(area?.address ?? "")[0]) ?? WALLS[0];
  }

  /** @param {string} address @param {Rectangle[]} rectangles */
  #add(address, rectangles) {
    /** @type {Tile[]} */
    const tiles = [];
    for (const [left, top, width, height] of rectangles) {
      for (let y = top; y < top + height; y++) {
        for (let x = left; x < left + width; x++) tiles.push([x, y]);
      }
    }
    const depth = levels(address).length;
    if (depth === 3) return this.#furnish(address, tiles);
    const isInAPark = OUTDOORS.test(levels(address)[0]);
    const known = FLOORS.find(([name]) => name.test(lastLevel(address)));
    const [, floor, colour] = (depth === 2 ? known : undefined) ??
      (isInAPark ? FLOORS[0] : undefined) ?? [
        0,
        "wood",
        depth === 1 ? "#f3e7d0" : choose(WOODS, address),
      ];
    const box = around(
      rectangles.map(([x, y, w, h]) => ({ left: x, top: y, right: x + w, bottom: y + h })),
    );
    const [width, height] = [box.right - box.left, box.bottom - box.top];
    const isBare =
      tiles.length === width * height && tiles.every(([x, y]) => this.rows[y][x] !== "#");
    const hasRug = depth === 2 && floor === "wood" && isBare && Math.min(width, height) >= 4;
    /** @type {Area} */
    const area = { address, box, depth, floor, colour, tiles, sign: [0, 0], hasRug };
    this.areas.set(address, area);
    for (const [x, y] of tiles) this.cells[this.index(x, y)] = area;
  }

  /** An object of many tiles, such as a row of shelves, is drawn once every other tile.
   * @param {string} address @param {Tile[]} tiles */
  #furnish(address, tiles) {
    /** @type {Tile[][]} */
    const groups = [];
    for (const [x, y] of tiles.sort((a, b) => a[1] - b[1] || a[0] - b[0])) {
      this.objects.set(this.index(x, y), address);
      const group = groups.find(([[i, j]]) => Math.abs(i - x) <= 1 && Math.abs(j - y) <= 1);
      if (group) group.push([x, y]);
      else groups.push([[x, y]]);
    }
    const kind = kindOf(lastLevel(address));
    const stride = kind === "flowers" ? Math.ceil(groups.length / MOST_FLOWER_BEDS) : 1;
    for (const group of groups.filter((_, index) => index % stride === 0)) {
      const [x, y] = [0, 1].map(
        (axis) => group.reduce((sum, t) => sum + t[axis], 0) / group.length,
      );
      this.spots.push({ address, kind, x: x + 0.5, y: y + 0.5 });
    }
  }

  /** Gives each place a colour, and a sign on the top wall of what it has indoors. */
  #markPlaces() {
    for (const place of this.areas.values()) {
      if (place.depth !== 1) continue;
      this.wallColours.set(place.address, WALLS[this.wallColours.size % WALLS.length]);
      const rooms = place.tiles.filter(
        ([x, y]) => this.area(x, y) !== place && this.isIndoors(x, y),
      );
      const first = rooms.reduce((least, [, y]) => Math.min(least, y), place.box.bottom);
      const top = rooms.length ? Math.max(place.box.top, first - 1) : place.box.top;
      const row = place.tiles.filter(([, y]) => y <= top + 1 && y >= top);
      place.sign = [row.reduce((sum, [x]) => sum + x + 0.5, 0) / row.length, top];
    }
  }

  /** @param {number} x @param {number} y */
  #block(x, y) {
    const area = this.area(x, y);
    if (this.rows[y][x] !== "#") return !area && this.#isGap(x, y) ? WALL : OPEN;
    if (area?.floor === "lawn") return HEDGE;
    if (area?.depth === 2 && SIDES.every(([i, j]) => this.area(x + i, y + j))) return FIXTURE;
    if (area) return WALL;
    const isByAFloor = AROUND.some(
      ([i, j]) => this.isIndoors(x + i, y + j) && this.rows[y + j][x + i] !== "#",
    );
    return isByAFloor ? WALL : HEDGE;
  }

  /** Drawn maps often leave a building's corners and cavities open, since they lead nowhere.
   * @param {number} x @param {number} y */
  #isGap(x, y) {
    const indoors = SIDES.filter(([i, j]) => this.isIndoors(x + i, y + j));
    if (indoors.length < 2 || indoors.some(([i, j]) => this.rows[y + j][x + i] !== "#"))
      return false;
    const places = indoors.map(([i, j]) => levels(this.area(x + i, y + j)?.address ?? "")[0]);
    return new Set(places).size === 1;
  }
}

/** @param {Box[]} boxes */
const around = (boxes) =>
  boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
