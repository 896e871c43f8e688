// Draws the town, whenever something has changed.

import { byId, sized } from "../dom.js";
import { hourOf } from "../words.js";
import { Backdrop } from "./backdrop.js";
import { Bubbles } from "./bubbles.js";
import { Camera } from "./camera.js";
import { drawCrowd, drawTraces, figureScale, poses, secondsOfWalking } from "./crowd.js";
import { lookOf } from "./figures.js";
import { Ground } from "./ground.js";
import { Labels } from "./labels.js";
import { drawLight } from "./light.js";
import { disc } from "./paint.js";

/** @import { Show } from "../show.js" */

const CLOSE_UP = 30;
const MILLISECONDS_TO_AIM = 400;
const BURNING = /fire|burn|flame|blaz|smok|火|烧/i;

export class Stage {
  #isStale = true;
  /** @type {import("./crowd.js").Pose[]} */
  inView = [];
  /** Who was drawn where in the last moments, latest first. A hand is slower than fast play.
   * @type {{at: number, poses: import("./crowd.js").Pose[]}[]} */
  lately = [];
  scale = 0;

  /** @param {Show} show */
  constructor(show) {
    this.show = show;
    this.canvas = byId("map", HTMLCanvasElement);
    this.ground = new Ground(show.town);
    this.homes = new Set(show.town.private);
    this.backdrop = new Backdrop(this.ground);
    this.bubbles = new Bubbles(byId("bubbles", HTMLElement), show);
    for (const { name } of show.town.residents) lookOf(name);

    const camera = new Camera(this.ground.box);
    this.camera = camera;
    camera.onMove = () => show.tell("motion");
    camera.onDrag = () => show.following && show.set({ following: false });
    const resize = () => camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    new ResizeObserver(resize).observe(this.canvas);
    resize();
    show.on(["frame", "controls", "resident", "topic", "motion"], () => {
      this.#isStale = true;
    });
    const closeUp = () => Math.max(camera.zoom, Math.min(CLOSE_UP, camera.width / 16));
    show.on("look", () => show.sight && camera.glide(...show.sight, closeUp()));
    let followed = "";
    show.on("controls", () => {
      const name = (show.following && show.resident) || "";
      if (name && name !== followed && camera.isFitted) {
        camera.glide(camera.x, camera.y, closeUp());
      }
      followed = name;
    });
  }

  start() {
    const { show, camera } = this;
    let before = performance.now();
    const turn = () => {
      requestAnimationFrame(turn);
      const seconds = Math.min(0.25, (performance.now() - before) / 1000);
      before = performance.now();
      const isMoving = show.playing && !show.isWaiting;
      if (show.playing) show.advance(seconds, [secondsOfWalking(show.frame), this.bubbles.seconds]);
      const followed = show.following && show.person;
      if (followed) {
        const [{ x, y }] = poses(show.frame, show.phase, this.ground).filter(
          ({ person }) => person === followed,
        );
        camera.glide(x, y - 1);
      }
      camera.ease(seconds);
      if (this.#isStale || isMoving) this.#draw();
    };
    turn();
  }

  #draw() {
    const { show, camera, ground } = this;
    const brush = sized(this.canvas, camera.width, camera.height);
    this.#isStale = !this.backdrop.draw(brush, camera);
    const [all, { left, top, right, bottom }] = [
      poses(show.frame, show.phase, ground),
      camera.seen,
    ];
    this.inView = all.filter(
      ({ x, y }) => x > left - 1 && x < right + 1 && y > top && y < bottom + 2,
    );
    this.scale = figureScale(camera, this.inView.length);
    const at = performance.now();
    const recent = this.lately.filter((drawn) => at - drawn.at < MILLISECONDS_TO_AIM);
    this.lately = [{ at, poses: this.inView }, ...(show.playing ? recent : [])];

    drawTraces(brush, camera, show, all, this.scale);
    drawCrowd(brush, camera, this.inView, this.scale);
    /** @type {Tile[]} */
    const lamps = this.inView
      .filter(({ person, isWalking }) => isWalking || !person.asleep)
      .map(({ x, y, isWalking }) => [x, y - (isWalking ? 0.3 : 0.8)]);
    const hour = hourOf(show.time(show.step + Math.min(1, show.phase)));
    drawLight(brush, camera, show.town, ground, hour, lamps);
    this.#drawTrouble(brush);

    const labels = new Labels(brush, camera);
    labels.states(show.frame, ground, true, this.inView);
    labels.places(ground, this.homes);
    labels.people(show, this.inView, this.scale);
    labels.states(show.frame, ground, false, this.inView);
    labels.rooms(ground);
    this.bubbles.draw(camera, this.inView, this.scale);
    this.canvas.dataset.step = String(show.step);
  }

  /** @param {Brush} brush */
  #drawTrouble(brush) {
    const size = Math.max(this.camera.zoom, 14);
    for (const [address, { alarming, state }] of Object.entries(this.show.frame.objects)) {
      const spot = alarming && this.ground.firstSpots.get(address);
      if (!spot) continue;
      const [x, y] = this.camera.toScreen(spot.x, spot.y);
      disc(brush, "#ff5a2a30", x, y - size * 0.3, size * 1.15);
      if (!BURNING.test(state)) continue;
      ["#e8492b", "#f9912c", "#ffdd66"].forEach((colour, layer) => {
        for (const tongue of [-1, 1, 0]) {
          const flicker = 1 + 0.16 * Math.sin(performance.now() / 90 + 2 * tongue + layer);
          const tall = size * (tongue ? 0.42 : 0.6) * (1 - 0.28 * layer) * flicker;
          disc(brush, colour, x + tongue * size * 0.3, y - tall - size * 0.1, tall * 0.5, tall);
        }
      });
    }
  }
}
