// The Mind tab: one resident's intentions, thinking, plan, memories and reasons, at the step being shown.

import { byId, fill, h } from "../dom.js";
import { portrait } from "../town/figures.js";
import { whereabouts } from "../words.js";
import { chatPage } from "./chat.js";
import { interviewPage } from "./interview.js";
import { lifePage } from "./life.js";
import { memoriesPage, reflectionsPage } from "./memories.js";
import { busy, hint, person } from "./parts.js";
import { planPage } from "./plan.js";
import { thinkingPage } from "./thinking.js";
import { whyPage } from "./why.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */
/**
 * `memories` and `life` go up to the step.
 * @typedef {{name: string, profile: Profile, thought: Thought | null, memories: Map<string, Remembered>, life: Life[]}} Mind
 * @typedef {{element: HTMLElement, update: (mind: Mind) => unknown}} Page
 */

/** @param {Show} show @param {Panel} panel */
export function setUpMind(show, panel) {
  const why = whyPage(panel);
  /** @type {Record<string, Page>} */
  const pages = {
    Now: lifePage(panel),
    Thinking: thinkingPage(panel),
    Plan: planPage(show),
    Memories: memoriesPage(panel),
    Insights: reflectionsPage(panel),
    Why: why,
    Interview: interviewPage(panel),
    Chat: chatPage(show),
  };
  const elements = Object.entries(pages).map(([name, page]) => [name, page.element]);
  const inside = panel.divide("mind", Object.fromEntries(elements));
  const head = h("div");
  fill(byId("mind", HTMLElement), head, inside.element);
  panel.explain = (resident, memory) => {
    if (resident !== show.resident) show.pick(resident);
    panel.open("mind", true);
    inside.open("Why");
    why.trace(resident, memory);
  };

  /** What has been fetched of the picked resident. `steps` is how far its memories reach.
   * @type {{profile: Profile, steps: number, memories: Mind["memories"], life: Life[]} | undefined} */
  let known;

  panel.keep("mind", ["frame", "resident"], async () => {
    const { person: body, step, resident: name } = show;
    inside.element.hidden = !body || body.standing === "visitor";
    if (!name || !body) return fill(head, nobody(panel));
    if (body.standing === "visitor") {
      return fill(
        head,
        card(body, null),
        hint("A visitor has no mind here but yours. See Take part."),
      );
    }
    if (known?.profile.name !== name) {
      const profile = await show.source.profile(name);
      known = { profile, steps: 0, memories: new Map(), life: [] };
    }
    const [{ profile }, steps] = [known, show.marks.length];
    const [thought, newer, lived] = await Promise.all([
      show.source.thought(name, step),
      step < known.steps ? null : show.source.memories(name, known.steps),
      step < known.steps ? null : show.source.life(name, known.steps),
    ]);
    const since = known.steps;
    if (lived) known.life = [...known.life.filter((each) => each.step < since), ...lived];
    const life = known.life.filter((each) => each.step <= step);
    for (const memory of newer ?? []) known.memories.set(memory.id, memory);
    if (newer) known.steps = steps;
    const memories = new Map([...known.memories].filter(([, memory]) => memory.step <= step));
    fill(head, card(body, profile), gauges(thought), !steps && busy("Still planning the day…"));
    await pages[inside.current].update({ name, profile, thought, memories, life });
  });
}

/** @param {Person} body @param {Profile | null} profile */
function card(body, profile) {
  const about = [profile?.age, profile?.traits].filter(Boolean).join(" · ");
  return h(
    "header",
    { class: "profile", title: profile?.about },
    portrait(body.name, 56),
    h(
      "div",
      {},
      h(
        "h2",
        {},
        body.name,
        body.standing !== "resident" && h("span", { class: "badge" }, body.standing),
      ),
      h("small", {}, about || "\u00a0"),
      h("p", {}, `${body.emoji} ${body.doing} `, h("small", {}, whereabouts(body.address))),
    ),
  );
}

/** What plug-ins keep for the resident. @param {Thought | null} thought */
function gauges(thought) {
  /** @param {unknown} value */
  const shown = (value) =>
    typeof value === "number"
      ? `${+value.toFixed(2)}`
      : typeof value === "string"
        ? value
        : JSON.stringify(value);
  const badges = Object.entries(thought?.state ?? {}).flatMap(([title, values]) =>
    Object.entries(values).map(([key, value]) =>
      h("span", { class: "badge", title }, `${key} ${shown(value)}`),
    ),
  );
  return badges.length > 0 && h("div", { class: "row gauges" }, badges);
}

/** @param {Panel} panel */
function nobody(panel) {
  const { resident, frame } = panel.show;
  return [
    hint(
      resident
        ? `${resident} is not in town at this time.`
        : "Pick a resident, here or on the map.",
    ),
    h(
      "div",
      { class: "row" },
      frame.people.slice(0, 40).map(({ name }) => person(panel, name)),
    ),
  ];
}
