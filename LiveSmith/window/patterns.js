// Finds the pattern that an English text was made from, and says the text again in another language.

/**
 * @typedef {"sentence" | "heading" | "phrase"} Kind
 * @typedef {object} Pattern
 * @property {string[]} pieces the English around the holes
 * @property {string[]} holes what fills each: a `Kind` to say in turn, "number", or "" for text to leave alone
 * @property {string} wording
 */

const HOLE = /\{(\d+)(?: (\w+))?\}/g;
const WORD = /[A-Za-z]+/g;
const NUMBER = /^[-+]?\d[\d.,:|/-]*$/;

/** English patterns such as "Delete {0}" with their wordings. A lookup tries only those that share a word with the text. */
export class Patterns {
  /** @type {Map<string, string>} */
  #fixed = new Map();
  /** @type {Map<string, Pattern[]>} */
  #byWord = new Map();

  /** @param {Record<string, string>} entries */
  constructor(entries) {
    for (const [english, wording] of Object.entries(entries)) {
      const pieces = english.split(/\{\d+\}/);
      if (pieces.length === 1) this.#fixed.set(english, wording);
      else this.#add(pieces, wording);
    }
  }

  /**
   * @param {string[]} pieces
   * @param {string} wording
   */
  #add(pieces, wording) {
    const holes = pieces.slice(1).map(() => "");
    for (const [, number, kind] of wording.matchAll(HOLE)) holes[Number(number)] = kind ?? "";
    // A word that touches a hole would not be a word of the text.
    const whole = pieces.join("0").match(/(?<![A-Za-z\d])[A-Za-z]+(?![A-Za-z\d])/g) ?? [];
    const longest = whole.reduce((best, word) => (word.length > best.length ? word : best), "");
    this.#byWord.set(longest, [...(this.#byWord.get(longest) ?? []), { pieces, holes, wording }]);
  }

  /** @param {string} text */
  fixed(text) {
    return this.#fixed.get(text);
  }

  /**
   * @param {string} text
   * @param {(kind: Kind, text: string) => string} say
   * @param {(fills: string[], pattern: Pattern) => boolean} accepts
   */
  say(text, say, accepts = () => true) {
    if (this.#fixed.has(text)) return this.#fixed.get(text);
    const candidates = [...new Set(text.match(WORD))].flatMap((word) => this.#byWord.get(word) ?? []);
    for (const pattern of candidates.sort((one, other) => weight(other) - weight(one))) {
      const fills = fillsOf(text, pattern);
      if (!fills || !accepts(fills, pattern)) continue;
      return pattern.wording.replace(HOLE, (_, number, kind) =>
        kind && kind !== "number" ? say(kind, fills[number]) : fills[number],
      );
    }
  }
}

/** @type {(pattern: Pattern) => number} */
const weight = ({ pieces }) => pieces.join("").length;

/**
 * @param {string} text
 * @param {Pattern} pattern
 */
function fillsOf(text, { pieces, holes }) {
  const [first, last] = [pieces[0], pieces[holes.length]];
  if (!text.startsWith(first) || !text.endsWith(last)) return null;
  const fills = [];
  let at = first.length;
  for (const [index, piece] of pieces.slice(1).entries()) {
    const end = index === holes.length - 1 ? text.length - last.length : text.indexOf(piece, at);
    if (end < at) return null;
    fills.push(text.slice(at, end));
    at = end + piece.length;
  }
  return fills.every((fill, index) => holes[index] !== "number" || NUMBER.test(fill)) ? fills : null;
}
