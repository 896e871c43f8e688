// Where everyone is part of the way through a step, and how they are drawn there.

import { ARRIVED, knowersOf } from "../show.js";
import { drawFigure, lookOf } from "./figures.js";
import { disc } from "./paint.js";

/** @import { Show } from "../show.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Ground } from "./ground.js" */
/** @typedef {{person: Person, x: number, y: number, stride: number, facing: number, isWalking: boolean}} Pose */

// Where in its tile a figure's feet are. On an object it stands aside, so that both can be seen.
const FEET = { walking: [0.5, 0.85], aside: [0.95, 1.4], asleep: [0.5, 1.2] };
const TILES_A_SECOND = 11;

/** @param {Tile[]} path */
const lengthOf = (path) =>
  path.reduce(
    (sum, [x, y], i) => sum + (i && Math.abs(x - path[i - 1][0]) + Math.abs(y - path[i - 1][1])),
    0,
  );

/** Long walks are hurried, so that none holds the town up. @param {Person} person */
const secondsToWalk = ({ path }) =>
  path ? 5 * Math.tanh(lengthOf(path) / TILES_A_SECOND / 5) + 0.3 : 0;

/** @param {Frame} frame */
export const secondsOfWalking = (frame) =>
  frame.people.reduce((most, person) => Math.max(most, secondsToWalk(person)), 1.2);

/** @param {Person} person @param {number} elapsed Seconds. @param {Ground} ground @returns {Pose} */
function poseOf(person, elapsed, ground) {
  const path = person.path ?? [];
  const length = lengthOf(path);
  const walked = length * Math.min(1, elapsed / (secondsToWalk(person) || 1));
  let [[x, y], facing, left] = [person.tile, 0, walked];
  for (let i = 1; i < path.length && left >= 0; i++) {
    const [dx, dy] = [path[i][0] - path[i - 1][0], path[i][1] - path[i - 1][1]];
    const leg = Math.abs(dx) + Math.abs(dy);
    if (left < leg) {
      [x, y] = [path[i - 1][0] + (dx * left) / leg, path[i - 1][1] + (dy * left) / leg];
      facing = Math.sign(dx);
    }
    left -= leg;
  }
  // It eases out of the stance in which it began, and into the one in which it ends.
  const isNearerTheEnd = 2 * walked >= length;
  const isOnObject = ground.objects.has(ground.index(...(isNearerTheEnd ? person.tile : path[0])));
  const stance = person.asleep && isNearerTheEnd ? "asleep" : isOnObject ? "aside" : "walking";
  const share = Math.max(0, 1 - Math.min(walked, length - walked));
  const [dx, dy] = FEET.walking.map((at, axis) => at + (FEET[stance][axis] - at) * share);
  const isWalking = walked < length;
  const stride = isWalking ? Math.sin(elapsed * 16) : 0;
  return { person, x: x + dx, y: y + dy, stride, facing, isWalking };
}

/** From the back to the front. @param {Frame} frame @param {number} phase @param {Ground} ground */
export function poses(frame, phase, ground) {
  const elapsed = phase < ARRIVED ? phase * secondsOfWalking(frame) : Infinity;
  const all = frame.people.map((person) => poseOf(person, elapsed, ground));
  const named = new Map(all.map((pose) => [pose.person.name, pose]));
  for (const { between } of frame.conversations) {
    const [a, b] = between.map((name) => named.get(name));
    if (a && b && !a.isWalking && !b.isWalking) {
      a.facing = Math.sign(b.x - a.x);
      b.facing = -a.facing;
    }
  }
  return all.sort((a, b) => a.y - b.y);
}

/** Pixels a tile for figures, who are drawn larger than life from afar. 0 is for mere dots.
 * @param {Camera} camera @param {number} inView */
export const figureScale = (camera, inView) =>
  inView > 150 && camera.zoom < 9
    ? 0
    : Math.max(camera.zoom, Math.min(inView > 60 ? 11 : 16, 6 + camera.zoom * 1.5));

/** @param {Brush} brush @param {Camera} camera @param {Pose[]} inView @param {number} scale */
export function drawCrowd(brush, camera, inView, scale) {
  for (const { person, x, y, stride, facing, isWalking } of inView) {
    const [left, top] = camera.toScreen(x, y);
    if (!scale) {
      const radius = Math.max(2.6, camera.zoom * 0.6);
      disc(brush, lookOf(person.name).shirt, left, top - camera.zoom / 2, radius);
      continue;
    }
    brush.save();
    brush.translate(left, top);
    brush.scale(scale / 16, scale / 16);
    const [asleep, isVisitor] = [person.asleep && !isWalking, person.standing === "visitor"];
    drawFigure(brush, person.name, { stride, facing, asleep, isVisitor });
    brush.restore();
  }
}

/** The picked resident's ring and path, and who has told whom of the traced topic.
 * @param {Brush} brush @param {Camera} camera @param {Show} show @param {Pose[]} all
 * @param {number} scale */
export function drawTraces(brush, camera, show, all, scale) {
  const at = new Map(all.map(({ person, x, y }) => [person.name, camera.toScreen(x, y)]));
  const size = Math.max(scale, 6);
  brush.lineCap = brush.lineJoin = "round";
  for (const { name, step, source } of show.topic ? knowersOf(show.topic) : []) {
    const [to, from] = [at.get(name), at.get(source ?? "")];
    if (!to || step > show.step) continue;
    disc(brush, "#ffc933cc", to[0], to[1] - size * 0.6, size * 0.95);
    if (!from || (all.length > 60 && show.step - step > 3)) continue;
    brush.strokeStyle = step === show.step ? "#e2571e" : "#d9720fd0";
    brush.lineWidth = step === show.step ? 3.5 : 2;
    brush.beginPath();
    brush.moveTo(...from);
    const bend = [(to[1] - from[1]) / 5, (from[0] - to[0]) / 5];
    brush.quadraticCurveTo((from[0] + to[0]) / 2 + bend[0], (from[1] + to[1]) / 2 + bend[1], ...to);
    brush.stroke();
  }
  const [picked, feet] = [show.person, at.get(show.resident ?? "")];
  if (!picked || !feet) return;
  brush.strokeStyle = lookOf(picked.name).shirt;
  brush.lineWidth = Math.max(2, camera.zoom / 8);
  brush.setLineDash([0.1, 2.4 * brush.lineWidth]);
  brush.beginPath();
  for (const [x, y] of picked.path ?? []) brush.lineTo(...camera.toScreen(x + 0.5, y + 0.7));
  brush.stroke();
  brush.setLineDash([]);
  disc(brush, "#ffffffb0", ...feet, size * 0.62, size * 0.32);
  brush.lineWidth = 2;
  brush.stroke();
}
