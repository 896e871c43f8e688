// A resident as of now: its last decision, its intentions, its ties and what it holds.

import { fill, h } from "../dom.js";
import { day, moment, when } from "../words.js";
import { hint, memoryCard, stepLink } from "./parts.js";
import { ties } from "./ties.js";

/** @import { Mind, Page } from "./mind.js" */
/** @import { Panel } from "./panel.js" */

const MOST_CLOSED = 5;
/** @type {Record<string, string>} */
const ENDINGS = { done: "kept", dropped: "given up", missed: "missed" };

/** @param {Panel} panel @returns {Page} */
export function lifePage(panel) {
  const element = h("div", { class: "life" });
  /** @param {string} title @param {import("../dom.js").Child} body */
  const section = (title, body) => h("section", { "aria-label": title }, h("h4", {}, title), body);

  /** @param {Mind} mind */
  const update = (mind) => {
    const [now, has] = [mind.life.at(-1), Object.entries(panel.show.person?.has ?? {})];
    const night = mind.life.findLast(({ review }) => review);
    const open = (now?.intentions ?? []).map((each) => intentionCard(panel, mind, each));
    const closed = mind.life
      .flatMap(({ step, closed }) => closed.map((each) => ({ step, each })))
      .slice(-MOST_CLOSED)
      .reverse()
      .map(({ step, each }) => intentionCard(panel, mind, each, step));
    fill(
      element,
      section("Last decision", lastDecision(panel, mind)),
      has.length > 0 &&
        section(
          "Holds",
          h(
            "div",
            { class: "row" },
            has.map(([item, count]) => h("span", { class: "badge" }, `${item} × ${count}`)),
          ),
        ),
      section("Intentions", [
        !open.length && hint("Nothing beyond the day's plan."),
        h("ul", { class: "cards" }, open, closed),
      ]),
      night &&
        section("Looking back on the day", [
          h("blockquote", { dir: "auto" }, night.review),
          stepLink(panel.show, night.step),
        ]),
      section("With others", ties(panel, mind.life)),
    );
  };
  return { element, update };
}

/** @param {Panel} panel @param {Mind} mind */
function lastDecision({ show }, { life }) {
  const { step, decision } = life.findLast((each) => each.decision) ?? {};
  if (!decision || step === undefined) return hint("None has been recorded yet.");
  const { on, thought, choice, activity, place } = decision;
  const isLookingBack = choice === "intend";
  return h(
    "div",
    { class: "decision" },
    h(
      "div",
      { class: "meta" },
      h("span", {}, `${isLookingBack ? "What to do next, after" : "On"}: ${on.join("; ")}`),
      stepLink(show, step),
    ),
    h("blockquote", { dir: "auto" }, thought),
    !isLookingBack && h("small", {}, "So: ", activity ? `${activity} at ${place}` : choice),
  );
}

/** @param {Panel} panel @param {Mind} mind @param {Intention} intention @param {number} [closedAt] */
function intentionCard(panel, { name, memories }, intention, closedAt) {
  const { what, person: other, place, start, because, change = "", memory } = intention;
  const time = start ? when(moment(start)) : intention.day && day(moment(`${intention.day} 00:00`));
  const details = [other && `with ${panel.show.short(other)}`, place, time].filter(Boolean);
  const sources = because.flatMap((id) => memories.get(id) ?? []);
  const kind = closedAt === undefined ? "intention" : change === "done" ? "kept" : "broken";
  return h(
    "li",
    { class: "intention", "data-kind": kind },
    closedAt !== undefined &&
      h(
        "div",
        { class: "meta" },
        h("span", { class: "kind" }, ENDINGS[change]),
        stepLink(panel.show, closedAt),
      ),
    h("b", { dir: "auto" }, what),
    " ",
    h("small", {}, details.join(" · ")),
    intention.outcome && h("p", { class: "answer", dir: "auto" }, intention.outcome),
    sources.length > 0 &&
      h(
        "details",
        { open: closedAt === undefined },
        h("summary", { "data-key": `from ${memory} ${kind}` }, "came from"),
        h(
          "ul",
          { class: "cards tree" },
          sources.map((source) => memoryCard(panel, name, source)),
        ),
      ),
  );
}
