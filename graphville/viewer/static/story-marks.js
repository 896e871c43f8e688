// The story's marks above the timeline. Where they crowd, the weightiest are shown.

import { byId, fill, h } from "./dom.js";
import { goTo, happened, icon } from "./moments.js";
import { when } from "./words.js";

/** @import { Show } from "./show.js" */

const WIDTH = 17;

/** @param {Show} show @param {(step: number) => number} xOf */
export function drawStoryMarks(show, xOf) {
  // A step that is wide enough has its marks side by side.
  const room = Math.min(2, Math.floor((xOf(1) - xOf(0)) / 2 / WIDTH));
  const shifts = [0, 1, -1, 2, -2].slice(0, 1 + 2 * room);
  const layer = byId("moments", HTMLElement);
  /** @type {{x: number, moment: Moment}[]} */
  const placed = [];
  for (const moment of happened(show).toSorted((a, b) => b.weight - a.weight)) {
    const isRepeat = placed.some(
      (mark) => mark.moment.step === moment.step && mark.moment.kind === moment.kind,
    );
    const x = shifts
      .map((shift) => xOf(moment.step) + shift * WIDTH)
      .filter((at) => at >= 0 && at <= layer.clientWidth)
      .find((at) => placed.every((mark) => Math.abs(mark.x - at) > WIDTH - 0.5));
    if (x !== undefined && !isRepeat) placed.push({ x, moment });
  }
  fill(
    layer,
    placed.map(({ x, moment }) =>
      h(
        "button",
        {
          "--x": `${x}px`,
          title: `${when(show.time(moment.step))} · ${moment.text}`,
          // The Story list offers the same to the keyboard.
          tabindex: -1,
          click: () => goTo(show, moment),
        },
        icon(moment),
      ),
    ),
  );
}
