// The memory stream with its search, and the tree of reflections.

import { fill, h } from "../dom.js";
import { goTo } from "../moments.js";
import { Recording } from "../recording.js";
import { counted, when } from "../words.js";
import { form, hint, input, kindOf, leading, memoryCard } from "./parts.js";

/** @import { Mind, Page } from "./mind.js" */
/** @import { Panel } from "./panel.js" */

const PAGE = 40;
const KINDS = "seed whisper observation dialogue note reflection plan episode procedure".split(" ");
/** @type {Factor[]} */
const FACTORS = ["recency", "importance", "relevance"];

/** @param {Panel} panel @returns {Page} */
export function memoriesPage(panel) {
  const { show } = panel;
  /** @type {Mind | undefined} */
  let mind;
  /** @type {{name: string, step: number, recall: Recall, memories: Mind["memories"], isLater: boolean} | null} */
  let found = null;
  let shown = PAGE;
  /** Whether to search as soon as the memories are there. */
  let isDue = show.opened.has("recall");

  const search = async () => {
    isDue = mind?.name !== show.resident;
    if (!mind || isDue || !query.value.trim()) return;
    show.set({ playing: false });
    const [{ name, memories }, { step }] = [mind, show];
    show.note({ recall: query.value, daily: daily.checked ? "yes" : null });
    const recall = await show.source.recall(name, step, query.value, daily.checked);
    const isLater =
      step < show.last &&
      !recall.hits.some((hit) => hit.matches) &&
      (await show.source.recall(name, show.last, query.value, daily.checked)).hits.some(
        (hit) => hit.matches,
      );
    found = { name, step, memories, recall, isLater };
    draw();
  };
  const searchAtTheEnd = () => {
    isDue = true;
    show.seek(show.last);
  };
  const forget = () => {
    if (!query.value) {
      found = null;
      show.note({ recall: null, daily: null });
    }
    draw();
  };
  const query = input("Search these memories", {
    type: "search",
    name: "query",
    value: show.opened.get("recall"),
    input: forget,
  });
  const daily = h("input", {
    type: "checkbox",
    checked: show.opened.has("daily"),
    change: () => query.value && searching.requestSubmit(),
  });
  const kind = h(
    "select",
    { "aria-label": "Kind of memory", change: () => draw() },
    h("option", { value: "" }, "All kinds"),
    KINDS.map((name) => h("option", {}, name)),
  );
  const searching = form([query], "Recall", search);
  const list = h("div");
  const weighing = h(
    "label",
    { title: "An interview weighs recency and importance less" },
    daily,
    "Weigh as in daily life",
  );
  const element = h("div", {}, searching, h("div", { class: "row spread" }, weighing, kind), list);

  /** @returns {void} */
  const draw = () => {
    if (!mind) return;
    const { name } = mind;
    /** @param {Remembered} memory */
    const isWanted = (memory) => !kind.value || kindOf(memory) === kind.value;
    if (found?.name === name) {
      const { recall, step, memories, isLater } = found;
      const formula = FACTORS.map(
        (factor) => `${+recall.weights[factor].toFixed(2)} × ${factor}`,
      ).join(" + ");
      const caveat =
        show.source instanceof Recording &&
        " A recording cannot retrieve as the run did: here relevance goes by shared words.";
      /** @param {Recall["hits"]} hits */
      const cards = (hits) =>
        h(
          "ul",
          { class: "cards" },
          hits.map((hit) => {
            const memory = memories.get(hit.id);
            if (!memory || !isWanted(memory)) return null;
            const go = () => goTo(show, { step: memory.step, who: [name], where: null });
            return leading(memoryCard(panel, name, memory, scores(hit)), go);
          }),
        );
      const [hits, others] = [true, false].map((is) =>
        recall.hits.filter((hit) => hit.matches === is),
      );
      const anyway = `${others.length} that lack those words, but would come to mind`;
      return fill(
        list,
        hint(`At ${when(show.time(step))}, score = ${formula}.`, caveat),
        hits.length
          ? cards(hits)
          : hint(`${show.short(name)} remembers nothing like that${isLater ? " yet" : ""}.`),
        isLater && h("button", { click: searchAtTheEnd }, "Show the later hits"),
        others.length > 0 && h("details", {}, h("summary", {}, anyway), cards(others)),
      );
    }
    const all = [...mind.memories.values()].filter(isWanted).reverse();
    const more = () => {
      shown += 5 * PAGE;
      draw();
    };
    fill(
      list,
      hint(`${all.length.toLocaleString("en")} so far, newest first.`),
      h(
        "ul",
        { class: "cards" },
        all.slice(0, shown).map((memory) => memoryCard(panel, name, memory)),
      ),
      all.length > shown && h("button", { click: more, "data-key": "more" }, "Show older"),
    );
  };

  return {
    element,
    update: (latest) => {
      mind = latest;
      draw();
      if (!isDue) return;
      isDue = false;
      searching.requestSubmit();
    },
  };
}

/** @param {Recall["hits"][0]} hit */
const scores = (hit) =>
  h(
    "div",
    { class: "scores" },
    FACTORS.map((factor) =>
      h("span", { class: factor, "--share": hit[factor] }, `${factor} ${hit[factor].toFixed(2)}`),
    ),
    h("b", { title: "Score" }, hit.score.toFixed(2)),
  );

/** @param {Panel} panel @returns {Page} */
export function reflectionsPage(panel) {
  const element = h("div");

  /** A branch grows only when it is opened, since insights cite insights many times over.
   * @param {Mind} mind @param {Remembered} memory @param {string} key @returns {HTMLElement} */
  const branch = (mind, memory, key, isOpen = false) => {
    const cited =
      memory.kind === "reflection"
        ? memory.evidence.flatMap((id) => mind.memories.get(id) ?? [])
        : [];
    if (!cited.length) return memoryCard(panel, mind.name, memory);
    const twigs = h("ul", { class: "cards tree" });
    const toggle = () =>
      twigs.firstChild ||
      fill(
        twigs,
        cited.map((each) => branch(mind, each, `${key} ${each.id}`)),
      );
    const summary = h("summary", { "data-key": `under ${key}` }, `rests on ${cited.length}`);
    return memoryCard(
      panel,
      mind.name,
      memory,
      h("details", { toggle, open: isOpen }, summary, twigs),
    );
  };

  let drawn = "";
  return {
    element,
    update: (mind) => {
      const insights = [...mind.memories.values()]
        .filter(({ kind }) => kind === "reflection")
        .reverse();
      if (drawn === `${mind.name} ${insights.length}`) return;
      drawn = `${mind.name} ${insights.length}`;
      const none = "No insights yet. A resident reflects once enough that matters has happened.";
      fill(
        element,
        hint(
          insights.length
            ? `${counted(insights.length, "insight")}, each above the memories that it rests on.`
            : none,
        ),
        h(
          "ul",
          { class: "cards" },
          insights.map((memory, index) => branch(mind, memory, memory.id, index < 2)),
        ),
      );
    },
  };
}
