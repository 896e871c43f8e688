// A fork beside its parent, over the steps that both have lived since they parted.

import { fill, h } from "../dom.js";
import { parentName } from "../moments.js";
import { counted, when } from "../words.js";
import { busy, hint, stepLink } from "./parts.js";
import { storyLine } from "./story.js";

/** @import { Show } from "../show.js" */

const MOST_LISTED = 100;

/** @param {Show} show @param {Origin} origin */
export function forkPage(show, origin) {
  const [parent, result] = [parentName(origin), h("div", {}, busy("Comparing…"))];
  const element = h(
    "div",
    { class: "comparison" },
    h("p", {}, "This run left ", h("b", {}, parent), " at ", stepLink(show, origin.step), "."),
    result,
  );
  let compared = "";

  /** @param {string} title @param {Moment[]} moments */
  const list = (title, moments) =>
    h(
      "section",
      { "aria-label": title },
      h("h4", {}, title),
      h(
        "ol",
        { class: "story" },
        moments.slice(0, MOST_LISTED).map((m) => storyLine(show, m, when(show.time(m.step)))),
      ),
      !moments.length && hint("Nothing."),
      moments.length > MOST_LISTED && hint(`And ${moments.length - MOST_LISTED} more.`),
    );
  /** @param {Comparison | null} found */
  const told = (found) => {
    if (!found) {
      const place = origin.parent ? `It was at ${origin.parent}, from this run's folder.` : "";
      return hint(`The parent was not found, so the two cannot be compared. ${place}`);
    }
    if (found.steps <= origin.step) {
      return hint("To compare the two, both must have lived past that time. See Take part.");
    }
    const rows = found.figures.map(([name, theirs, ours]) =>
      h(
        "tr",
        { class: theirs === ours || theirs === null || ours === null ? "" : "differs" },
        h("th", {}, name),
        [theirs, ours].map((value) => h("td", {}, value?.toLocaleString("en") ?? "not judged")),
      ),
    );
    const until = when(show.time(found.steps));
    return [
      hint(`From then until ${until}. The two share ${counted(found.shared, "moment")}.`),
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("td"), h("th", {}, parent), h("th", {}, "This fork"))),
        h("tbody", {}, rows),
      ),
      list("Only in this fork", found.only_fork),
      list(`Only in ${parent}`, found.only_parent),
    ];
  };
  const update = async () => {
    const { steps, live, revision } = show.status;
    const state = `${steps} ${revision}`;
    // Comparing reads both runs, so it waits for a live one to stop.
    if (state === compared || (live && compared)) return;
    fill(result, told(await show.source.comparison()));
    compared = state;
  };
  return { element, update };
}
