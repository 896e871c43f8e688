// How times and addresses are put to the reader.

/** The town's times belong to no zone, so they are all read as UTC. @param {string} stamp */
export const moment = (stamp) => new Date(`${stamp.replace(" ", "T")}Z`);

/** @param {Date} time */
export const stampOf = (time) => time.toISOString().slice(0, 16).replace("T", " ");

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

/** An address as the page prints it, in the form that the API takes. @param {string} typed */
export const addressIn = (typed) => typed.replace(/\s*›\s*/g, ": ");
