// Residents. Their looks are drawn by lot from their names, and mean nothing.

import { brushOf, h } from "../dom.js";
import { choose } from "./chance.js";
import { box, disc, SHADE } from "./paint.js";

// biome-ignore format: a palette
const SHIRTS = [
  "#dd5a48", "#3b7fc9", "#d9931f", "#35996b", "#8d5fc0", "#d65d94",
  "#1f9aa6", "#e0742e", "#5a68cc", "#7a9a2c", "#b2465f", "#4a7c8f",
  "#a8652f", "#2b5d9e", "#b58900", "#1f7357", "#6b3f96", "#c73e7b", "#3aa0d8",
  "#a63a2b", "#8a84d8", "#55751f", "#e07a7a", "#5c6470", "#b04fb8",
];
const SKINS = ["#f7d7bb", "#efc29c", "#dca97e", "#c08a5e", "#9c6a45"];
const HAIRS = ["#2f2a33", "#4b3428", "#70482a", "#a4572d", "#d3a550", "#2f2a33"];
const CUTS = ["short", "bob", "bun", "curls", "parted"];
const INK = "#33293a";

/** @type {Map<string, {shirt: string, skin: string, hair: string, cut: string}>} */
const looks = new Map();

/** Shirts go by turn, so that no two in a small town are alike. @param {string} name */
export function lookOf(name) {
  const look = looks.get(name) ?? {
    shirt: SHIRTS[looks.size % SHIRTS.length],
    skin: choose(SKINS, name, 1),
    hair: choose(HAIRS, name, 2),
    cut: choose(CUTS, name, 3),
  };
  looks.set(name, look);
  return look;
}

/** In sixteenths of a tile, with the feet at the origin.
 * @param {Brush} brush @param {string} name
 * @param {{stride?: number, facing?: number, asleep?: boolean, isVisitor?: boolean}} pose */
export function drawFigure(brush, name, { stride = 0, facing = 0, asleep, isVisitor }) {
  const { shirt, skin, hair, cut } = lookOf(name);
  if (!asleep) {
    disc(brush, SHADE, 0, 0, 5.5, 2.2);
    for (const side of [-1, 1]) {
      box(brush, "#454057", side * 1.9 - 1.4, -4.5, 2.8, 4.8 + Math.min(0, side * stride * 2), 1.2);
      disc(brush, skin, side * 5, -5.4 - side * stride, 1.4);
    }
  }
  const y = -15 - Math.abs(stride) * 0.8;
  if (cut === "bob") box(brush, hair, -6.4, y - 5, 12.8, 11.5, [6, 6, 2, 2]);
  if (cut === "bun") disc(brush, hair, 0, y - 6.8, 2.8);
  box(brush, shirt, -4.4, y + 4.2, 8.8, 7.8, [3.5, 3.5, 2, 2]);
  disc(brush, hair, 0, y - 0.9, 5.9, 5.6);
  disc(brush, skin, facing * 0.5, y + 0.7, 5, 4.6);
  if (cut === "curls")
    for (const x of [-4.6, -1.6, 1.6, 4.6]) disc(brush, hair, x, y - 5.4 + Math.abs(x) / 2.4, 2.7);
  else disc(brush, hair, cut === "parted" ? -1.6 : 0, y - 3.4, cut === "parted" ? 4.2 : 4.8, 2.4);
  for (const side of [-1, 1]) {
    disc(brush, INK, facing * 1.3 + side * 2, y + 1.1, asleep ? 1 : 0.7, asleep ? 0.3 : 0.9);
    disc(brush, "#e8706044", facing + side * 3.3, y + 2.8, 1, 0.7);
  }
  if (isVisitor) {
    disc(brush, "#e9c46a", 0, y - 3.4, 8.4, 2.2);
    box(brush, "#e9c46a", -4.4, y - 8.6, 8.8, 5, [3, 3, 0, 0]);
    box(brush, shirt, -4.4, y - 5.2, 8.8, 1.4);
  }
}

/** @type {Map<string, string>} */
const portraits = new Map();

/** @param {string} name */
export function portrait(name, size = 28) {
  const key = `${size} ${name}`;
  if (!portraits.has(key)) {
    const side = Math.ceil(size * devicePixelRatio);
    const canvas = h("canvas", { width: side, height: side });
    const brush = brushOf(canvas);
    box(brush, `${lookOf(name).shirt}33`, 0, 0, side, side);
    brush.translate(side / 2, side * 1.27);
    brush.scale(side / 19, side / 19);
    drawFigure(brush, name, {});
    portraits.set(key, `url(${canvas.toDataURL()})`);
  }
  return h("span", { class: "portrait", "--size": `${size}px`, "--face": portraits.get(key) });
}
