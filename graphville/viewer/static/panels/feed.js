// The Feed tab: a feed as any resident saw it, and what came of each post.

import { byId, fill, h } from "../dom.js";
import { cascadesPage } from "./cascades.js";
import { screensPage } from "./screens.js";

/** @import { Show } from "../show.js" */
/** @import { Panel } from "./panel.js" */

/** @param {Show} show @param {Panel} panel */
export function setUpFeed(show, panel) {
  if (!show.town.feeds?.length) return;
  document.body.classList.toggle("feed-alone", Boolean(show.town.is_a_feed_alone));
  /** @param {string | null} post */
  const follow = (post) => {
    show.note({ cascade: post });
    inside.open("Cascades");
    byId("pages", HTMLElement).scrollTop = 0;
  };
  const pages = { Screens: screensPage(panel, follow), Cascades: cascadesPage(panel, follow) };
  const inside = panel.divide("feed", {
    Screens: pages.Screens.element,
    Cascades: pages.Cascades.element,
  });
  fill(byId("feed", HTMLElement), h("div", {}, inside.element));
  panel.keep("feed", ["frame", "resident", "status"], () =>
    (inside.current === "Screens" ? pages.Screens : pages.Cascades).update(),
  );
}
