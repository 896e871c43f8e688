// Who knows of whom, in a ring, so that nobody moves as time passes.

import { svg } from "../dom.js";
import { lookOf } from "../town/figures.js";
import { figures, hint } from "./parts.js";

/** @import { Panel } from "./panel.js" */

const [RADIUS, MOST_IN_THE_RING] = [126, 44];

/** @param {Panel} panel @param {Society} society */
export function network(panel, society) {
  const { show } = panel;
  const everyone = new Set(
    show.frame.people.filter((p) => p.standing !== "visitor").map((p) => p.name),
  );
  const ties = society.ties.filter(
    ([a, b, step]) => step <= show.step && everyone.has(a) && everyone.has(b),
  );
  const talks = society.talks
    .filter((talk) => Number(talk.at(-1)) <= show.step)
    .map((talk) => talk.slice(0, -1));
  const pairs = (everyone.size * (everyone.size - 1)) / 2;
  /** @param {number} count */
  const share = (count) => `${+((100 * count) / (pairs || 1)).toPrecision(2)}%`;

  /** @type {Map<string, string[]>} */
  const friends = new Map([...everyone].map((name) => [name, []]));
  for (const [a, b] of ties) {
    friends.get(a)?.push(b);
    friends.get(b)?.push(a);
  }
  /** @param {string} name */
  const degree = (name) => friends.get(name)?.length ?? 0;
  let names = [...everyone];
  const centre = everyone.has(show.resident ?? "") ? show.resident : null;
  const hub = centre ?? names.reduce((a, b) => (degree(b) > degree(a) ? b : a), names[0]);
  const isCrowded = names.length > MOST_IN_THE_RING;
  if (isCrowded) names = [hub, ...(friends.get(hub) ?? [])].slice(0, MOST_IN_THE_RING);

  const angles = new Map(
    names.map((name, index) => [name, (2 * Math.PI * index) / names.length - Math.PI / 2]),
  );
  /** @param {string} name */
  const at = (name, radius = RADIUS) =>
    [Math.cos, Math.sin].map((f) => radius * f(angles.get(name) ?? 0));
  const talked = new Map();
  for (const members of talks.map((talk) => talk.filter((name) => angles.has(String(name)))))
    for (const key of members.flatMap((a) => members.map((b) => `${a}|${b}`)))
      talked.set(key, (talked.get(key) ?? 0) + 1);

  const chords = ties
    .filter(([a, b]) => angles.has(a) && angles.has(b))
    .map(([a, b, step]) => {
      const [from, to, count] = [at(a), at(b), talked.get(`${a}|${b}`) ?? 0];
      const isFaded = centre && a !== centre && b !== centre;
      return svg("path", {
        d: `M${from}Q${(from[0] + to[0]) / 4} ${(from[1] + to[1]) / 4} ${to}`,
        class: step < 0 ? "old" : "new",
        "stroke-width":
          names.length < 10 ? Math.min(7, 1.5 + count) : Math.min(4, 0.7 + 0.5 * count),
        opacity: isFaded
          ? names.length < 10
            ? 0.3
            : 0.07
          : count || centre || names.length < 10
            ? 0.75
            : 0.3,
      });
    });
  const nodes = names.map((name) => {
    const [[cx, cy], [x, y]] = [at(name), at(name, RADIUS + 12)];
    const turn = ((angles.get(name) ?? 0) * 180) / Math.PI + (x < 0 ? 180 : 0);
    const isSparse = names.length <= 8;
    const click = () => show.pick(name === show.resident ? null : name);
    return svg(
      "g",
      { class: name === centre ? "picked" : "", click },
      svg("title", {}, `${name} knows ${degree(name)}`),
      svg("circle", {
        cx,
        cy,
        r: isSparse ? 10 : Math.min(8, 3 + Math.sqrt(degree(name))),
        fill: lookOf(name).shirt,
      }),
      svg(
        "text",
        isSparse
          ? { x: cx, y: cy + (cy < 0 ? -20 : 22), "text-anchor": "middle" }
          : {
              x,
              y,
              "text-anchor": x < 0 ? "end" : "start",
              transform: `rotate(${turn} ${x} ${y})`,
            },
        show.short(name),
      ),
    );
  });
  const atFirst = ties.filter(([, , step]) => step < 0).length;
  return [
    figures([
      [share(ties.length), "of pairs know each other"],
      [share(atFirst), "at the start"],
      [talks.length.toLocaleString("en"), talks.length === 1 ? "conversation" : "conversations"],
    ]),
    svg(
      "svg",
      {
        class: "network",
        viewBox: "-200 -200 400 400",
        role: "img",
        "aria-label": "Acquaintance network",
      },
      chords,
      nodes,
    ),
    hint(
      isCrowded && `This is the circle of ${hub}. Pick another resident to see theirs. `,
      "Grey ties were there at the start, and blue ones are new. They thicken with each talk.",
    ),
  ];
}
