// Speech bubbles. They are elements, so that any script wraps as it should.

import { h } from "../dom.js";
import { ARRIVED } from "../show.js";
import { lookOf } from "./figures.js";

/** @import { Show } from "../show.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pose } from "./crowd.js" */

const MOST_AT_ONCE = 3;
// Faster than this, nobody could read them.
const FASTEST = 8;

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
      const above = isInFront ? 0 : y - scale * 1.4 - 8;
      taken.push(place(bubble, x, above, y + 32, camera.width, taken));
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

/** Above its speaker if there is room, or else below.
 * @param {HTMLElement} bubble @param {number} x @param {number} above @param {number} below
 * @param {number} limit @param {Box[]} taken */
function place(bubble, x, above, below, limit, taken) {
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const left = Math.max(6, Math.min(limit - width - 6, x - width / 2));
  const boxes = [above - height, below].map((top) => ({
    left,
    top,
    right: left + width,
    bottom: top + height,
  }));
  const free = boxes.find(
    (it) =>
      it.top > 64 &&
      !taken.some(
        (b) => it.left < b.right && b.left < it.right && it.top < b.bottom && b.top < it.bottom,
      ),
  );
  const box = free ?? boxes[1];
  bubble.style.visibility = free || !taken.length ? "" : "hidden";
  bubble.classList.toggle("below", box === boxes[1]);
  bubble.style.translate = `${Math.round(left)}px ${Math.round(box.top)}px`;
  bubble.style.setProperty("--tail", `${Math.max(14, Math.min(width - 14, x - left))}px`);
  return box;
}
