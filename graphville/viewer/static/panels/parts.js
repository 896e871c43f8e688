// What the panels are built from.

import { fill, h } from "../dom.js";
import { goTo } from "../moments.js";
import { lookOf, portrait } from "../town/figures.js";
import { when } from "../words.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

/** @param {string} label @param {Record<string, string>} names @param {(name: string) => void} choose */
export function tabs(label, names, choose) {
  const keys = Object.keys(names);
  const buttons = keys.map((key) =>
    h("button", { role: "tab", click: () => choose(key) }, names[key]),
  );
  const element = h("div", { role: "tablist", "aria-label": label }, buttons);
  element.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const next = buttons.at((buttons.findIndex((b) => b.matches(":focus")) + way) % buttons.length);
    next?.click();
    next?.focus();
  };
  /** @param {string} chosen */
  const mark = (chosen) =>
    buttons.forEach((button, index) => {
      button.ariaSelected = String(keys[index] === chosen);
      button.tabIndex = keys[index] === chosen ? 0 : -1;
    });
  return { element, mark };
}

/** A tab's own tabs, each with a page.
 * @param {string} label @param {Record<string, HTMLElement>} pages @param {() => unknown} changed */
export function book(label, pages, changed) {
  const names = Object.keys(pages);
  /** @param {string} name */
  const turn = (name) => {
    if (!names.includes(name)) return;
    it.current = name;
    bar.mark(name);
    for (const other of names) pages[other].hidden = other !== name;
  };
  /** @param {string} name */
  const open = (name) => {
    turn(name);
    changed();
  };
  const bar = tabs(label, Object.fromEntries(names.map((name) => [name, name])), open);
  const element = h("div", { class: "book" }, bar.element, Object.values(pages));
  const it = { current: "", first: names[0], element, open, turn };
  turn(names[0]);
  return it;
}

/** @param {Child[]} children */
export const hint = (...children) => h("p", { class: "hint" }, children);

/** @param {string} text */
export const busy = (text) => hint(h("span", { class: "spinner" }), text);

/** @param {string} label @param {Attributes} attributes */
export const input = (label, attributes = {}) =>
  h("input", {
    "aria-label": label,
    placeholder: label,
    required: true,
    autocomplete: "off",
    maxlength: 1000,
    ...attributes,
  });

/** Its button waits while `submit` works, and what goes wrong is said beneath it.
 * @param {Child[]} fields @param {string} verb @param {() => Promise<unknown>} submit */
export function form(fields, verb, submit) {
  const button = h("button", { class: "primary" }, verb);
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h("form", { novalidate: true }, fields, button, problem);
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaBusy) return;
    const blank = [...element.querySelectorAll("input")].find((f) => f.required && !f.value.trim());
    fill(problem, blank && `Check “${blank.ariaLabel}”. It should not be blank.`);
    if (blank) return blank.focus();
    button.ariaBusy = "true";
    await submit().catch((error) => fill(problem, explained(error, element)));
    button.ariaBusy = null;
  };
  return element;
}

/** Names a refused field as the form does. An input's `name` lists the API's names for it.
 * @param {Error & {fields?: Record<string, string>}} error @param {HTMLFormElement} form */
function explained({ message, fields = {} }, form) {
  const sentences = Object.entries(fields).map(([field, sentence]) => {
    const label = form.querySelector(`[name~="${CSS.escape(field)}"]`)?.ariaLabel;
    return label ? `Check “${label}”. ${sentence}` : sentence;
  });
  return sentences.join(" ") || message;
}

/** @param {Panel} panel @param {string} name */
export const person = (panel, name, click = () => panel.inspect(name, true)) =>
  h(
    "button",
    { class: "person", "--who": lookOf(name).shirt, "data-key": name, title: name, click },
    portrait(name, 20),
    panel.show.short(name),
  );

/** A time that can be gone to. @param {Show} show @param {number} step */
export const stepLink = (show, step, click = () => show.seek(step)) =>
  h("button", { class: "link", "data-key": `step ${step}`, click }, when(show.time(step)));

/** A whisper is stored as a seed, since it becomes part of who a resident is.
 * @param {{kind: string, source: string}} memory */
export const kindOf = ({ kind, source }) => (source === "intervention" ? "whisper" : kind);

/** Makes a whole card lead somewhere, while its own buttons keep their clicks.
 * @param {HTMLElement} card @param {() => unknown} go */
export function leading(card, go) {
  card.classList.add("leads");
  card.onclick = ({ target }) => target instanceof Element && !target.closest("button") && go();
  return card;
}

/** @param {Panel} panel @param {string} resident @param {Remembered} memory @param {Child} more */
export function memoryCard(panel, resident, memory, more = null) {
  const kind = memory.hearsay && memory.kind !== "note" ? "hearsay" : kindOf(memory);
  const go = () => goTo(panel.show, { step: memory.step, who: [resident], where: null });
  const click = () => panel.explain(resident, memory.id);
  return h(
    "li",
    { class: "memory", "data-kind": kindOf(memory) },
    h(
      "div",
      { class: "meta" },
      h("span", { class: "kind" }, kind),
      stepLink(panel.show, memory.step, go),
      h("span", {}, `importance ${memory.importance}`),
      memory.evidence.length > 0 &&
        h("button", { class: "link", "data-key": memory.id, click }, "why?"),
    ),
    h("p", { dir: "auto" }, memory.text),
    more,
  );
}

/** @param {string[][]} pairs Each a figure and its meaning. */
export const figures = (pairs) =>
  h(
    "div",
    { class: "figures" },
    pairs.map(([figure, meaning]) => h("div", {}, h("b", {}, figure), h("small", {}, meaning))),
  );
