// What the whole run asked of its model, and when a rule had to answer instead.

import { h } from "../dom.js";
import { figures, hint, person, stepLink } from "./parts.js";

/** @param {number} count */
const shown = (count) => count.toLocaleString("en");

/** @param {Usage} used */
const tokens = (used) => used.prompt_tokens + used.completion_tokens;

/** @param {import("./panel.js").Panel} panel @param {Society} society */
export function usage(panel, { usage: all, usage_by_question: byQuestion, fallbacks }) {
  const { show } = panel;
  const totals = figures([
    [shown(all.calls), "calls"],
    [shown(tokens(all)), "tokens"],
    [
      all.cost_usd === null ? "–" : `$${all.cost_usd.toFixed(all.cost_usd ? 3 : 0)}`,
      all.cost_usd === null ? "no prices given" : "spent",
    ],
    [shown(all.fallbacks), "fallbacks"],
  ]);
  if (!all.calls) {
    const byRules = "Rules answer every question in this run. No language model is called.";
    return [totals, hint(show.town.mind === "rules" ? byRules : "No call has been answered yet.")];
  }
  const rows = Object.entries(byQuestion).map(([kind, used]) =>
    h(
      "tr",
      {},
      h("th", {}, kind),
      [used.calls, tokens(used), used.retries, used.errors, used.fallbacks].map((count) =>
        h("td", {}, shown(count)),
      ),
    ),
  );
  const headings = ["Question", "Calls", "Tokens", "Retries", "Errors", "Fallbacks"];
  return [
    totals,
    hint(
      `The whole run, on ${show.town.mind}. A fallback is an unusable reply that a rule replaced.`,
    ),
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", {}, text)),
        ),
      ),
      h("tbody", {}, rows),
    ),
    fallbacks.length > 0 && h("h4", {}, "The latest fallbacks"),
    h(
      "ul",
      { class: "cards" },
      fallbacks
        .toReversed()
        .map(({ step, resident, kind, problem }) =>
          h(
            "li",
            {},
            h("div", { class: "row spread" }, person(panel, resident), stepLink(show, step)),
            `${kind}: ${problem}`,
          ),
        ),
    ),
  ];
}
