// The Town tab: what has just happened, and what everyone is doing.

import { byId, fill, h } from "../dom.js";
import { isEventful } from "../show.js";
import { lookOf, portrait } from "../town/figures.js";
import { counted, intervention, levels, whereabouts } from "../words.js";
import { book, hint, input, person, stepLink } from "./parts.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

const [MOST_STORIES, MOST_STEPS_BACK, MOST_LISTED] = [14, 6, 60];

/** @param {Show} show @param {Panel} panel */
export function setUpTown(show, panel) {
  const [faces, feed] = [h("div", { class: "faces" }), h("div", { class: "feed" })];
  const roll = h("ul", { class: "roll" });
  const filter = input("Find by name, place or doing", { type: "search", input: () => update() });
  const pages = book(
    "Town",
    { Happening: h("div", {}, faces, feed), Residents: h("div", {}, filter, roll) },
    () => update(),
  );
  fill(byId("town", HTMLElement), pages.element);

  const update = panel.keep("town", ["frame", "resident"], async () => {
    const { frame } = show;
    if (pages.current === "Residents") return fill(roll, rollOf(panel, frame.people, filter.value));
    fill(
      faces,
      frame.people.length <= 6 && h("ul", { class: "roll" }, rollOf(panel, frame.people, "")),
    );
    const stories = storiesOf(panel, frame);
    const earlier = [...show.marks.keys()].filter(
      (step) => step < frame.step && isEventful(show.marks[step]),
    );
    for (const step of earlier.slice(-MOST_STEPS_BACK).reverse()) {
      if (stories.length < MOST_STORIES && show.wanted === frame.step) {
        stories.push(...storiesOf(panel, await show.frameAt(step)));
      }
    }
    const quiet = hint("Nothing to tell yet. Click a resident to look inside their mind.");
    fill(feed, stories.length ? stories : quiet);
  });
}

/** @param {Panel} panel @param {Person[]} people @param {string} query */
function rollOf(panel, people, query) {
  const wanted = query.trim().toLowerCase();
  const found = people.filter((p) =>
    `${p.name} ${p.address} ${p.doing}`.toLowerCase().includes(wanted),
  );
  const rows = found
    .slice(0, MOST_LISTED)
    .map(({ name, emoji, doing, address, standing }) =>
      h(
        "li",
        {},
        h(
          "button",
          { "data-key": name, click: () => panel.inspect(name, true) },
          portrait(name, 36),
          h("b", {}, name, standing !== "resident" && h("span", { class: "badge" }, standing)),
          h("small", {}, levels(address)[0] ?? ""),
          h("span", { class: "doing" }, `${emoji} ${doing}`),
        ),
      ),
    );
  const more = found.length - rows.length;
  return [
    rows,
    more > 0 && h("li", {}, hint(`And ${more.toLocaleString("en")} more. Type to find one.`)),
  ];
}

/** @param {Panel} panel @param {Frame} frame */
function storiesOf(panel, frame) {
  const { show } = panel;
  /** @param {string} kind @param {import("../dom.js").Child[]} head @param {import("../dom.js").Child} body */
  const story = (kind, head, body = null) =>
    h(
      "article",
      { class: frame.step === show.step ? "now" : "", "data-kind": kind },
      h("header", {}, h("span", {}, head), stepLink(show, frame.step)),
      body,
    );
  /** @param {Conversation} talk */
  const talked = ({ between: [a, ...others], where, lines }) =>
    story(
      "dialogue",
      [
        person(panel, a),
        ...others.flatMap((name, at) => [
          at + 1 < others.length ? ", " : " and ",
          person(panel, name),
        ]),
      ],
      [
        h("small", {}, whereabouts(where)),
        lines.map(({ speaker, text }) =>
          h(
            "p",
            {
              class: speaker === a ? "line" : "line reply",
              "--who": lookOf(speaker).shirt,
              title: speaker,
              dir: "auto",
            },
            others.length > 1 ? `${speaker}: ${text}` : text,
          ),
        ),
      ],
    );
  /** @param {Happening} event */
  const happened = ({ kind, resident, data }) => {
    if (kind === "intervention") return story(kind, [intervention(data)]);
    if (kind === "deal") return story(kind, [data.text]);
    if (kind === "meeting" && (data.text || data.matter))
      return story(kind, [data.text ?? `A meeting is called at ${data.place}: ${data.matter}`]);
    if (!resident) return [];
    const who = person(panel, resident);
    if (kind === "object")
      return story(kind, [who, ` left ${levels(data.address).at(-1)} ${data.state}`]);
    if (kind === "rejection") return story(kind, [who, ` was stopped: ${data.reason}`]);
    return story(
      kind,
      [who, " reflected"],
      h(
        "ul",
        {},
        data.insights.map((text) => h("li", {}, text)),
      ),
    );
  };
  /** @param {(string | null)[]} names */
  const isPicked = (...names) => +names.includes(show.resident);
  const talks = frame.conversations.toSorted(
    (a, b) => isPicked(...b.between) - isPicked(...a.between),
  );
  const given = frame.events.filter(({ kind }) => kind === "intervention");
  const others = frame.events.filter(({ kind }) => kind !== "intervention");
  const unshown = talks.length - MOST_STORIES;
  return [
    ...given.flatMap(happened),
    ...talks.slice(0, MOST_STORIES).map(talked),
    ...(unshown > 0 ? [hint(`And ${counted(unshown, "more conversation")}.`)] : []),
    ...others.slice(0, MOST_STORIES).flatMap(happened),
  ];
}
