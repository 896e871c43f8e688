// The last run of a resident's graph, and what each node read, asked, got back and wrote.

import { fill, h } from "../dom.js";
import { counted } from "../words.js";
import { hint, memoryCard, stepLink, tabs } from "./parts.js";
import { drawWiring } from "./wiring.js";

/** @import { Child } from "../dom.js" */
/** @import { Mind, Page } from "./mind.js" */
/** @import { Panel } from "./panel.js" */

const FLOOR = "floor";

/** @param {Panel} panel @returns {Page} */
export function thinkingPage(panel) {
  const element = h("div");
  let [chosen, graphName] = ["", "step"];

  /** @param {Mind} mind */
  const update = (mind) => {
    const { profile, thought } = mind;
    const all = thought?.passes ?? [];
    const [talks, steps] = [true, false].map((is) =>
      all.filter(([first]) => Boolean(first?.in_talk) === is),
    );
    const isTalk = talks.length > 0 && (graphName === "talk" || !steps.length);
    const [passes, wiring] = isTalk ? [talks, profile.talk] : [steps, profile.wiring];
    const visits = passes.flat();
    const busiest = visits.toSorted((a, b) => weight(b) - weight(a))[0]?.node ?? "";
    const node = wiring.nodes.includes(chosen) ? chosen : busiest;
    const own = passes.map((pass) => pass.map((visit) => visit.node));
    // Each turn of a talk begins and ends with the floor.
    const paths = isTalk ? [[FLOOR, ...own.flatMap((path) => [...path, FLOOR])]] : own;
    const graph = drawWiring(wiring, paths, node, (name) => {
      chosen = name;
      update(mind);
    });
    if (!thought) return fill(element, hint("It has not run yet."), graph);
    const ran = `The graph ran ${own.length === 1 ? "once" : `${own.length} times`}`;
    const choice = tabs("Graphs", { step: "Its step", talk: "Its talk" }, (name) => {
      graphName = name;
      update(mind);
    });
    choice.mark(graphName);
    const isNow = thought.step === panel.show.step;
    fill(
      element,
      talks.length > 0 && steps.length > 0 && choice.element,
      hint(
        isNow
          ? `${ran} in this step. Click a node.`
          : ["Idle since ", stepLink(panel.show, thought.step), ", when it took this path."],
      ),
      graph,
      h("h3", {}, node),
      isTalk && node === FLOOR
        ? hint("The conversation passes the floor here.")
        : workOf(
            panel,
            mind,
            visits.filter((visit) => visit.node === node),
            thought.calls.filter((call) => call.node === node),
          ),
    );
  };
  return { element, update };
}

/** @param {Visit} visit */
const weight = ({ read, wrote, asked }) => read.length + wrote.length + 3 * asked.length;

/** @param {Panel} panel @param {Mind} mind @param {Visit[]} visits @param {Call[]} calls */
function workOf(panel, mind, visits, calls) {
  if (!visits.length) return hint("This node was not on the path.");
  /** @param {string} title @param {Child[]} items */
  const section = (title, items) =>
    items.length > 0 && [h("h4", {}, title), h("ul", { class: "cards" }, items)];
  /** @param {"read" | "wrote"} verb */
  const memories = (verb) =>
    [...new Set(visits.flatMap((visit) => visit[verb]))]
      .flatMap((id) => mind.memories.get(id) ?? [])
      .map((memory) => memoryCard(panel, mind.name, memory));
  const questions = visits
    .flatMap((visit) => visit.asked)
    .map(([kind, gist, answer]) =>
      h(
        "li",
        { class: "question" },
        h("div", { class: "meta" }, h("span", { class: "kind" }, kind.replaceAll("_", " "))),
        h("small", {}, gist),
        h("div", { class: "answer" }, readable(answer)),
      ),
    );
  const sections = [
    section("Asked, and got back", questions),
    section("Calls to the model", calls.map(callCard)),
    section("Read", memories("read")),
    section("Wrote", memories("wrote")),
  ];
  return sections.some(Boolean) ? sections : hint("It ran, but read, asked and wrote nothing.");
}

/** @param {Call} call @param {number} index */
function callCard(call, index) {
  const tokens = counted(call.prompt_tokens + call.completion_tokens, "token");
  return h(
    "li",
    {},
    h(
      "details",
      {},
      h(
        "summary",
        { "data-key": `call ${index}` },
        `${call.kind} · ${tokens} · ${call.seconds.toFixed(1)} s · ${call.outcome}`,
      ),
      call.problem && h("p", { class: "problem" }, call.problem),
      h("h4", {}, `Prompt to ${call.model}`),
      !call.messages && hint("This run kept only the last message of each prompt."),
      (call.messages ?? [["user", call.prompt]]).map(([role, text]) => [
        h("small", {}, role),
        h("pre", {}, text),
      ]),
      h("h4", {}, "Reply"),
      h("pre", {}, call.reply),
    ),
  );
}

/** An answer's JSON, without its punctuation. @param {string} json */
function readable(json) {
  /** @param {unknown} value @returns {string} */
  const inline = (value) =>
    value && typeof value === "object"
      ? Object.values(value).map(inline).filter(Boolean).join(" · ")
      : String(value ?? "");
  try {
    const fields = Object.entries(JSON.parse(json)).filter(([, value]) => inline(value));
    return fields.map(([key, value]) => {
      const lines = Array.isArray(value) && typeof value[0] !== "number" ? value : [value];
      const label = fields.length > 1 && h("i", {}, `${key.replaceAll("_", " ")}: `);
      return lines.map((line, index) => h("p", { dir: "auto" }, !index && label, inline(line)));
    });
  } catch {
    return json;
  }
}
