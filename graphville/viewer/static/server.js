// A run that `graphville view` serves.

// A server that is silent for this long counts as stopped.
const MILLISECONDS_FOR_STATUS = 30_000;
const GONE = "The viewer's server is gone. Start it again with `graphville view`.";

/** @implements {Source} */
export class Server {
  #given = new URLSearchParams(location.search).get("token");

  /** The token leaves the address at once, so that a copied link does not carry it. */
  constructor() {
    try {
      if (this.#given) localStorage.setItem("token", this.#given);
      this.#given = null;
    } catch {
      // With storage turned off, only this page has the token.
    }
  }

  /** A server that is started again has a new one, which the page that it opens stores. */
  get token() {
    try {
      return this.#given ?? localStorage.getItem("token");
    } catch {
      return null;
    }
  }

  /** @param {string} route @param {Record<string, string | number | boolean>} query */
  get(route, query = {}) {
    const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
    return this.#ask(`${route}?${new URLSearchParams(pairs)}`, {});
  }

  /** @param {string} route @param {object} body */
  post(route, body = {}) {
    return this.#ask(route, { method: "POST", body: JSON.stringify(body) });
  }

  /** `replied` has the reply before the resident has thought the talk over.
   * @param {object} line @param {(reply: string) => void} replied */
  async talk(line, replied) {
    const body = JSON.stringify({ ...line, stream: true });
    const response = await this.#send("talk", { method: "POST", body });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      const events = (unread + chunk.value).split("\n\n");
      unread = events.pop() ?? "";
      for (const [name, data] of events.map((event) => event.split("\ndata: "))) {
        if (name === "event: reply") replied(JSON.parse(data).reply);
        if (name === "event: error") throw new Error(JSON.parse(data).detail);
      }
    }
  }

  /** @param {string} route @param {RequestInit} options */
  async #ask(route, options) {
    return (await this.#send(route, options)).json();
  }

  /** @param {string} route @param {RequestInit} options */
  async #send(route, options) {
    const headers = { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" };
    const response = await fetch(`api/v1/${route}`, { ...options, headers }).catch(() => {
      throw new Error(GONE);
    });
    if (response.ok) return response;
    const { detail, fields } = await response.json().catch(() => ({}));
    throw Object.assign(new Error(detail ?? "The server failed. Its terminal says why."), {
      fields,
      isLocked: response.status === 401,
    });
  }

  town = () => this.get("town");
  status = () => this.#ask("status", { signal: AbortSignal.timeout(MILLISECONDS_FOR_STATUS) });
  surveys = () => this.get("surveys");
  origin = () => this.get("origin");
  comparison = () => this.get("comparison");
  /** @type {() => Promise<Fork[]>} */
  forks = () => this.get("forks");
  society = () => this.get("society");
  cascades = () => this.get("cascades");
  /** @type {Source["cascade"]} */
  cascade = (post) => this.get("cascade", { post });
  /** @type {Source["screens"]} */
  screens = (resident) => this.get("screens", { resident });
  /** @type {Source["timeline"]} */
  timeline = (since) => this.get("timeline", { since });
  /** @type {Source["story"]} */
  story = (since) => this.get("story", { since });
  /** @type {Source["life"]} */
  life = (resident, since) => this.get("life", { resident, since });
  /** @type {Source["frame"]} */
  frame = (step) => this.get("frame", { step });
  /** @type {Source["profile"]} */
  profile = (resident) => this.get("profile", { resident });
  /** @type {Source["memories"]} */
  memories = (resident, since) => this.get("memories", { resident, since });
  /** @type {Source["thought"]} */
  thought = (resident, step) => this.get("thought", { resident, step });
  /** @type {Source["recall"]} */
  recall = (resident, step, query, daily) => this.get("recall", { resident, step, query, daily });
  /** @type {Source["why"]} */
  why = (resident, step, belief) => this.get("why", { resident, step, belief });
  /** @type {Source["evidence"]} */
  evidence = (memory) => this.get("evidence", { memory });
  /** @type {Source["search"]} */
  search = (step, query) => this.get("search", { step, query });
  /** @type {Source["search"]} */
  near = (step, query) => this.get("search", { step, query, meaning: true });
}
