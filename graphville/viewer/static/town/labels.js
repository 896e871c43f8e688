// Words on the map. One that would cover another is left out, so the most wanted go first.

import { lastLevel } from "../words.js";
import { lookOf } from "./figures.js";
import { box, FONT, SHADE } from "./paint.js";

/** @import { Show } from "../show.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pose } from "./crowd.js" */
/** @import { Ground } from "./ground.js" */

const MOST_LABELS = 220;
const LONGEST = 34;
// The least zoom at which each is worth reading.
const [FOR_ROOMS, FOR_STATES] = [22, 20];

export class Labels {
  /** @type {Box[]} */
  #taken = [];

  /** @param {Brush} brush @param {Camera} camera */
  constructor(brush, camera) {
    this.brush = brush;
    this.camera = camera;
    brush.textAlign = "center";
    brush.textBaseline = "middle";
  }

  /** @param {Show} show @param {Pose[]} inView @param {number} scale */
  people(show, inView, scale) {
    const talking = new Set(show.frame.conversations.flatMap(({ between }) => between));
    const pickedFirst = inView.toSorted(
      (a, b) => +(b.person.name === show.resident) - +(a.person.name === show.resident),
    );
    const named = pickedFirst.filter(({ person }) => scale || person.name === show.resident);
    const heads = named.map(({ x, y }) => this.camera.toScreen(x, y));
    for (const [x, y] of heads.slice(0, 80)) {
      this.#taken.push({
        left: x - scale * 0.3,
        right: x + scale * 0.3,
        top: y - scale * 1.2,
        bottom: y - scale * 0.3,
      });
    }
    named.forEach(({ person, isWalking }, index) => {
      const [[x, y], isPicked] = [heads[index], person.name === show.resident];
      const emoji = talking.has(person.name) && !isWalking ? "💬" : firstLetter(person.emoji);
      const colours = isPicked ? [lookOf(person.name).shirt, "#fff"] : ["#fffffff2", "#2e2a36"];
      const [text, size] = [`${emoji} ${show.short(person.name)}`, scale < 20 ? 10 : 12];
      const beside = scale * 0.35 + this.#halfWidth(text, size) + 1;
      const places = [
        [x, y + size],
        [x + beside, y - scale * 0.6],
        [x - beside, y - scale * 0.6],
        [x, y - scale * 1.4 - size],
      ];
      const isPlaced = places.some(([i, j]) => this.#tag(text, i, j, size, colours));
      if (isPicked && !isPlaced) this.#tag(text, x, y + size, size, colours, true);
    });
  }

  /** @param {Frame} frame @param {Ground} ground @param {boolean} alarming
   * @param {Pose[]} inView An object is not in use until its user gets there. */
  states(frame, ground, alarming, inView) {
    if (!alarming && this.camera.zoom < FOR_STATES) return;
    const awaited = new Set(
      inView.filter((pose) => pose.isWalking).map((pose) => pose.person.address),
    );
    for (const [address, thing] of Object.entries(frame.objects)) {
      const spot = thing.alarming === alarming && ground.firstSpots.get(address);
      if (!spot || (thing.in_use && awaited.has(address))) continue;
      const [x, y] = this.camera.toScreen(spot.x, spot.y - (alarming ? 1.3 : 0.95));
      const text = thing.in_use ? thing.state : `${lastLevel(address)}: ${thing.state}`;
      const colours = alarming ? ["#d23c2a", "#fff"] : ["#3d3547b8", "#fff"];
      this.#tag(text, x, y - 8, alarming ? 11.5 : 10, colours, alarming);
    }
  }

  /** @param {Ground} ground @param {Set<string>} homes */
  places(ground, homes) {
    const { zoom } = this.camera;
    const places = [...ground.areas.values()].filter(({ depth }) => depth === 1);
    for (const { address, box: b, sign } of places.sort(
      (a, b) => +homes.has(a.address) - +homes.has(b.address),
    )) {
      if (this.#taken.length > MOST_LABELS / 3) return;
      if ((b.right - b.left) * zoom < (homes.has(address) ? 60 : 36)) continue;
      const [x, y] = this.camera.toScreen(...sign);
      const size = Math.max(10, Math.min(13, zoom * 0.6));
      this.#tag(address, x, y - size * 0.45, size, [ground.wallColours.get(address) ?? "", "#fff"]);
    }
  }

  /** @param {Ground} ground */
  rooms(ground) {
    if (this.camera.zoom < FOR_ROOMS) return;
    for (const { address, depth, box: b } of ground.areas.values()) {
      if (depth !== 2) continue;
      const [x, y] = this.camera.toScreen((b.left + b.right) / 2, b.bottom);
      this.#tag(lastLevel(address), x, y - 8, 10, ["transparent", "#5b463cb0"]);
    }
  }

  /** @param {string} text @param {number} size */
  #halfWidth(text, size) {
    this.brush.font = `600 ${size}px ${FONT}`;
    return this.brush.measureText(text).width / 2 + size * 0.55;
  }

  /** @param {string} words @param {number} x @param {number} y @param {number} size
   * @param {string[]} colours The paper and the ink. */
  #tag(words, x, y, size, [paper, ink], insists = false) {
    const { brush, camera } = this;
    const isOutside = x < -150 || y < -20 || x > camera.width + 150 || y > camera.height + 20;
    if (isOutside || (this.#taken.length > MOST_LABELS && !insists)) return false;
    const text = words.length > LONGEST ? `${[...words].slice(0, LONGEST - 1).join("")}…` : words;
    const [across, down] = [this.#halfWidth(text, size), size * 0.82];
    const it = { left: x - across, right: x + across, top: y - down, bottom: y + down };
    const covers = (/** @type {Box} */ other) =>
      it.left < other.right &&
      other.left < it.right &&
      it.top < other.bottom &&
      other.top < it.bottom;
    if (!insists && this.#taken.some(covers)) return false;
    this.#taken.push(it);
    if (paper !== "transparent")
      box(brush, SHADE, it.left, it.top + 1.5, 2 * across, 2 * down, down);
    box(brush, paper, it.left, it.top, 2 * across, 2 * down, down);
    brush.fillStyle = ink;
    brush.fillText(text, x, y + 0.5);
    return true;
  }
}

const LETTERS = new Intl.Segmenter();

/** @param {string} text */
const firstLetter = (text) => LETTERS.segment(text).containing(0)?.segment ?? "";
