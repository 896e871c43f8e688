// One topic's spread: a curve of its knowers over the whole run, and who told whom.

import { h, svg } from "../dom.js";
import { Server } from "../server.js";
import { knowersOf } from "../show.js";
import { counted, when } from "../words.js";
import { form, hint, person, stepLink } from "./parts.js";

/** @import { Panel } from "./panel.js" */

const [WIDTH, HEIGHT, MOST_LISTED] = [380, 96, 40];

/** @param {Panel} panel @param {Spread} topic */
export function spread(panel, topic) {
  const { show } = panel;
  const here = new Set(show.frame.people.flatMap((p) => (p.standing === "visitor" ? [] : p.name)));
  const known = knowersOf(topic).filter(({ name, step }) => step <= show.step && here.has(name));
  const residents = here.size;
  const isJudged =
    topic.judged_by !== null && Math.min(show.step + 1, show.marks.length) <= topic.judged_steps;
  const missing = topic.missing.filter((name) => here.has(name));
  const believing = show.step === show.last ? topic.believing : null;
  const count = missing.length
    ? "Not fully judged"
    : `${known.length} of ${residents} know of it${believing && known.length ? `, ${believing.length} still believe it` : ""}`;
  const guests =
    topic.guests?.length && `${counted(topic.guests.length, "guest")} in the whole run`;
  const isTraced = show.topic?.name === topic.name;
  const tellings = known
    .slice(-MOST_LISTED)
    .reverse()
    .map(({ name, step, source, memory }) =>
      h(
        "li",
        { class: "row spread" },
        h(
          "span",
          {},
          person(panel, name, () => panel.explain(name, memory)),
          source ? ` from ${show.short(source)}` : " at first hand",
          believing && !believing.includes(name) && ", and no longer believes it",
        ),
        stepLink(show, step),
      ),
    );
  return h(
    "article",
    { class: "topic" },
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, topic.name),
      isJudged &&
        h(
          "button",
          {
            "aria-pressed": isTraced,
            "data-key": `trace ${topic.name}`,
            click: () => show.trace(isTraced ? null : topic),
          },
          "Show on the map",
        ),
    ),
    h("p", {}, topic.statement),
    isJudged
      ? [
          !missing.length &&
            curve(panel, topic, Math.max(residents, knowersOf(topic).length), known.length),
          h(
            "details",
            {},
            h(
              "summary",
              { "data-key": `who ${topic.name}` },
              h("b", {}, count),
              guests ? ` · ${guests}` : "",
            ),
            h("ul", { class: "tellings" }, tellings),
          ),
          hint(
            topic.judged_by === "rules"
              ? "Judged by the rules, from the statement's own words."
              : `Judged by ${topic.judged_by}.`,
            missing.length > 0 &&
              ` It gave no usable verdict on ${missing.map((name) => show.short(name)).join(", ")}.`,
          ),
        ]
      : unjudged(panel, topic),
  );
}

/** @param {Panel} panel @param {Spread} topic */
function unjudged({ show }, { judged_steps: steps }) {
  const { source } = show;
  const earlier = steps > 0 && [" The last count is of ", stepLink(show, steps - 1), "."];
  const canJudge = source instanceof Server && !show.status.live;
  return [
    h("p", {}, h("b", {}, "Not judged yet."), earlier),
    hint(
      "A model judges who knows it when the run finishes.",
      !(source instanceof Server) && " This recording was made before that.",
    ),
    canJudge &&
      form([], "Judge now", async () => {
        await source.post("judge");
        await show.refresh();
      }),
  ];
}

/** @param {Panel} panel @param {Spread} topic @param {number} most @param {number} known */
function curve({ show }, topic, most, known) {
  const changes = [
    ...knowersOf(topic).map(({ step }) => [step, 1]),
    ...(topic.departed ?? []).map(({ left }) => [left, -1]),
  ].sort(([a], [b]) => a - b);
  /** @param {number} step */
  const x = (step) => (WIDTH * Math.max(0, step)) / Math.max(1, show.last);
  /** @param {number} count */
  const y = (count) => HEIGHT - ((HEIGHT - 6) * count) / most;
  /** @param {number} until */
  const stairs = (until) => {
    let [path, count] = [`M0 ${HEIGHT}`, 0];
    for (const [step, change] of changes.filter(([step]) => step <= until)) {
      count += change;
      path += `H${x(step)}V${y(count)}`;
    }
    return `${path}H${x(until)}`;
  };
  /** @param {Event} event */
  const click = (event) => {
    const { left, width } = chart.getBoundingClientRect();
    if (event instanceof MouseEvent)
      show.seek(Math.round(((event.clientX - left) / width) * show.last));
  };
  const chart = svg(
    "svg",
    {
      class: "curve",
      viewBox: `0 0 ${WIDTH} ${HEIGHT + 16}`,
      role: "img",
      "aria-label": "Knowers over time",
      click,
    },
    svg("path", { class: "rule", d: `M0 ${y(most)}H${WIDTH}M0 ${HEIGHT}H${WIDTH}` }),
    svg("path", { class: "later", d: stairs(Math.min(show.last, topic.judged_steps - 1)) }),
    svg("path", { class: "area", d: `${stairs(show.step)}V${HEIGHT}z` }),
    svg("path", { class: "sofar", d: stairs(show.step) }),
    svg("circle", { cx: x(show.step), cy: y(known), r: 4 }),
    svg("text", { x: 0, y: y(most) + 12 }, String(most)),
    svg("text", { x: 0, y: HEIGHT + 14 }, when(show.time(0))),
    svg("text", { x: WIDTH, y: HEIGHT + 14, "text-anchor": "end" }, when(show.time(show.last))),
  );
  return chart;
}
