// The Society tab: who knows whom, how topics spread, everyone's memories, and usage.

import { byId, fill, h } from "../dom.js";
import { moment, when } from "../words.js";
import { network } from "./network.js";
import { book, busy, form, hint, input, person } from "./parts.js";
import { spread } from "./spread.js";
import { usage } from "./usage.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

// A live run is summed up again only after this many times as long as the last sum took.
const REST = 4;
const MOST_HOLDERS = 8;

/** @param {Show} show @param {Panel} panel */
export function setUpSociety(show, panel) {
  const pages = { Network: h("div"), Topics: h("div"), Search: searchPage(panel), Usage: h("div") };
  const inside = book("Society", pages, () => update());
  fill(byId("society", HTMLElement), inside.element);
  /** @type {Society | undefined} */
  let society;
  let [isLoading, restsUntil] = [false, 0];

  const refresh = async () => {
    if (society && (society.steps >= show.marks.length || isLoading)) return society;
    if (society && show.status.live && performance.now() < restsUntil) return society;
    const began = performance.now();
    isLoading = true;
    society = await show.source.society().finally(() => {
      isLoading = false;
    });
    restsUntil = performance.now() + REST * (performance.now() - began);
    const traced = society.topics.find(({ name }) => name === show.topic?.name);
    if (traced) show.trace(traced);
    return society;
  };

  const update = panel.keep("society", ["frame", "resident", "status", "topic"], async () => {
    if (inside.current === "Search") return;
    if (!society)
      for (const page of [pages.Network, pages.Topics, pages.Usage])
        fill(page, busy("Summing up…"));
    const latest = await refresh();
    if (inside.current === "Network") fill(pages.Network, network(panel, latest));
    if (inside.current === "Usage") fill(pages.Usage, usage(panel, latest));
    if (inside.current === "Topics") {
      const none = hint("This scenario has no `topics` to follow. Try Search.");
      fill(
        pages.Topics,
        latest.topics.length ? latest.topics.map((topic) => spread(panel, topic)) : none,
      );
    }
  });
  show.on("status", () => show.topic && refresh().catch(() => show.trace(null)));
}

/** @param {Panel} panel */
function searchPage(panel) {
  const { show } = panel;
  const query = input("Search everyone's memories", { type: "search" });
  const results = h("div", {}, hint("Finds what anyone remembers by the time shown."));

  /** @param {Found} found */
  const card = ({ text, kind, time, holders }) =>
    h(
      "li",
      { class: "memory", "data-kind": kind },
      h("div", { class: "meta" }, h("span", { class: "kind" }, kind), when(moment(time))),
      h("p", { dir: "auto" }, text),
      h(
        "div",
        { class: "row" },
        holders
          .slice(0, MOST_HOLDERS)
          .map(({ resident, memory }) =>
            person(panel, resident, () => panel.explain(resident, memory)),
          ),
        holders.length > MOST_HOLDERS &&
          h("small", {}, `and ${holders.length - MOST_HOLDERS} more`),
      ),
    );
  const search = async () => {
    const { step } = show;
    const found = await show.source.search(step, query.value);
    const said = found.length ? "Click a name for how they know." : "Nobody remembers that.";
    fill(
      results,
      hint(`At ${when(show.time(step))}. ${said}`),
      h("ul", { class: "cards" }, found.map(card)),
    );
  };
  return h("div", {}, form([query], "Search", search), results);
}
