// The evidence behind a belief, as a graph with a lane for each resident that it passes through.

import { fill, h, svg, toast } from "../dom.js";
import { Recording } from "../recording.js";
import { lookOf } from "../town/figures.js";
import { moment, when } from "../words.js";
import { busy, form, hint, input, person } from "./parts.js";

/** @import { Mind } from "./mind.js" */
/** @import { Panel } from "./panel.js" */

const MOST_LINKS = 80;
const SUGGESTIONS = 5;

/** @param {Panel} panel */
export function whyPage(panel) {
  const { show } = panel;
  const [belief, result] = [input("A belief, in your own words", { name: "belief" }), h("div")];
  /** The answer that is shown or awaited, which holds for one resident at one step.
   * @type {{name: string, step: number} | null} */
  let asked = null;
  show.on(["frame", "resident"], () => {
    if (!asked || (asked.name === show.resident && asked.step === show.step)) return;
    asked = null;
    show.note({ belief: null, memory: null });
    fill(result);
  });

  /** @param {string} name @param {Promise<Why>} coming */
  const present = async (name, coming) => {
    const mine = { name, step: show.wanted };
    asked = mine;
    show.set({ playing: false });
    fill(result, busy("Tracing…"));
    const { links, nearest, held, believes, judged_by } = await coming.finally(
      () => asked === mine && fill(result),
    );
    if (asked !== mine) return;
    const judge =
      judged_by &&
      hint(`Judged by ${judged_by === "rules" ? "the rules, from its words" : judged_by}.`);
    const unsure =
      show.source instanceof Recording
        ? "A recording cannot judge a belief."
        : "That could not be judged.";
    const byWords =
      held === null && hint(unsure, " This is the earliest memory that has all its words.");
    const doubt = believes === false && hint(`${name} has heard this, but does not believe it.`);
    if (links.length) return fill(result, byWords, doubt, graphOf(panel, links), judge);
    const said = held === false ? `${name} has no memory of that.` : unsure;
    fill(
      result,
      hint(`${said} The nearest memories are:`),
      h(
        "ul",
        { class: "cards" },
        nearest.map((text) => h("li", {}, text)),
      ),
      held === false && judge,
    );
  };
  /** @param {string} name @param {string} memory */
  const trace = (name, memory) => {
    belief.value = "";
    show.note({ belief: null, memory });
    present(name, show.source.evidence(memory)).catch(toast);
  };
  const asking = form([belief], "Trace", async () => {
    show.note({ belief: belief.value, memory: null });
    if (show.resident)
      await present(show.resident, show.source.why(show.resident, show.wanted, belief.value));
  });

  /** @param {Mind} mind */
  const update = ({ name, memories }) => {
    if (asked) return;
    const [typed, memory] = [show.opened.get("belief"), show.opened.get("memory")];
    if (memory) return trace(name, memory);
    if (typed) {
      belief.value = typed;
      return asking.requestSubmit();
    }
    const weighty = [...memories.values()]
      .filter((memory) => memory.hearsay || memory.kind === "reflection")
      .sort((a, b) => b.importance - a.importance || b.step - a.step)
      .slice(0, SUGGESTIONS);
    fill(
      result,
      hint("Trace a belief back to where it began, through everyone who passed it on."),
      weighty.map(({ id, text }) =>
        h("button", { class: "suggestion", "data-key": id, click: () => trace(name, id) }, text),
      ),
    );
  };
  return { element: h("div", {}, asking, result), update, trace };
}

/** Each link comes before all that it rests on. @param {Evidence[]} links */
function inOrder(links) {
  const byId = new Map(links.map((link) => [link.id, link]));
  /** @type {Set<Evidence>} */
  const finished = new Set();
  /** @param {Evidence | undefined} link */
  const finish = (link) => {
    if (!link || !byId.delete(link.id)) return;
    for (const id of link.evidence.toReversed()) finish(byId.get(id));
    finished.add(link);
  };
  links.toReversed().forEach(finish);
  return [...finished].reverse();
}

/** @param {Panel} panel @param {Evidence[]} all */
function graphOf(panel, all) {
  const links = inOrder(all).slice(0, MOST_LINKS);
  const lanes = [...new Set(links.map(({ resident }) => resident))];
  const pitch = Math.min(20, 110 / lanes.length);
  /** @param {Evidence} link */
  const colourOf = ({ resident }) => (resident ? lookOf(resident).shirt : "var(--intervention)");
  const rows = links.map((link) =>
    h(
      "li",
      { "--who": colourOf(link), "data-kind": link.kind },
      h(
        "div",
        { class: "meta" },
        h("b", {}, link.kind === "whisper" && "Whisper: ", link.label),
        h("time", {}, when(moment(link.time))),
      ),
      // A memory of speech repeats the utterance that comes next.
      (link.kind !== "dialogue" || !link.evidence.length) &&
        h("p", { dir: "auto" }, link.kind === "utterance" ? `“${link.text}”` : link.text),
    ),
  );
  const drawing = svg("svg", { "aria-hidden": true });
  const list = h("ol", {}, rows);

  // The edges can be drawn only once the rows have their heights.
  new ResizeObserver(() => {
    const points = new Map(
      links.map((link, i) => [
        link.id,
        [8 + pitch * lanes.indexOf(link.resident), rows[i].offsetTop + 15],
      ]),
    );
    const edges = links.flatMap((link) =>
      link.evidence.flatMap((id) => {
        const [from, to] = [points.get(link.id), points.get(id)];
        if (!from || !to) return [];
        const bend = Math.max(from[1], to[1] - 36);
        // One that passes other links bows out, or it would seem to run through them.
        const isNext = links[links.indexOf(link) + 1]?.id === id;
        const aside = from[0] - (isNext ? 0 : 9);
        const d = `M${from}Q${aside} ${from[1]} ${aside} ${Math.min(bend, from[1] + 14)}V${bend}C${aside} ${to[1] - 4} ${isNext ? to[0] : aside} ${isNext ? bend + 8 : to[1]} ${to}`;
        return svg("path", {
          d,
          class: from[0] === to[0] ? "" : "crossing",
          "--who": colourOf(link),
        });
      }),
    );
    const dots = links.map((link) => {
      const [cx, cy] = points.get(link.id) ?? [];
      return svg("circle", {
        cx,
        cy,
        r: 5,
        class: link.evidence.length ? "" : "origin",
        "--who": colourOf(link),
      });
    });
    drawing.replaceChildren(...edges, ...dots);
  }).observe(list);

  return [
    h(
      "div",
      { class: "row" },
      lanes.map((name) => name && person(panel, name)),
    ),
    hint("Each rests on those below it. A full dot is an origin."),
    h(
      "div",
      { class: "evidence", "--gutter": `${pitch * (lanes.length - 1) + 24}px` },
      drawing,
      list,
    ),
    all.length > links.length &&
      hint(`And ${all.length - links.length} more, which \`graphville why\` prints.`),
  ];
}
