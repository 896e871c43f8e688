// Draws a resident's own graph, with the path that it took lit.

import { svg } from "../dom.js";

export const [START, END] = ["__start__", "__end__"];
const [WIDTH, ROW, ACROSS, DOWN] = [380, 37, 52, 12];

/** Nodes stand in a column. Edges that skip ahead arc on the right, and those back on the left.
 * @param {Wiring} wiring @param {string[][]} paths @param {string} chosen
 * @param {(node: string) => void} choose */
export function drawWiring(wiring, paths, chosen, choose) {
  const taken = new Set(
    paths.flatMap((path) => [START, ...path].map((node, i) => `${node}>${path[i] ?? END}`)),
  );
  const middle = 165;
  /** @param {string} node */
  const yOf = (node) => 12 + ROW * wiring.nodes.indexOf(node);
  /** @param {string} node */
  const isEnd = (node) => node === START || node === END;

  const edges = wiring.edges.map(({ source, target, label, conditional }) => {
    const isLit = taken.has(`${source}>${target}`);
    const [from, to] = [yOf(source), yOf(target)];
    const [rows, side] = [Math.abs(to - from) / ROW, to > from ? 1 : -1];
    const isNext = to - from === ROW;
    const reach = side * Math.min(120, 16 + 19 * rows);
    const [out, back] = [source, target].map((node) => middle + side * (isEnd(node) ? 24 : ACROSS));
    const d = isNext
      ? `M${middle} ${from + DOWN - 2}V${to - DOWN + (isEnd(target) ? 2 : -1)}`
      : `M${out} ${from + side * 4}C${out + reach} ${from + side * 4} ${out + reach} ${to - side * 4} ${back + side * 2} ${to - side * 4}`;
    const x = isNext ? middle + 9 : out + reach * 0.75 + side * 6;
    const anchor = isNext || side > 0 ? "start" : "end";
    return svg(
      "g",
      { class: `edge${isLit ? " lit" : ""}${conditional ? " conditional" : ""}` },
      svg("title", {}, `${source} → ${target}${label && `: ${label}`}`),
      svg("path", { d, "marker-end": `url(#${isLit ? "lit" : "unlit"})` }),
      isLit && svg("text", { x, y: (from + to) / 2 + 3.5, "text-anchor": anchor }, label),
    );
  });

  const nodes = wiring.nodes.map((node) => {
    const [y, visits] = [yOf(node), paths.flat().filter((name) => name === node).length];
    if (isEnd(node)) {
      return svg(
        "g",
        { class: "end" },
        svg("rect", { x: middle - 24, y: y - 9, width: 48, height: 18, rx: 9 }),
        svg("text", { x: middle, y: y + 3.5 }, node === START ? "start" : "end"),
      );
    }
    /** @param {Event} event */
    const keydown = (event) => {
      if (!(event instanceof KeyboardEvent && ["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      choose(node);
    };
    const text = visits > 1 ? `${node} ×${visits}` : node;
    return svg(
      "g",
      {
        class: visits ? "node lit" : "node",
        role: "button",
        tabindex: 0,
        "aria-label": node,
        "aria-pressed": node === chosen,
        "data-key": node,
        click: () => choose(node),
        keydown,
      },
      svg("rect", { x: middle - ACROSS, y: y - DOWN, width: 2 * ACROSS, height: 2 * DOWN, rx: 8 }),
      svg(
        "text",
        {
          x: middle,
          y: y + 4,
          textLength: text.length > 15 && 2 * ACROSS - 8,
          lengthAdjust: "spacingAndGlyphs",
        },
        text,
      ),
    );
  });

  const arrows = ["lit", "unlit"].map((id) =>
    svg(
      "marker",
      {
        id,
        viewBox: "0 0 8 8",
        refX: 6.5,
        refY: 4,
        markerWidth: 7,
        markerHeight: 7,
        orient: "auto",
        markerUnits: "userSpaceOnUse",
      },
      svg("path", { d: "M0 0L8 4L0 8z" }),
    ),
  );
  edges.sort((a, b) => +a.classList.contains("lit") - +b.classList.contains("lit"));
  const viewBox = `0 0 ${WIDTH} ${ROW * (wiring.nodes.length - 1) + 24}`;
  return svg(
    "svg",
    { class: "wiring", viewBox, role: "group", "aria-label": "Cognition graph" },
    svg("defs", {}, arrows),
    edges,
    nodes,
  );
}
