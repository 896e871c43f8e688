// Paints all that never moves: grass, lanes, floors, walls, furniture and trees. Units are tiles.

import { brushOf } from "../dom.js";
import { choose, luck } from "./chance.js";
import { CLOTHS, drawObject } from "./furniture.js";
import { FIXTURE, HEDGE, WALL } from "./ground.js";
import { box, disc, SHADE } from "./paint.js";

/** @import { Area, Ground } from "./ground.js" */
/** @typedef {(brush: Brush, ground: Ground, x: number, y: number) => void} Coat */

export const GRASS = "#a6cc7e";
const LANE = "#e8d9b0";
// How far the woods reach beyond what is built on.
export const WOODS = 16;
const [THICK, TALL] = [0.42, 0.36];
const PETALS = ["#fffdf2", "#ffe08a", "#f6b3c6", "#fffdf2"];
const LEAVES = [
  ["#4f9160", "#65a86c", "#83bf7c"],
  ["#5e9a55", "#78b262", "#98c877"],
  ["#43825f", "#569a6f", "#74b283"],
  ["#5e9a55", "#78b262", "#98c877"],
  ["#4f9160", "#65a86c", "#83bf7c"],
];
const BLOSSOM = ["#d98fa6", "#eeadbf", "#f9d0da"];
const AUTUMN = ["#cf9440", "#e4b055", "#f1cc78"];

/** @param {Brush} brush @param {Ground} ground @param {Box} part @param {boolean} isDetailed */
export function paintScenery(brush, ground, part, isDetailed) {
  const [left, right] = [
    Math.max(part.left - 3, Math.min(0, ground.box.left - WOODS)),
    Math.min(part.right + 3, Math.max(ground.width, ground.box.right + WOODS)),
  ];
  const [top, bottom] = [
    Math.max(part.top - 3, Math.min(0, ground.box.top - WOODS)),
    Math.min(part.bottom + 3, Math.max(ground.height, ground.box.bottom + WOODS)),
  ];
  /** @param {Coat[]} coats */
  const apply = (...coats) => {
    for (const coat of coats) {
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) coat(brush, ground, x, y);
    }
  };
  box(brush, GRASS, part.left, part.top, part.right - part.left, part.bottom - part.top);
  if (isDetailed) apply(meadow, flowers, lane("#97bd72", 1.5));
  apply(lane(LANE, 1.3), floor);
  if (isDetailed) {
    apply(grain);
    for (const area of ground.areas.values()) {
      const { box: b } = area;
      if (b.right > left && b.left < right && b.bottom > top && b.top < bottom) rug(brush, area);
    }
    apply(
      wall(() => "rgba(58, 42, 48, 0.13)", 0.16, 0.3),
      fixture,
      wall(() => "#fbf1dd", 0, 0.12),
      windows,
    );
  }
  apply(
    wall((x, y) => ground.wallColour(x, y), 0, 0.12 - TALL),
    hedge,
  );
  for (const spot of isDetailed ? ground.spots : []) {
    if (spot.x > left && spot.x < right && spot.y > top && spot.y < bottom) drawObject(brush, spot);
  }
  apply(tree);
}

/** @type {Coat} */
function meadow(brush, _, x, y) {
  const lot = luck(x, y, 1);
  if (lot < 0.07)
    disc(brush, lot < 0.04 ? "#add285" : "#a0c779", x, y, 1.3 + 14 * lot, 1 + 8 * lot);
}

/** @type {Coat} */
function flowers(brush, _, x, y) {
  const [lot, i, j] = [luck(x, y, 2), x + luck(x, y, 3), y + luck(x, y, 4)];
  if (lot < 0.13) {
    for (const blade of [-1, 0, 1]) {
      box(brush, "#8ab869", i + blade * 0.09, j - (blade ? 0.12 : 0.2), 0.05, blade ? 0.12 : 0.2);
    }
  } else if (lot < 0.19) {
    const colour = PETALS[Math.floor(lot * 1000) % PETALS.length];
    for (const [dx, dy] of [
      [0, 0],
      [0.24, 0.1],
      [0.06, 0.26],
    ])
      disc(brush, colour, i + dx, j + dy, 0.06);
  }
}

/** @param {string} colour @param {number} width @returns {Coat} */
const lane = (colour, width) => (brush, ground, x, y) => {
  if (!ground.lanes[ground.index(x, y)]) return;
  const edge = (1 - width) / 2;
  disc(brush, colour, x + 0.5, y + 0.5, width / 2);
  if (ground.lanes[ground.index(x + 1, y)]) box(brush, colour, x + 0.49, y + edge, 1.02, width);
  if (ground.lanes[ground.index(x, y + 1)]) box(brush, colour, x + edge, y + 0.49, width, 1.02);
};

/** Walls are thinner than their tiles, so each quarter of one takes the floor beside it.
 * @type {Coat} */
function floor(brush, ground, x, y) {
  if (ground.block(x, y) !== WALL) {
    const area = ground.area(x, y);
    if (area && area.floor !== "lawn") box(brush, area.colour, x, y, 1, 1);
    else if (area && x & 1 && !ground.lanes[ground.index(x, y)])
      box(brush, "#c4e29c66", x, y, 1, 1);
    return;
  }
  for (const i of [-1, 1]) {
    for (const j of [-1, 1]) {
      const beside = [
        [x + i, y],
        [x, y + j],
        [x + i, y + j],
      ].find(([a, b]) => ground.block(a, b) !== WALL);
      const area = beside && ground.area(beside[0], beside[1]);
      if (area && area.floor !== "lawn") {
        box(brush, area.colour, x + (i + 1) / 4, y + (j + 1) / 4, 0.5, 0.5);
      }
    }
  }
}

/** @type {Coat} */
function grain(brush, ground, x, y) {
  const area = ground.area(x, y);
  if (!area || ground.block(x, y) === WALL) return;
  if (area.floor === "tiles") {
    box(brush, "#ffffff66", x, y, 0.5, 0.5);
    box(brush, "#ffffff66", x + 0.5, y + 0.5, 0.5, 0.5);
  } else if (area.floor === "wood") {
    for (const half of [0, 1]) {
      box(brush, "#7d54371a", x, y + half / 2, 1, 0.03);
      if ((x + 2 * y + half) % 3 === 0) box(brush, "#7d54371a", x + 0.5, y + half / 2, 0.03, 0.5);
    }
  }
}

/** @param {Brush} brush @param {Area} area */
function rug(brush, { address, box: { left, top, right, bottom }, hasRug }) {
  if (!hasRug) return;
  const [width, height] = [right - left, bottom - top];
  const [across, down] = [Math.min(4.4, width * 0.56), Math.min(2.6, height * 0.36)];
  const [x, y] = [left + (width - across) / 2 + 0.2, top + (height - down) * 0.72];
  const colour = choose(CLOTHS, address, 1);
  box(brush, `${colour}80`, x, y, across, down, 0.2);
  box(brush, "#fff8ea70", x + 0.14, y + 0.14, across - 0.28, down - 0.28, 0.12);
  box(brush, `${colour}70`, x + 0.24, y + 0.24, across - 0.48, down - 0.48, 0.08);
}

/** A post on each tile, joined to the next ones. The shapes never overlap, so shade stays even.
 * @param {(x: number, y: number) => string} colourAt @param {number} dx @param {number} dy
 * @returns {Coat} */
const wall = (colourAt, dx, dy) => (brush, ground, x, y) => {
  if (ground.block(x, y) !== WALL) return;
  const [east, south, corner] = [
    [1, 0],
    [0, 1],
    [1, 1],
  ].map(([i, j]) => ground.block(x + i, y + j) === WALL);
  // Whole eighths fall on whole pixels, which leaves no seams.
  const [left, top, thick] = [x + 0.29 + dx, y + 0.29 + dy, THICK].map(
    (n) => Math.round(n * 8) / 8,
  );
  const colour = colourAt(x, y);
  box(brush, colour, left, top, east ? 1 : thick, thick);
  if (south) box(brush, colour, left, top + thick, east && corner ? 1 : thick, 1 - thick);
};

/** In the face of an outer wall. @type {Coat} */
function windows(brush, ground, x, y) {
  const isLevel = [-1, 0, 1].every((i) => ground.block(x + i, y) === WALL);
  const isClear = !ground.block(x, y - 1) && !ground.block(x, y + 1);
  if (x % 3 || !isLevel || !isClear) return;
  if (ground.isIndoors(x, y - 1) === ground.isIndoors(x, y + 1)) return;
  box(brush, "#8fc6dd", x + 0.06, y + 0.44, 0.4, 0.22, 0.03);
  box(brush, "#8fc6dd", x + 0.52, y + 0.44, 0.4, 0.22, 0.03);
}

/** What blocks the way inside a room is some piece of furniture. @type {Coat} */
function fixture(brush, ground, x, y) {
  if (ground.block(x, y) !== FIXTURE) return;
  const [west, east, north, south] = [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
  ].map(([i, j]) => (ground.block(x + i, y + j) === FIXTURE ? 0 : 0.125));
  const radii = [west * north, east * north, east * south, west * south].map((n) => 10 * n);
  box(brush, "#a9794e", x + west, y + north, 1 - west - east, 1 - north - south, radii);
  box(brush, "#d2a674", x + west, y + north, 1 - west - east, 1 - north - 2.5 * south, radii);
}

/** @type {Coat} */
function hedge(brush, ground, x, y) {
  if (ground.block(x, y) !== HEDGE) return;
  const size = 0.56 + 0.08 * luck(x, y, 5);
  disc(brush, "#4f9160", x + 0.5, y + 0.56, size);
  disc(brush, "#65a86c", x + 0.46, y + 0.4, size * 0.82);
  disc(brush, luck(x, y, 6) < 0.14 ? "#f6c3d0" : "#83bf7c", x + 0.34, y + 0.26, 0.13);
}

/** Trees grow where few would walk: around the town, and far from any wall or lane. @type {Coat} */
function tree(brush, ground, x, y) {
  const { left, top, right, bottom } = ground.box;
  const beyond = Math.max(left - x - 1, x - right, top - y - 1, y - bottom);
  const density = beyond < 3 ? 0.09 : 0.3 * Math.min(1, (WOODS - beyond) / 9);
  if (luck(x, y, 7) > density) return;
  for (let j = -2; j <= 2; j++) {
    for (let i = -2; i <= 2; i++) {
      if (ground.area(x + i, y + j) || ground.lanes[ground.index(x + i, y + j)]) return;
    }
  }
  const [i, j, size] = [x + luck(x, y, 8), y + luck(x, y, 9) * 0.6, 0.75 + 0.45 * luck(x, y, 10)];
  const lot = luck(x, y, 11);
  const [dark, mid, light] =
    lot < 0.05 ? BLOSSOM : lot < 0.1 ? AUTUMN : LEAVES[Math.floor(lot * 5)];
  disc(brush, SHADE, i + 0.2, j + 0.75, size * 0.95, size * 0.42);
  box(brush, "#83603f", i - 0.12, j, 0.24, 0.8);
  disc(brush, dark, i, j - size * 0.45, size, size * 0.9);
  disc(brush, mid, i - size * 0.12, j - size * 0.62, size * 0.8, size * 0.7);
  disc(brush, light, i - size * 0.35, j - size * 0.85, size * 0.32, size * 0.25);
}

/** From very far a tile is a pixel, which is all that keeps a town of thousands quick to paint.
 * @param {Ground} ground */
export function overview(ground) {
  const { width, height } = ground;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(width, height);
  /** @type {Map<string, number[]>} */
  const parsed = new Map();
  for (let index = 0; index < ground.cells.length; index++) {
    const [block, area] = [ground.blocks[index], ground.cells[index]];
    const outside = ground.lanes[index] ? LANE : GRASS;
    const colour = block === WALL ? "#b89a80" : block ? LEAVES[0][1] : (area?.colour ?? outside);
    if (!parsed.has(colour)) {
      parsed.set(colour, [
        ...[1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)),
        255,
      ]);
    }
    image.data.set(parsed.get(colour) ?? [], 4 * index);
  }
  brushOf(canvas).putImageData(image, 0, 0);
  return canvas;
}
