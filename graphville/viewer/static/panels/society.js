// The Society tab: who knows whom, how topics spread, surveys, everyone's memories, and usage.

import { byId, fill, h } from "../dom.js";
import { network } from "./network.js";
import { busy, hint } from "./parts.js";
import { searchPage } from "./search.js";
import { spread } from "./spread.js";
import { surveysPage } from "./surveys.js";
import { usage } from "./usage.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

// A live run is summed up again only after this many times as long as the last sum took.
const REST = 4;

/** @param {Show} show @param {Panel} panel */
export function setUpSociety(show, panel) {
  const [surveys, search] = [surveysPage(panel), searchPage(panel)];
  const pages = {
    Network: h("div"),
    Topics: h("div"),
    Surveys: surveys.element,
    Search: search.element,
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
    if (inside.current === "Search") return search.update();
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
