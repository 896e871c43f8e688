// Makes elements. Strings only ever become text nodes, so nothing that is said can be markup.

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/** @param {Child} child @returns {(Node | string)[]} */
const flat = (child) => (Array.isArray(child) ? child.flatMap(flat) : child ? [child] : []);

/**
 * A function listens for the event of its name; a name that starts with -- is a CSS variable.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...flat(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @template {Element} E @param {string} id @param {new () => E} type */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {HTMLCanvasElement} canvas */
export const brushOf = (canvas) => /** @type {Brush} */ (canvas.getContext("2d"));

/** Matches a canvas's pixels to the screen's, and returns a brush that works in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function sized(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const brush = brushOf(canvas);
  brush.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return brush;
}

/** @type {WeakMap<Element, Map<string, boolean>>} */
const toggled = new WeakMap();

/** What the pointer is pressing. If it were replaced before the release, no click would come.
 * @type {Element | null} */
let pressed = null;
/** @type {Map<HTMLElement, Child[]>} */
const postponed = new Map();

addEventListener("pointerdown", ({ target, button }) => {
  // A menu that opens may swallow the release.
  pressed = target instanceof Element && !button && !target.closest("select") ? target : null;
});
for (const release of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(release, () => {
    pressed = null;
    setTimeout(() => {
      for (const [parent, children] of [...postponed]) fill(parent, children);
    });
  });
}

/** Replaces children. What has a `data-key` keeps its focus, and stays as the user folded it.
 * @param {HTMLElement} parent @param {Child[]} children */
export function fill(parent, ...children) {
  postponed.delete(parent);
  if (parent !== pressed && parent.contains(pressed)) {
    postponed.set(parent, children);
    return;
  }
  const focused = parent.querySelector(":focus")?.getAttribute("data-key");
  const folds = toggled.get(parent) ?? new Map();
  toggled.set(parent, folds);
  parent.replaceChildren(...flat(children));
  for (const element of parent.querySelectorAll("[data-key]")) {
    const key = element.getAttribute("data-key");
    const fold = element.tagName === "SUMMARY" && element.parentElement;
    if (fold instanceof HTMLDetailsElement) {
      fold.open = folds.get(key) ?? fold.open;
      element.addEventListener("click", () => folds.set(key, !fold.open));
    }
    if (key === focused) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  }
}

let toastTimer = 0;

/** @param {unknown} message */
export function toast(message) {
  const element = byId("toast", HTMLElement);
  element.textContent = message instanceof Error ? message.message : String(message);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.setAttribute("hidden", ""), 7000);
}

/** Never runs twice at once: calls that come meanwhile become one more run afterwards.
 * @param {() => Promise<unknown>} work */
export function coalesced(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await work().catch(toast);
    }
    running = false;
  };
}
