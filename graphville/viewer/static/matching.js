// Finds words in a recording as `matching.py` does in a run. The recording brings the stems.

// The share of a query's words that a text must have. Rare words count for more.
export const ENOUGH_WORDS = 0.6;
const HAN = /[\u3400-\u9fff]/;
const LONGEST_CHINESE_WORD = 8;

export class Lexicon {
  /** @param {Record<string, string[]>} stems */
  constructor(stems) {
    this.stems = new Map(Object.entries(stems));
  }

  /** A word that the run does not have stands for itself, and matches nothing.
   * @param {string} text */
  termsOf(text) {
    const plain = text.normalize("NFKD").replace(/\p{Mn}/gu, "");
    const runs = plain.match(/[\u3400-\u9fff]+|(?:(?![\u3400-\u9fff])[\p{L}\p{N}])+/gu) ?? [];
    const words = runs.flatMap((run) => (HAN.test(run) ? this.#cut(run) : run));
    const known = words.map((word) => (this.stems.has(word) ? word : word.toLowerCase()));
    return new Set(known.flatMap((word) => this.stems.get(word) ?? word));
  }

  /** Cuts Chinese at the longest words that are known. What lies between them is one word.
   * @param {string} run */
  #cut(run) {
    const words = [""];
    for (let at = 0; at < run.length; ) {
      let word = run.slice(at, at + LONGEST_CHINESE_WORD);
      while (word && !this.stems.has(word)) word = word.slice(0, -1);
      if (word) words.push(word, "");
      else words[words.length - 1] += run[at];
      at += word.length || 1;
    }
    return words.filter(Boolean);
  }

  /** For each text, from 0 to 1. @param {string} query @param {string[]} texts */
  shares(query, texts) {
    const held = texts.map((text) => this.termsOf(text));
    const scores = texts.map(() => 0);
    let whole = 0;
    for (const term of this.termsOf(query)) {
      const holders = [...texts.keys()].filter((row) =>
        HAN.test(term) ? texts[row].includes(term) : held[row].has(term),
      );
      const rarity = Math.log(1 + texts.length / Math.max(1, holders.length));
      for (const row of holders) scores[row] += rarity;
      whole += rarity;
    }
    return scores.map((score) => +(score / (whole || 1)).toFixed(6));
  }
}
