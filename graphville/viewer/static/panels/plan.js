// The day's plan as a tree: broad items, their hours, and the steps of those.

import { fill, h } from "../dom.js";
import { levels } from "../words.js";
import { hint } from "./parts.js";

/** @param {import("../show.js").Show} show @returns {import("./mind.js").Page} */
export function planPage(show) {
  const element = h("div");

  /** @param {PlanItem[]} items @param {string} key @param {string} within @returns {HTMLElement} */
  const branch = (items, key, within) =>
    h(
      "ol",
      { class: "plan" },
      items.map(({ start, end, activity, where, parts }) => {
        const now = show.frame.time;
        const state = end <= now ? "done" : start <= now ? "current" : "";
        const place =
          where === within
            ? ""
            : levels(where)
                .slice(within ? -1 : 0)
                .join(" › ");
        const line = [
          h("time", {}, start.slice(11)),
          h(
            "span",
            {},
            activity,
            " ",
            place && !activity.includes(place) && h("small", {}, `· ${place}`),
          ),
        ];
        const here = `${key} ${start}`;
        const summary = h("summary", { class: "item", "data-key": here }, line);
        const body = parts.length
          ? h("details", { open: state === "current" }, summary, branch(parts, here, where))
          : h("div", { class: "item" }, line);
        return h("li", { class: state }, body);
      }),
    );

  return {
    element,
    update: ({ name, thought }) =>
      fill(
        element,
        thought?.plan.length
          ? [
              hint("Each item is broken down only when its time comes."),
              branch(thought.plan, name, ""),
            ]
          : hint("There is no plan yet."),
      ),
  };
}
