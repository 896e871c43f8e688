// The mouse, the wheel and fingers on the map, and the buttons in its corner.

import { byId, fill, h } from "../dom.js";
import { lastLevel, levels, whereabouts } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Panel } from "../panels/panel.js" */
/** @import { Stage } from "./stage.js" */

// A press that moves less than this is a click.
const SLOP = 5;

/** @param {Stage} stage @param {Panel} panel @param {(address: string) => Child} actionsAt */
export function setUpPointer(stage, panel, actionsAt) {
  const { canvas, camera, show } = stage;
  const card = byId("spot", HTMLElement);
  /** @type {Map<number, Tile>} */
  const fingers = new Map();
  let travelled = 0;

  /** Who was under the pointer when it went down. They may have walked on by its release.
   * @type {Person | undefined} */
  let pressed;

  /** @param {number} x @param {number} y */
  const personAt = (x, y, poses = stage.inView) => {
    const distances = poses.map((pose) => {
      const [i, j] = camera.toScreen(pose.x, pose.y);
      return Math.hypot(i - x, j - stage.scale * 0.7 - y);
    });
    const least = Math.min(...distances);
    const isNear = least < Math.max(9, stage.scale * 0.55);
    return isNear ? poses[distances.indexOf(least)].person : undefined;
  };
  /** @param {number} x @param {number} y */
  const addressAt = (x, y) => {
    const [i, j] = camera.toTown(x, y);
    return stage.ground.addressAt(Math.floor(i), Math.floor(j));
  };

  /** Where in the town the card points to. @type {Tile} */
  let anchor = [0, 0];
  /** The card keeps to its spot while the map glides or is resized. */
  const placeCard = () => {
    if (card.hidden) return;
    const [x, y] = camera.toScreen(...anchor);
    const left = Math.max(8, Math.min(camera.width - card.offsetWidth - 8, x + 10));
    card.style.translate = `${left}px ${Math.min(camera.height - card.offsetHeight - 8, y + 10)}px`;
    card.hidden = x < 0 || y < 0 || x > camera.width || y > camera.height;
  };
  /** @param {number} x @param {number} y */
  const click = (x, y) => {
    const [person, address] = [pressed, addressAt(x, y)];
    card.hidden = Boolean(person) || !address;
    if (person) return panel.inspect(person.name);
    if (!address) return;
    const state = show.frame.objects[address]?.state ?? "idle";
    const within = levels(address).slice(0, -1).join(": ");
    fill(
      card,
      h("b", {}, lastLevel(address), levels(address).length === 3 && `: ${state}`),
      within && h("small", {}, whereabouts(within)),
      h("div", { class: "row", click: () => card.setAttribute("hidden", "") }, actionsAt(address)),
    );
    anchor = camera.toTown(x, y);
    placeCard();
  };
  show.on("motion", placeCard);
  show.on("resident", () => card.setAttribute("hidden", ""));

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!fingers.size) travelled = 0;
    pressed = stage.lately
      .map(({ poses }) => personAt(event.offsetX, event.offsetY, poses))
      .find(Boolean);
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = fingers.get(pointerId);
    if (!before) {
      const [person, address] = [personAt(x, y), addressAt(x, y)];
      canvas.style.cursor = person ? "pointer" : "";
      canvas.title = person
        ? `${person.name}: ${person.doing}`
        : address
          ? whereabouts(address)
          : "";
      return;
    }
    const [other] = [...fingers].filter(([id]) => id !== pointerId).map(([, at]) => at);
    fingers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - before[0], y - before[1]);
    if (other) {
      const [now, then] = [[x, y], before].map(([i, j]) => Math.hypot(i - other[0], j - other[1]));
      camera.magnifyAt(now / (then || now || 1), ...other);
    } else if (travelled > SLOP) camera.drag(x - before[0], y - before[1]);
  };
  canvas.onpointerup = (event) => {
    if (fingers.delete(event.pointerId) && travelled <= SLOP) click(event.offsetX, event.offsetY);
  };
  canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      camera.magnifyAt(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    },
    { passive: false },
  );

  const follow = byId("follow", HTMLButtonElement);
  follow.onclick = () =>
    show.pick(show.resident ?? show.frame.people[0]?.name ?? null, !show.following);
  show.on("controls", () => follow.setAttribute("aria-pressed", String(show.following)));
  byId("closer", HTMLElement).onclick = () => camera.magnify(1.5);
  byId("further", HTMLElement).onclick = () => camera.magnify(1 / 1.5);
  byId("fit", HTMLElement).onclick = () => {
    show.set({ following: false });
    camera.fit();
  };
}
