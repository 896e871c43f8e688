// What screens and cascades are both built from.

import { h } from "../dom.js";
import { person } from "./parts.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

/** @type {Record<string, string>} */
export const VERBS = {
  post: "posted",
  reply: "replied",
  repost: "reposted",
  talk: "said",
  message: "wrote",
};

/** A resident leads to its own screens. An outside account has none.
 * @param {Panel} panel @param {string} name */
export function account(panel, name) {
  const { show } = panel;
  if (!show.shortNames.has(name) && !show.frame.people.some((each) => each.name === name))
    return h("b", { class: "account", dir: "auto" }, name);
  return person(panel, name, () => {
    show.pick(name);
    panel.books.get("feed")?.open("Screens");
  });
}

/** Asks again only for another key, or once the step that is shown is past the last answer.
 * @template T @param {Show} show @param {(key: string) => Promise<T>} ask */
export function kept(show, ask) {
  /** @type {{key: string, steps: number, answer: T} | undefined} */
  let last;
  return async (key = "") => {
    if (!last || last.key !== key || show.step >= last.steps) {
      const steps = show.marks.length;
      last = { key, steps, answer: await ask(key) };
    }
    return last.answer;
  };
}
