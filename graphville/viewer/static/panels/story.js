// The day in a screenful: its weightiest moments, in the order in which they happened.

import { fill, h } from "../dom.js";
import { goTo, happened, icon } from "../moments.js";
import { clock, day } from "../words.js";
import { hint } from "./parts.js";

/** @import { Show } from "../show.js" */

const [SCREENFUL, MORE, MOST_NAMED] = [13, 200, 3];
// Each moment that is chosen makes others of its kind count for this much less.
const VARIETY = 1.2;
// Two moments of a kind are alike if they have this share of the shorter one's words in common.
const ALIKE = 0.7;
const ENDINGS = ["kept", "broken", "vote"];
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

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
    const shown = most > SCREENFUL ? today.slice(0, most) : chosen(show, today);
    const unshown = today.length - shown.length;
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
        shown.map((moment) => storyLine(show, moment)),
      ),
      (unshown > 0 || most > SCREENFUL) &&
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

/** No two are alike, and what is begun comes with how it ended.
 * @param {Show} show @param {Moment[]} moments */
function chosen(show, moments) {
  /** @type {Map<Moment, Set<string>>} */
  const kept = new Map();
  for (const moment of ranked(moments)) {
    if (kept.size === SCREENFUL) break;
    const own = wordsOf(show, moment);
    if ([...kept].some(([other, its]) => other.kind === moment.kind && areAlike(own, its)))
      continue;
    const ending = moments.findLast(
      ({ kind, threads }) =>
        ENDINGS.includes(kind) && threads.some((t) => moment.threads.includes(t)),
    );
    const added = [...new Set([moment, ending ?? moment])].filter((each) => !kept.has(each));
    if (kept.size + added.length > SCREENFUL) continue;
    for (const each of added) kept.set(each, wordsOf(show, each));
  }
  return moments.filter((moment) => kept.has(moment));
}

/** @param {Moment[]} moments */
function ranked(moments) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return moments
    .toSorted((a, b) => b.weight - a.weight)
    .map((moment) => {
      const before = counts.get(moment.kind) ?? 0;
      counts.set(moment.kind, before + 1);
      return { moment, worth: moment.weight - VARIETY * before };
    })
    .sort((a, b) => b.worth - a.worth)
    .map(({ moment }) => moment);
}

/** Without the names of those whom it is about. @param {Show} show @param {Moment} moment */
function wordsOf(show, { text, who }) {
  const names = who.flatMap((name) => [name, show.short(name)]);
  const rest = names.reduce((left, name) => left.replaceAll(name, " "), text).toLowerCase();
  return new Set([...WORDS.segment(rest)].flatMap((word) => (word.isWordLike ? word.segment : [])));
}

/** @param {Set<string>} a @param {Set<string>} b */
const areAlike = (a, b) =>
  [...a].filter((word) => b.has(word)).length >= ALIKE * Math.min(a.size, b.size);

/** @param {Show} show @param {Moment} moment */
export function storyLine(show, moment, time = clock(show.time(moment.step))) {
  const { text, kind, who, outcome, detail } = moment;
  const [teller, ...hearers] = who.map((name) => show.short(name));
  const more = hearers.length > MOST_NAMED ? ` +${hearers.length - MOST_NAMED}` : "";
  const toWhom = kind === "news" && `${teller} → ${hearers.slice(0, MOST_NAMED).join(", ")}${more}`;
  const told = kind === "review" ? `${teller}'s day` : toWhom || detail;
  return h(
    "li",
    { "data-step": moment.step },
    h(
      "button",
      {
        title: [text, detail, outcome?.reason].filter(Boolean).join("\n"),
        "data-key": `${moment.step} ${text}`,
        click: () => goTo(show, moment),
      },
      h("time", {}, time),
      icon(moment),
      h(
        "span",
        {},
        h("span", { class: "text", dir: "auto" }, text),
        told && h("span", { class: "told" }, told),
      ),
    ),
  );
}
