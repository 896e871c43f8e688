// What is being shown: the step, how far it has played, and whom the user has picked.

import { toast } from "./dom.js";
import { timeOf } from "./words.js";

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64];
// A step plays in two phases: walking, from 0 to 1, and talking, from 1 to 2.
export const ARRIVED = 1;
const OVER = 2;
const FRAMES_KEPT = 120;
// It is night while at most this share of the town is awake, and nothing happens.
const NIGHT_OWLS = 0.1;

/** @typedef {Pick<Spread, "name" | "knowers" | "departed">} Traced */
/** @typedef {"frame" | "controls" | "resident" | "status" | "story" | "topic" | "motion" | "look" | "page"} Change */

export class Show {
  #changes = new EventTarget();
  /** @type {Map<number, Promise<Frame>>} */
  #frames = new Map();
  /** @type {Promise<void> | null} */
  #loading = null;
  #wantedPhase = ARRIVED;
  #storyReads = 0;
  /** How many steps the story had when it was last read. */
  #told = 0;
  phase = ARRIVED;
  playing = false;
  speed = 1;
  skipsNights = true;
  following = false;
  /** @type {string | null} */
  resident = null;
  /** The topic whose spread is drawn on the map. @type {Traced | null} */
  topic = null;
  /** @type {Moment[]} */
  story = [];
  /** Set if the run is a fork. @type {Origin | null} */
  origin = null;
  /** The tile that the map was last asked to go to. @type {Tile | null} */
  sight = null;
  /** What the panels have open, such as a search, for the page's address. @type {Map<string, string>} */
  opened = new Map();
  isConnected = true;
  /** While the server answers a chat it has the run open, which is not the run being live. */
  isTalking = false;

  /** @param {Source} source @param {Town} town @param {Status} status
   * @param {TimelineEntry[]} marks @param {Frame} frame */
  constructor(source, town, status, marks, frame) {
    this.source = source;
    this.town = town;
    this.status = status;
    this.marks = marks;
    this.frame = frame;
    /** The step last asked for, which `frame` soon follows. */
    this.wanted = frame.step;
    this.shortNames = new Map(town.residents.map(({ name, short }) => [name, short]));
  }

  /** @param {Change | Change[]} changes @param {() => unknown} listener */
  on(changes, listener) {
    for (const change of [changes].flat()) this.#changes.addEventListener(change, () => listener());
  }

  /** @param {Change} change */
  tell(change) {
    this.#changes.dispatchEvent(new Event(change));
  }

  get step() {
    return this.frame.step;
  }

  get last() {
    return Math.max(0, this.marks.length - 1);
  }

  get person() {
    return this.frame.people.find(({ name }) => name === this.resident);
  }

  /** At the live edge, it plays on as soon as there is another step. */
  get isWaiting() {
    return this.playing && this.step === this.last && this.phase >= OVER;
  }

  /** @param {number} step */
  time(step = this.step) {
    return timeOf(this.town, step);
  }

  /** @param {string} name */
  short(name) {
    return this.shortNames.get(name) ?? name;
  }

  /** @param {Partial<Pick<Show, "playing" | "speed" | "skipsNights" | "following">>} controls */
  set(controls) {
    Object.assign(this, controls);
    this.tell("controls");
  }

  /** @param {string | null} resident */
  pick(resident, following = this.following) {
    this.resident = resident;
    this.set({ following: following && resident !== null });
    this.tell("resident");
  }

  /** @param {Record<string, string | null>} values */
  note(values) {
    for (const [key, value] of Object.entries(values)) {
      if (value) this.opened.set(key, value);
      else this.opened.delete(key);
    }
    this.tell("page");
  }

  /** @param {Traced | null} topic */
  trace(topic) {
    this.topic = topic;
    this.tell("topic");
  }

  /** Has the map go to an address or else to a person. @param {string | null} address */
  lookAt(address, name = "") {
    const [area] = (address && this.town.areas[address]) || [];
    const person = this.frame.people.find((each) => each.name === name);
    this.sight = area ? middleOf(area) : (person?.tile ?? null);
    this.tell("look");
  }

  /** @param {number} step */
  frameAt(step) {
    const frame = this.#frames.get(step) ?? this.source.frame(step);
    this.#frames.delete(step);
    if (this.marks.length) this.#frames.set(step, frame);
    frame.catch(() => this.#frames.delete(step));
    if (this.#frames.size > FRAMES_KEPT) this.#frames.delete([...this.#frames.keys()][0]);
    return frame;
  }

  /** Loads one frame at a time, so that a scrub never queues up those it passed over.
   * @param {number} step */
  seek(step, phase = ARRIVED) {
    this.wanted = Math.max(0, Math.min(this.last, step));
    this.#wantedPhase = phase;
    this.#loading ??= this.#load();
    return this.#loading;
  }

  async #load() {
    try {
      do {
        this.frame = await this.frameAt(this.wanted);
        this.phase = this.#wantedPhase;
        this.tell("frame");
      } while (this.step !== this.wanted);
      if (this.playing && this.step < this.last) this.frameAt(this.#next());
    } catch (error) {
      toast(error);
      this.set({ playing: false });
    }
    this.#loading = null;
  }

  togglePlaying() {
    const isOver = this.step === this.last && this.phase >= OVER && !this.status.live;
    if (!this.playing && isOver) this.seek(0, 0);
    this.set({ playing: !this.playing });
  }

  /** To the next step with a conversation, a reflection or a moment of the story.
   * @param {number} way */
  seekMark(way) {
    const told = new Set(this.story.map(({ step }) => step));
    let step = this.wanted + way;
    while (this.marks[step] && !isEventful(this.marks[step]) && !told.has(step)) step += way;
    if (this.marks[step]) this.seek(step);
  }

  /** @param {number} seconds @param {number[]} lengths The seconds that each phase takes at 1×. */
  advance(seconds, lengths) {
    if (!this.playing || this.#loading) return;
    let left = seconds * this.speed;
    while (left > 0 && this.phase < OVER) {
      const part = Math.floor(this.phase);
      const needed = (part + 1 - this.phase) * lengths[part];
      this.phase = left >= needed ? part + 1 : this.phase + left / lengths[part];
      left -= needed;
    }
    if (this.phase < OVER) return;
    if (this.step < this.last) this.seek(this.#next(), 0);
    else if (!this.status.live && this.marks.length) this.set({ playing: false });
  }

  /** A chat adds to the story and leaves the status as it was, so it says `isStoryStale`. */
  async refresh(isStoryStale = false) {
    const wasTalking = this.isTalking;
    const status = await this.source.status();
    status.live &&= !wasTalking && !this.isTalking;
    const hadNone = !this.marks.length;
    if (status.steps > this.marks.length) {
      const since = this.marks.length;
      this.marks = this.marks.slice(0, since).concat(await this.source.timeline(since));
    }
    if (hadNone && this.marks.length) await this.seek(0, 0);
    if (JSON.stringify(status) === JSON.stringify(this.status) && !isStoryStale) return;
    this.status = status;
    this.tell("status");
    await this.readStory();
  }

  async readStory() {
    const [since, steps, read] = [this.#told, this.status.steps, ++this.#storyReads];
    const newer = await this.source.story(since);
    if (read !== this.#storyReads) return;
    this.story = [...this.story.filter(({ step }) => step < since), ...newer];
    this.#told = steps;
    this.tell("story");
  }

  #next() {
    let step = this.step + 1;
    while (this.skipsNights && step < this.last && isNight(this.marks[step])) step += 1;
    return step;
  }
}

/** With those who left town later. @param {Traced} topic */
export const knowersOf = ({ knowers, departed }) =>
  [...knowers, ...departed].sort((a, b) => a.step - b.step);

/** @param {Rectangle} area @returns {Tile} */
const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** @param {TimelineEntry} mark */
export const isEventful = (mark) => mark.conversations + mark.reflections + mark.interventions > 0;

/** @param {TimelineEntry} mark */
const isNight = (mark) => mark.awake <= NIGHT_OWLS * mark.present && !isEventful(mark);
