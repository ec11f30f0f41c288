import { Attempt, button, choice, field, options } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { signInChoices } from "../models/sign-in.js";
import { words } from "../strings.js";

/** @import { LocalServer, Preset, Provider } from "../types.js" */

const CUSTOM = "";
const say = words.connect;

/** One screen from no model to a working Profile. A key goes nowhere until the user has seen where, and continues. */
export class Connect extends HTMLElement {
  /** @type {Preset[]} */
  #presets = [];
  #providerChosen = false;
  #edits = 0;
  #gone = new AbortController();
  #attempt = new Attempt();
  #key = h("input", { type: "password", autocomplete: "off", oninput: () => this.#keyTyped() });
  #keyLink = h("a", { target: "_blank", rel: "noopener noreferrer", hidden: true }, say.getKey);
  #provider = h("select", { onchange: () => this.#choose() });
  #url = h("input", { type: "text", inputmode: "url", spellcheck: "false", placeholder: "https://…/v1" });
  #protocol = h("select", {}, ...options(Object.entries(say.protocols)));
  #custom = h(
    "div",
    { class: "stack", hidden: true, oninput: () => this.#choose() },
    field(say.url, this.#url),
    field(say.protocol, this.#protocol),
  );
  #models = h("select", { onchange: () => this.#drawModel() });
  #modelName = h("input", { type: "text", spellcheck: "false" });
  #listField = field(say.model, this.#models);
  #nameField = field(say.modelName, this.#modelName);
  #small = h("input", { type: "checkbox" });
  #smallField = choice(this.#small, say.small);
  #modelStep = h("div", { class: "stack", hidden: true }, this.#listField, this.#nameField, this.#smallField);
  #submit = h("button", { class: "button primary" }, say.list);
  #typeInstead = assign(
    button("link", () => this.#offer([], null), say.typeModel),
    { hidden: true },
  );
  #privacy = h("p", { class: "hint" });
  #servers = h("div", { class: "stack tight", role: "status" });

  /** @param {() => void} done */
  constructor(done) {
    super();
    const onsubmit = this.#attempt.submitting(
      () => (this.#modelStep.hidden ? this.#list() : this.#save().then(done)),
      this.#submit,
    );
    const form = h(
      "form",
      { class: "stack", onsubmit },
      field(say.key, this.#key),
      field(say.provider, this.#provider, { aside: this.#keyLink }),
      this.#custom,
      this.#modelStep,
      this.#attempt,
      h("div", { class: "row" }, this.#submit, this.#typeInstead),
      this.#privacy,
    );
    fill(
      this,
      h("p", { class: "intro" }, say.intro),
      form,
      signInChoices(done, this.#gone.signal),
      h("h2", {}, say.local),
      this.#servers,
    );
    this.#attempt.run(() => this.#load());
    this.#discover();
  }

  disconnectedCallback() {
    this.#gone.abort();
  }

  focus() {
    this.#key.focus();
  }

  async #load() {
    this.#presets = (await command("models/presets")).presets;
    fill(
      this.#provider,
      ...options(this.#presets.map(({ id, name }) => [id, name])),
      ...options([[CUSTOM, say.custom]]),
    );
    this.#keyTyped();
  }

  async #discover() {
    fill(this.#servers, h("p", { class: "hint" }, say.searching));
    /** @type {{servers: LocalServer[]}} */
    const { servers } = await command("models/discover").catch(() => ({ servers: [] }));
    const found = servers.map((server) =>
      button(
        "card entry",
        () => this.#attempt.run(() => this.#useLocal(server)),
        h("span", {}, h("strong", {}, server.name), h("span", { class: "hint" }, say.models(server.models.length))),
        icon("chevron"),
      ),
    );
    const again = button("link", () => this.#discover(), say.searchAgain);
    fill(this.#servers, ...found, h("p", { class: "hint" }, !found.length && `${say.noneLocal} `, again));
  }

  /** @param {LocalServer} server */
  async #useLocal(server) {
    this.#key.value = "";
    this.#point(server);
    this.#choose();
    await this.#list(true);
  }

  /** @param {Provider} provider */
  #point({ base_url, protocol }) {
    const preset = this.#presets.find((known) => known.base_url === base_url && known.protocol === protocol);
    this.#provider.value = preset?.id ?? CUSTOM;
    this.#url.value = base_url;
    this.#protocol.value = protocol;
  }

  get #preset() {
    return this.#presets.find(({ id }) => id === this.#provider.value);
  }

  get #target() {
    const { protocol, base_url } = this.#preset ?? { protocol: this.#protocol.value, base_url: this.#url.value.trim() };
    return { id: "", protocol, base_url, api_key: this.#key.value.trim() };
  }

  #keyTyped() {
    const key = this.#key.value.trim();
    const [guess] = this.#presets
      .filter(({ key_prefix }) => key_prefix && key.startsWith(key_prefix))
      .sort((a, b) => b.key_prefix.length - a.key_prefix.length);
    // Many servers hand out keys that look like OpenAI's, so a guess never overrules a choice or a custom address.
    if (guess && !this.#providerChosen && this.#preset) this.#provider.value = guess.id;
    this.#reset();
  }

  #choose() {
    this.#providerChosen = true;
    this.#reset();
  }

  /** Another key or address makes the listed models, and any error, out of date. */
  #reset() {
    const preset = this.#preset;
    const { base_url } = this.#target;
    this.#edits++;
    this.#attempt.say("");
    this.#modelStep.hidden = this.#typeInstead.hidden = true;
    this.#custom.hidden = Boolean(preset);
    this.#url.required = !preset;
    this.#modelName.required = false;
    this.#key.required = Boolean(preset?.needs_key);
    this.#key.placeholder = preset?.needs_key ? say.keyPlaceholder : say.keyOptional;
    assign(this.#keyLink, { href: preset?.key_url, hidden: !preset?.key_url });
    setText(this.#submit, say.list);
    setText(this.#privacy, say.privacy(/\/\/([^/]+)/.exec(base_url)?.[1] ?? say.someProvider));
  }

  async #list(local = this.#preset?.needs_key === false) {
    const edits = this.#edits;
    try {
      const { models, suggested } = await command("models/list", this.#target);
      if (edits === this.#edits) this.#offer(models, suggested, local);
    } catch (error) {
      if (edits !== this.#edits) return;
      // Some servers chat but list nothing.
      this.#typeInstead.hidden = false;
      throw error;
    }
  }

  /**
   * @param {string[]} models
   * @param {string | null} suggested
   * @param {boolean} local
   */
  #offer(models, suggested, local = this.#preset?.needs_key === false) {
    this.#small.checked = local;
    fill(this.#models, ...options(models.map((id) => [id, id])), ...options([[CUSTOM, say.otherModel]]));
    this.#models.value = suggested ?? models[0] ?? CUSTOM;
    this.#attempt.say("");
    this.#modelStep.hidden = false;
    this.#typeInstead.hidden = true;
    this.#listField.hidden = !models.length;
    this.#smallField.hidden = Boolean(this.#preset?.needs_key);
    setText(this.#submit, say.save);
    this.#drawModel();
    (models.length ? this.#submit : this.#modelName).focus();
  }

  #drawModel() {
    this.#modelName.required = this.#models.value === CUSTOM;
    this.#nameField.hidden = !this.#modelName.required;
  }

  #save() {
    const model = this.#models.value || this.#modelName.value.trim();
    const small = this.#small.checked && !this.#smallField.hidden;
    return command("profile/save", { ...this.#target, model, small, name: this.#preset?.name });
  }
}
customElements.define("smith-connect", Connect);
