// The Mind tab: one resident's thinking, plan, memories and reasons, at the step being shown.

import { byId, fill, h } from "../dom.js";
import { portrait } from "../town/figures.js";
import { whereabouts } from "../words.js";
import { interviewPage } from "./interview.js";
import { memoriesPage, reflectionsPage } from "./memories.js";
import { book, busy, hint, person } from "./parts.js";
import { planPage } from "./plan.js";
import { thinkingPage } from "./thinking.js";
import { whyPage } from "./why.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */
/**
 * `memories` are those held by the step. `profile` is null until it has loaded.
 * @typedef {{name: string, profile: Profile | null, thought: Thought | null, memories: Map<string, Remembered>}} Mind
 * @typedef {{element: HTMLElement, update: (mind: Mind) => unknown}} Page
 */

/** @param {Show} show @param {Panel} panel */
export function setUpMind(show, panel) {
  const why = whyPage(panel);
  /** @type {Record<string, Page>} */
  const pages = {
    Thinking: thinkingPage(panel),
    Plan: planPage(show),
    Memories: memoriesPage(panel),
    Insights: reflectionsPage(panel),
    Why: why,
    Interview: interviewPage(panel),
  };
  const elements = Object.entries(pages).map(([name, page]) => [name, page.element]);
  const inside = book("Mind", Object.fromEntries(elements), () => update());
  const head = h("div");
  fill(byId("mind", HTMLElement), head, inside.element);
  panel.explain = (resident, memory) => {
    if (resident !== show.resident) show.pick(resident);
    panel.open("mind", true);
    inside.open("Why");
    why.trace(resident, memory);
  };

  /** @type {Map<string, Profile | null>} */
  const profiles = new Map();
  /** @param {string} name */
  const loadProfile = async (name) => {
    profiles.set(name, null);
    profiles.set(name, await show.source.profile(name));
    update();
  };
  let stream = { name: "", steps: 0, memories: new Map() };

  const update = panel.keep("mind", ["frame", "resident"], async () => {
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
    // The first profile may be slow to come, and the rest need not wait for it.
    if (!profiles.has(name)) loadProfile(name).catch(() => profiles.delete(name));
    const profile = profiles.get(name) ?? null;
    if (stream.name !== name) stream = { name, steps: 0, memories: new Map() };
    const steps = show.marks.length;
    const [thought, newer] = await Promise.all([
      show.source.thought(name, step),
      step < stream.steps ? null : show.source.memories(name, stream.steps),
    ]);
    for (const memory of newer ?? []) stream.memories.set(memory.id, memory);
    if (newer) stream.steps = steps;
    const memories = new Map([...stream.memories].filter(([, memory]) => memory.step <= step));
    fill(head, card(body, profile), !steps && busy("Still planning the day…"));
    await pages[inside.current].update({ name, profile, thought, memories });
  });
}

/** @param {Person} body @param {Profile | null} profile */
function card(body, profile) {
  const about = [profile?.age, profile?.traits].filter(Boolean).join(" · ");
  return h(
    "header",
    { class: "profile", title: profile?.role },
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
