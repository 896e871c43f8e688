// A map has no roads, so lanes are laid from each door to the nearest lane. They are only paint.

/** @import { Ground } from "./ground.js" */

const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];
// What a step costs beside a wall, so that lanes keep to the middle of a street.
const BESIDE_A_WALL = 5;

/** Returns a grid in which 1 is a lane. @param {Ground} ground */
export function layLanes(ground) {
  const lanes = new Uint8Array(ground.cells.length);
  /** @type {(x: number, y: number) => boolean} */
  const isStreet = (x, y) => ground.index(x, y) >= 0 && !ground.block(x, y) && !ground.area(x, y);
  const doors = findDoors(ground, isStreet);
  /** @param {number} x @param {number} y */
  const costOf = (x, y) =>
    [-1, 0, 1].every((i) => [-1, 0, 1].every((j) => isStreet(x + i, y + j))) ? 1 : BESIDE_A_WALL;

  // Each search stops at the first lane that it meets, so all of them together are quick.
  for (const [number, { outside, inside }] of doors.entries()) {
    const cameFrom = new Map([[outside, -1]]);
    const queues = [[outside]];
    let end = number ? -1 : outside;
    for (let cost = 0; cost < queues.length && end < 0; cost++) {
      for (const index of queues[cost] ?? []) {
        if (lanes[index]) end = index;
        const [x, y] = ground.tileOf(index);
        for (const [i, j] of SIDES) {
          const next = ground.index(x + i, y + j);
          if (!isStreet(x + i, y + j) || cameFrom.has(next)) continue;
          cameFrom.set(next, index);
          const total = cost + costOf(x + i, y + j);
          queues[total] ??= [];
          queues[total].push(next);
        }
      }
    }
    for (let index = end < 0 ? outside : end; index >= 0; index = cameFrom.get(index) ?? -1) {
      lanes[index] = 1;
    }
    lanes[inside] = 1;
  }
  return lanes;
}

/** One for each place: the middle one of the tiles at which it opens on the street.
 * @param {Ground} ground @param {(x: number, y: number) => boolean} isStreet */
function findDoors(ground, isStreet) {
  /** @type {Map<string, {outside: number, inside: number}[]>} */
  const openings = new Map();
  ground.cells.forEach((area, inside) => {
    if (!area || ground.blocks[inside]) return;
    const [x, y] = ground.tileOf(inside);
    const side = SIDES.find(([i, j]) => isStreet(x + i, y + j));
    if (!side) return;
    const place = area.address.split(": ")[0];
    const found = openings.get(place) ?? [];
    found.push({ inside, outside: ground.index(x + side[0], y + side[1]) });
    openings.set(place, found);
  });
  return [...openings.values()].map((found) => found[Math.floor(found.length / 2)]);
}
