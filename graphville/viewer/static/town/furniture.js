// Objects, drawn by what their names suggest. Lengths are in sixteenths of a tile.

import { choose } from "./chance.js";
import { box, disc, SHADE } from "./paint.js";

// biome-ignore format: a palette
/** @type {Record<string, string>} */
const COLOURS = {
  wood: "#b9824f", dark: "#7d5437", pale: "#dcae78", white: "#fdfbf5", steel: "#b7c0c8",
  ink: "#3a3846", water: "#86c5dd", foam: "#c9ebf3", leaf: "#5d9e58", felt: "#3f9168",
  red: "#d9634e", gold: "#f0bd4f", blue: "#5f8fc4", pink: "#ee9db5", soil: "#8b6547",
  stone: "#a9a39b", sand: "#e9dab4", shade: SHADE,
};
export const CLOTHS = ["#d9776a", "#6f9cc9", "#e0ac54", "#7fb08a", "#a888bd", "#5fa8a6"];

// Each kind has the names that it goes by, and its shapes from the back to the front. A shape is a
// colour and then x, y, width, height and corner radius or, with three numbers, a disc.
const TOP = "shade -11 -4 23 12 2, dark -10 2 2 5 0, dark 8 2 2 5 0";
// biome-ignore format: a row to a kind
/** @type {[string, RegExp, string][]} */
const KINDS = [
  ["flowers", /flower|garden(?! chair)|plant|crop|herb|vegetable|花园$|花坛|植物/,
    "soil -10 -6 20 13 4, leaf -5 -2 4, leaf 4 -3 4, leaf 0 2 4, leaf 6 3 3, leaf -6 3 3, pink -5 -3 1.7, gold 1 1 1.7, white 5 -4 1.5, red 6 3 1.5, white -6 3 1.3"],
  ["bed", /\b(beds?|bunks?|cots?|hammock|berth|futon|examination)\b|床/,
    "shade -7 -9 16 23 2, dark -8 -11 16 23 2, white -7 -8 14 18 1, foam -5 -7 10 5 2, cloth -7 -1 14 12 1.5, white -7 -1 14 2 0"],
  ["pool", /pool table|billiard|snooker|台球/,
    "shade -11 -6 24 15 2, dark -12 -8 24 15 2, felt -10 -6 20 11 1, white -5 0 1.1, red 3 -2 1.1, gold 5 1 1.1"],
  ["water", /pond|fountain|pool|well\b|lake|池塘|喷泉/,
    "stone -13 -9 26 19 9, water -11 -7 22 15 7, foam -6 -3 7 1.2 1, foam 0 2 6 1.2 1, leaf 6 -2 2"],
  ["computer", /computer|laptop|terminal|console|radio|电脑|游戏机/,
    `${TOP}, pale -11 -6 22 10 1.5, ink -6 -12 12 9 1, water -5 -11 10 6.5 0, white -4 -1 8 3 1`],
  ["screen", /\btv\b|television|screen|电视/,
    "shade -9 0 20 7 1, wood -10 -1 20 6 1, ink -9 -11 18 11 1, blue -8 -10 16 8.5 0"],
  ["coffee", /coffee|espresso|kettle|urn\b|咖啡机/,
    "shade -8 -2 18 10 1, wood -9 -3 18 10 1, pale -9 -5 18 8 1, red -6 -12 12 12 2, ink -4 -6 8 6 0, white -2 -4 4 4 1, gold 3 -9 1"],
  ["stove", /stove|oven|cook|grill|hob\b|kiln|furnace|forge|烤箱|烹饪|炉|灶/,
    "shade -7 -6 17 15 1, steel -8 -9 16 17 1.5, white -8 -9 16 11 1.5, ink -4 -6 2.1, ink 4 -6 2.1, ink -4 -1 2.1, red 4 -1 2.1, ink -6 3.5 12 3 1"],
  ["fireplace", /fire|hearth|壁炉/,
    "stone -10 -10 20 16 1, dark -11 -11 22 3 1, ink -6 -5 12 11 2, red 0 2 4, gold 0 3.5 2.2"],
  ["fridge", /fridge|refrigerator|freezer|冰箱/,
    "shade -5 -8 14 16 1, steel -6.5 -12.5 13 20 2, white -6 -12 12 18 2, steel -6 -5 12 1 0, ink 3 -10 1 3 0, ink 3 -2 1 4 0, red -3 -9 1"],
  ["toilet", /toilet|privy|latrine|厕所|马桶/,
    "shade -4 -4 10 12 5, steel -5.5 -9.5 11 6 2, white -5 -9 10 4.5 1.5, steel 0 1 5.2, white 0 0.6 4.7, water 0 1 2.6"],
  ["shower", /shower|bath\b|bathtub|花洒|浴缸|淋浴/,
    "steel -9 -9 18 18 3, white -8.4 -8.4 16.8 16.8 3, water -6.5 -6.5 13 13 2, foam 2 2 2, foam -2 3 1.3, steel -1 -11 2 5 0, ink 0 -5.5 1.8"],
  ["sink", /sink|basin|水槽|洗手池/,
    "shade -7 -4 16 11 2, steel -8 -7 16 13 2, white -8 -7 16 11 2, water -5 -4 10 6 3, ink -0.8 -8 1.6 5 1"],
  ["books", /book|newspaper|书架|书柜/,
    "shade -9 -8 21 15 1, wood -10 -12 20 18 1, dark -9 -11 18 7 0, dark -9 -3 18 7 0, red -8 -10 3 6 0, gold -4.5 -9 2.5 5 0, blue -1.5 -10 3 6 0, white 2 -9.5 2 5.5 0, leaf 4.5 -10 3 6 0, blue -8 -1 2.5 5 0, white -5 -2 3 6 0, leaf -1.5 -1 2.5 5 0, red 3.5 -2 4 6 0"],
  ["shelves", /shel[fv]|rack|display|pantry|架子|货架/,
    "shade -9 -8 21 15 1, pale -10 -12 20 18 1, wood -9 -11 18 7 0, wood -9 -3 18 7 0, red -6 -6 2, gold -1.5 -6 2, white 2.5 -9 5 5 1, blue -8 -1 5 5 1, leaf 1 2 2, pink 5.5 2 2"],
  ["wardrobe", /wardrobe|closet|dresser|locker|cabinet|cupboard|壁橱|衣柜/,
    "shade -7 -8 17 15 1, dark -8 -12 16 18 1, wood -7 -10 6.6 15 0.5, wood 0.4 -10 6.6 15 0.5, gold -1.8 -2 0.8, gold 1.8 -2 0.8"],
  ["counter", /counter|\bbar\b|till|reception|stall|柜台|吧台/,
    "shade -11 -3 25 11 1, dark -12 -3 24 10 1, wood -10 2 9 4 0, wood 1 2 9 4 0, white -12.5 -7 25 8 1.5, ink 3 -11 7 7 1, water 4 -10 5 2.5 0, gold -7 -4 2.4, red -2 -3.5 1.6"],
  ["piano", /piano|organ|钢琴/,
    "shade -9 -6 22 14 2, ink -11 -10 22 15 2, white -9.5 -1 19 4.5 0, ink -7 -1 1.4 2.6 0, ink -4 -1 1.4 2.6 0, ink 0.5 -1 1.4 2.6 0, ink 3.5 -1 1.4 2.6 0, ink 6.5 -1 1.4 2.6 0, white -3 -8 6 5 0"],
  ["guitar", /guitar|harp|fiddle|violin|cello|吉他|竖琴/,
    "shade -5 4 11 4 2, dark -1 -13 2 12 0.5, red 0 2.5 4.6, red 0 -3 3.4, ink 0 -0.5 1.5, gold -2 3.5 4 1 0"],
  ["easel", /easel|canvas|画架/,
    "dark -6 -2 1.5 10 0, dark 4.5 -2 1.5 10 0, white -7.5 -12 15 13 1, water -6 -10.5 12 6 0, leaf -6 -4.5 12 4 0, gold 3 -8 1.6, wood -8 1 16 1.5 0"],
  ["board", /board|黑板/,
    "wood -12 -12 24 14 1, felt -11 -11 22 11.5 0, white -8 -8 9 0.8 0, white -8 -5 14 0.8 0, gold 5 -8 3 0.8 0"],
  ["sofa", /sofa|couch|armchair|沙发/,
    "shade -10 -4 23 12 3, cloth -11 -8 22 14 3, shade -11 -8 22 6 3, shade -11 -4 3.5 10 2, shade 7.5 -4 3.5 10 2, shade -0.4 -2 0.8 8 0, white -6.5 -5 5 4.5 1.5"],
  ["desk", /desk|lectern|podium|workbench|lathe|书桌|讲台|学生座位/,
    `${TOP}, wood -11 -7 22 11 1.5, white -7 -5 6 7 0.5, blue 1 -3 5 5 0.5, gold 8 -6 2.4`],
  ["bench", /bench|chair|pew|stool|椅/,
    "shade -9 0 20 6 1, ink -8 -6 1.5 11 0, ink 6.5 -6 1.5 11 0, wood -10 -7 20 2.6 1, pale -10 -3 20 2.6 1, pale -10 0.3 20 2.6 1"],
  ["table", /table|seating|booth|wheel|桌|座位/,
    "cloth -10 0 3.4, cloth 10 0 3.4, shade 1 1.5 8, wood 0 0 8, pale 0 -0.8 7.4, white -3 0 2.2, white 3.4 -0.5 1.5, leaf 0 -4.5 1.6"],
  ["path", /path|trail|lawn|小路/,
    "sand -11 -2 8 6 3, sand -2 -6 8 6 3, sand 4 1 8 6 3"],
  ["crate", /./,
    "shade -5 -3 14 11 1, dark -6.5 -7 13 13.5 1, pale -6.5 -7 13 6 1, wood -5.5 0 11 5.5 0, dark -0.5 -7 1 13 0"],
];

const SHAPES = new Map(
  KINDS.map(([kind, , shapes]) => [kind, shapes.split(", ").map((shape) => shape.split(" "))]),
);

/** @param {string} name */
export const kindOf = (name) =>
  KINDS.find(([, names]) => names.test(name.toLowerCase()))?.[0] ?? "crate";

/** @param {Brush} brush @param {import("./ground.js").Spot} spot */
export function drawObject(brush, { address, kind, x, y }) {
  brush.save();
  brush.translate(x, y);
  brush.scale(1 / 16, 1 / 16);
  for (const [name, ...numbers] of SHAPES.get(kind) ?? []) {
    const colour = COLOURS[name] ?? choose(CLOTHS, address);
    const [left, top, width, height, radius] = numbers.map(Number);
    if (numbers.length === 3) disc(brush, colour, left, top, width);
    else box(brush, colour, left, top, width, height, radius);
  }
  brush.restore();
}
