// Python writes English, for the model and for the record. This says it in the window's language as it is shown.

import { Patterns } from "./patterns.js";
import { language } from "./strings.js";

/** @import { Kind, Pattern } from "./patterns.js" */

const LONGEST = 2000;
const MOST_SENTENCES = 6;
const AFTER_SENTENCE = /(?<=[.?!]["”)]? )(?! )|(?<=\n)/;

/** @param {string} name */
async function load(name) {
  if (language === "en") return null;
  const response = await fetch(new URL(`words/zh/python/${name}.json`, import.meta.url));
  return new Patterns(await response.json());
}

const [sentences, headings, phrases] = await Promise.all(["sentences", "headings", "phrases"].map(load));

/** @type {(kind: Kind, text: string) => string} */
const inTurn = (kind, text) => ({ sentence, heading, phrase })[kind](text);

/**
 * A refusal, notice or warning, of any number of sentences. Those that have no entry stay as they are.
 * @param {string} text
 */
export function sentence(text) {
  if (!sentences || !text || text.length > LONGEST) return text;
  const parts = text.split(AFTER_SENTENCE);
  let said = "";
  while (parts.length) {
    const [count, wording] = opening(parts, sentences);
    const english = parts.splice(0, count).join("");
    said += wording === undefined ? english : wording + (english.endsWith("\n") ? "\n" : "");
  }
  return said;
}

/**
 * How many of the first parts make one message, and its wording.
 * @param {string[]} parts
 * @param {Patterns} patterns
 * @returns {[number, string | undefined]}
 */
function opening(parts, patterns) {
  const counts = parts.slice(0, MOST_SENTENCES).map((_, index) => index + 1);
  // A name with a full stop in it is the last resort, since such a hole could swallow a whole other message.
  const tries = [
    ...[...new Set([parts.length, ...counts.toReversed()])].map((count) => ({ count, accepts: withinSentence })),
    ...counts.slice(1, 3).map((count) => ({ count, accepts: afterOpening })),
  ];
  for (const { count, accepts } of tries) {
    const wording = patterns.say(parts.slice(0, count).join("").trim(), inTurn, accepts);
    if (wording !== undefined) return [count, wording];
  }
  return [1, undefined];
}

/** @type {(fills: string[], pattern: Pattern) => boolean} */
const withinSentence = (fills, { pieces, holes }) =>
  fills.every(
    (fill, index) =>
      !AFTER_SENTENCE.test(fill) ||
      pieces[index].endsWith('"') ||
      (holes[index] === "sentence" && pieces[index] !== ""),
  );

/** @type {(fills: string[], pattern: Pattern) => boolean} */
const afterOpening = ([first], { pieces }) => pieces[0] !== "" || !/\S+ \S+ \S+[.?!] /.test(first);

/**
 * A step of a plan, the title of an activity, or a status.
 * @param {string} text
 */
export function heading(text) {
  return (text && headings?.say(text, inTurn)) || text;
}

/**
 * A value or a count, or a list of them.
 * @param {string} text
 * @returns {string}
 */
export function phrase(text) {
  if (!phrases || !text) return text;
  /** @type {(fills: string[], pattern: Pattern) => boolean} */
  const opensWithOurs = ([first], { pieces, holes }) =>
    pieces[0] !== "" || holes[0] !== "phrase" || (!/[,;] /.test(first) && phrase(first) !== first);
  const whole = phrases.say(text, inTurn, opensWithOurs);
  if (whole !== undefined) return whole;
  const parts = text.split(/(?<=[,;] )/);
  if (parts.length === 1) return text;
  const said = parts.map((part) => {
    const english = part.replace(/[,;] $/, "");
    return phrase(english) === english ? part : phrase(english) + (english === part ? "" : "，");
  });
  return said.join("");
}

/**
 * A label that has no holes. Where the text may as well be a model's or a name, nothing else is safe.
 * @param {string} text
 */
export function label(text) {
  return headings?.fixed(text) ?? text;
}

/**
 * Whether an activity is a call to a server's tool, whose title and errors are the server's own words.
 * @param {string} title
 */
export const isOutside = (title) => title.includes(": ") && !title.startsWith("Web search: ");

/** @param {string} title */
export const activity = (title) => (isOutside(title) ? title : heading(title));
