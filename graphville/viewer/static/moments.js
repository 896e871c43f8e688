// How the story's moments are drawn and gone to.

import { h, svg } from "./dom.js";

/** @import { Show } from "./show.js" */

/** Each kind's name, and its icon on a square of 12. @type {Record<string, string[]>} */
const KINDS = {
  news: ["News", "M2.5 3h7v4.5H6L4 9.5v-2H2.5z"],
  intention: ["Intention", "M4 10V2.5h5L7.5 4.5 9 6.5H4"],
  kept: ["Kept", "M3 6.5l2 2 4-5"],
  broken: ["Broken", "M3.5 3.5l5 5M8.5 3.5l-5 5"],
  meeting: ["Meeting", "M6 3.2v.6M3.5 7.5v.6M8.5 7.5v.6"],
  vote: ["Vote", "M2.5 9.5h7M4 2.5h4v5H4z"],
  trade: ["Trade", "M3 4.5h6L7.5 3M9 7.5H3L4.5 9"],
  review: ["The day", "M6.5 2.5a3.5 3.5 0 1 0 3 4.5 3 3 0 0 1-3-4.5z"],
  intervention: ["Intervention", "M7 2L3.5 6.5h5L5 10"],
  fork: ["Fork", "M4 10V2.5M4 8c0-2.5 4.5-1.5 4.5-5"],
};

/** @param {Moment} moment */
export const icon = ({ kind }) =>
  h(
    "span",
    { class: "icon", "data-kind": kind, role: "img", "aria-label": KINDS[kind][0] },
    svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: KINDS[kind][1] })),
  );

/** What has happened, with the start of a fork. @param {Show} show @returns {Moment[]} */
export function happened({ story, origin, last }) {
  const lived = story.filter(({ step, outcome }) => step <= last && outcome?.state !== "waiting");
  if (!origin) return lived;
  const text = `This fork leaves ${parentName(origin)}`;
  const left = {
    step: origin.step,
    kind: "fork",
    text,
    weight: 11,
    who: [],
    where: null,
    threads: [],
  };
  return [left, ...lived].sort((a, b) => a.step - b.step);
}

/** @param {Origin} origin */
export const parentName = ({ parent }) => parent?.split("/").at(-1) ?? "its parent";

/** @param {Show} show @param {Pick<Moment, "step" | "who" | "where">} moment */
export async function goTo(show, { step, who, where }) {
  show.set({ playing: false, following: false });
  await show.seek(step);
  const name = who.find((name) => show.frame.people.some((person) => person.name === name));
  if (name) show.pick(name);
  show.lookAt(where, name);
}
