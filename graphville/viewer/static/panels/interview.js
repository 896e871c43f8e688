// An interview at the step being shown. The resident will not remember it.

import { fill, h } from "../dom.js";
import { Server } from "../server.js";
import { lookOf } from "../town/figures.js";
import { moment, when } from "../words.js";
import { busy, form, hint, input } from "./parts.js";
import { whyNot } from "./taking-part.js";

/** @import { Panel } from "./panel.js" */

const TURNS_KEPT_IN_MIND = 6;

/** @param {Panel} panel @returns {import("./mind.js").Page} */
export function interviewPage(panel) {
  const { show } = panel;
  const { source } = show;
  if (!(source instanceof Server)) {
    return { element: h("div", {}, whyNot()), update: () => {} };
  }
  /** @type {Map<string, Answer[]>} */
  const interviews = new Map(kept(source));
  const transcript = h("div", { class: "interview", "aria-live": "polite" });
  const question = input("Your question", { name: "question" });
  const role = input("Who you are", { name: "role", value: "an interviewer" });
  let [drawnFor, pending] = ["", { name: "", text: "" }];

  /** @param {string} name */
  const draw = (name) => {
    drawnFor = name;
    const turns = interviews.get(name) ?? [];
    const about = `Ask ${show.short(name)} anything, as of the time shown. It leaves no trace in the run.`;
    fill(
      transcript,
      hint(about),
      turns.map((answer) => turn(panel, name, answer)),
      pending.name === name && [h("p", { class: "line reply" }, pending.text), busy("Thinking…")],
    );
  };
  const ask = async () => {
    const [name, text] = [drawnFor, question.value];
    const turns = interviews.get(name) ?? [];
    // What was said at a later time must not reach a resident who has not lived it yet.
    const sameTime = turns
      .filter(({ time }) => time === show.frame.time)
      .slice(-TURNS_KEPT_IN_MIND);
    const earlier = sameTime.map((answer) => [answer.question, answer.answer]);
    show.set({ playing: false });
    pending = { name, text };
    draw(name);
    try {
      const order = { resident: name, question: text, step: show.step, role: role.value, earlier };
      interviews.set(name, [
        ...turns,
        { ...(await source.post("interview", order)), role: order.role },
      ]);
      kept(source, [...interviews]);
      if (question.value === text) question.value = "";
    } finally {
      pending = { name: "", text: "" };
      draw(drawnFor);
      question.scrollIntoView({ block: "nearest" });
    }
  };
  const element = h(
    "div",
    {},
    transcript,
    form([h("label", { class: "row you" }, "You are", role), question], "Ask", ask),
  );
  role.value = [...interviews.values()].flat().at(-1)?.role ?? role.value;
  return { element, update: ({ name }) => name !== drawnFor && draw(name) };
}

/** The tab keeps its interviews over a reload, for as long as the same server runs.
 * @param {Server} server @param {[string, Answer[]][]} [interviews] @returns {[string, Answer[]][]} */
function kept(server, interviews) {
  const key = `interviews ${server.token}`;
  try {
    if (interviews) sessionStorage.setItem(key, JSON.stringify(interviews));
    return JSON.parse(sessionStorage.getItem(key) ?? "[]");
  } catch {
    return [];
  }
}

/** @param {Panel} panel @param {string} name @param {Answer} answer */
function turn(panel, name, { question, answer, flags, citations, mind, time }) {
  const cited = citations.map(({ id, text, hearsay }) =>
    h(
      "button",
      { class: "suggestion", click: () => panel.explain(name, id) },
      hearsay && "(Hearsay) ",
      text,
    ),
  );
  const about = `${when(moment(time))} · ${mind} · ${cited.length} cited`;
  return [
    h("p", { class: "line reply", dir: "auto" }, question),
    h("p", { class: "line", "--who": lookOf(name).shirt, dir: "auto" }, answer),
    flags.map((flag) => h("p", { class: "problem" }, `Not backed: ${flag}`)),
    cited.length ? h("details", {}, h("summary", {}, about), cited) : h("small", {}, about),
  ];
}
