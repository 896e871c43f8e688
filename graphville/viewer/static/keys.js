// The keyboard. index.html lists the keys for the user.

import { byId } from "./dom.js";
import { SPEEDS } from "./show.js";

/** @import { Show } from "./show.js" */
/** @import { Camera } from "./town/camera.js" */
/** @import { Panel } from "./panels/panel.js" */

const PAN = 90;

/** @param {Show} show @param {Camera} camera @param {Panel} panel */
export function setUpKeys(show, camera, panel) {
  /** @param {number} way */
  const pickNext = (way) => {
    const { people } = show.frame;
    const index = people.findIndex(({ name }) => name === show.resident);
    const next = index < 0 && way < 0 ? -1 : (index + way) % people.length;
    show.pick(people.at(next)?.name ?? null, true);
  };
  /** @param {string} id */
  const press = (id) => () => byId(id, HTMLElement).click();
  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const actions = {
    " ": () => show.togglePlaying(),
    arrowleft: ({ shiftKey }) => (shiftKey ? show.seekMark(-1) : show.seek(show.wanted - 1)),
    arrowright: ({ shiftKey }) => (shiftKey ? show.seekMark(1) : show.seek(show.wanted + 1)),
    home: () => show.seek(0),
    end: () => show.seek(show.last),
    "[": () => show.set({ speed: SPEEDS.findLast((speed) => speed < show.speed) ?? show.speed }),
    "]": () => show.set({ speed: SPEEDS.find((speed) => speed > show.speed) ?? show.speed }),
    "+": press("closer"),
    "=": press("closer"),
    "-": press("further"),
    0: press("fit"),
    f: press("follow"),
    "?": press("help"),
    w: () => camera.drag(0, PAN),
    a: () => camera.drag(PAN, 0),
    s: () => camera.drag(0, -PAN),
    d: () => camera.drag(-PAN, 0),
    n: () => pickNext(1),
    p: () => pickNext(-1),
    escape: () => show.pick(null),
    1: () => panel.open("town", true),
    2: () => panel.open("mind", true),
    3: () => panel.open("society", true),
    4: () => panel.open("take-part", true),
    5: () => panel.has("feed") && panel.open("feed", true),
  };
  byId("help", HTMLElement).onclick = () => byId("keys", HTMLDialogElement).showModal();
  addEventListener("keydown", (event) => {
    const [key, target] = [event.key?.toLowerCase(), event.target];
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof Element) || !Object.hasOwn(actions, key)) return;
    const isTyping = target.closest("input:not([type=range], [type=checkbox]), select, dialog");
    const isPressing = key === " " && target.closest("button, summary, a, [type=checkbox]");
    if (isTyping || isPressing) return;
    event.preventDefault();
    actions[key](event);
  });
}
