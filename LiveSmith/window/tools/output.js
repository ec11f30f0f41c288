// What a tool that is run by hand shows below its form. The conversation shows the same items.

import { Extras } from "../chat/extras.js";
import { PlanCard } from "../chat/plan-card.js";
import { assign, fill, h } from "../dom.js";
import { commandHere, live, on } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";
import { useInChat } from "./result.js";

export class Output extends HTMLElement {
  /** @type {Map<string, PlanCard | Extras>} */
  #views = new Map();
  #calling = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    super();
    assign(this, { class: "stack", role: "region", "aria-label": words.tools.result, "aria-live": "polite" });
    on("item", (item) => this.#show(item), signal);
  }

  clear() {
    if (this.#calling) return;
    this.#views.clear();
    fill(this);
  }

  /**
   * @param {string} tool
   * @param {object} given
   */
  async call(tool, given) {
    this.clear();
    this.#calling = true;
    const conversation = live.state?.conversation.id;
    const answer = await commandHere("call", { tool, arguments: given }).finally(() => {
      this.#calling = false;
    });
    if (conversation !== live.state?.conversation.id) return this.clear();
    if ([...this.#views.values()].some((view) => view instanceof PlanCard)) return;
    const said = answer.is_error && !answer.outside ? sentence(answer.text) : answer.text;
    const text = h("pre", { class: answer.is_error ? "card bad" : "card", tabindex: 0 }, said);
    this.prepend(text);
    // An outside tool's own drawer offers it.
    if (answer.item && !answer.is_error && !answer.outside) this.append(h("div", {}, useInChat(answer.item, tool)));
    this.scrollIntoView({ block: "nearest" });
  }

  /** @param {import("../types.js").Item} item */
  #show(item) {
    if (!["plan", "tool", "card"].includes(item.kind) || !(this.#calling || this.#views.has(item.id))) return;
    const view = this.#views.get(item.id) ?? (item.kind === "plan" ? new PlanCard() : new Extras());
    this.#views.set(item.id, view);
    view.show(/** @type {any} */ (item));
    if (!view.isConnected) this.appendChild(view).scrollIntoView({ block: "nearest" });
  }
}
customElements.define("smith-tool-output", Output);
