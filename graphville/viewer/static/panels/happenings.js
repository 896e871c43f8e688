// What has just happened: conversations, reflections, deals and interventions, latest first.

import { h } from "../dom.js";
import { isEventful } from "../show.js";
import { lookOf } from "../town/figures.js";
import { counted, lastLevel, whereabouts } from "../words.js";
import { figures, hint, person, stepLink } from "./parts.js";
import { VERBS } from "./posts.js";

/** @import { Child } from "../dom.js" */
/** @import { Panel } from "./panel.js" */

const [MOST_CARDS, MOST_STEPS_BACK, MOST_VOTES] = [14, 6, 200];

/** @param {Panel} panel */
export async function happeningsOf(panel) {
  const { show } = panel;
  const { frame } = show;
  const told = new Set(show.story.map(({ step }) => step));
  const earlier = [...show.marks.keys()].filter(
    (step) => step < frame.step && (isEventful(show.marks[step]) || told.has(step)),
  );
  const frames = [frame];
  for (const step of earlier.slice(-MOST_STEPS_BACK).reverse()) {
    const cards = frames.reduce((sum, f) => sum + f.conversations.length + f.events.length, 0);
    if (cards < MOST_CARDS && show.wanted === frame.step) frames.push(await show.frameAt(step));
  }
  /** A meeting takes a step for each round, and is told once. @type {Set<string>} */
  const meetings = new Set();
  const cards = [];
  for (const each of frames) {
    const talks = [];
    for (const talk of each.conversations) {
      if (!talk.meeting) talks.push(talk);
      else if (!meetings.has(talk.meeting)) talks.push(await wholeMeeting(panel, talk, each.step));
      meetings.add(talk.meeting ?? "");
    }
    cards.push(...cardsOf(panel, each, talks));
  }
  return cards.length ? cards : hint("Nothing to tell yet. Click a resident to look inside.");
}

/** @param {Panel} panel @param {Conversation} talk @param {number} step */
async function wholeMeeting({ show }, talk, step) {
  let whole = talk;
  for (let before = step - 1; before >= 0; before--) {
    const { conversations } = await show.frameAt(before);
    const round = conversations.find(({ meeting }) => meeting === talk.meeting);
    if (!round) break;
    const between = [...new Set([...round.between, ...whole.between])];
    whole = { ...whole, between, lines: [...round.lines, ...whole.lines] };
  }
  return whole;
}

/** @param {Panel} panel @param {Frame} frame @param {Conversation[]} talks */
function cardsOf(panel, frame, talks) {
  const { show } = panel;
  /** @param {string} kind @param {Child} head @param {Child} body */
  const card = (kind, head, body = null) =>
    h(
      "article",
      { class: frame.step === show.step ? "now" : "", "data-kind": kind },
      h("header", {}, h("span", {}, head), stepLink(show, frame.step)),
      body,
    );
  const given = show.story.filter(({ step, outcome }) => outcome && step === frame.step);
  /** @param {Conversation} talk */
  const isPicked = ({ between }) => +between.includes(show.resident ?? "");
  const others = frame.events.flatMap((event) => {
    const told = tell(panel, event);
    return told ? [{ kind: event.kind, told }] : [];
  });
  const counts = frame.events.flatMap(({ data }) =>
    "votes" in data ? [/** @type {Count} */ (data)] : [],
  );
  const unshown = talks.length - MOST_CARDS;
  return [
    ...given.map((moment) =>
      card("intervention", [
        moment.text,
        moment.outcome?.state === "refused" && `. ${moment.outcome.reason}`,
      ]),
    ),
    ...counts.map((count) => card("vote", count.question, votes(panel, count))),
    ...talks
      .toSorted((a, b) => isPicked(b) - isPicked(a))
      .slice(0, MOST_CARDS)
      .map((talk) => card("dialogue", talkers(panel, talk), transcript(panel, talk))),
    ...(unshown > 0 ? [hint(`And ${counted(unshown, "more conversation")}.`)] : []),
    ...others.slice(0, MOST_CARDS).map(({ kind, told }) => card(kind, told[0], told[1])),
    ...(others.length > MOST_CARDS
      ? [hint(`And ${counted(others.length - MOST_CARDS, "more event")}.`)]
      : []),
  ];
}

/** @param {Panel} panel @param {Conversation} talk */
const talkers = (panel, { between }) =>
  between.map((name, at) => [
    at > 0 && (at + 1 < between.length ? " " : " and "),
    person(panel, name),
  ]);

/** Two speakers take a side each, and those of a group are named.
 * @param {Panel} panel @param {Conversation} talk */
function transcript({ show }, { between, where, lines, meeting }) {
  const isGroup = between.length > 2;
  return [
    h("small", {}, meeting && `Meeting “${meeting}” · `, whereabouts(where)),
    lines.map(({ speaker, text }) =>
      h(
        "p",
        {
          class: isGroup || speaker === between[0] ? "line" : "line reply",
          "--who": lookOf(speaker).shirt,
          title: speaker,
          dir: "auto",
        },
        isGroup && h("b", {}, show.short(speaker), " "),
        text,
      ),
    ),
  ];
}

/** The tally, and then the votes. @param {Panel} panel @param {Count} count */
function votes(panel, { tally, votes: cast }) {
  const missing = cast.filter(({ choice }) => choice === null).length;
  const counts = Object.entries(tally).map(([choice, count]) => [String(count), choice]);
  const rows = cast
    .slice(0, MOST_VOTES)
    .map(({ resident, choice, reason, secret }) =>
      h(
        "li",
        {},
        person(panel, resident),
        choice === null
          ? " has no vote: the model gave no usable reply"
          : ` voted “${choice}”${secret ? " in secret" : ""}`,
        h("small", { dir: "auto" }, reason),
      ),
    );
  return [
    figures(missing ? [...counts, [String(missing), "missing"]] : counts),
    h("ul", { class: "votes" }, rows),
    cast.length > MOST_VOTES && hint(`And ${counted(cast.length - MOST_VOTES, "more vote")}.`),
  ];
}

/** A card's head and its body. @param {Panel} panel @param {Happening} event @returns {Child[] | null} */
function tell(panel, { kind, resident, data }) {
  if (kind === "deal") return [data.text];
  if (kind === "meeting") {
    if ("votes" in data) return null;
    const called = `A ${data.place ? "meeting" : "poll"} is called: ${data.matter}`;
    return [data.matter ? called : `The meeting “${data.meeting}” is over`];
  }
  if (kind === "message") {
    const { speaker, listener, channel = "message" } = data;
    const text = h("p", { class: "line", "--who": lookOf(speaker).shirt, dir: "auto" }, data.text);
    if (data.form) {
      const author = resident ? person(panel, resident) : speaker;
      return [[author, ` ${VERBS[data.form]} on ${channel}`], text];
    }
    const how = channel === "message" ? " wrote" : `${resident ? ", on" : "On"} ${channel}`;
    return [
      [resident && person(panel, resident), how, listener && [" to ", person(panel, listener)]],
      text,
    ];
  }
  if (!resident || kind === "intervention" || kind === "vote") return null;
  const who = person(panel, resident);
  if (kind === "object") return [[who, ` left ${lastLevel(data.address)} ${data.state}`]];
  if (kind === "rejection") return [[who, ` was stopped: ${data.reason}`]];
  const insights = data.insights.map((text) => h("li", {}, text));
  return [[who, " reflected"], h("ul", {}, insights)];
}
