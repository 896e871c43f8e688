// The panel beside the map. Only the tab in sight is kept up to date.

import { byId, coalesced } from "../dom.js";
import { book, tabs } from "./parts.js";

/** @import { Change, Show } from "../show.js" */

const USUAL_TABS = { town: "Town", mind: "Mind", society: "Society", "take-part": "Take part" };
const TABS = { ...USUAL_TABS, feed: "Feed" };

export class Panel {
  current = "";
  /** @type {Map<string, () => unknown>} */
  #updates = new Map();
  /** The pages within each tab. @type {Map<string, ReturnType<typeof book>>} */
  books = new Map();
  /** Shows the evidence behind a memory. The mind's tab supplies it.
   * @type {(resident: string, memory: string) => void} */
  explain = () => {};

  /** @param {Show} show */
  constructor(show) {
    this.show = show;
    this.names = show.town.feeds?.length ? TABS : USUAL_TABS;
    this.tabs = tabs("Panels", this.names, (name) => this.open(name));
    byId("panel", HTMLElement).prepend(this.tabs.element);
  }

  /** @param {string} name */
  has(name) {
    return Object.hasOwn(this.names, name);
  }

  /** @param {string} name @param {Change[]} changes @param {() => Promise<unknown>} update */
  keep(name, changes, update) {
    const run = coalesced(async () => this.current === name && update());
    this.#updates.set(name, run);
    this.show.on(changes, run);
    return run;
  }

  /** Gives a tab pages of its own.
   * @param {keyof typeof TABS} name @param {Record<string, HTMLElement>} pages */
  divide(name, pages) {
    const made = book(TABS[name], pages, () => {
      this.#updates.get(name)?.();
      this.show.tell("page");
    });
    this.books.set(name, made);
    return made;
  }

  /** @param {string} name */
  open(name, takesFocus = false) {
    if (name !== this.current) byId("pages", HTMLElement).scrollTop = 0;
    this.current = name;
    this.tabs.mark(name);
    for (const other of Object.keys(TABS)) byId(other, HTMLElement).hidden = other !== name;
    if (takesFocus) byId(name, HTMLElement).focus();
    this.#updates.get(name)?.();
    this.show.tell("page");
  }

  /** @param {string} resident */
  inspect(resident, following = this.show.following) {
    this.show.pick(resident, following);
    this.open("mind", true);
  }
}
