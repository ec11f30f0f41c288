// The composer's two menus: when to ask, and what may change at all.

import { button, choice } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { live, on } from "../live.js";
import { words } from "../strings.js";

/**
 * @import { Conversation } from "../types.js"
 * @typedef {(settings: Partial<Conversation>) => Promise<boolean>} Save
 */

class Menu extends HTMLElement {
  #label;
  #value = h("span");
  #opener = button("chip", () => this.#toggle(this.#list.hidden === true));
  #list = h("fieldset", { class: "menu", tabindex: -1 });

  /**
   * @param {string} label
   * @param {import("../icons.js").Icon} symbol
   * @param {HTMLElement[]} choices
   */
  constructor(label, symbol, choices) {
    super();
    this.#label = label;
    fill(this, fill(this.#opener, icon(symbol), this.#value), fill(this.#list, h("legend", {}, label), ...choices));
    /** @param {Event} event */
    const leave = (event) => event.composedPath().includes(this) || this.#toggle(false);
    addEventListener("pointerdown", leave);
    addEventListener("focusin", leave);
    addEventListener("keydown", (event) => this.#key(event), { capture: true });
    this.#toggle(false);
  }

  /**
   * @param {string} value
   * @param {boolean} unusual
   */
  show(value, unusual) {
    setText(this.#value, value);
    assign(this.#opener, { "aria-label": `${this.#label}: ${value}`, title: this.#label, "data-unusual": unusual });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const closes = event.key === "Escape" || (event.key === "Enter" && event.target !== this.#opener);
    if (this.#list.hidden || !closes) return;
    event.preventDefault();
    this.#toggle(false);
    this.#opener.focus();
  }

  /** @param {boolean} open */
  #toggle(open) {
    this.#list.hidden = !open;
    assign(this.#opener, { "aria-expanded": String(open) });
    const inputs = [...this.#list.querySelectorAll("input")];
    if (open) (inputs.find((input) => input.checked) ?? inputs[0])?.focus();
  }
}
customElements.define("smith-menu", Menu);

/**
 * Draws the saved settings whenever they change, except while a choice of the user's is on its way there.
 * @param {Save} save
 * @param {(conversation: Conversation) => void} draw
 * @returns {(settings: Partial<Conversation>) => Promise<void>}
 */
function saver(save, draw) {
  let underWay = 0;
  const drawSaved = () => live.state && !underWay && draw(live.state.conversation);
  on("change", drawSaved);
  return async (settings) => {
    if (live.state) draw({ ...live.state.conversation, ...settings });
    underWay++;
    const saved = await save(settings);
    underWay--;
    if (!saved) drawSaved();
  };
}

/** @param {Save} save */
export function approvalMenu(save) {
  const { label, modes } = words.approval;
  const radios = Object.keys(modes).map((approval) =>
    h("input", { type: "radio", name: "approval", value: approval, onchange: () => choose({ approval }) }),
  );
  const choices = radios.map((radio) => choice(radio, modes[radio.value]));
  const menu = new Menu(label, "shield", choices);
  const choose = saver(save, ({ approval }) => {
    for (const radio of radios) radio.checked = radio.value === approval;
    menu.show(modes[approval].name, approval !== "manual");
  });
  return menu;
}

/** @param {Save} save */
export function scopeMenu(save) {
  const { label, kinds } = words.scope;
  const every = Object.keys(kinds);
  /** @type {(scopes: () => string[]) => HTMLInputElement} */
  const box = (scopes) => h("input", { type: "checkbox", onchange: () => choose({ scopes: scopes() }) });
  /** @type {HTMLInputElement[]} */
  const boxes = every.map(() => box(() => every.filter((_, index) => boxes[index].checked)));
  /** @type {HTMLInputElement} */
  const all = box(() => (all.checked ? every : []));
  /** @type {HTMLInputElement} */
  const none = box(() => (none.checked ? [] : every));
  const menu = new Menu(label, "scope", [
    choice(all, { name: words.scope.all }),
    ...every.map((scope, index) => choice(boxes[index], kinds[scope])),
    h("hr"),
    choice(none, words.scope.readOnly),
  ]);
  const choose = saver(save, ({ scopes }) => {
    for (const [index, scope] of every.entries()) boxes[index].checked = scopes.includes(scope);
    all.checked = scopes.length === every.length;
    none.checked = scopes.length === 0;
    all.indeterminate = !all.checked && !none.checked;
    const some = scopes.length > 2 ? words.scope.some(scopes.length) : scopes.map((s) => kinds[s].name).join(", ");
    menu.show(all.checked ? words.scope.allChosen : some || words.scope.readOnly.name, !all.checked);
  });
  return menu;
}
