// Each survey over time. A point leads to its answers, and an answer to the memories behind it.

import { fill, h, svg } from "../dom.js";
import { moment, stepOf, when } from "../words.js";
import { hint, person } from "./parts.js";

/** @import { Panel } from "./panel.js" */

const [WIDTH, HEIGHT, LEFT, RIGHT, MOST_LISTED] = [380, 110, 46, 14, 100];
// A survey can be put to a run at any time, and leaves its status as it was.
const MILLISECONDS_FRESH = 5000;
const COLOURS = ["talk", "gold", "plan", "reflection", "intervention", "ink"];

/** @param {Panel} panel */
export function surveysPage(panel) {
  const { show } = panel;
  const element = h("div");
  /** @type {Wave[]} */
  let waves = [];
  /** @type {{survey: string, time: string}} */
  let opened = { survey: show.opened.get("survey") ?? "", time: show.opened.get("wave") ?? "" };
  let [most, readAt] = [MOST_LISTED, -Infinity];

  /** @param {Wave} wave */
  const open = (wave) => {
    [opened, most] = [wave, MOST_LISTED];
    show.note({ survey: wave.survey, wave: wave.time });
    show.set({ playing: false });
    show.seek(stepOf(show.town, wave.time));
    draw();
  };
  const more = () => {
    most += MOST_LISTED;
    draw();
  };
  const draw = () => {
    const surveys = [...new Set(waves.map(({ survey }) => survey))].map((name) => {
      const own = waves.filter(({ survey }) => survey === name);
      const wave = own.find(({ time }) => name === opened.survey && time === opened.time);
      return h(
        "article",
        { class: "topic survey" },
        h("h3", {}, name),
        h("p", { dir: "auto" }, own[0].ask),
        chart(own, wave, open),
        wave
          ? answers(panel, wave, most)
          : hint(`Click a ${own[0].bounds || own[0].choices ? "point" : "time"} for its answers.`),
        wave && wave.answers.length > most && h("button", { click: more }, "Show more"),
      );
    });
    const none = ["This run has no answers yet. Ask with ", h("code", {}, "graphville survey")];
    fill(element, surveys.length ? surveys : hint(none));
  };
  const update = async () => {
    if (performance.now() - readAt < MILLISECONDS_FRESH) return;
    readAt = performance.now();
    waves = await show.source.surveys();
    draw();
  };
  return { element, update };
}

/** The mean, or each choice's share, which in a ranking is of first places. Missing answers are no
 * part of either, and free text has neither. @param {Wave[]} waves */
function seriesOf(waves) {
  const { bounds, choices, is_ranking } = waves[0];
  /** @param {string | number} answer */
  const picks = (answer) => String(answer).split(" | ", is_ranking ? 1 : undefined);
  const given = waves
    .map((wave) => ({ wave, all: wave.answers.flatMap(({ answer }) => answer ?? []) }))
    .filter(({ all }) => all.length);
  return (choices ?? (bounds ? [null] : [])).map((choice) => ({
    name: choice ?? "mean",
    points: given.map(({ wave, all }) => {
      const values = all.map((answer) =>
        choice === null ? +answer : 100 * +picks(answer).includes(choice),
      );
      return { wave, value: values.reduce((a, b) => a + b) / all.length };
    }),
  }));
}

/** @param {Wave[]} waves @param {Wave | undefined} opened @param {(wave: Wave) => void} open */
function chart(waves, opened, open) {
  if (!waves[0].bounds && !waves[0].choices) return times(waves, opened, open);
  const [[low, high], unit] = waves[0].bounds ? [waves[0].bounds, ""] : [[0, 100], "%"];
  const [first, last] = [waves[0], waves[waves.length - 1]].map(({ time }) => moment(time));
  /** @param {Wave} wave */
  const x = ({ time }) =>
    LEFT +
    (WIDTH - LEFT - RIGHT) * (last > first ? (+moment(time) - +first) / (+last - +first) : 0.5);
  /** @param {number} value */
  const y = (value) => HEIGHT - ((HEIGHT - 10) * (value - low)) / (high - low);
  /** @param {Wave} wave @param {number} cy @param {string} said */
  const point = (wave, cy, said) =>
    svg(
      "circle",
      {
        cx: x(wave),
        cy,
        r: 6,
        role: "button",
        tabindex: 0,
        "aria-label": `${when(moment(wave.time))}: ${said}`,
        "aria-pressed": wave === opened,
        "data-key": `${wave.survey} ${wave.time} ${said}`,
        click: () => open(wave),
        keydown: (event) => event instanceof KeyboardEvent && event.key === "Enter" && open(wave),
      },
      svg("title", {}, said),
    );
  const series = seriesOf(waves);
  /** @param {number} index */
  const colour = (index) => `var(--${COLOURS[index % COLOURS.length]})`;
  const lines = series.map(({ name, points }, index) =>
    svg(
      "g",
      { "--kind": colour(index) },
      svg("polyline", { points: points.map(({ wave, value }) => [x(wave), y(value)]).join(" ") }),
      points.map(({ wave, value }) => point(wave, y(value), `${name} ${+value.toFixed(2)}${unit}`)),
    ),
  );
  const unanswered = waves.filter(({ answers }) => answers.every(({ missing }) => missing));
  return [
    svg(
      "svg",
      { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT + 22}`, "aria-label": "Answers over time" },
      svg("path", { class: "rule", d: `M0 ${y(high)}H${WIDTH}M0 ${y(low)}H${WIDTH}` }),
      svg("text", { x: 0, y: y(high) + 12 }, `${high}${unit}`),
      svg("text", { x: 0, y: y(low) - 4 }, `${low}${unit}`),
      svg("text", { x: x(waves[0]), y: HEIGHT + 20, "text-anchor": "middle" }, when(first)),
      last > first && svg("text", { x: WIDTH, y: HEIGHT + 20, "text-anchor": "end" }, when(last)),
      lines,
      svg(
        "g",
        { class: "unanswered" },
        unanswered.map((wave) => point(wave, y((low + high) / 2), "nobody answered")),
      ),
    ),
    h(
      "div",
      { class: "row" },
      series.map(({ name }, index) => h("small", { class: "kind", "--kind": colour(index) }, name)),
    ),
  ];
}

/** @param {Wave[]} waves @param {Wave | undefined} opened @param {(wave: Wave) => void} open */
const times = (waves, opened, open) =>
  h(
    "div",
    { class: "row" },
    waves.map((wave) =>
      h(
        "button",
        { "aria-pressed": wave === opened, click: () => open(wave) },
        when(moment(wave.time)),
      ),
    ),
  );

/** @param {Panel} panel @param {Wave} wave @param {number} most */
function answers(panel, { time, mind, answers: all }, most) {
  const missing = all.filter((each) => each.missing).length;
  const cards = all.slice(0, most).map(({ resident, answer, reason, missing, because }) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "row spread" },
        person(panel, resident),
        missing ? h("small", {}, missing) : h("b", {}, String(answer)),
      ),
      h("p", { dir: "auto" }, reason),
      because.map(([id, text]) =>
        h("button", { class: "suggestion", click: () => panel.explain(resident, id) }, text),
      ),
    ),
  );
  return [
    hint(`${when(moment(time))} · ${all.length - missing} answered, ${missing} missing · ${mind}`),
    h("ul", { class: "cards" }, cards),
  ];
}
