import { button, iconButton } from "./controls.js";
import { assign, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { commandHere, live, on } from "./live.js";
import { go } from "./navigation.js";
import { words } from "./strings.js";
import { heading, phrase } from "./translation.js";

const say = words.context;
/** A clip's name, its place and its length; or an empty slot; or a device's name. */
function worded(detail = "") {
  const parts = detail.split(" · ");
  if (/^Empty slot \d+$/.test(detail)) return heading(detail);
  return parts.length < 3 ? detail : [...parts.slice(0, -2), ...parts.slice(-2).map(phrase)].join(" · ");
}

const details = () => go("context", { section: "pin" });

/** What "this" means in a request: what is selected in Live, or what the conversation is pinned to. */
export class ContextStrip extends HTMLElement {
  #text = button("subject", details);
  #pin = iconButton("pin", say.pinVerb, () => this.#toggle());

  constructor() {
    super();
    fill(assign(this, { role: "group", "aria-label": say.label }), this.#text, this.#pin);
    on("change", () => this.#draw());
    this.#draw();
  }

  /** The displayed clip if there is one, or else the track. */
  get #choice() {
    const choices = live.state?.context?.choices ?? [];
    return choices.find(({ kind }) => kind === "clip") ?? choices[0];
  }

  #toggle() {
    const change = live.state?.context?.pin ? commandHere("unpin") : commandHere("pin", { kind: this.#choice?.kind });
    // The panel has room to say why it cannot be done.
    change.catch(details);
  }

  #draw() {
    const online = live.link === "online";
    const context = online ? live.state?.context : null;
    const [pin, choice] = [context?.pin, this.#choice];
    const name = pin?.name || context?.track || (online ? say.nothing : words.name);
    const detail = pin ? (pin.gone ? say.gone : say.pinned(say.kinds[pin.kind])) : worded(context?.detail);
    this.style.setProperty("--track", (pin ?? context)?.color ?? "var(--faint)");
    this.toggleAttribute("data-gone", Boolean(pin?.gone));
    const label = pin ? say.unpinNamed(pin.name) : choice && say.pin(say.kinds[choice.kind], choice.name);
    const hidden = !context || !label || Boolean(live.state?.conversation.client);
    assign(this.#pin, { hidden, "aria-label": label, title: label, "data-pinned": Boolean(pin) });
    fill(
      assign(this.#text, { inert: !context }),
      h("strong", { title: name }, name),
      context &&
        h(
          "span",
          { class: "facts" },
          detail && h("span", { class: "detail", title: detail }, detail),
          pin?.gone && h("span", { class: "link" }, say.pinAgain),
          h(
            "span",
            { class: "transport", hidden: Boolean(pin?.gone) },
            context.playing && icon("play", say.playing),
            `${say.tempo(context.tempo)} · ${context.meter}`,
          ),
        ),
    );
  }
}
customElements.define("smith-context", ContextStrip);
