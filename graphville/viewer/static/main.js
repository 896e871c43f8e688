import { keepAddress, numberGiven, openedInPanels, readAddress } from "./address.js";
import { byId } from "./dom.js";
import { setUpKeys } from "./keys.js";
import { setUpFeed } from "./panels/feed.js";
import { setUpMind } from "./panels/mind.js";
import { Panel } from "./panels/panel.js";
import { setUpSociety } from "./panels/society.js";
import { setUpTakingPart } from "./panels/taking-part.js";
import { setUpTown } from "./panels/town.js";
import { setUpPlayControls } from "./play-controls.js";
import { Recording } from "./recording.js";
import { setUpRunStatus } from "./run-status.js";
import { Server } from "./server.js";
import { Show } from "./show.js";
import { setUpPointer } from "./town/pointer.js";
import { Stage } from "./town/stage.js";

async function main() {
  const packed = document.getElementById("recording")?.textContent;
  const source = packed ? new Recording(JSON.parse(packed).parts) : new Server();
  const [town, status, origin] = await Promise.all([
    source.town(),
    source.status(),
    source.origin(),
  ]);
  const marks = await source.timeline(0);
  const [asked, last] = [numberGiven("step"), Math.max(0, marks.length - 1)];
  const step = Math.max(0, Math.min(last, Math.floor(asked ?? (status.live ? last : 0))));
  const show = new Show(source, town, status, marks, await source.frame(step));
  show.origin = origin;
  show.opened = openedInPanels();

  document.title = `${town.name} · Graphville`;
  byId("name", HTMLElement).textContent = town.name;
  const stage = new Stage(show);
  const panel = new Panel(show);
  setUpPlayControls(show);
  setUpRunStatus(show, panel);
  setUpTown(show, panel);
  setUpMind(show, panel);
  setUpSociety(show, panel);
  setUpFeed(show, panel);
  setUpPointer(stage, panel, setUpTakingPart(show, panel));
  setUpKeys(show, stage.camera, panel);
  readAddress(show, stage.camera, panel);
  keepAddress(show, stage.camera, panel);

  // A link to a step opens paused on it.
  if (asked === null && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    show.phase = 0;
    show.set({ playing: true });
  }
  stage.start();
  await show.readStory();
}

main().catch((error) => {
  byId("state", HTMLElement).textContent = error.isLocked ? "Locked" : "Failed";
  byId("notice", HTMLElement).textContent = error.message;
});
