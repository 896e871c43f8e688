// The Society tab: who knows whom, how topics spread, surveys, everyone's memories, and usage.

import { byId, fill, h } from "../dom.js";
import { goTo } from "../moments.js";
import { moment, stepOf, when } from "../words.js";
import { network } from "./network.js";
import { busy, form, hint, input, kindOf, leading, person } from "./parts.js";
import { spread } from "./spread.js";
import { surveysPage } from "./surveys.js";
import { usage } from "./usage.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

// A live run is summed up again only after this many times as long as the last sum took.
const REST = 4;
const MOST_HOLDERS = 8;

/** @param {Show} show @param {Panel} panel */
export function setUpSociety(show, panel) {
  const surveys = surveysPage(panel);
  const pages = {
    Network: h("div"),
    Topics: h("div"),
    Surveys: surveys.element,
    Search: searchPage(panel),
    Usage: h("div"),
  };
  const inside = panel.divide("society", pages);
  fill(byId("society", HTMLElement), inside.element);
  /** @type {Society | undefined} */
  let society;
  /** @type {Promise<Society> | null} */
  let loading = null;
  let [restsUntil, revision] = [0, ""];

  const refresh = async () => {
    const isCurrent =
      revision === show.status.revision && (society?.steps ?? 0) >= show.marks.length;
    if (society && (isCurrent || loading)) return society;
    if (society && show.status.live && performance.now() < restsUntil) return society;
    const began = performance.now();
    revision = show.status.revision;
    loading ??= show.source.society().finally(() => {
      loading = null;
    });
    society = await loading;
    restsUntil = performance.now() + REST * (performance.now() - began);
    if (show.topic)
      show.trace(society.topics.find(({ name }) => name === show.topic?.name) ?? null);
    return society;
  };

  panel.keep("society", ["frame", "resident", "status", "topic"], async () => {
    if (inside.current === "Search") return;
    if (inside.current === "Surveys") return surveys.update();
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
  show.on(["status", "topic"], () => show.topic && refresh().catch(() => show.trace(null)));
}

/** @param {Panel} panel */
function searchPage(panel) {
  const { show } = panel;
  const query = input("Search everyone's memories", { type: "search", name: "query" });
  const results = h("div", {}, hint("Finds what anyone remembers by the time shown."));

  /** @param {Holder} holder */
  const go = ({ resident, time }) =>
    goTo(show, { step: stepOf(show.town, time), who: [resident], where: null });
  /** @param {Holder} holder */
  const held = (holder) =>
    h(
      "li",
      { class: "row spread" },
      person(panel, holder.resident, () => panel.explain(holder.resident, holder.memory)),
      h("button", { class: "link", click: () => go(holder) }, when(moment(holder.time))),
    );
  /** @param {Found} found */
  const card = ({ text, kind: stored, holders }) => {
    const kind = kindOf({ kind: stored, source: holders[0].source });
    const element = h(
      "li",
      { class: "memory", "data-kind": kind },
      h("div", { class: "meta" }, h("span", { class: "kind" }, kind)),
      h("p", { dir: "auto" }, text),
      h("ul", { class: "holders" }, holders.slice(0, MOST_HOLDERS).map(held)),
      holders.length > MOST_HOLDERS && h("small", {}, `and ${holders.length - MOST_HOLDERS} more`),
    );
    return leading(element, () => go(holders[0]));
  };
  const search = async () => {
    const { step } = show;
    const found = await show.source.search(step, query.value);
    const said = found.length
      ? "Click a hit to go to it, or a name for how they know."
      : "Nobody remembers that.";
    fill(
      results,
      hint(`At ${when(show.time(step))}. ${said}`),
      h("ul", { class: "cards" }, found.map(card)),
    );
  };
  return h("div", {}, form([query], "Search", search), results);
}
