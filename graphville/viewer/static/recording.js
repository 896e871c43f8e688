// A run that is packed inside the page. It has no embedder, so relevance goes by shared words.

import { moment, timeOf } from "./words.js";

const HITS = 20;
const DECAY = 0.995;
// The share of a belief's words that a memory must have to count as holding it, or to be found.
const BACKING = 0.6;
const NOT_MEMORIES = ["utterance", "message", "deal"];
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/** Scores texts from 0 to 1 by the query's words that they have. Rare words count for more.
 * @param {string} query @param {string[]} texts */
function relevances(query, texts) {
  const folded = texts.map((text) => text.toLowerCase());
  const scores = texts.map(() => 0);
  let most = 0;
  for (const { segment, isWordLike } of WORDS.segment(query.toLowerCase())) {
    if (!isWordLike) continue;
    const holders = folded.flatMap((text, index) => (text.includes(segment) ? [index] : []));
    const rarity = Math.log(1 + texts.length / Math.max(1, holders.length));
    for (const index of holders) scores[index] += rarity;
    most += rarity;
  }
  return scores.map((score) => score / (most || 1));
}

/** @param {number[]} values */
function scaled(values) {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const spread = values.reduce((a, b) => Math.max(a, b), -Infinity) - low;
  return values.map((value) => (spread > 0 ? (value - low) / spread : 0.5));
}

/** @template {{step: number}} T @param {number} since @param {T[]} all */
const from = (since, all) => all.filter(({ step }) => !since || step >= since);

/** @implements {Source} */
export class Recording {
  #unpacked = new Map();

  /** @param {Record<string, string>} parts Each is JSON, gzipped, in base 64. */
  constructor(parts) {
    this.parts = parts;
    this.isBundled = "bundled" in parts;
  }

  /** @param {string} name */
  #unpack(name) {
    const bytes = Uint8Array.from(atob(this.parts[name]), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  /** @param {string} name @param {unknown} [otherwise] For a recording that is older than the part. */
  #part(name, otherwise) {
    if (!(name in this.parts)) return Promise.resolve(otherwise);
    if (!this.#unpacked.has(name)) this.#unpacked.set(name, this.#unpack(name));
    return this.#unpacked.get(name);
  }

  town = () => this.#part("town");
  society = () => this.#part("society");
  surveys = () => this.#part("surveys", []);
  origin = () => this.#part("origin", null);
  comparison = () => this.#part("comparison", null);
  /** @type {Source["story"]} */
  story = async (since) => from(since, await this.#part("story", []));
  /** @type {Source["life"]} */
  life = async (resident, since) => from(since, await this.#part(`life ${resident}`, []));
  /** @type {Source["timeline"]} */
  timeline = async (since) => (await this.#part("timeline")).slice(since);
  /** @type {Source["frame"]} */
  frame = (step) => this.#unpack(`frame ${step}`);
  /** @type {Source["profile"]} */
  profile = (resident) => this.#part(`profile ${resident}`);
  /** @type {(resident: string) => Promise<Thought[]>} */
  #thoughts = (resident) => this.#part(`thoughts ${resident}`);
  /** @type {() => Promise<Evidence[]>} */
  #links = () => this.#part("evidence");

  async status() {
    const steps = (await this.timeline(0)).length;
    const still = { live: false, can_stop: false, problem: null, waiting: [], puppets: {} };
    return { steps, planned: steps, revision: "", ...still };
  }

  /** @type {Source["memories"]} */
  async memories(resident, since) {
    return from(since, await this.#part(`memories ${resident}`));
  }

  /** @type {Source["thought"]} */
  async thought(resident, step) {
    return (await this.#thoughts(resident)).findLast((thought) => thought.step <= step) ?? null;
  }

  /** @type {Source["recall"]} */
  async recall(resident, step, query, daily) {
    const held = (await this.memories(resident, 0)).filter((memory) => memory.step <= step);
    const accessed = new Map();
    for (const thought of await this.#thoughts(resident)) {
      if (thought.step > step) break;
      for (const id of thought.passes.flat().flatMap((v) => v.read)) accessed.set(id, thought.step);
    }
    const hours = (await this.town()).stride / 60;
    const recency = scaled(
      held.map((m) => DECAY ** ((step - (accessed.get(m.id) ?? m.step)) * hours)),
    );
    const importance = scaled(held.map((memory) => memory.importance));
    const relevance = relevances(
      query,
      held.map((memory) => memory.text),
    );
    const share = daily ? 1 : 0.1;
    const hits = held.map(({ id }, index) => ({
      id,
      score: share * (recency[index] + importance[index]) + 3 * relevance[index],
      recency: recency[index],
      importance: importance[index],
      relevance: relevance[index],
      matches: relevance[index] >= BACKING,
    }));
    return {
      weights: { recency: share, importance: share, relevance: 3 },
      hits: hits.sort((a, b) => b.score - a.score).slice(0, HITS),
    };
  }

  /** @type {Source["why"]} */
  async why(resident, step, belief) {
    const held = (await this.memories(resident, 0)).filter((memory) => memory.step <= step);
    const scores = relevances(
      belief,
      held.map((memory) => memory.text),
    );
    const ranked = [...held.keys()].sort((a, b) => scores[b] - scores[a]);
    if (scores[ranked[0]] >= BACKING) return this.evidence(held[ranked[0]].id);
    return {
      links: [],
      nearest: ranked.slice(0, 3).map((index) => held[index].text),
      held: null,
      judged_by: null,
    };
  }

  /** @type {Source["evidence"]} */
  async evidence(memory) {
    const links = new Map((await this.#links()).map((link) => [link.id, link]));
    const reached = new Set([memory]);
    for (const id of reached) for (const cited of links.get(id)?.evidence ?? []) reached.add(cited);
    return {
      links: [...reached].flatMap((id) => links.get(id) ?? []),
      nearest: [],
      held: true,
      judged_by: null,
    };
  }

  /** @type {Source["search"]} */
  async search(step, query) {
    const now = timeOf(await this.town(), step);
    /** @type {Map<string, Found>} */
    const found = new Map();
    for (const { id, kind, resident, time, text } of await this.#links()) {
      if (!resident || NOT_MEMORIES.includes(kind) || moment(time) > now) continue;
      const same = found.get(text) ?? { text, kind, time, holders: [] };
      if (!same.holders.some((holder) => holder.resident === resident)) {
        same.holders.push({ resident, memory: id, time, source: "" });
      }
      found.set(text, same);
    }
    const all = [...found.values()];
    const scores = relevances(query, [...found.keys()]);
    const ranked = [...all.keys()]
      .filter((i) => scores[i] >= BACKING)
      .sort((a, b) => scores[b] - scores[a]);
    return ranked.slice(0, HITS).map((index) => all[index]);
  }
}
