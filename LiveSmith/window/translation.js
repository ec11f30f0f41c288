// Python writes English, for the model and for the record. This says it in the window's language as it is shown.

import { Patterns } from "./patterns.js";
import { language } from "./strings.js";

/** @import { Kind, Pattern } from "./patterns.js" */

const LONGEST = 2000;
const MOST_SENTENCES = 12;
const LONGEST_NAME = 8; // words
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
    // What follows may be the rest of a name, such as "Diff. Hi Freq", whose full stop was taken for the end.
    if (wording === undefined) said = said.replace(/(?<=[A-Za-z])。$/, ". ") + english;
    else said += wording + (english.endsWith("\n") ? "\n" : "");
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
  // A name with a full stop or a colon in it is the last resort, since such a hole could swallow another message.
  const tries = [
    ...[...new Set([parts.length, ...counts.toReversed()])].map((count) => ({ count, accepts: withinSentence })),
    ...counts.slice(0, 3).map((count) => ({ count, accepts: afterOpening })),
  ];
  for (const { count, accepts } of tries) {
    const wording = patterns.say(parts.slice(0, count).join("").trim(), inTurn, accepts);
    if (wording !== undefined) return [count, wording];
  }
  return [1, undefined];
}

/** @type {(fills: string[], pattern: Pattern) => boolean} */
const withinSentence = (fills, { pieces, holes }) =>
  fills.every((fill, index) => {
    const [before, isLast] = [pieces[index], index === fills.length - 1];
    if (before.endsWith('"')) return !fill.includes('"') || (isLast && /^"\.?$/.test(pieces[index + 1]));
    if (holes[index] === "sentence" && before) return true;
    return !AFTER_SENTENCE.test(fill) && (Boolean(before || holes[index]) || !fill.includes(": "));
  });

/** @type {(fills: string[], pattern: Pattern) => boolean} */
const afterOpening = ([first], { pieces }) =>
  pieces[0] !== "" || (first.split(" ").length <= LONGEST_NAME && !/\S+ \S+ \S+[.?!] /.test(first));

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
  const whole = phrases.say(text, inTurn, isOnePhrase);
  if (whole !== undefined) return whole;
  const parts = text.split(", ");
  if (parts.length === 1) return text;
  const said = parts.map(phrase);
  return said.map((part, index) => (index ? (part === parts[index] ? ", " : "，") : "") + part).join("");
}

/** @type {(fills: string[], pattern: Pattern) => boolean} */
const isOnePhrase = (fills, { pieces, holes }) =>
  fills.every((fill, index) => holes[index] === "phrase" || !fill.includes(", ")) &&
  (pieces[0] !== "" || holes[0] !== "phrase" || phrase(fills[0]) !== fills[0]);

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
