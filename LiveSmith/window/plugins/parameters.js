// The form for a Plugin's parameters. A sensitive one can be replaced or cleared, and never read.

import { Attempt } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { forgetDrafts, keepDraft } from "../form-draft.js";
import { command } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/**
 * @typedef {string | number | boolean | string[] | null} Value
 * @typedef {object} Parameter
 * @property {string} key
 * @property {import("../schema-form.js").Schema} schema
 * @property {boolean} required
 * @property {boolean} is_set
 * @property {Value} value
 * @property {Value} default
 */

const say = words.plugins;

/** @param {string} name */
export const draftKey = (name) => `plugin ${name} `;

/**
 * @param {string} name
 * @param {Parameter[]} parameters
 */
export function parametersForm(name, parameters) {
  const holder = h("div");
  const draw = () => {
    const attempt = new Attempt();
    /** @param {Record<string, unknown>} values */
    const send = (values) => command("plugin/parameters", { name, values });
    const fields = parameters.map((each) => parameterField(each, attempt, () => send({ [each.key]: null })));
    const reset = () => {
      forgetDrafts(draftKey(name));
      draw();
      holder.parentElement?.querySelector("summary")?.focus();
    };
    const discard = attempt.button("button", async () => reset(), words.discard);
    const save = h("button", { class: "button primary" }, words.save);
    const entered = () => Object.fromEntries(fields.flatMap((field) => field.read()));
    const onsubmit = attempt.submitting(() => send(entered()).then(reset), save);
    /** @param {boolean} edited */
    const mark = (edited) => {
      discard.disabled = save.disabled = !edited;
    };
    const inputs = h("div", { class: "stack", oninput: () => mark(true) }, ...fields.map((field) => field.element));
    mark(keepDraft(inputs, draftKey(name)));
    const bar = h("div", { class: "row end" }, discard, save);
    fill(holder, h("form", { class: "stack", onsubmit }, inputs, attempt, bar));
  };
  draw();
  return holder;
}

/**
 * @param {Parameter} parameter
 * @param {Attempt} attempt
 * @param {() => Promise<unknown>} clear
 * @returns {{element: HTMLElement, read: () => [string, unknown][]}}
 */
function parameterField({ key, schema, required, is_set, value, default: usual }, attempt, clear) {
  const isSecret = schema.format === "password";
  const isChosen = schema.type === "boolean" || Boolean(schema.enum ?? schema.items?.enum);
  const shown = schema.type === "boolean" ? value === true : isChosen ? value : usual;
  const element = new SchemaForm({
    properties: { [key]: { ...schema, default: shown ?? undefined } },
    required: required ? [key] : [],
  });
  const input = element.querySelector("input, textarea");
  if (!isChosen && input && value !== null) Object.assign(input, { value: [value].flat().join("\n") });
  if (isSecret && is_set && input) {
    assign(input, { placeholder: say.secretSaved, required: false });
    const label = element.querySelector("label");
    const clearer = assign(attempt.button("link", clear, say.clear), {
      "aria-label": say.clearOne(schema.title ?? key),
    });
    label?.parentElement?.replaceChildren(label, clearer);
  }
  /** @returns {[string, unknown][]} */
  const read = () => {
    const entered = element.value[key] ?? null;
    const untouched = isSecret ? entered === null : JSON.stringify(entered) === JSON.stringify(value);
    return untouched ? [] : [[key, entered]];
  };
  return { element, read };
}
