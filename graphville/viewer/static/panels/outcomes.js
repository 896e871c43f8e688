// Every intervention, latest first, with whether it is waiting, done or refused, and why.

import { h, toast } from "../dom.js";
import { Server } from "../server.js";
import { lookOf } from "../town/figures.js";
import { when } from "../words.js";
import { stepLink } from "./parts.js";

/** @import { Show } from "../show.js" */

const [IN_SIGHT, MOST_LISTED] = [5, 300];

/** @param {Show} show */
export function outcomes(show) {
  const all = show.story.flatMap(({ step, text, outcome }) =>
    outcome ? [{ step, text, ...outcome }] : [],
  );
  const later = all.filter(({ step }) => step > show.status.steps);
  const sofar = all.filter(({ step }) => step <= show.status.steps).reverse();
  const waiting = sofar.filter(({ state }) => state === "waiting").length;
  const earlier = sofar.splice(Math.max(IN_SIGHT, waiting));
  /** @param {typeof all} some */
  const list = (some) =>
    h(
      "ul",
      { class: "cards" },
      some.slice(0, MOST_LISTED).map((each) => card(show, each)),
    );
  /** @param {string} label @param {typeof all} some */
  const fold = (label, some) =>
    some.length > 0 &&
    h("details", {}, h("summary", { "data-key": label }, `${some.length} ${label}`), list(some));
  return (
    all.length > 0 && [
      h("h4", {}, "Interventions"),
      list(sofar),
      fold("earlier", earlier),
      fold("scheduled for later", later),
    ]
  );
}

/** @param {Show} show @param {Outcome & {step: number, text: string}} outcome */
function card(show, { step, text, id, state, reason, replies }) {
  const { steps, live } = show.status;
  const awaited = live || step > steps ? "Its step has not come yet." : "The run is not living.";
  return h(
    "li",
    { "data-state": state },
    h(
      "div",
      { class: "meta" },
      h("span", { class: "kind" }, state),
      cancelButton(show, id),
      step < steps ? stepLink(show, step) : h("time", {}, when(show.time(step))),
    ),
    h("p", { dir: "auto" }, text),
    h("small", {}, state === "waiting" ? awaited : reason),
    replies.map(({ speaker, text }) =>
      h("p", { class: "line", "--who": lookOf(speaker).shirt, title: speaker, dir: "auto" }, text),
    ),
  );
}

/** @param {Show} show @param {string | undefined} id */
export function cancelButton(show, id) {
  const { source } = show;
  if (!id || show.status.live || !(source instanceof Server)) return null;
  const click = () => source.post("cancel", { id }).then(() => show.refresh(), toast);
  return h("button", { class: "link", "data-key": `cancel ${id}`, click }, "Cancel");
}
