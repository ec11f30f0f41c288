// One model of a Profile: what it can do, and folded away, its settings.

import { button, choice, field, options } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { language, words } from "../strings.js";
import { levelName } from "./saved.js";

/** @import { Kind, Model, Saved } from "./types.js" */

const say = words.profiles;
const KINDS = /** @type {Kind[]} */ (["image", "pdf", "audio"]);
const MARKS = { supported: "✓", unverified: "?", unsupported: "✕" };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export class ModelCard extends HTMLElement {
  #changed;
  #about = h("span", { class: "hint" });
  #marks = h("span", { class: "abilities" });
  /** @type {HTMLSelectElement} */
  #level = h("select", { oninput: () => Object.assign(this.model, { effort: this.#level.value }) });
  #evidence = h("pre");
  #parts;

  /**
   * @param {Model} model which the controls change in place
   * @param {Record<"changed" | "prefer" | "remove", () => void>} act
   */
  constructor(model, { changed, prefer, remove }) {
    super();
    this.model = model;
    this.#changed = changed;
    const parts = {
      level: field(say.reasoning, this.#level),
      window: this.#count("window"),
      threshold: this.#count("threshold"),
      inputs: KINDS.map((kind) => this.#input(kind)),
      search: choice(this.#tick("search"), say.search),
      prefer: button("button", prefer, say.makeDefault),
      remove: button("button", remove, say.removeModel),
    };
    this.#parts = parts;
    const title = h("span", {}, h("strong", {}, model.model), this.#about, this.#marks);
    const settings = h(
      "div",
      { class: "stack" },
      h("div", { class: "pair" }, field(say.window, parts.window), field(say.threshold, parts.threshold)),
      h(
        "div",
        { class: "pair" },
        parts.level,
        field(say.maxOutput, assign(this.#count("max_output"), { placeholder: say.levels.usual })),
      ),
      h(
        "div",
        { class: "stack tight" },
        h("div", { class: "pair" }, ...parts.inputs),
        h("p", { class: "hint" }, say.inputsHint),
      ),
      parts.search,
      choice(this.#tick("small"), words.connect.small),
      h("details", { class: "evidence" }, h("summary", {}, icon("chevron"), say.evidence), this.#evidence),
      h("div", { class: "row wrap" }, parts.prefer, parts.remove),
    );
    fill(
      this,
      h("details", { class: "card", "aria-label": model.model }, h("summary", {}, icon("chevron"), title), settings),
    );
  }

  /** @param {Saved} profile */
  show(profile) {
    const { abilities, evidence, effort, model } = this.model;
    const { label, support, carried, video, efforts, context_window, compact_at } = abilities;
    const parts = this.#parts;
    const isDefault = profile.model === model;
    const facts = [
      isDefault && say.isDefault,
      label !== model && label,
      context_window && say.context(compact.format(context_window)),
    ];
    setText(this.#about, joined(facts));
    const marks = Object.entries(say.abilities).map(([name, text]) => {
      const state = support[/** @type {keyof typeof support} */ (name)];
      const told = `${text}: ${say.support[state]}`;
      return h(
        "span",
        { "data-support": state, role: "img", "aria-label": told, title: told },
        `${MARKS[state]} ${text}`,
      );
    });
    fill(this.#marks, ...marks, video && h("span", {}, say.video));
    fill(this.#level, ...options([...new Set(["", ...efforts, effort])].map((name) => [name, levelName(name)])));
    this.#level.value = effort;
    parts.level.hidden = this.#level.length === 1;
    parts.window.placeholder = context_window?.toLocaleString(language) ?? say.unknown;
    parts.threshold.placeholder = compact_at?.toLocaleString(language) ?? say.unknown;
    for (const [place, kind] of KINDS.entries()) parts.inputs[place].hidden = !carried.includes(kind);
    parts.search.hidden = support.search === "unsupported";
    parts.prefer.hidden = isDefault;
    parts.remove.hidden = profile.models.length === 1;
    const lines = Object.entries(evidence).map(([path, value]) => `${path}: ${JSON.stringify(value)}`);
    setText(this.#evidence, lines.join("\n") || say.noEvidence);
  }

  /** @param {"window" | "threshold" | "max_output"} name */
  #count(name) {
    const input = h("input", { type: "number", min: 1, value: this.model[name], onchange: this.#changed });
    return assign(input, {
      oninput: () => Object.assign(this.model, { [name]: input.value ? input.valueAsNumber : null }),
    });
  }

  /** @param {"search" | "small"} name */
  #tick(name) {
    const input = h("input", { type: "checkbox", checked: this.model[name] });
    return assign(input, { oninput: () => Object.assign(this.model, { [name]: input.checked }) });
  }

  /** @param {Kind} kind */
  #input(kind) {
    const select = h("select", { onchange: this.#changed }, ...options(Object.entries(say.answers)));
    select.value = String(this.model.inputs[kind] ?? "auto");
    select.addEventListener("input", () => {
      if (select.value === "auto") delete this.model.inputs[kind];
      else this.model.inputs[kind] = select.value === "true";
    });
    return field(say.abilities[kind], select);
  }
}
customElements.define("smith-model", ModelCard);
