// The small parts that every screen is made of.

import { assign, fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./strings.js";

/** @import { Child } from "./dom.js" */

let lastId = 0;
const newId = () => `control-${++lastId}`;

/**
 * @param {string} kind its classes
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Child[]} children
 */
export function button(kind, onclick, ...children) {
  return h("button", { type: "button", class: kind, onclick }, ...children);
}

/**
 * @param {import("./icons.js").Icon} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return assign(button("icon-button", onclick, icon(name)), { "aria-label": label, title: label });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {{hint?: string, aside?: Child}} extras
 */
export function field(label, control, { hint, aside } = {}) {
  const id = newId();
  return h(
    "div",
    { class: "field" },
    h("div", { class: "field-label" }, h("label", { for: id }, label), aside),
    assign(control, { id, "aria-describedby": hint ? `${id}-hint` : null }),
    hint && h("p", { class: "hint", id: `${id}-hint` }, hint),
  );
}

/**
 * A tick box or radio button with its name and hint.
 * @param {HTMLInputElement} input
 * @param {{name: string, hint?: string}} text
 */
export function choice(input, { name, hint }) {
  const id = newId();
  return h(
    "label",
    { class: "choice" },
    assign(input, { "aria-label": name, "aria-describedby": hint ? id : null }),
    h("span", {}, name, hint && h("span", { class: "hint", id }, hint)),
  );
}

/**
 * @param {string} href
 * @param {string} text
 */
export const outsideLink = (href, text) => h("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);

/** @param {[string, string][]} entries values and their labels */
export function options(entries) {
  return entries.map(([value, label]) => h("option", { value }, label));
}

/** Runs what a control asks for, once at a time, and says why if it fails. */
export class Attempt extends HTMLElement {
  /** @type {Set<Element>} */
  #busy = new Set();

  constructor() {
    super();
    this.setAttribute("role", "alert");
  }

  /** @param {string} text */
  say(text) {
    setText(this, text);
  }

  /**
   * @param {() => Promise<unknown>} work
   * @param {Element} [control] marked as busy meanwhile; disabling it would drop the keyboard's focus
   * @returns {Promise<boolean>} whether it succeeded
   */
  async run(work, control) {
    if (control && this.#busy.has(control)) return false;
    if (control) this.#busy.add(assign(control, { "aria-busy": "true" }));
    this.say("");
    try {
      await work();
      return true;
    } catch (error) {
      this.say(error instanceof Error ? error.message : String(error));
      this.scrollIntoView({ block: "nearest" });
      return false;
    } finally {
      if (control) this.#busy.delete(assign(control, { "aria-busy": null }));
    }
  }

  /**
   * A form's `onsubmit`.
   * @param {() => Promise<unknown>} work
   * @param {Element} control
   */
  submitting(work, control) {
    return (/** @type {Event} */ event) => {
      event.preventDefault();
      this.run(work, control);
    };
  }

  /**
   * @param {string} kind
   * @param {() => Promise<unknown>} work
   * @param {Child[]} children
   */
  button(kind, work, ...children) {
    const control = button(kind, () => this.run(work, control), ...children);
    return /** @type {HTMLButtonElement} */ (control);
  }
}
customElements.define("smith-attempt", Attempt);

/**
 * A modal dialog with room for a form or a picture. It leaves the page when it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function sheet(title, ...children) {
  const dialog = h("dialog", { class: "sheet", "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  const top = h(
    "div",
    { class: "row" },
    h("h2", {}, title),
    iconButton("close", words.close, () => dialog.close()),
  );
  document.body.append(fill(dialog, h("div", { class: "stack" }, top, ...children)));
  dialog.showModal();
  return dialog;
}

/**
 * A card with a name, a line about it, and its controls.
 * @param {string} name
 * @param {string} hint
 * @param {Child[]} controls
 */
export function entry(name, hint, ...controls) {
  const text = h("span", {}, h("strong", { title: name }, name), h("span", { class: "hint", title: hint }, hint));
  return h("div", { class: "card entry" }, text, ...controls);
}

/**
 * @param {string} question
 * @param {string} detail
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, detail, verb) {
  const dialog = h("dialog", { "aria-label": question });
  const answers = h(
    "div",
    { class: "row end" },
    button("button", () => dialog.close(), words.cancel),
    button("button primary", () => dialog.close("yes"), verb),
  );
  document.body.append(fill(dialog, h("h2", {}, question), h("p", {}, detail), answers));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
