// Day and night. After dark, a room is lit while someone in it is awake.

import { brushOf } from "../dom.js";
import { box } from "./paint.js";

/** @import { Camera } from "./camera.js" */
/** @import { Ground } from "./ground.js" */
/** @typedef {[number, number[]][]} Day An hour, and the red, green and blue of that hour. */

// biome-ignore format: a table
/** @type {Day} */
const LIGHT = [
  [0, [100, 116, 164]], [4.5, [100, 116, 164]], [6, [226, 196, 200]], [7, [255, 240, 224]],
  [8, [255, 255, 255]], [16.5, [255, 255, 255]], [18, [255, 216, 176]], [19.3, [176, 154, 184]],
  [20.5, [100, 116, 164]], [24, [100, 116, 164]],
];
// biome-ignore format: a table
/** @type {Day} */
const SKY = [
  [0, [52, 58, 112]], [4.5, [52, 58, 112]], [6.3, [244, 170, 140]], [8, [250, 214, 120]],
  [16.5, [250, 214, 120]], [18.5, [238, 140, 104]], [20.5, [52, 58, 112]], [24, [52, 58, 112]],
];
// The light is painted small and stretched, which is what softens its edges.
const COARSENESS = 6;
const glow = document.createElement("canvas");

/** @param {Day} day @param {number} hour */
function blend(day, hour) {
  const next = day.findIndex(([at]) => at > hour);
  const [[from, before], [to, after]] = [day[next - 1], day[next]];
  return before.map((value, i) =>
    Math.round(value + ((after[i] - value) * (hour - from)) / (to - from)),
  );
}

/** @param {number} hour */
export const skyAt = (hour) => `rgb(${blend(SKY, hour)})`;

/** @param {Brush} brush @param {Camera} camera @param {Town} town @param {Ground} ground
 * @param {number} hour @param {Tile[]} lamps Where those who are awake stand. */
export function drawLight(brush, camera, town, ground, hour, lamps) {
  const light = blend(LIGHT, hour);
  if (light.every((value) => value === 255)) return;
  glow.width = Math.ceil(camera.width / COARSENESS);
  glow.height = Math.ceil(camera.height / COARSENESS);
  const small = brushOf(glow);
  box(small, `rgb(${light})`, 0, 0, glow.width, glow.height);
  const [scale, { left, top }] = [camera.zoom / COARSENESS, camera.seen];
  small.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  small.globalCompositeOperation = "lighten";
  const rooms = new Set();
  for (const [x, y] of lamps) {
    const area = ground.area(Math.floor(x), Math.floor(y));
    if (area?.depth === 2 && area.floor !== "lawn") rooms.add(area.address);
    else if (camera.zoom > 6) {
      const lantern = small.createRadialGradient(x, y, 0.4, x, y, 3);
      lantern.addColorStop(0, "rgba(255, 226, 170, 0.9)");
      lantern.addColorStop(1, "rgba(255, 226, 170, 0)");
      small.fillStyle = lantern;
      small.fillRect(x - 3, y - 3, 6, 6);
    }
  }
  for (const room of rooms) {
    for (const [x, y, width, height] of town.areas[room]) {
      box(small, "rgb(255, 236, 196)", x - 0.4, y - 0.55, width + 0.8, height + 0.8);
    }
  }
  brush.globalCompositeOperation = "multiply";
  brush.drawImage(glow, 0, 0, glow.width * COARSENESS, glow.height * COARSENESS);
  brush.globalCompositeOperation = "source-over";
}
