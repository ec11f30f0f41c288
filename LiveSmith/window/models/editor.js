// One Profile's form. The product works out what each model can do; the draft, but for its key, outlives a reload.

import { Attempt, button, confirmed, field, options } from "../controls.js";
import { assign, fill, h, isComposing, setText } from "../dom.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { ModelCard } from "./model-card.js";
import { account } from "./sign-in.js";

/** @import { Model, Saved } from "./types.js" */

const DRAFT = "profile-draft";
const say = words.profiles;

/** @returns {Saved | null} */
const storedDraft = () => JSON.parse(sessionStorage.getItem(DRAFT) ?? "null");
export const draftedId = () => storedDraft()?.id;

export class Editor extends HTMLElement {
  #saved;
  #draft;
  #close;
  #account;
  #gone = new AbortController();
  #previews = 0;
  #attempt = new Attempt();
  #listing = new Attempt();
  #name = h("input", { type: "text", required: true, maxlength: 60 });
  #key = h("input", { type: "password", autocomplete: "off" });
  #cards = h("div", { class: "stack tight" });
  #offered = h("datalist", { id: "offered-models" });
  #adding = h("input", { type: "text", list: "offered-models", spellcheck: "false", autocomplete: "off" });
  #loaded = h("p", { class: "hint", role: "status" });

  /**
   * @param {Saved} saved
   * @param {() => void} close
   */
  constructor(saved, close) {
    super();
    const stored = storedDraft();
    this.profileId = saved.id;
    this.#saved = saved;
    this.#draft = stored?.id === saved.id ? stored : structuredClone(saved);
    this.#close = () => {
      sessionStorage.removeItem(DRAFT);
      close();
    };
    this.#account = saved.sign_in ? account(saved.id, this.#gone.signal) : null;
    const save = h("button", { class: "button primary" }, say.save);
    const onsubmit = this.#attempt.submitting(() => command("profile/save", this.#given).then(this.#close), save);
    const actions = h(
      "div",
      { class: "row verdict" },
      this.#attempt.button("button", () => this.#remove(), say.remove),
      button("button", this.#close, say.discard),
      save,
    );
    const form = h(
      "form",
      { class: "stack", onsubmit, oninput: () => this.#keep() },
      field(say.name, this.#bound(this.#name, "name")),
      ...(this.#account ? [this.#account.element] : this.#connection()),
      this.#models(),
      this.#attempt,
      actions,
    );
    // A field inside a folded card could not show what is wrong with it.
    form.addEventListener(
      "invalid",
      ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
      true,
    );
    fill(this, form);
    this.#drawCards();
    this.follow(saved);
  }

  focus() {
    this.#name.focus();
  }

  disconnectedCallback() {
    this.#gone.abort();
  }

  /** @param {Saved} saved as it is now, which leaves the draft alone */
  follow(saved) {
    this.#saved = saved;
    this.#account?.show(saved);
    this.#drawKey();
  }

  /**
   * @param {HTMLInputElement | HTMLSelectElement} control
   * @param {"name" | "base_url" | "protocol"} name
   */
  #bound(control, name) {
    control.value = this.#draft[name];
    return assign(control, { oninput: () => Object.assign(this.#draft, { [name]: control.value }) });
  }

  #connection() {
    const { url, protocol, protocols, key } = words.connect;
    const address = h("input", { type: "text", inputmode: "url", spellcheck: "false", required: true });
    const wire = h("select", { onchange: () => this.#refresh() }, ...options(Object.entries(protocols)));
    return [
      field(url, this.#bound(address, "base_url")),
      h("div", { class: "pair" }, field(protocol, this.#bound(wire, "protocol")), field(key, this.#key)),
    ];
  }

  #models() {
    const add = this.#listing.button("button", () => this.#add(), say.addModel);
    this.#adding.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || isComposing(event)) return;
      event.preventDefault();
      add.click();
    });
    const load = this.#listing.button("link", () => this.#load(), say.load);
    const adder = field(say.another, assign(this.#adding, { placeholder: say.anotherPlaceholder }), { aside: load });
    return h(
      "fieldset",
      { class: "stack tight" },
      h("legend", {}, say.models),
      this.#cards,
      h("div", { class: "row adding" }, adder, add),
      this.#offered,
      this.#loaded,
      this.#listing,
    );
  }

  get #moved() {
    return this.#draft.base_url.trim() !== this.#saved.base_url;
  }

  get #given() {
    const models = this.#draft.models.map(({ abilities, evidence, ...settings }) => settings);
    const preset = this.#moved ? "" : this.#saved.preset;
    return { ...this.#draft, models, preset, api_key: this.#key.value.trim() || undefined };
  }

  #keep() {
    sessionStorage.setItem(DRAFT, JSON.stringify(this.#draft));
    this.#drawKey();
  }

  #drawKey() {
    this.#key.placeholder = !this.#saved.has_key ? say.keyNone : this.#moved ? say.keyAgain : say.keySaved;
  }

  async #load() {
    setText(this.#loaded, "");
    /** @type {{models: string[]}} */
    const { models } = await command("models/list", this.#given);
    fill(this.#offered, ...models.map((value) => h("option", { value })));
    await this.#preview();
    setText(this.#loaded, say.loaded(models.length));
    this.#adding.focus();
  }

  async #add() {
    const model = this.#adding.value.trim();
    if (!model) return this.#adding.focus();
    const given = this.#given;
    const { small } = this.#draft.models[0];
    /** @type {Saved} */
    const { models } = await command("profile/preview", { ...given, models: [...given.models, { model, small }] });
    this.#draft.models.push(...models.filter((each) => !this.#draft.models.some((old) => old.model === each.model)));
    this.#adding.value = "";
    this.#drawCards();
    this.#keep();
  }

  #refresh() {
    this.#attempt.run(() => this.#preview());
  }

  async #preview() {
    const asked = ++this.#previews;
    /** @type {Saved} */
    const { models } = await command("profile/preview", this.#given);
    if (asked !== this.#previews) return;
    for (const card of /** @type {ModelCard[]} */ ([...this.#cards.children])) {
      const { abilities, evidence } = models.find(({ model }) => model === card.model.model) ?? card.model;
      Object.assign(card.model, { abilities, evidence });
      card.show(this.#draft);
    }
    this.#keep();
  }

  #drawCards() {
    const old = /** @type {ModelCard[]} */ ([...this.#cards.children]);
    const cards = this.#draft.models.map(
      (model) =>
        old.find((card) => card.model === model) ??
        new ModelCard(model, {
          changed: () => this.#refresh(),
          prefer: () => this.#arrange(this.#draft.models, model),
          remove: () => this.#arrange(this.#draft.models.filter((each) => each !== model)),
        }),
    );
    fill(this.#cards, ...cards);
    for (const card of cards) card.show(this.#draft);
  }

  /**
   * @param {Model[]} models
   * @param {Model} [preferred]
   */
  #arrange(models, preferred) {
    const usual = preferred ?? models.find(({ model }) => model === this.#draft.model) ?? models[0];
    Object.assign(this.#draft, { models, model: usual.model });
    this.#drawCards();
    this.#keep();
    this.#cards.children[models.indexOf(usual)].querySelector("summary")?.focus();
  }

  async #remove() {
    if (!(await confirmed(say.removeQuestion(this.#saved.name), say.removeDetail, say.remove))) return;
    await command("profile/delete", { id: this.profileId });
    this.#close();
  }
}
customElements.define("smith-profile", Editor);
