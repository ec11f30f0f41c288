// A chip in the composer that opens a list of choices.

import { button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";

export class Menu extends HTMLElement {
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
