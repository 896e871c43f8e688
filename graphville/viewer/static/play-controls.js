// The clock, the play controls and the timeline.

import { byId, fill, h, sized } from "./dom.js";
import { SPEEDS } from "./show.js";
import { drawStoryMarks } from "./story-marks.js";
import { skyAt } from "./town/light.js";
import { clock, counted, day, hourOf, weekday, when } from "./words.js";

/** @import { Show } from "./show.js" */

const HOURS_BETWEEN_LABELS = [1, 2, 3, 6, 12, 24, 48, 168, 720, 8760];

/** @param {Show} show */
export function setUpPlayControls(show) {
  const scrubber = byId("scrubber", HTMLInputElement);
  const speed = byId("speed", HTMLSelectElement);
  const nights = byId("nights", HTMLInputElement);
  const play = byId("play", HTMLButtonElement);
  const canvas = byId("marks", HTMLCanvasElement);

  play.onclick = () => show.togglePlaying();
  byId("back", HTMLElement).onclick = () => show.seekMark(-1);
  byId("forth", HTMLElement).onclick = () => show.seekMark(1);
  speed.onchange = () => show.set({ speed: Number(speed.value) });
  nights.onchange = () => show.set({ skipsNights: nights.checked });
  scrubber.oninput = () => {
    scrubber.valueAsNumber = Math.min(scrubber.valueAsNumber, show.last);
    show.seek(scrubber.valueAsNumber);
  };
  scrubber.onpointermove = ({ offsetX }) => {
    const step = Math.round((offsetX / scrubber.clientWidth) * Number(scrubber.max));
    const mark = show.marks[step];
    const counts = mark && [
      counted(mark.conversations, "conversation"),
      counted(mark.reflections, "reflection"),
      counted(mark.interventions, "intervention"),
    ];
    scrubber.title = [when(show.time(step)), ...(counts ?? ["not lived yet"])].join(" · ");
  };

  const showControls = () => {
    play.ariaLabel = show.playing ? "Pause" : "Play";
    play.classList.toggle("playing", show.playing);
    const speeds = [...new Set([...SPEEDS, show.speed])].sort((a, b) => a - b);
    fill(
      speed,
      speeds.map((value) => h("option", { value }, `${value}×`)),
    );
    speed.value = String(show.speed);
  };
  const showStep = () => {
    const time = show.time();
    scrubber.max = String(span(show));
    scrubber.valueAsNumber = show.wanted;
    scrubber.ariaValueText = when(time);
    byId("time", HTMLElement).textContent = clock(time);
    byId("date", HTMLElement).textContent = day(time);
    byId("sky", HTMLElement).classList.toggle("night", hourOf(time) < 6 || hourOf(time) >= 19.5);
  };
  show.on("controls", showControls);
  show.on(["frame", "status"], showStep);
  show.on(["status", "story"], () => drawMarks(show, canvas));
  new ResizeObserver(() => drawMarks(show, canvas)).observe(canvas);
  showControls();
  showStep();
}

/** @param {Show} show */
const span = (show) => Math.max(1, show.last, show.status.planned - 1);

/** @param {Show} show @param {HTMLCanvasElement} canvas */
function drawMarks(show, canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const brush = sized(canvas, width, height);
  const style = getComputedStyle(canvas);
  /** @param {string} name */
  const use = (name) => Object.assign(brush, { fillStyle: style.getPropertyValue(name) });
  const [inset, floor] = [7, height - 22];
  const pitch = (width - 2 * inset) / span(show);
  brush.clearRect(0, 0, width, height);

  for (let x = 0; x < width; x += 2) {
    const step = Math.max(0, (x - inset) / pitch);
    brush.globalAlpha = step > show.last + inset / pitch ? 0.2 : 1;
    brush.fillStyle = skyAt(hourOf(show.time(step)));
    brush.fillRect(x, floor + 1, 2, 6);
  }
  brush.globalAlpha = 1;

  const busiest = show.marks.reduce((most, mark) => Math.max(most, mark.conversations), 2);
  const thickness = Math.max(1, Math.min(7, pitch - 1));
  show.marks.forEach((mark, step) => {
    const x = inset + step * pitch;
    const tall = 3 + ((floor - 15) * mark.conversations) / busiest;
    if (mark.conversations)
      use("--talk").fillRect(x - thickness / 2, floor - tall, thickness, tall);
    if (mark.reflections) {
      use("--reflection").beginPath();
      brush.arc(x, 7, Math.max(1.6, thickness / 2), 0, 7);
      brush.fill();
    }
  });
  if (show.origin) use("--ink").fillRect(inset + show.origin.step * pitch - 0.5, 0, 1, floor + 7);
  drawStoryMarks(show, (step) => inset + step * pitch);

  const pixelsAnHour = (pitch * 60) / show.town.stride;
  const gap = HOURS_BETWEEN_LABELS.find((hours) => hours * pixelsAnHour > 58) ?? 87_600;
  const first = +show.time(0) / 3_600_000;
  use("--faint").font = `10.5px ${style.fontFamily}`;
  for (let hour = Math.ceil(first / gap) * gap; ; hour += gap) {
    const [x, time] = [inset + (hour - first) * pixelsAnHour, new Date(hour * 3_600_000)];
    if (x > width) break;
    const date = gap > 24 ? time.toISOString().slice(5, 10) : weekday(time);
    brush.textAlign = x < 20 ? "left" : x > width - 20 ? "right" : "center";
    brush.fillText(hourOf(time) ? clock(time) : date, x < 20 ? 0 : x, height - 2);
  }
}
