// The posts that went furthest, and one post's cascade as a tree of posts and talks.

import { fill, h } from "../dom.js";
import { counted } from "../words.js";
import { figures, hint, input, stepLink } from "./parts.js";
import { account, kept, VERBS } from "./posts.js";

/** @import { Panel } from "./panel.js" */
/** @typedef {(post: string | null) => void} Follow */

const [MOST_LISTED, MOST_TELLINGS, MOST_HEARERS, MOST_INDENTS] = [30, 300, 6, 10];

/** @param {Panel} panel @param {Follow} follow */
export function cascadesPage(panel, follow) {
  const { show } = panel;
  const everyPost = kept(show, () => show.source.cascades());
  const treeOf = kept(show, (post) => show.source.cascade(post));
  const filter = input("Find a post", { type: "search", input: () => follow(null) });
  const body = h("div");

  const update = async () => {
    const all = await everyPost();
    const post = all.find(({ id }) => id === show.opened.get("cascade"));
    filter.hidden = Boolean(post);
    if (!post) return fill(body, listOf(panel, all, filter.value, follow));
    const tellings = (await treeOf(post.id)).filter(({ step }) => step <= show.step);
    const now = post.growth.findLast(({ step }) => step <= show.step);
    const last = post.growth[post.growth.length - 1];
    fill(
      body,
      hint(
        h("button", { class: "link", click: () => follow(null) }, "← All posts"),
        last.step > show.step && [" · It grows until ", stepLink(show, last.step), "."],
      ),
      now
        ? [
            figures(
              measuresOf(now).map(([count, meaning]) => [count.toLocaleString("en"), meaning]),
            ),
            tree(panel, tellings.slice(0, MOST_TELLINGS)),
            tellings.length > MOST_TELLINGS &&
              hint(`And ${tellings.length - MOST_TELLINGS} more. The figures count them all.`),
            hint(
              "Size, depth and breadth are of the post and its reposts. ",
              "A talk or a new post hangs under what its author drew on.",
            ),
          ]
        : hint("It is posted at ", stepLink(show, post.growth[0].step), "."),
    );
  };
  return { element: h("div", {}, filter, body), update };
}

/** @param {Growth} growth @returns {[number, string][]} */
const measuresOf = ({ size, depth, breadth, reached_by_feed, reached_by_mouth }) => [
  [size, "size"],
  [depth, "depth"],
  [breadth, "breadth"],
  [reached_by_feed, "by feed"],
  [reached_by_mouth, "by mouth"],
];

/** @param {Panel} panel @param {Cascade[]} all @param {string} query @param {Follow} follow */
function listOf(panel, all, query, follow) {
  const wanted = query.trim().toLowerCase();
  const found = all.flatMap((post) => {
    const now = post.growth.findLast(({ step }) => step <= panel.show.step);
    const fits = `${post.author} ${post.text}`.toLowerCase().includes(wanted);
    return now && fits ? [{ post, now, reach: now.reached_by_feed + now.reached_by_mouth }] : [];
  });
  found.sort((a, b) => b.now.size - a.now.size || b.reach - a.reach);
  const cards = found
    .slice(0, MOST_LISTED)
    .map(({ post, now, reach }) =>
      h(
        "li",
        { class: "post" },
        h(
          "div",
          { class: "meta" },
          account(panel, post.author),
          post.feed,
          stepLink(panel.show, post.growth[0].step),
        ),
        h("p", { dir: "auto" }, post.text),
        h(
          "div",
          { class: "meta" },
          `${counted(now.size - 1, "repost")} · reached ${reach.toLocaleString("en")}`,
          h(
            "button",
            { class: "link", "data-key": post.id, click: () => follow(post.id) },
            "cascade",
          ),
        ),
      ),
    );
  return [
    !found.length && hint(wanted ? "No post has those words." : "Nothing has been posted yet."),
    h("ul", { class: "cards" }, cards),
    found.length > MOST_LISTED &&
      hint(`And ${counted(found.length - MOST_LISTED, "more post")}. Type to find one.`),
  ];
}

/** Each telling comes after the one that it hangs under. @param {Panel} panel @param {Told[]} tellings */
function tree(panel, tellings) {
  const root = h("ul", { class: "cascade" });
  /** @type {Map<string | null, {list: HTMLElement, depth: number, author?: string}>} */
  const beneath = new Map([[null, { list: root, depth: 0 }]]);
  for (const telling of tellings) {
    const { list, depth, author } = beneath.get(telling.under) ?? { list: root, depth: 0 };
    const own = h("ul", { class: depth >= MOST_INDENTS ? "flat" : "" });
    const card = tellingCard(panel, telling, depth > MOST_INDENTS ? author : undefined);
    list.append(h("li", { "data-form": telling.form }, card, own));
    beneath.set(telling.id, { list: own, depth: depth + 1, author: telling.author });
  }
  return root;
}

/** Where the tree is too deep to indent, it says whom it is `from`.
 * @param {Panel} panel @param {Told} telling @param {string} [from] */
function tellingCard(panel, { step, author, form, text, heard }, from) {
  const { show } = panel;
  const hearers = heard.filter(([, at]) => at <= show.step).map(([name]) => show.short(name));
  const more = hearers.length - MOST_HEARERS;
  const named = hearers.slice(0, MOST_HEARERS).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return h(
    "div",
    { class: "telling" },
    h(
      "div",
      { class: "meta" },
      account(panel, author),
      h("span", { class: "kind" }, VERBS[form], from && `, from ${show.short(from)}`),
      stepLink(show, step),
    ),
    form !== "repost" && h("p", { dir: "auto" }, text),
    named && h("small", {}, `${form === "talk" ? "Heard" : "Read"} by ${named}`),
  );
}
