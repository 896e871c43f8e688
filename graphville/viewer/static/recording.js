// A run that is packed inside the page. It has no embedder and no judge.

import { ENOUGH_WORDS, Lexicon } from "./matching.js";

const [HITS, NEAREST] = [20, 3];
const DECAY = 0.995;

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
  /** @type {Lexicon | undefined} */
  #lexicon;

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

  /** @param {string} name */
  #part(name) {
    if (!this.#unpacked.has(name)) this.#unpacked.set(name, this.#unpack(name));
    return this.#unpacked.get(name);
  }

  town = () => this.#part("town");
  society = () => this.#part("society");
  surveys = () => this.#part("surveys");
  origin = () => this.#part("origin");
  comparison = () => this.#part("comparison");
  cascades = () => this.#part("cascades");
  /** @type {Source["cascade"]} */
  cascade = (post) => this.#part(`cascade ${post}`);
  /** @type {Source["screens"]} */
  screens = (resident) => this.#part(`screens ${resident}`);
  /** @type {Source["story"]} */
  story = async (since) => from(since, await this.#part("story"));
  /** @type {Source["life"]} */
  life = async (resident, since) => from(since, await this.#part(`life ${resident}`));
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

  /** @param {string} query @param {{text: string}[]} memories */
  async #shares(query, memories) {
    this.#lexicon ??= new Lexicon(await this.#part("lexicon"));
    const texts = memories.map(({ text }) => text);
    return this.#lexicon.shares(query, texts);
  }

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
    const relevance = await this.#shares(query, held);
    const share = daily ? 1 : 0.1;
    const hits = held.map(({ id }, index) => ({
      id,
      score: share * (recency[index] + importance[index]) + 3 * relevance[index],
      recency: recency[index],
      importance: importance[index],
      relevance: relevance[index],
      matches: relevance[index] >= ENOUGH_WORDS,
    }));
    return {
      weights: { recency: share, importance: share, relevance: 3 },
      hits: hits.sort((a, b) => b.score - a.score).slice(0, HITS),
    };
  }

  /** A topic has the verdicts that were stored. For another belief, it traces the earliest memory
   * with all its words, unless either of them denies something, and leaves `held` open.
   * @type {Source["why"]} */
  async why(resident, step, belief) {
    const held = (await this.memories(resident, 0)).filter((memory) => memory.step <= step);
    const shares = await this.#shares(belief, held);
    const ranked = [...held.keys()].sort((a, b) => shares[b] - shares[a]);
    const nearest = [...new Set(ranked.map((row) => held[row].text))].slice(0, NEAREST);
    /** @type {Society} */
    const { topics } = await this.society();
    const topic = topics.find((each) => each.statement === belief.trim());
    if (topic && step < topic.judged_steps && !topic.missing.includes(resident)) {
      const { judged_by, knowers, departed } = topic;
      const own = [...knowers, ...departed].find((k) => k.name === resident && k.step <= step);
      const isLatest = step + 1 === topic.judged_steps && knowers.some((k) => k === own);
      const believes = isLatest && topic.believing ? topic.believing.includes(resident) : null;
      if (own) return { ...(await this.evidence(own.memory)), believes, judged_by };
      return { links: [], nearest, held: false, believes: null, judged_by };
    }
    const denial = new RegExp(await this.#part("denial"), "i");
    const isPlain = (/** @type {string} */ text) => !denial.test(text.replaceAll("\u2019", "'"));
    const first =
      isPlain(belief) && held.find(({ text }, row) => shares[row] === 1 && isPlain(text));
    const links = first ? (await this.evidence(first.id)).links : [];
    return { links, nearest, held: null, believes: null, judged_by: null };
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
      believes: null,
      judged_by: null,
    };
  }

  /** @type {Source["search"]} */
  async search(step, query) {
    /** @type {string[]} */
    const residents = await this.#part("residents");
    const streams = residents
      .toSorted()
      .map(async (resident) =>
        (await this.memories(resident, 0)).map((memory) => ({ resident, ...memory })),
      );
    const every = (await Promise.all(streams)).flat().filter((memory) => memory.step <= step);
    every.sort((a, b) => +(a.time > b.time) - +(a.time < b.time));
    /** @type {Map<string, Found>} */
    const found = new Map();
    for (const { id, kind, resident, time, text, source } of every) {
      const same = found.get(text) ?? { text, kind, time, holders: [] };
      if (!same.holders.some((holder) => holder.resident === resident)) {
        same.holders.push({ resident, memory: id, time, source });
      }
      found.set(text, same);
    }
    const all = [...found.values()];
    const shares = await this.#shares(query, all);
    const ranked = [...all.keys()]
      .filter((row) => shares[row] >= ENOUGH_WORDS)
      .sort((a, b) => shares[b] - shares[a]);
    return ranked.slice(0, HITS).map((row) => all[row]);
  }
}
