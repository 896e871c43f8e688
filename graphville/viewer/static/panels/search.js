// A search of everyone's memories, up to the time shown, which offers what comes later.

import { fill, h, toast } from "../dom.js";
import { goTo } from "../moments.js";
import { Server } from "../server.js";
import { counted, moment, stepOf, when } from "../words.js";
import { form, hint, input, kindOf, leading, person } from "./parts.js";

/** @import { Panel } from "./panel.js" */

const MOST_HOLDERS = 8;

/** @param {Panel} panel */
export function searchPage(panel) {
  const { show } = panel;
  const query = input("Search everyone's memories", {
    type: "search",
    name: "query",
    value: show.opened.get("search"),
  });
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
  /** @param {number} step @param {string} text */
  const search = async (step, text, byMeaning = false) => {
    const { source } = show;
    show.note({ search: text, search_step: String(step), meaning: byMeaning ? "yes" : null });
    const found = await (byMeaning && source instanceof Server
      ? source.near(step, text)
      : source.search(step, text));
    const atTheEnd = step < show.last && !byMeaning ? await source.search(show.last, text) : [];
    const later = atTheEnd.filter(({ time }) => moment(time) > show.time(step));
    const nothing = `Nobody remembers that${later.length ? " yet" : ""}.`;
    const said = byMeaning
      ? found.length
        ? "These are the nearest in meaning, and may be about something else."
        : "Nothing is near to that in meaning."
      : found.length
        ? "Click a hit to go to it, or a name for how they know."
        : nothing;
    /** @param {string} label @param {number} at */
    const again = (label, at, meaning = false) =>
      h("button", { click: () => search(at, text, meaning).catch(toast) }, label);
    fill(
      results,
      hint(`At ${when(show.time(step))}. ${said}`),
      h(
        "div",
        { class: "row" },
        later.length > 0 && again(`Show ${counted(later.length, "later hit")}`, show.last),
        source instanceof Server && !byMeaning && again("Search by meaning", step, true),
      ),
      h("ul", { class: "cards" }, found.map(card)),
      !(source instanceof Server) && hint("A recording finds words. It cannot search by meaning."),
    );
  };
  let isDue = show.opened.has("search");
  const update = async () => {
    if (!isDue) return;
    isDue = false;
    const step = Number.parseInt(show.opened.get("search_step") ?? "", 10);
    await search(
      step >= 0 ? Math.min(step, show.last) : show.step,
      query.value,
      show.opened.has("meaning"),
    );
  };
  const searching = form([query], "Search", () => search(show.step, query.value));
  return { element: h("div", {}, searching, results), update };
}
