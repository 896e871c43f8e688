// A chat with a resident, at the run's present. Unlike an interview, it is remembered.

import { fill, h } from "../dom.js";
import { Server } from "../server.js";
import { lookOf } from "../town/figures.js";
import { when } from "../words.js";
import { cancelButton } from "./outcomes.js";
import { busy, form, hint, input } from "./parts.js";
import { whyNot } from "./taking-part.js";

/** @import { Show } from "../show.js" */

/** @param {Show} show @returns {import("./mind.js").Page} */
export function chatPage(show) {
  const { source } = show;
  const transcript = h("div", { class: "chat", "aria-live": "polite" });
  const words = input("What you say", { name: "text" });
  const speaker = input("Your name", { name: "speaker visit talk", list: "players" });
  const players = h("datalist", { id: "players" });
  let name = "";
  /** The line on its way, and how many came before it.
   * @type {{to: string, before: number, text: string, reply?: string} | null} */
  let pending = null;

  const exchanges = () =>
    show.story.flatMap(({ step, outcome }) => {
      const isLine = outcome && (outcome.given.talk || outcome.given.speak);
      return isLine && outcome.given.to === name ? [{ step, ...outcome }] : [];
    });
  const draw = () => {
    const mine = pending?.to === name ? pending : null;
    const puppets = Object.keys(show.status.puppets).filter((puppet) => puppet !== name);
    if (!speaker.value && !speaker.matches(":focus")) speaker.value = puppets[0] ?? "";
    fill(
      players,
      puppets.map((value) => h("option", { value })),
    );
    const present = when(show.time(show.status.steps));
    fill(
      transcript,
      canTalk && hint(`It is ${present} in town. ${show.short(name)} will remember what you say.`),
      exchanges()
        .slice(0, mine?.before)
        .map((exchange) => turn(show, exchange)),
      mine && [
        h("p", { class: "line reply", dir: "auto" }, mine.text),
        mine.reply && said({ speaker: name, text: mine.reply }),
        busy(mine.reply ? "Thinking it over…" : "Thinking…"),
      ],
    );
  };
  /** @param {Server} server */
  const say = async (server) => {
    const line = { to: name, before: exchanges().length, text: words.value, reply: "" };
    pending = line;
    draw();
    try {
      const order = { speaker: speaker.value, listener: line.to, text: line.text };
      const { speaker: player } = await server.post("approach", order);
      if (show.status.live) {
        // Only the process that lives a run can change it, which it does between two steps.
        await server.post("intervene", { talk: player, to: line.to, text: line.text });
      } else {
        show.isTalking = true;
        await server.talk({ ...order, speaker: player }, (reply) => {
          line.reply = reply;
          if (words.value === line.text) words.value = "";
          draw();
        });
      }
      if (words.value === line.text && !line.reply) words.value = "";
    } finally {
      show.isTalking = false;
      await show.refresh(true).catch(() => {});
      pending = null;
      draw();
      words.scrollIntoView({ block: "nearest" });
    }
  };
  const canTalk = source instanceof Server;
  const you = h("label", { class: "row you" }, "You are", speaker, players);
  const saying = canTalk ? form([you, words], "Say", () => say(source)) : whyNot();
  // The form appears once it is known who would be spoken to.
  const controls = h("div", {});
  const element = h("div", {}, transcript, controls);
  show.on("story", () => name && draw());
  return {
    element,
    update: (mind) => {
      if (name === mind.name) return;
      name = mind.name;
      fill(controls, saying);
      draw();
    },
  };
}

/** @param {Line} line */
const said = ({ speaker, text }) =>
  h("p", { class: "line", "--who": lookOf(speaker).shirt, title: speaker, dir: "auto" }, text);

/** @param {Show} show @param {Outcome & {step: number}} exchange */
function turn(show, { step, id, given, state, reason, replies }) {
  const about = `${given.talk ?? given.speak} · ${when(show.time(step))}`;
  return [
    h("small", { class: "said-by" }, about),
    h("p", { class: "line reply", dir: "auto" }, given.text),
    replies.map(said),
    state === "waiting" && [hint("Waiting for its step."), cancelButton(show, id)],
    state === "refused" && h("p", { class: "problem" }, `Refused. ${reason}`),
    state === "done" && !replies.length && hint("There was no answer."),
  ];
}
