import { Attempt } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { command, live } from "./live.js";
import { words } from "./strings.js";

/** A banner for each conversation with a plan that waits for approval out of sight. */
export class Waiting extends HTMLElement {
  #attempt = new Attempt();
  #drawn = "";
  #showChat;

  /** @param {() => void} showChat */
  constructor(showChat) {
    super();
    this.#showChat = showChat;
    this.setAttribute("role", "status");
  }

  /** @param {boolean} chatIsShown */
  draw(chatIsShown) {
    const state = live.link === "online" ? live.state : null;
    const unseen = state?.waiting.filter((plan) => !chatIsShown || plan.conversation !== state.conversation.id) ?? [];
    if (this.#drawn === JSON.stringify(unseen)) return;
    this.#drawn = JSON.stringify(unseen);
    this.#attempt.say("");
    const latest = new Map(unseen.map((plan) => [plan.conversation, plan]));
    const banners = [...latest.values()].map(({ conversation, title, plan }) => {
      const review = () => command("conversation/open", { id: conversation }).then(this.#showChat);
      const text = h("span", {}, h("strong", {}, words.waiting.asks(title)), h("span", {}, plan));
      const open = this.#attempt.button("button primary", review, words.waiting.review);
      return h("p", { class: "banner" }, icon("waiting"), text, open);
    });
    fill(this, ...banners, this.#attempt);
  }
}
customElements.define("smith-waiting", Waiting);
