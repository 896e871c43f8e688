// Speech bubbles. They are elements, so that any script wraps as it should.

import { byId, h } from "../dom.js";
import { ARRIVED } from "../show.js";
import { lookOf } from "./figures.js";

/** @import { Show } from "../show.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pose } from "./crowd.js" */

const MOST_AT_ONCE = 3;
// Faster than this, nobody could read them.
const FASTEST = 8;
// Pixels kept clear at the map's edges.
const EDGE = 6;

/** A character of Chinese takes about as long to read as three letters. @param {string} text */
const secondsToRead = (text) => 1.2 + new TextEncoder().encode(text).length / 32;

/** @param {Conversation} talk */
const secondsOf = (talk) => talk.lines.reduce((sum, line) => sum + secondsToRead(line.text), 0);

export class Bubbles {
  /** @type {Map<object, HTMLElement>} */
  #shown = new Map();
  /** How long the talk in view takes at 1×. */
  seconds = 0;

  /** @param {HTMLElement} layer @param {Show} show */
  constructor(layer, show) {
    this.layer = layer;
    this.show = show;
  }

  /** @param {Camera} camera @param {Pose[]} inView @param {number} scale */
  draw(camera, inView, scale) {
    const { show } = this;
    const poses = new Map(inView.map((pose) => [pose.person.name, pose]));
    const isLegible = scale > 0 && !(show.playing && show.speed >= FASTEST);
    /** @param {Conversation} talk */
    const isPicked = (talk) => +talk.between.includes(show.resident ?? "");
    const talks = show.frame.conversations
      .filter(({ between }) => isLegible && between.some((name) => poses.has(name)))
      .sort((a, b) => isPicked(b) - isPicked(a))
      .filter((talk, index, all) => all.findIndex(({ where }) => where === talk.where) === index)
      .slice(0, camera.width < 600 || camera.zoom < 9 ? 1 : MOST_AT_ONCE);
    this.seconds = Math.max(0, ...talks.map(secondsOf));

    const stale = new Map(this.#shown);
    /** @type {Box[]} */
    const taken = [];
    for (const talk of show.phase >= ARRIVED ? talks : []) {
      let left = (show.phase - ARRIVED) * this.seconds;
      const line = talk.lines.find(({ text }) => {
        left -= secondsToRead(text);
        return left <= 1e-6;
      });
      const pose = line && poses.get(line.speaker);
      if (!line || !pose) continue;
      const bubble = this.#shown.get(line) ?? this.#make(line);
      stale.delete(line);
      // It keeps clear of a listener who stands just behind the speaker.
      const isInFront = talk.between.some((name) => {
        const other = poses.get(name);
        return other && Math.abs(other.x - pose.x) < 4 && other.y < pose.y && other.y > pose.y - 3;
      });
      const [x, y] = camera.toScreen(pose.x, pose.y);
      const above = isInFront ? -camera.height : y - scale * 1.4 - 8;
      taken.push(place(bubble, x, above, y + 32, camera, taken));
    }
    for (const [line, bubble] of stale) {
      bubble.remove();
      this.#shown.delete(line);
    }
  }

  /** @param {Conversation["lines"][0]} line */
  #make(line) {
    const bubble = h(
      "div",
      { class: "bubble", "--who": lookOf(line.speaker).shirt },
      h("b", {}, this.show.short(line.speaker)),
      h("span", { dir: "auto" }, line.text),
    );
    this.#shown.set(line, this.layer.appendChild(bubble));
    return bubble;
  }
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Above its speaker if there is room, or else below, and always within the map.
 * @param {HTMLElement} bubble @param {number} x @param {number} above @param {number} below
 * @param {Camera} camera @param {Box[]} taken */
function place(bubble, x, above, below, camera, taken) {
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const [lens, notice] = ["lens", "notice"].map((id) => byId(id, HTMLElement));
  const titles = byId("titles", HTMLElement);
  const ceiling = titles.offsetTop + titles.offsetHeight + EDGE;
  const floor = (notice.offsetHeight ? notice.offsetTop : camera.height) - EDGE;
  const boxes = [above - height, below].map((wanted) => {
    const top = Math.max(EDGE, Math.min(floor - height, Math.max(ceiling, wanted)));
    const limit = top + height > lens.offsetTop ? lens.offsetLeft : camera.width;
    const left = Math.max(EDGE, Math.min(limit - width - EDGE, x - width / 2));
    return { left, top, right: left + width, bottom: top + height, shift: Math.abs(top - wanted) };
  });
  const box = boxes
    .filter((it) => !taken.some((other) => overlap(it, other)))
    .sort((a, b) => a.shift - b.shift)[0];
  const { left, top } = box ?? boxes[1];
  bubble.style.visibility = box ? "" : "hidden";
  bubble.classList.toggle("below", box === boxes[1]);
  bubble.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  bubble.style.setProperty("--tail", `${Math.max(14, Math.min(width - 14, x - left))}px`);
  return box ?? boxes[1];
}
