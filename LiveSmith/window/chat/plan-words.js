// A plan's texts in the window's language. Only what Python wrote is translated, never a name or the model's words.

import { language } from "../strings.js";
import { heading, label, phrase, sentence } from "../translation.js";

/** @import { Change, Item, Plan } from "../types.js" */

/** Steps whose values are names. */
const NAMING = / (name|input|output|sample)$|^(Locator at|New locator|Name|Replace the instrument) /;
/** Titles that Python makes around a name. */
const OWN_TITLE = /^Add .* to Live$|^Record it and send it to \S+$/;

/** @param {Plan} plan */
export function planTitle({ title, steps }) {
  const first = steps.flatMap((step) => step.changes)[0]?.text;
  return title === first || title === `${first} and more` || OWN_TITLE.test(title) ? heading(title) : label(title);
}

/**
 * The row of locators is the one that has no track's colour.
 * @param {NonNullable<Change["timeline"]>["rows"][number]} row
 */
const wordedRow = (row) => (row.name === "Locators" && !row.color ? { ...row, name: label(row.name) } : row);

/**
 * @param {Change} change
 * @returns {Change}
 */
export function worded(change) {
  const { text, before, after, warning, result, timeline } = change;
  const value = NAMING.test(text) ? String : phrase;
  const failed = result?.state === "failed" || result?.state === "remains";
  return {
    ...change,
    text: heading(text),
    before: before && value(before),
    after: after && value(after),
    warning: sentence(warning),
    timeline: timeline && { ...timeline, rows: timeline.rows.map(wordedRow) },
    result: result && { ...result, text: (failed ? sentence : value)(result.text ?? "") },
  };
}

/**
 * A reply that closes a plan ends with a list, written by Python, of what Live then held.
 * @param {Element} reply
 * @param {string} id
 * @param {Item[]} items
 */
export function wordReadBack(reply, id, items) {
  if (language === "en") return;
  const place = items.findLastIndex((item) => item.id === id);
  const plan = items.findLast((item, index) => index < place && (item.kind === "plan" || item.kind === "user"));
  if (plan?.kind !== "plan") return;
  const changes = plan.steps.flatMap((step) => step.changes);
  for (const line of reply.querySelectorAll(":scope > :last-child li")) {
    const english = line.textContent?.trim() ?? "";
    const said = readBack(english, changes);
    if (said !== english) line.textContent = said;
  }
}

/**
 * @param {string} line
 * @param {Change[]} changes
 */
function readBack(line, changes) {
  if (/^\d+ changes? read back from Live/.test(line)) return sentence(line);
  const change = changes.find(({ text }) => line === text || line.startsWith(`${text}: `));
  if (!change) return line;
  const rest = line.slice(change.text.length + 2);
  const value = NAMING.test(change.text) && !rest.startsWith("nothing changed") ? String : phrase;
  const facts = rest === change.warning ? sentence(rest) : rest.split(" → ").map(value).join(" → ");
  return [heading(change.text), facts].filter(Boolean).join("：");
}
