// Follows a run's state, says what it is, and offers to let a stopped run live on.

import { byId, fill, h, toast } from "./dom.js";
import { parentName } from "./moments.js";
import { Recording } from "./recording.js";
import { Server } from "./server.js";
import { counted, when } from "./words.js";

/** @import { Panel } from "./panels/panel.js" */
/** @import { Show } from "./show.js" */

const MILLISECONDS_BETWEEN_LOOKS = 1000;

/** @param {Show} show @param {Panel} panel */
export function setUpRunStatus(show, panel) {
  const { source, town, origin } = show;
  const badge = byId("state", HTMLElement);
  const mind = town.mind === "rules" ? "rules, no language model" : town.mind.split("/").at(-1);
  byId("about", HTMLElement).textContent =
    `${counted(town.residents.length, "resident")} · ${mind}`;
  if (origin) {
    const click = () => {
      panel.books.get("town")?.turn("Fork");
      panel.open("town", true);
    };
    const label = `Fork of ${parentName(origin)}, from ${when(show.time(origin.step))}`;
    byId("origin", HTMLElement).hidden = false;
    fill(byId("origin", HTMLElement), h("button", { class: "link", click }, label));
  }

  const showState = () => {
    const { live, steps, planned, waiting, problem } = show.status;
    const stopped = steps < planned ? "Stopped" : "Finished";
    badge.textContent = source instanceof Recording ? "Recording" : live ? "Live" : stopped;
    if (!show.isConnected) badge.textContent = "Disconnected";
    badge.classList.toggle("live", live && show.isConnected);
    const isAtTheEdge = show.step === show.last;
    const count = counted(waiting.length, "intervention");
    /** @type {import("./dom.js").Child[]} */
    let notice = [];
    if (!show.isConnected) {
      notice = [
        "The server has stopped, so this page is out of date. It reconnects when you run",
        h("code", {}, `graphville view RUN --port ${location.port}`),
        "and open the address that it prints.",
      ];
    } else if (source instanceof Recording && source.isBundled) {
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
    const wasConnected = show.isConnected;
    try {
      if (!wasConnected && !(await isSameRun(show))) return location.reload();
      if (!document.hidden) await show.refresh(!wasConnected);
      show.isConnected = true;
    } catch {
      show.isConnected = false;
    }
    if (show.isConnected !== wasConnected) show.tell("status");
    setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
  };
  if (source instanceof Server) setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

/** The server that comes back may show another run. @param {Show} show */
async function isSameRun({ source, town, origin, marks }) {
  const found = await Promise.all([source.town(), source.origin(), source.timeline(0)]);
  found[2] = found[2].slice(0, marks.length);
  return JSON.stringify(found) === JSON.stringify([town, origin, marks]);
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
