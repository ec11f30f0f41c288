import { assign, fill, h } from "../dom.js";
import { command } from "../live.js";
import { heading } from "../translation.js";

/** @import { Offers, Plan } from "../types.js" */

/** The buttons that an applied plan leaves on its card. */
export class PlanOffers extends HTMLElement {
  #attempt;
  #drawn = "";

  /** @param {import("../controls.js").Attempt} attempt */
  constructor(attempt) {
    super();
    this.#attempt = attempt;
  }

  /** @param {Plan} plan */
  show({ id, offers = [] }) {
    if (this.#drawn === JSON.stringify(offers)) return;
    this.#drawn = JSON.stringify(offers);
    const focused = this.contains(document.activeElement) && document.activeElement?.textContent;
    fill(this, ...offers.map((group) => group.buttons.length > 0 && this.#group(id, group)));
    [...this.querySelectorAll("button")].find((control) => control.textContent === focused)?.focus();
  }

  /**
   * @param {string} id
   * @param {Offers} group
   */
  #group(id, { title, buttons }) {
    /** @param {Offers["buttons"][number]} offer */
    const control = ({ label, chosen }) => {
      const press = () => {
        // What is not a switch brings a card of its own, which should come into view.
        if (chosen === null) this.dispatchEvent(new Event("plan-answered", { bubbles: true }));
        return command("plan/follow", { id, title, label });
      };
      const pressed = chosen === null ? null : String(chosen);
      // A switch is named after an instrument or a take, except for the first.
      const said = chosen === null || label === buttons[0].label ? heading(label) : label;
      return assign(this.#attempt.button("button", press, said), { "aria-pressed": pressed, title: said });
    };
    return h(
      "div",
      { class: "stack tight", role: "group", "aria-label": heading(title) },
      h("p", { class: "hint" }, heading(title)),
      h("div", { class: "row" }, ...buttons.filter(({ chosen }) => chosen !== null).map(control)),
      h("div", { class: "row" }, ...buttons.filter(({ chosen }) => chosen === null).map(control)),
    );
  }
}
customElements.define("smith-offers", PlanOffers);
