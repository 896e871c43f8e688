// A run that `graphville view` serves.

/** @implements {Source} */
export class Server {
  /** The token leaves the address at once, so that a copied link does not carry it. */
  constructor() {
    const given = new URLSearchParams(location.search).get("token");
    try {
      if (given) localStorage.setItem("token", given);
      this.token = given ?? localStorage.getItem("token");
    } catch {
      this.token = given;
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

  /** @param {string} route @param {RequestInit} options */
  async #ask(route, options) {
    const headers = { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" };
    const response = await fetch(`api/v1/${route}`, { ...options, headers }).catch(() => {
      throw new Error("The viewer's server is gone. Start it again with `graphville view`.");
    });
    if (response.ok) return response.json();
    const refusal = await response.json().catch(() => ({}));
    throw new Error(refusal.detail ?? "The server failed. Its terminal says why.");
  }

  town = () => this.get("town");
  status = () => this.get("status");
  society = () => this.get("society");
  /** @type {Source["timeline"]} */
  timeline = (since) => this.get("timeline", { since });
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
}
