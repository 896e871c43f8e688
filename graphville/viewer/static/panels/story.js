// The day in a screenful: its weightiest moments, in the order in which they happened.

import { fill, h } from "../dom.js";
import { goTo, happened, icon, wording } from "../moments.js";
import { clock, day } from "../words.js";
import { hint } from "./parts.js";

/** @import { Show } from "../show.js" */

const [SCREENFUL, MORE] = [13, 200];
// Each moment that is chosen makes others of its kind count for this much less.
const VARIETY = 1.2;

/** @param {Show} show */
export function storyPage(show) {
  const element = h("div");
  let [most, drawn] = [SCREENFUL, ""];

  const update = () => {
    const all = happened(show);
    const today = all.filter(({ step }) => dateOf(show, step) === dateOf(show, show.step));
    const key = [dateOf(show, show.step), all.length, most].join();
    if (key !== drawn) draw(all, today);
    drawn = key;
    for (const line of element.querySelectorAll("[data-step]")) {
      const ahead = Number(line.getAttribute("data-step")) - show.step;
      line.className = ahead > 0 ? "later" : ahead ? "" : "now";
    }
  };
  /** @param {Moment[]} all @param {Moment[]} today */
  const draw = (all, today) => {
    const date = dateOf(show, show.step);
    const earlier = all.findLast(({ step }) => dateOf(show, step) < date);
    const later = all.find(({ step }) => dateOf(show, step) > date);
    /** @param {Moment | undefined} to @param {string} label @param {string} sign */
    const turn = (to, label, sign) =>
      to &&
      h("button", { "aria-label": label, "data-key": label, click: () => goTo(show, to) }, sign);
    const unshown = today.length - most;
    const resize = () => {
      most = unshown > 0 ? most + MORE : SCREENFUL;
      update();
    };
    fill(
      element,
      h(
        "div",
        { class: "row day" },
        h("h3", { class: "grow" }, day(show.time())),
        turn(earlier, "The day before", "‹"),
        turn(later, "The day after", "›"),
      ),
      !today.length &&
        hint("Nothing of note has happened on this day. Happening has all the talk."),
      h(
        "ol",
        { class: "story" },
        chosen(today, most).map((moment) => storyLine(show, moment)),
      ),
      today.length > SCREENFUL &&
        h(
          "button",
          { class: "link", "data-key": "more", click: resize },
          unshown > 0 ? `Show ${Math.min(MORE, unshown)} more` : "Show only what matters most",
        ),
    );
  };
  return { element, update };
}

/** @param {Show} show @param {number} step */
const dateOf = (show, step) => Math.floor(+show.time(step) / 86_400_000);

/** @param {Moment[]} moments @param {number} most */
function chosen(moments, most) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const ranked = moments
    .toSorted((a, b) => b.weight - a.weight)
    .map((moment) => {
      const before = counts.get(moment.kind) ?? 0;
      counts.set(moment.kind, before + 1);
      return { moment, worth: moment.weight - VARIETY * before };
    })
    .sort((a, b) => b.worth - a.worth);
  const kept = new Set(ranked.slice(0, most).map(({ moment }) => moment));
  return moments.filter((moment) => kept.has(moment));
}

/** @param {Show} show @param {Moment} moment */
export function storyLine(show, moment, time = clock(show.time(moment.step))) {
  const text = wording(moment);
  return h(
    "li",
    { "data-step": moment.step },
    h(
      "button",
      { title: text, "data-key": `${moment.step} ${text}`, click: () => goTo(show, moment) },
      h("time", {}, time),
      icon(moment),
      h("span", { class: "text", dir: "auto" }, text),
    ),
  );
}
