import { Attempt, button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";
import { PlanOffers } from "./offers.js";
import { PlanSteps } from "./plan-steps.js";
import { planTitle } from "./plan-words.js";

/** @import { Plan } from "../types.js" */

/** @type {Record<Plan["state"], import("../icons.js").Icon>} */
const ICONS = {
  pending: "waiting",
  running: "spinner",
  applied: "done",
  cancelled: "stopped",
  failed: "failed",
  partial: "half",
  reverted: "undo",
};
const MAC = navigator.userAgent.includes("Mac");

// Two modifiers, because Enter with one of them sends or breaks a line in most chat boxes.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey || !(MAC ? event.metaKey : event.ctrlKey) || event.repeat) return;
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("smith-plan .apply"));
  const shown = [...buttons].find((apply) => apply.offsetParent);
  if (!shown) return;
  event.preventDefault();
  shown.click();
});

export class PlanCard extends HTMLElement {
  #id = "";
  #attempt = new Attempt();
  #steps = new PlanSteps((refusal) => this.#ticked(refusal));
  #summary = h("summary");
  #details = h("details", {}, this.#summary, this.#steps);
  #message = h("p", { class: "message" });
  #offers = new PlanOffers(this.#attempt);
  #buttons = h("div", { class: "row" });
  /** @type {HTMLButtonElement} */
  #apply = assign(
    button("button primary apply", () => this.#answer("plan/apply", this.#apply, { skip: this.#steps.unticked })),
    { "aria-keyshortcuts": `${MAC ? "Meta" : "Control"}+Shift+Enter` },
  );
  #cancel = button("button", () => this.#answer("plan/cancel", this.#cancel), words.cancel);
  #revert = this.#attempt.button(
    "button",
    () => command("plan/revert", { id: this.#id }),
    icon("undo"),
    words.plan.revert,
  );
  #shortcut = h("kbd", { "aria-hidden": "true" }, words.plan.shortcut[MAC ? "mac" : "other"]);
  #note = h("p", { class: "hint" });

  constructor() {
    super();
    const footer = h("footer", {}, this.#message, this.#offers, this.#attempt, this.#buttons);
    fill(this.#buttons, this.#apply, this.#cancel, this.#shortcut, this.#revert, this.#note);
    fill(assign(this, { role: "group" }), this.#details, footer);
  }

  /** @param {Plan} plan */
  show(plan) {
    const [{ state }, title] = [plan, planTitle(plan)];
    const focused = this.#buttons.contains(document.activeElement);
    if (state !== this.dataset.state) {
      this.#details.open = state !== "cancelled" && state !== "reverted";
      this.#attempt.say("");
    }
    this.#id = plan.id;
    assign(this, { "data-state": state, "aria-label": title });
    const badge = h("span", { class: "state" }, icon(ICONS[state]), words.plan.states[state]);
    fill(this.#summary, h("strong", {}, title), badge, icon("chevron"));
    setText(this.#message, sentence(plan.message));
    this.#steps.show(plan);
    this.#offers.show(plan);
    this.#drawApply();

    const inSet = state === "applied" || (state === "partial" && (plan.can_revert || plan.revert_note !== ""));
    for (const control of [this.#apply, this.#cancel, this.#shortcut]) control.hidden = state !== "pending";
    assign(this.#revert, { hidden: !inSet, disabled: !plan.can_revert });
    setText(this.#note, inSet ? sentence(plan.revert_note) : "");
    this.#buttons.hidden = state !== "pending" && !inSet;
    if (focused && this.#buttons.hidden) this.#summary.focus();
  }

  /** @param {string} refusal */
  #ticked(refusal) {
    this.#attempt.say(refusal);
    this.#drawApply();
  }

  #drawApply() {
    const all = this.#steps.count;
    const ticked = all - this.#steps.unticked.length;
    setText(this.#apply, ticked === all ? words.plan.apply : words.plan.applySome(ticked, all));
    this.#apply.disabled = all > 0 && ticked === 0;
  }

  /**
   * @param {string} name
   * @param {HTMLElement} control
   */
  async #answer(name, control, body = {}) {
    const answered = await this.#attempt.run(() => command(name, { id: this.#id, ...body }), control);
    if (answered) this.dispatchEvent(new Event("plan-answered", { bubbles: true }));
  }
}
customElements.define("smith-plan", PlanCard);
