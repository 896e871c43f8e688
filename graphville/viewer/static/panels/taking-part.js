// The Take part tab: whispers, posts, objects, visits, control, living on, and forks.

import { byId, fill, h, toast } from "../dom.js";
import { liveButton } from "../run-status.js";
import { Server } from "../server.js";
import { addressIn, levels, stampOf, when } from "../words.js";
import { outcomes } from "./outcomes.js";
import { form, hint, input } from "./parts.js";

/** @import { Child } from "../dom.js" */
/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

export const whyNot = () =>
  hint(
    "A recording can only be watched. To interview residents and take part, live a town: ",
    h("code", {}, "graphville run --view"),
  );

/** Returns what can be done at an address, for the card that a click on the map opens.
 * @param {Show} show @param {Panel} panel @returns {(address: string) => Child} */
export function setUpTakingPart(show, panel) {
  const { source } = show;
  const page = byId("take-part", HTMLElement);
  if (!(source instanceof Server)) {
    fill(page, whyNot());
    return () => null;
  }
  /** @param {Record<string, string>} given @param {HTMLInputElement[]} spent Fields to clear. */
  const send = async (given, ...spent) => {
    await source.post("intervene", given);
    for (const field of spent) field.value = "";
    await show.refresh();
  };
  /** @param {string} title @param {string} about @param {Child[]} children */
  const section = (title, about, ...children) =>
    h("section", { class: "deed", "aria-label": title }, h("h3", {}, title), hint(about), children);
  /** @param {string} label @param {string} name */
  const resident = (label, name) => input(label, { name, list: "residents", class: "who" });

  const [hearer, thought] = [
    resident("Resident", "whisper"),
    input("What their inner voice says", { name: "text" }),
  ];
  const [thing, state] = [
    input("Object", { name: "set", list: "objects" }),
    input("Its new state, like “on fire”", { name: "to" }),
  ];
  const [visitor, gate] = [
    input("Your name", { name: "visit" }),
    input("Where you arrive", { name: "to", list: "places" }),
  ];
  const [feeds, hasAMap] = [show.town.feeds ?? [], !show.town.is_a_feed_alone];
  const feed = h(
    "select",
    { "aria-label": "Feed" },
    feeds.map((name) => h("option", {}, name)),
  );
  const [author, post] = [resident("Author", "by"), input("The post", { name: "post" })];
  const controlled = resident("Resident to control", "control");
  const puppet = h("select", { "aria-label": "Whom you play", change: () => update() });
  const [goal, doing] = [
    input("Where to", { name: "to", list: "places" }),
    input("Doing what", { name: "doing", required: false }),
  ];
  const [listener, words] = [resident("To whom", "to"), input("What you say", { name: "text" })];
  const leave = h("button", {
    click: () =>
      send({
        [show.status.puppets[puppet.value] === "visitor" ? "remove" : "release"]: puppet.value,
      }).catch(toast),
  });
  const playing = section(
    "Your part",
    "Click a room on the map to walk there. To speak, you go up to the listener at the next step. A resident's Chat answers at once.",
    h("div", { class: "row spread" }, puppet, leave),
    form([goal, doing], "Walk", () =>
      send(
        {
          move: puppet.value,
          to: addressIn(goal.value),
          ...(doing.value.trim() && { doing: doing.value }),
        },
        goal,
        doing,
      ),
    ),
    form([listener, words], "Say", () =>
      send({ speak: puppet.value, to: listener.value, text: words.value }, words),
    ),
  );
  const [present, residents] = [h("div", { class: "present" }), h("datalist", { id: "residents" })];
  const given = h("div", { class: "outcomes" });
  const forks = forking(show, source);
  const addresses = Object.keys(show.town.areas);
  /** @param {string} id @param {boolean} areObjects */
  const choices = (id, areObjects) =>
    h(
      "datalist",
      { id },
      addresses
        .filter((a) => (levels(a).length === 3) === areObjects)
        .map((value) => h("option", { value })),
    );

  let [listed, isBuilt] = ["", false];
  const build = () =>
    fill(
      page,
      present,
      given,
      playing,
      section(
        "Whisper",
        "Speak to a resident as their inner voice.",
        form([hearer, thought], "Whisper", () =>
          send({ whisper: hearer.value, text: thought.value }, thought),
        ),
      ),
      feeds.length > 0 &&
        section(
          "Post",
          "As a resident, or as one of the feed's outside accounts.",
          form([feeds.length > 1 && feed, author, post], "Post", () =>
            send({ post: post.value, by: author.value, feed: feed.value }, post),
          ),
        ),
      hasAMap &&
        section(
          "Change an object",
          "Or click one on the map.",
          form([thing, state], "Change", () =>
            send({ set: addressIn(thing.value), to: state.value }, state),
          ),
        ),
      hasAMap &&
        section(
          "Visit",
          "Walk about and talk. Residents treat you like anyone else.",
          form([visitor, gate], "Enter", () =>
            send({ visit: visitor.value, to: addressIn(gate.value) }, visitor, gate),
          ),
        ),
      section(
        "Take control",
        "They do and say only what you tell them, and remember it.",
        form([controlled], "Take control", () => send({ control: controlled.value }, controlled)),
      ),
      section(
        "Fork from here",
        "A copy of the run up to the time shown, in which things can go otherwise.",
        forks.element,
      ),
      [residents, choices("objects", true), choices("places", false)],
    );

  const update = panel.keep("take-part", ["status", "story", "frame", "resident"], async () => {
    if (!isBuilt) {
      build();
      forks.list().catch(toast);
    }
    isBuilt = true;
    fill(present, presentOf(show, source));
    fill(given, outcomes(show));
    forks.update();
    const names = show.frame.people.map(({ name }) => name);
    const { puppets } = show.status;
    if (listed !== JSON.stringify([names, puppets])) {
      listed = JSON.stringify([names, puppets]);
      const chosen = puppet.value;
      fill(
        residents,
        names.map((value) => h("option", { value })),
      );
      fill(
        puppet,
        Object.keys(puppets).map((name) =>
          h("option", { value: name, selected: name === chosen }, name),
        ),
      );
    }
    playing.hidden = !puppet.value;
    leave.textContent = puppets[puppet.value] === "visitor" ? "Leave town" : "Let go";
  });
  show.on("resident", () => {
    for (const field of [hearer, controlled, listener]) field.value = show.resident ?? "";
  });

  return (address) => {
    const player = Object.hasOwn(show.status.puppets, puppet.value)
      ? puppet.value
      : Object.keys(show.status.puppets)[0];
    /** @param {HTMLInputElement} field @param {HTMLInputElement} next */
    const begin = (field, next) => () => {
      panel.open("take-part");
      field.value = address;
      requestAnimationFrame(() => next.focus());
    };
    return [
      levels(address).length === 3 &&
        h("button", { click: begin(thing, state) }, "Change its state"),
      player
        ? h(
            "button",
            { click: () => send({ move: player, to: address }).catch(toast) },
            `Walk ${show.short(player)} here`,
          )
        : h("button", { click: begin(gate, visitor) }, "Visit"),
    ];
  };
}

/** @param {Show} show @param {Server} server */
function presentOf(show, server) {
  const { steps, planned, live, can_stop, problem } = show.status;
  const stop = () =>
    server.post("stop").then(() => toast("Stopping when the replies on their way are in."), toast);
  const cost = show.town.mind === "rules" ? "" : ` Living on calls ${show.town.mind}.`;
  return [
    h(
      "p",
      {},
      "What you do happens at the run's next step, ",
      h("b", {}, when(show.time(steps))),
      ".",
      !live && cost,
    ),
    problem && h("p", { class: "problem" }, problem),
    h(
      "div",
      { class: "row" },
      can_stop && h("button", { "data-key": "stop", click: stop }, "Stop the run"),
      !live && [
        liveButton(show, 1, "Live one step", "primary"),
        liveButton(show, Math.ceil(60 / show.town.stride), "An hour"),
        steps < planned && liveButton(show, planned - steps, "To its planned end"),
      ],
    ),
  ];
}

/** @param {Show} show @param {Server} server */
function forking(show, server) {
  const [made, time] = [h("ul", { class: "cards" }), h("b", { class: "grow" })];
  const fresh = h("input", { type: "checkbox" });
  const label = h("label", {}, fresh, "Without the later replies and interventions");
  /** The address of each fork that is being served. @type {Map<string, string>} */
  const urls = new Map();
  /** @param {Fork} fork */
  const item = ({ name, step }) => {
    const [href, label] = [urls.get(name), `Open the fork at ${stampOf(show.time(step))}`];
    const click = async () => {
      // A tab that is opened only after the answer would be blocked as a pop-up.
      const tab = open();
      try {
        urls.set(name, (await server.post("show", { fork: name })).url);
        if (tab) Object.assign(tab, { opener: null, location: urls.get(name) });
        await list();
      } catch (error) {
        tab?.close();
        toast(error);
      }
    };
    const link = href
      ? h("a", { href, target: "_blank", rel: "noopener" }, label)
      : h("button", { class: "link", role: "link", click }, label);
    return h("li", {}, link, h("pre", {}, name));
  };
  const list = async () => fill(made, (await server.forks()).map(item));
  const fork = async () => {
    const { run, url } = await server.post("fork", { step: show.step, fresh: fresh.checked });
    urls.set(run.split(/[\\/]/).at(-1), url);
    await list();
  };
  return {
    element: h("div", {}, form([time], "Fork", fork), label, made),
    update: () => fill(time, when(show.time())),
    list,
  };
}
