import { assign, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { live, on } from "./live.js";
import { words } from "./strings.js";

/** What is selected in Live, which is what "this" means in a request. */
export class ContextStrip extends HTMLElement {
  constructor() {
    super();
    assign(this, { role: "group", "aria-label": words.context.label });
    on("change", () => this.#draw());
    this.#draw();
  }

  #draw() {
    const online = live.link === "online";
    const context = online ? live.state?.context : null;
    const name = context?.track || (online ? words.context.nothing : words.name);
    this.style.setProperty("--track", context?.color ?? "var(--faint)");
    fill(
      this,
      h("strong", { title: name }, name),
      context &&
        h(
          "p",
          {},
          context.detail && h("span", { class: "detail", title: context.detail }, context.detail),
          h(
            "span",
            { class: "transport" },
            context.playing && icon("play", words.context.playing),
            `${words.context.tempo(context.tempo)} · ${context.meter}`,
          ),
        ),
    );
  }
}
customElements.define("smith-context", ContextStrip);
