// The question before a model spends money or uploads audio. It shows all that will be sent.

import { Attempt } from "../controls.js";
import { h } from "../dom.js";
import { clock } from "../format.js";
import { icon } from "../icons.js";
import { commandHere } from "../live.js";
import { words } from "../strings.js";

/**
 * @typedef {{service: string, order: Record<string, unknown>, sound: string, seconds: number,
 *   songs: number, doubt: boolean}} Question
 */

const say = words.services.consent;

/** @type {(table: Record<string, string>, key: unknown) => string} */
const named = (table, key) => (Object.hasOwn(table, String(key)) ? table[String(key)] : String(key));

/** @type {(name: string, value: unknown) => string} */
function written(name, value) {
  if (Array.isArray(value)) return value.map((stem) => named(say.stems, stem)).join(say.and);
  if (name === "seconds") return clock(Number(value), Number.isInteger(value) ? 0 : 1);
  return value === true ? say.yes : String(value);
}

/**
 * @param {Question} question
 * @param {import("../types.js").ToolItem} item
 */
export default function consent({ service, order, sound, seconds, songs, doubt }, item) {
  // Live may have closed while it waited.
  if (item.state !== "running") return null;
  const attempt = new Attempt();
  /** @type {(kind: string, label: string, agreed: boolean, always?: boolean) => HTMLElement} */
  const answer = (kind, label, agreed, always = false) =>
    attempt.button(kind, () => commandHere("service/consent", { item: item.id, agreed, always }), label);
  const facts = Object.entries({
    ...(sound && { sound: `${sound} · ${clock(seconds, seconds < 10 ? 1 : 0)}` }),
    ...order,
  });
  const stems = Array.isArray(order.stems) ? order.stems.length : 0;
  const title = sound ? say.upload(service) : say.spend(service);
  return h(
    "div",
    { class: "card stack tight consent", role: "group", "aria-label": title },
    h("div", { class: "row" }, icon("shield"), h("strong", {}, title)),
    h(
      "dl",
      { tabindex: 0 },
      ...facts.flatMap(([name, value]) => [h("dt", {}, named(say.fields, name)), h("dd", {}, written(name, value))]),
    ),
    h("p", { class: "hint" }, stems ? say.minutes(clock(Math.ceil(seconds * stems))) : say.charged(songs)),
    doubt && h("p", { class: "caution" }, say.doubt),
    attempt,
    h(
      "div",
      { class: "row wrap end" },
      !doubt && answer("link apart", say.always, true, true),
      answer("button", say.decline, false),
      answer("button primary", say.once, true),
    ),
  );
}
