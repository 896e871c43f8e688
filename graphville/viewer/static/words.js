// How times, addresses and interventions are put to the reader.

/** The town's times belong to no zone, so they are all read as UTC. @param {string} stamp */
export const moment = (stamp) => new Date(`${stamp.replace(" ", "T")}Z`);

/** @param {Town} town @param {number} step */
export const timeOf = (town, step) => new Date(+moment(town.start) + step * town.stride * 60_000);

/** @param {Town} town @param {string} stamp */
export const stepOf = (town, stamp) =>
  Math.ceil((+moment(stamp) - +moment(town.start)) / (town.stride * 60_000));

/** @param {Date} time */
export const clock = (time) => time.toISOString().slice(11, 16);

/** @param {Date} time */
export const hourOf = (time) => time.getUTCHours() + time.getUTCMinutes() / 60;

const WEEKDAY = new Intl.DateTimeFormat("en", { weekday: "short", timeZone: "UTC" });
const DAY = new Intl.DateTimeFormat("en", { dateStyle: "full", timeZone: "UTC" });

/** @param {Date} time */
export const weekday = (time) => WEEKDAY.format(time);

/** @param {Date} time */
export const day = (time) => DAY.format(time);

/** @param {Date} time */
export const when = (time) => `${weekday(time)} ${clock(time)}`;

/** @param {string} address */
export const levels = (address) => (address ? address.split(": ") : []);

/** @param {string} address */
export const lastLevel = (address) => levels(address).at(-1) ?? "";

/** @param {string} address */
export const whereabouts = (address) => levels(address).join(" › ") || "the street";

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Intervention} given */
export function intervention(given) {
  if (given.set) return `${whereabouts(given.set)} is now ${given.to}`;
  if (given.whisper) return `A whisper to ${given.whisper}: “${given.text}”`;
  if (given.forget) return `${given.forget} is made to forget “${given.text}”`;
  if (given.answer) return `The answer for ${given.answer} is “${given.text}”`;
  if (given.announce) return `It is announced: “${given.announce}”`;
  if (given.notice) return `A notice at ${whereabouts(given.in)}: “${given.notice}”`;
  if (given.add) return `${given.add.name} moves to town`;
  if (given.remove) return `${given.remove} leaves town`;
  if (given.visit) return `${given.visit} comes to visit ${whereabouts(given.to)}`;
  if (given.give) return `${given.give} is to give ${given.to} ${given.count ?? 1} ${given.item}`;
  if (given.control) return `${given.control} is taken under control`;
  if (given.release) return `${given.release} is let go`;
  if (given.move) return `${given.move} walks to ${whereabouts(given.to)}`;
  return `${given.speak ?? given.talk} says to ${given.to}: “${given.text}”`;
}
