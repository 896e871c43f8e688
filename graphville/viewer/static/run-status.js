// Follows a run's state, says what it is, and offers to let a stopped run live on.

import { byId, fill, h, toast } from "./dom.js";
import { Recording } from "./recording.js";
import { Server } from "./server.js";
import { counted } from "./words.js";

/** @import { Show } from "./show.js" */

const MILLISECONDS_BETWEEN_LOOKS = 1000;

/** @param {Show} show */
export function setUpRunStatus(show) {
  const { source, town } = show;
  const badge = byId("state", HTMLElement);
  const mind = town.mind === "rules" ? "rules, no language model" : town.mind.split("/").at(-1);
  byId("about", HTMLElement).textContent =
    `${counted(town.residents.length, "resident")} · ${mind}`;

  const showState = () => {
    const { live, steps, planned, waiting, problem } = show.status;
    const stopped = steps < planned ? "Stopped" : "Finished";
    badge.textContent = source instanceof Recording ? "Recording" : live ? "Live" : stopped;
    badge.classList.toggle("live", live);
    const isAtTheEdge = show.step === show.last;
    const count = counted(waiting.length, "intervention");
    /** @type {import("./dom.js").Child[]} */
    let notice = [];
    if (source instanceof Recording && source.isBundled) {
      notice = [
        "This is a recording.",
        h("span", { class: "wide" }, "Live your own: ", h("code", {}, "graphville run --view")),
      ];
    } else if (live && isAtTheEdge) {
      const doing = steps ? "The residents are thinking" : "The residents are planning their day";
      notice = [h("span", { class: "spinner" }), `${doing}…`];
    } else if (live) {
      const click = () => show.seek(show.last, 0).then(() => show.set({ playing: true }));
      notice = [
        h("button", { class: "alone", click, "data-key": "catch up" }, "Jump to the present"),
      ];
    } else if (problem || waiting.length) {
      notice = [problem ?? `${count} waiting`, liveButton(show, 1, "Live one step", "primary")];
    }
    // Only a change is written, or a screen reader would say it again at each step.
    const [shown, next] = [byId("notice", HTMLElement), h("div", {}, notice)];
    if (shown.textContent !== next.textContent) fill(shown, [...next.childNodes]);
  };
  show.on(["status", "frame"], showState);
  showState();

  const look = async () => {
    try {
      if (!document.hidden) await show.refresh();
      setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
    } catch (error) {
      badge.textContent = "Disconnected";
      badge.classList.remove("live");
      toast(error);
    }
  };
  if (source instanceof Server) setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

/** @param {Show} show @param {number} steps @param {string} label */
export function liveButton(show, steps, label, look = "") {
  const live = async () => {
    if (!(show.source instanceof Server)) return;
    const present = show.last;
    await show.source.post("live", { steps });
    await show.refresh();
    await show.seek(present, 2);
    show.set({ playing: true });
  };
  return h("button", { class: look, "data-key": label, click: () => live().catch(toast) }, label);
}
