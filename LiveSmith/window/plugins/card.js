// One Plugin: its switch, what it brings, its parameters, and what of it is not used.

import { interfaces } from "../apps/opener.js";
import { Attempt, button, choice, confirmed, iconButton } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { forgetDrafts } from "../form-draft.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";
import { draftKey, parametersForm } from "./parameters.js";

/**
 * @typedef {object} Plugin
 * @property {string} name
 * @property {string} title
 * @property {string} version
 * @property {string} description
 * @property {string} author
 * @property {string} layout
 * @property {string} digest
 * @property {boolean} enabled
 * @property {string} damage
 * @property {string[]} missing the titles of required parameters that have no value
 * @property {import("./parameters.js").Parameter[]} parameters
 * @property {string[]} skills
 * @property {string[]} servers
 * @property {string[]} connections their ids
 * @property {string[]} unsupported
 * @property {[string, string][]} faults parts that are left out, and why
 */

const say = words.plugins;

/** @param {string} title */
const fold = (title) => h("details", {}, h("summary", {}, icon("chevron"), title));

export class PluginCard extends HTMLElement {
  /** @type {Plugin | null} */
  plugin = null;
  #attempt = new Attempt();
  #box = h("input", { type: "checkbox" });
  #about = h("div", { class: "about" });
  #offers = h("div", { class: "offers" });
  #apps = h("div", { class: "apps" });
  #parameters = fold(say.parameters);
  #unused = h("div");
  #remove = iconButton("trash", words.remove, () => this.#attempt.run(() => this.#askToRemove(), this.#remove));
  #signal;
  #removed;

  /**
   * @param {AbortSignal} signal
   * @param {() => void} removed
   */
  constructor(signal, removed) {
    super();
    this.#signal = signal;
    this.#removed = removed;
    this.#box.addEventListener("change", async () => {
      const body = { name: this.plugin?.name, on: this.#box.checked };
      if (!(await this.#attempt.run(() => command("plugin/switch", body)))) this.#box.checked = !body.on;
    });
    const foot = h("div", { class: "row foot" }, choice(this.#box, { name: say.enabled }), this.#remove);
    const parts = [this.#about, this.#offers, this.#apps, this.#parameters, this.#unused, this.#attempt, foot];
    fill(assign(this, { class: "card", role: "group" }), ...parts);
  }

  /**
   * Only what has changed is drawn again, so that what is being typed stays.
   * @param {Plugin} plugin
   */
  show(plugin) {
    const before = this.plugin;
    /** @param {(keyof Plugin)[]} keys */
    const changed = (...keys) => keys.some((key) => JSON.stringify(before?.[key]) !== JSON.stringify(plugin[key]));
    this.plugin = plugin;
    this.ariaLabel = plugin.title;
    this.#remove.ariaLabel = this.#remove.title = say.removeOne(plugin.title);
    if (changed("enabled")) this.#box.checked = plugin.enabled;
    this.#box.disabled = Boolean(plugin.damage) || plugin.missing.length > 0;
    if (changed("digest", "damage")) fill(this.#about, ...about(plugin));
    if (changed("skills", "servers", "enabled", "connections", "missing", "damage"))
      fill(this.#offers, ...offers(plugin));
    if (!before) fill(this.#apps, interfaces(plugin.name, this.#signal));
    if (changed("unsupported", "faults")) fill(this.#unused, unused(plugin));
    if (changed("parameters")) {
      const focused = this.#parameters.contains(document.activeElement);
      const summary = this.#parameters.querySelector("summary");
      fill(this.#parameters, summary, parametersForm(plugin.name, plugin.parameters));
      this.#parameters.hidden = !plugin.parameters.length;
      this.#parameters.open ||= plugin.missing.length > 0 || sessionStorage.getItem(draftKey(plugin.name)) !== null;
      if (focused) summary?.focus();
    }
    return this;
  }

  async #askToRemove() {
    if (!this.plugin) return;
    const { name, title, connections } = this.plugin;
    if (!(await confirmed(say.removeQuestion(title), say.removeDetail(connections.length), words.remove))) return;
    await command("plugin/remove", { name });
    forgetDrafts(draftKey(name));
    this.#removed();
  }
}
customElements.define("smith-plugin", PluginCard);

/** @param {Plugin} plugin */
function about({ title, version, author, layout, description, damage }) {
  const facts = joined([version, author, layout]);
  return [
    h("p", {}, h("strong", {}, title)),
    facts && h("p", { class: "hint" }, facts),
    description && h("p", { class: "purpose" }, description),
    damage && h("p", { class: "bad" }, sentence(damage)),
  ];
}

/** @param {Plugin} plugin */
function offers({ skills, servers, enabled, connections, missing, damage }) {
  /** @type {(text: string, names: string[], section: string) => HTMLElement} */
  const link = (text, names, section) =>
    assign(
      button("link", () => go("extensions", { section }), text),
      { title: names.join(", ") },
    );
  const serversText = say.servers(servers.length);
  const links = [
    skills.length > 0 && link(say.skills(skills.length), skills, "library"),
    servers.length > 0 && (enabled ? link(serversText, servers, "servers") : h("span", { class: "hint" }, serversText)),
  ];
  const connect = button("button", () => go("extensions", { section: "servers" }), say.connect);
  const isEmpty = !links.some(Boolean);
  return [
    isEmpty ? !damage && h("p", { class: "hint" }, say.nothing) : h("div", { class: "row wrap" }, ...links),
    missing.length > 0 && h("p", { class: "hint caution" }, say.needs(missing.join(", "))),
    enabled && servers.length > 0 && !connections.length && h("div", {}, connect),
  ];
}

/** @param {Plugin} plugin */
function unused({ unsupported, faults }) {
  const count = unsupported.length + faults.length;
  if (!count) return null;
  const names = unsupported.map((key) => (Object.hasOwn(say.parts, key) ? say.parts[key] : key)).join(", ");
  const rows = [...faults.map(([part, why]) => [part, sentence(why)]), ...(names ? [[say.unsupported, names]] : [])];
  const details = fold(say.leftOut(count));
  details.append(h("dl", {}, ...rows.flatMap(([part, why]) => [h("dt", {}, part), h("dd", { class: "hint" }, why)])));
  return details;
}
