// How a resident stands with others, and how that has changed.

import { h } from "../dom.js";
import { counted } from "../words.js";
import { hint, person, stepLink } from "./parts.js";

/** @import { Panel } from "./panel.js" */

const MOST_TIES = 12;

/** Those talked with last come first. @param {Panel} panel @param {Life[]} life */
export function ties(panel, life) {
  const rows = Object.entries(life.at(-1)?.ties ?? {})
    .sort(([, a], [, b]) => (b.last_talk ?? "").localeCompare(a.last_talk ?? ""))
    .map(([name, tie]) =>
      h(
        "li",
        {},
        person(panel, name),
        h("div", { class: "grow" }, standing(tie), history(panel, name, life)),
        h("small", {}, counted(tie.talks, "talk")),
      ),
    );
  if (!rows.length) return hint("Nobody yet.");
  const rest = rows.splice(MOST_TIES);
  return [
    h("ul", { class: "ties" }, rows),
    rest.length > 0 &&
      h(
        "details",
        {},
        h("summary", { "data-key": "other ties" }, `${rest.length} more`),
        h("ul", { class: "ties" }, rest),
      ),
  ];
}

/** @param {number} value */
const signed = (value) => (value > 0 ? `+${value}` : String(value));

/** A tie from before 0.5.0 has only a feeling. @param {Tie} tie */
const measures = ({ kind, liking = 0, trust = 0 }) =>
  !kind && !liking && !trust
    ? ""
    : [kind, `liking ${signed(liking)}`, `trust ${signed(trust)}`].filter(Boolean).join(" · ");

/** @param {Tie} tie */
const standing = (tie) => [
  h("div", { dir: "auto" }, tie.feeling),
  h("small", { dir: "auto" }, measures(tie)),
];

/** @param {Panel} panel @param {string} name @param {Life[]} life */
function history({ show }, name, life) {
  /** @param {Tie} tie */
  const told = (tie) => measures(tie) + tie.feeling;
  const held = life.flatMap(({ step, ties }) =>
    Object.hasOwn(ties, name) && told(ties[name]) ? [{ step, tie: ties[name] }] : [],
  );
  const changes = held.filter(({ tie }, at) => !at || told(tie) !== told(held[at - 1].tie));
  return (
    changes.length > 1 &&
    h(
      "details",
      {},
      h("summary", { "data-key": `tie ${name}` }, counted(changes.length - 1, "change")),
      h(
        "ol",
        { class: "tree" },
        changes.reverse().map(({ step, tie }) => h("li", {}, stepLink(show, step), standing(tie))),
      ),
    )
  );
}
