import { button, choice, field, iconButton, options } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./strings.js";

/**
 * @import { Schema } from "./types.js"
 * @typedef {{element: HTMLElement, read: () => unknown}} Input `read` gives undefined when it is left empty
 */

/** The fields of any flat JSON Schema object. It goes inside a form, whose validation it uses. */
export class SchemaForm extends HTMLElement {
  /** @type {[string, Input][]} */
  #inputs;
  #rows;

  /** @param {Schema} schema */
  constructor(schema) {
    super();
    this.#inputs = Object.entries(schema.properties ?? {}).map(([name, property]) => [
      name,
      labelled(property.title ?? sentenceCase(name), property, schema.required?.includes(name) ?? false),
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
const sentenceCase = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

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
 * @returns {Input}
 */
function labelled(label, schema, required) {
  if (schema.type === "object" && schema.additionalProperties && !schema.properties) return freeRows(label, schema);
  // Without a default, an optional switch has a third position: leave it as it is.
  if (schema.type === "boolean" && (required || typeof schema.default === "boolean")) {
    const box = h("input", { type: "checkbox", checked: schema.default === true });
    return { element: choice(box, { name: label, hint: schema.description }), read: () => box.checked };
  }
  const { element, read } = control(label, schema, required);
  const aside = !required && h("span", { class: "hint" }, words.form.optional);
  return { element: field(label, element, { hint: schema.description, aside }), read };
}

/**
 * @param {string} label
 * @param {Schema} schema
 * @param {boolean} required
 * @returns {Input}
 */
function control(label, schema, required) {
  const choices = choicesOf(schema);
  if (choices) {
    const entries = options(choices.map(([value, title]) => [String(value), title]));
    const chosen = schema.default !== undefined && schema.default !== null;
    const select = h("select", { required }, !chosen && h("option", { value: "" }, words.form.unset), ...entries);
    if (chosen) select.value = String(schema.default);
    return { element: select, read: () => choices.find(([value]) => String(value) === select.value)?.[0] };
  }
  const placeholder = String(schema.default ?? "");
  /** @type {(element: HTMLInputElement | HTMLTextAreaElement, parse: (text: string) => unknown) => Input} */
  const typed = (element, parse) => ({
    element,
    read: () => (element.value.trim() ? parse(element.value) : undefined),
  });
  /** @param {string} hint */
  const area = (hint) => h("textarea", { required, rows: 3, spellcheck: "false", placeholder: hint });

  if (schema.type === "number" || schema.type === "integer") {
    const limits = { min: schema.minimum, max: schema.maximum, step: schema.type === "number" ? "any" : 1 };
    return typed(h("input", { type: "number", required, placeholder, ...limits }), Number);
  }
  if (schema.type === "array" && schema.items?.type === "string") {
    return typed(area(words.form.perLine), (text) => text.split("\n").flatMap((line) => line.trim() || []));
  }
  if (schema.type === "array" || schema.type === "object")
    return typed(area(words.form.json), (text) => json(label, text));
  if (schema.format === "multiline") return typed(area(placeholder), String);
  const kind = schema.format === "password" ? { type: "password", autocomplete: "off" } : { type: "text" };
  return typed(h("input", { ...kind, required, placeholder, spellcheck: "false" }), (text) => text.trim());
}

/** @type {(schema: Schema) => [unknown, string][] | undefined} */
function choicesOf(schema) {
  if (schema.type === "boolean") return [true, false].map((value) => [value, value ? words.form.on : words.form.off]);
  return schema.oneOf?.map((one) => [one.const, one.title]) ?? schema.enum?.map((value) => [value, String(value)]);
}

/** @type {(label: string, text: string) => unknown} */
function json(label, text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(words.form.badJson(label));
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
    name.focus();
  };
  const add = button("link", addRow, icon("add"), words.form.addRow);
  const hint = !schema.properties && schema.description;
  const element = h(
    "fieldset",
    { class: "field" },
    h("legend", {}, label),
    add,
    hint && h("p", { class: "hint" }, hint),
  );
  return { element, read: () => (readers.size ? toObject([...readers].map((read) => read())) : undefined) };
}
