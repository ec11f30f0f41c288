import { button, choice, field, iconButton, options } from "./controls.js";
import { assign, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./strings.js";

/**
 * @typedef {import("./types.js").Schema & Keywords} Schema
 * @typedef {object} Keywords
 * @property {string[]} [enumNames]
 * @property {Schema[]} [anyOf]
 * @property {number} [exclusiveMinimum]
 * @property {number} [exclusiveMaximum]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 * @typedef {{element: HTMLElement, read: () => unknown}} Input `read` gives undefined when it is left empty
 */

/** The fields of any JSON Schema object. It goes inside a form, whose validation it uses. */
export class SchemaForm extends HTMLElement {
  /** @type {[string, Input][]} */
  #inputs;
  #rows;

  /**
   * @param {Schema} schema
   * @param {{roomy?: boolean}} manner `roomy` lets any text have several lines, for a schema that may not say which
   */
  constructor(schema, { roomy = false } = {}) {
    super();
    this.#inputs = Object.entries(schema.properties ?? {}).map(([name, property]) => [
      name,
      labelled(property.title ?? sentenceCase(name), property, schema.required?.includes(name) ?? false, roomy),
    ]);
    this.#rows = schema.additionalProperties ? freeRows(words.form.more, schema) : null;
    fill(this, ...this.#inputs.map(([, input]) => input.element), this.#rows?.element);
  }

  /** Throws an error for the user if what is entered cannot be read. */
  get value() {
    /** @type {[string, unknown][]} */
    const named = this.#inputs.map(([name, input]) => [name, input.read()]);
    return toObject([...named, ...Object.entries(this.#rows?.read() ?? {})]);
  }
}
customElements.define("smith-form", SchemaForm);

/** @type {(name: string) => string} */
export const sentenceCase = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {[string, unknown][]} entries */
function toObject(entries) {
  const given = entries.filter(([, value]) => value !== undefined);
  const twice = given.find(([name], index) => given.findIndex(([other]) => other === name) !== index);
  if (twice) throw new Error(words.form.twice(twice[0]));
  return Object.fromEntries(given);
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @param {boolean} required
 * @param {boolean} roomy
 * @returns {Input}
 */
function labelled(label, schema, required, roomy) {
  if (schema.properties) return nested(label, schema, required, roomy);
  if (schema.type === "array" && schema.items?.enum) return ticks(label, schema, required);
  if (schema.type === "object" && schema.additionalProperties && !schema.properties) return freeRows(label, schema);
  // Without a default, an optional switch has a third position: leave it as it is.
  if (schema.type === "boolean" && (required || typeof schema.default === "boolean")) {
    const box = h("input", { type: "checkbox", checked: schema.default === true });
    return { element: choice(box, { name: label, hint: schema.description }), read: () => box.checked };
  }
  const fallback = required ? (schema.default ?? undefined) : undefined;
  const { element, read } = control(label, schema, required && fallback === undefined, roomy);
  const aside = !required && h("span", { class: "hint" }, words.form.optional);
  return { element: field(label, element, { hint: schema.description, aside }), read: () => read() ?? fallback };
}

/** @type {(label: string, schema: Schema, ...children: HTMLElement[]) => HTMLElement} */
const group = (label, { description }, ...children) =>
  h(
    "fieldset",
    { class: "group" },
    h("legend", {}, label),
    description && h("p", { class: "hint" }, description),
    ...children,
  );

/** @type {(label: string, schema: Schema, required: boolean, roomy: boolean) => Input} */
function nested(label, schema, required, roomy) {
  const form = new SchemaForm(required ? schema : { ...schema, required: [] }, { roomy });
  const untouched = JSON.stringify(form.value);
  const read = () => (required || JSON.stringify(form.value) !== untouched ? form.value : undefined);
  return { element: group(label, schema, form), read };
}

/** @type {(label: string, schema: Schema, required: boolean) => Input} */
function ticks(label, schema, required) {
  const usual = Array.isArray(schema.default) ? schema.default : [];
  const all = (choicesOf(schema.items ?? {}) ?? []).map(([value, name]) => ({
    value,
    name,
    box: h("input", { type: "checkbox", checked: usual.includes(value) }),
  }));
  const read = () => {
    const chosen = all.filter(({ box }) => box.checked).map(({ value }) => value);
    return chosen.length || required || usual.length ? chosen : undefined;
  };
  return {
    element: group(label, schema, h("div", { class: "ticks" }, ...all.map(({ box, name }) => choice(box, { name })))),
    read,
  };
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @param {boolean} required
 * @returns {Input}
 */
function control(label, schema, required, roomy = false) {
  const choices = choicesOf(schema);
  if (choices) {
    const entries = options(choices.map(([value, title]) => [String(value), title]));
    const chosen = schema.default !== undefined && schema.default !== null;
    const select = h("select", { required }, !chosen && h("option", { value: "" }, words.form.unset), ...entries);
    if (chosen) select.value = String(schema.default);
    return { element: select, read: () => choices.find(([value]) => String(value) === select.value)?.[0] };
  }
  const usual = schema.default ?? "";
  const placeholder = typeof usual === "object" ? JSON.stringify(usual) : String(usual);
  /** @type {(element: HTMLInputElement | HTMLTextAreaElement, parse: (text: string) => unknown) => Input} */
  const typed = (element, parse) => ({
    element,
    read: () => (element.value.trim() ? parse(element.value) : undefined),
  });
  /** @param {string} hint */
  const area = (hint) => h("textarea", { required, rows: 3, spellcheck: "false", placeholder: hint });

  if (schema.type === "number" || schema.type === "integer") {
    const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = schema;
    const whole = schema.type === "integer";
    const min = minimum ?? (whole && above !== undefined ? Math.floor(above) + 1 : above);
    const max = maximum ?? (whole && below !== undefined ? Math.ceil(below) - 1 : below);
    const limits = { min, max, step: whole ? 1 : "any" };
    return typed(h("input", { type: "number", required, placeholder, ...limits }), Number);
  }
  if (schema.type === "array" && schema.items?.type === "string") {
    return typed(area(words.form.perLine), (text) => text.split("\n").flatMap((line) => line.trim() || []));
  }
  if (schema.type === "array" || schema.type === "object")
    return typed(area(words.form.json), (text) => json(label, text));
  const lengths = { minlength: schema.minLength, maxlength: schema.maxLength };
  if (schema.format === "multiline") return typed(assign(area(placeholder), lengths), String);
  if (roomy && schema.format !== "password") {
    const line = assign(area(placeholder), { ...lengths, rows: 1, class: "roomy" });
    return typed(line, schema.type === "string" ? String : jsonOrText);
  }
  const kind = schema.format === "password" ? { type: "password", autocomplete: "off" } : { type: "text" };
  return typed(h("input", { ...kind, ...lengths, required, placeholder, spellcheck: "false" }), (text) => text.trim());
}

/** @type {(schema: Schema) => [unknown, string][] | undefined} */
function choicesOf(schema) {
  if (schema.type === "boolean") return [true, false].map((value) => [value, value ? words.form.on : words.form.off]);
  return (
    schema.oneOf?.map((one) => [one.const, one.title]) ??
    schema.enum?.map((value, index) => [value, schema.enumNames?.[index] ?? String(value)])
  );
}

/** @type {(label: string, text: string) => unknown} */
function json(label, text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(words.form.badJson(label));
  }
}

/** @param {string} text */
function jsonOrText(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Names and values of the user's own choosing.
 * @param {string} label
 * @param {Schema} schema
 */
function freeRows(label, schema) {
  const valueSchema = typeof schema.additionalProperties === "object" ? schema.additionalProperties : {};
  /** @type {Set<() => [string, unknown]>} */
  const readers = new Set();
  const addRow = () => {
    const name = h("input", { type: "text", "aria-label": words.form.rowName, placeholder: words.form.rowName });
    const value = control(label, valueSchema, false);
    value.element.setAttribute("aria-label", words.form.rowValue);
    value.element.setAttribute("placeholder", words.form.rowValue);
    /** @type {() => [string, unknown]} */
    const read = () => [name.value.trim(), value.read()];
    const remove = () => {
      readers.delete(read);
      row.remove();
      add.focus();
    };
    const row = h("div", { class: "row" }, name, value.element, iconButton("close", words.form.removeRow, remove));
    // Half a row would otherwise be dropped unnoticed.
    row.addEventListener("input", () => {
      for (const half of [name, value.element])
        half.toggleAttribute(
          "required",
          [...row.querySelectorAll("input")].some((input) => input.value),
        );
    });
    readers.add(read);
    add.before(row);
    return name;
  };
  const add = button("link", () => addRow().focus(), icon("add"), words.form.addRow);
  const hint = !schema.properties && schema.description;
  const element = h(
    "fieldset",
    { class: "field", "data-rows": true, onaddrow: addRow },
    h("legend", {}, label),
    add,
    hint && h("p", { class: "hint" }, hint),
  );
  return { element, read: () => (readers.size ? toObject([...readers].map((read) => read())) : undefined) };
}
