// One resident's looks at the feeds, latest first, with what it did about each post.

import { fill, h } from "../dom.js";
import { counted } from "../words.js";
import { hint, input, person, stepLink } from "./parts.js";
import { account, kept } from "./posts.js";

/** @import { Panel } from "./panel.js" */
/** @typedef {(post: string) => void} Follow */

const [MOST_NAMES, MOST_SCREENS] = [12, 12];
/** @type {Record<string, string>} */
const DEEDS = {
  like: "Liked",
  dislike: "Disliked",
  repost: "Reposted",
  reply: "Replied",
  follow: "Followed",
  unfollow: "Unfollowed",
  mute: "Muted",
};

/** @param {Panel} panel @param {Follow} follow */
export function screensPage(panel, follow) {
  const { show } = panel;
  const screensOf = kept(show, (name) => show.source.screens(name));
  const [names, list] = [h("div", { class: "row readers" }), h("div")];
  const filter = input("Find a resident", { type: "search", input: () => chooser() });
  const readers = () => show.frame.people.filter(({ standing }) => standing !== "visitor");
  const reader = () => show.resident ?? readers()[0]?.name;

  const chooser = () => {
    const wanted = filter.value.trim().toLowerCase();
    const found = readers().filter(({ name }) => name.toLowerCase().includes(wanted));
    filter.hidden = readers().length <= MOST_NAMES;
    fill(
      names,
      found.slice(0, MOST_NAMES).map(({ name }) => {
        const button = person(panel, name, () => show.pick(name));
        button.ariaPressed = String(name === reader());
        return button;
      }),
      found.length > MOST_NAMES && h("small", {}, `and ${found.length - MOST_NAMES} more`),
    );
  };

  const update = async () => {
    chooser();
    const name = reader();
    const isVisitor = show.person?.standing === "visitor";
    const all = name && !isVisitor ? await screensOf(name) : [];
    const looks = all.filter(({ step }) => step <= show.step);
    const next = all[looks.length];
    const seen = looks.filter(({ posts, wrote }) => posts.length + wrote.length).reverse();
    const idle = looks.length - seen.length;
    const earlier = seen[MOST_SCREENS];
    fill(
      list,
      h("h3", {}, `What ${name ?? "anyone"} saw`),
      hint(
        looks.length ? `${counted(looks.length, "look")} so far` : "No look at a feed yet",
        idle ? `, of which ${idle} showed nothing new.` : ".",
        next && [" The next is at ", stepLink(show, next.step), "."],
      ),
      seen.slice(0, MOST_SCREENS).map((screen) => screenCard(panel, screen, follow)),
      earlier &&
        hint(
          `And ${counted(seen.length - MOST_SCREENS, "earlier look")}, up to `,
          stepLink(show, earlier.step),
          ".",
        ),
    );
  };
  return { element: h("div", {}, filter, names, list), update };
}

/** @param {Panel} panel @param {FeedScreen} screen @param {Follow} follow */
function screenCard(panel, { step, feed, ranking, posts, thought, wrote }, follow) {
  return h(
    "article",
    { class: "screen" },
    h(
      "div",
      { class: "meta" },
      h("b", {}, feed),
      `ranked by ${ranking}`,
      stepLink(panel.show, step),
    ),
    !posts.length && hint("Nothing new."),
    h(
      "ol",
      { class: "cards" },
      posts.map((post) => postCard(panel, post, follow)),
    ),
    thought && h("p", { class: "answer", dir: "auto" }, h("i", {}, "Thought: "), thought),
    wrote.map(([id, text]) =>
      h("p", { class: "answer", dir: "auto" }, h("i", {}, "Posted: "), text, " ", link(id, follow)),
    ),
  );
}

/** @param {Panel} panel @param {ShownPost} post @param {Follow} follow */
function postCard(panel, post, follow) {
  const { original, author, reposter, answers, text, likes, dislikes, label, did } = post;
  return h(
    "li",
    { class: "post" },
    h(
      "div",
      { class: "row" },
      reposter && [account(panel, reposter), "reposted"],
      account(panel, author),
    ),
    answers &&
      h(
        "blockquote",
        { dir: "auto" },
        `In reply to ${answers[0]}: ${answers[1]}`,
        answers[2] && h("p", { class: "label" }, answers[2]),
      ),
    h("p", { dir: "auto" }, text),
    label && h("p", { class: "label", dir: "auto" }, label),
    h(
      "div",
      { class: "meta" },
      h("span", {}, `${counted(likes, "like")} · ${counted(dislikes, "dislike")}`),
      did.map(([deed]) => h("span", { class: "badge" }, DEEDS[deed])),
      link(original, follow),
    ),
    did.map(([, reply]) => reply && h("p", { class: "answer", dir: "auto" }, reply)),
  );
}

/** @param {string} post @param {Follow} follow */
const link = (post, follow) =>
  h("button", { class: "link", "data-key": post, click: () => follow(post) }, "cascade");
