// The page's address keeps the view, so that a link leads to the same moment.

/** @import { Panel } from "./panels/panel.js" */
/** @import { Show } from "./show.js" */
/** @import { Camera } from "./town/camera.js" */

// At zoom=1, a tile is this many pixels wide.
const TILE = 32;
// Browsers refuse an address that changes too often.
const MILLISECONDS_BETWEEN = 350;
const OF_PANELS = [
  "search",
  "search_step",
  "meaning",
  "recall",
  "daily",
  "belief",
  "memory",
  "survey",
  "wave",
  "cascade",
];
const opened = new URLSearchParams(location.search);

/** @param {string} key */
export function numberGiven(key) {
  const value = Number.parseFloat(opened.get(key) ?? "");
  return Number.isFinite(value) ? value : null;
}

/** What the panels had open. Each takes up its own when it is first shown. */
export const openedInPanels = () => new Map([...opened].filter(([key]) => OF_PANELS.includes(key)));

/** @param {Show} show */
const usualPanel = (show) => (show.town.is_a_feed_alone ? "feed" : show.resident ? "mind" : "town");

/** @param {Show} show @param {Camera} camera @param {Panel} panel */
export function readAddress(show, camera, panel) {
  const [speed, zoom, x, y] = ["speed", "zoom", "x", "y"].map(numberGiven);
  if (speed && speed > 0) show.set({ speed: Math.min(speed, 1000) });
  const name = opened.get("resident");
  const person = show.frame.people.find((p) => p.name === name || show.short(p.name) === name);
  const [i, j] = person ? [person.tile[0] + 0.5, person.tile[1]] : [camera.x, camera.y];
  if (zoom && zoom > 0) camera.jump(x ?? i, y ?? j, zoom * TILE);
  if (person) show.pick(person.name, zoom !== null && x === null);
  const [asked, topic] = [opened.get("panel") ?? "", opened.get("topic")];
  const tab = panel.has(asked) ? asked : usualPanel(show);
  panel.books.get(tab)?.turn(opened.get("page") ?? "");
  panel.open(tab);
  // The Society panel fills in who knows it.
  if (topic) show.trace({ name: topic, knowers: [], departed: [] });
}

/** @param {Show} show @param {Camera} camera @param {Panel} panel */
export function keepAddress(show, camera, panel) {
  let timer = 0;
  const write = () => {
    clearTimeout(timer);
    timer = 0;
    const query = new URLSearchParams({
      step: String(show.step),
      speed: String(show.speed),
      zoom: String(Number((camera.zoom / TILE).toPrecision(3))),
    });
    if (show.resident) query.set("resident", show.resident);
    if (!show.following) {
      query.set("x", camera.x.toFixed(1));
      query.set("y", camera.y.toFixed(1));
    }
    const book = panel.books.get(panel.current);
    if (panel.current !== usualPanel(show)) query.set("panel", panel.current);
    if (book && book.current !== book.first) query.set("page", book.current);
    if (show.topic) query.set("topic", show.topic.name);
    for (const [key, value] of show.opened) query.set(key, value);
    try {
      history.replaceState(null, "", `?${query}`);
    } catch {
      // An exported page in a sandboxed frame has no address of its own.
    }
  };
  show.on(["frame", "controls", "motion", "topic"], () => {
    if (!timer) timer = setTimeout(write, MILLISECONDS_BETWEEN);
  });
  show.on("page", write);
  write();
}
