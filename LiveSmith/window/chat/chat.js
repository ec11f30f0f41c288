import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { live, on } from "../live.js";
import { words } from "../strings.js";
import { Composer } from "./composer.js";
import { Transcript } from "./transcript.js";

/** The conversation above its composer. */
export class Chat extends HTMLElement {
  #composer = new Composer();

  constructor() {
    super();
    fill(this, new Transcript(this.#welcome(), this.#composer), this.#composer);
    on("item", (item) => {
      const latest = item === live.state?.items.at(-1);
      if (latest && item.kind === "notice" && item.draft) this.#composer.restore(item);
    });
    on("conversation", ({ conversation }) => this.toggleAttribute("data-client", conversation.client !== ""));
    this.addEventListener("plan-answered", () => this.focus());
  }

  focus() {
    this.#composer.focus();
  }

  stop() {
    this.#composer.stop();
  }

  #welcome() {
    const examples = words.chat.examples.map((text) =>
      button("example", () => this.#composer.suggest(text), text, icon("arrow")),
    );
    return h(
      "div",
      { class: "welcome" },
      h("img", { src: "icon.svg", alt: "" }),
      h("h1", {}, words.chat.welcome),
      h("p", {}, words.chat.welcomeHint),
      ...examples,
    );
  }
}
customElements.define("smith-chat", Chat);
