// The Town tab: the story, what has just happened, and what everyone is doing.

import { byId, fill, h } from "../dom.js";
import { portrait } from "../town/figures.js";
import { levels } from "../words.js";
import { forkPage } from "./fork.js";
import { happeningsOf } from "./happenings.js";
import { hint, input } from "./parts.js";
import { storyPage } from "./story.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

const MOST_LISTED = 60;

/** @param {Show} show @param {Panel} panel */
export function setUpTown(show, panel) {
  const [faces, list] = [h("div", { class: "faces" }), h("div", { class: "happenings" })];
  const [roll, scroller] = [h("ul", { class: "roll" }), byId("pages", HTMLElement)];
  const filter = input("Find by name, place or doing", { type: "search", input: () => update() });
  const back = h("button", { click: () => scroller.scrollTo(0, 0) }, "Back to the latest");
  const held = h("div", { class: "held", hidden: true }, back);
  const [story, fork] = [storyPage(show), show.origin && forkPage(show, show.origin)];
  const pages = panel.divide("town", {
    Story: story.element,
    Happening: h("div", {}, held, faces, list),
    Residents: h("div", {}, filter, roll),
    ...(fork && { Fork: fork.element }),
  });
  fill(byId("town", HTMLElement), pages.element);

  // The list holds still for someone who has scrolled back while the run plays.
  const isHeld = () => scroller.scrollTop > 0 && (show.playing || !held.hidden);
  scroller.addEventListener("scroll", () => !held.hidden && !scroller.scrollTop && update());

  const update = panel.keep("town", ["frame", "resident", "status", "story"], async () => {
    const { people } = show.frame;
    if (pages.current === "Story") return story.update();
    if (pages.current === "Fork") return fork?.update();
    if (pages.current === "Residents") return fill(roll, rollOf(panel, people, filter.value));
    const cards = isHeld() ? null : await happeningsOf(panel);
    held.hidden = Boolean(cards) && !isHeld();
    if (!held.hidden) return;
    fill(faces, people.length <= 6 && h("ul", { class: "roll" }, rollOf(panel, people, "")));
    fill(list, cards);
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
