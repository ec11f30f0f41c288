import { Chat } from "./chat/chat.js";
import { ContextStrip } from "./context-strip.js";
import { Attempt, iconButton } from "./controls.js";
import { assign, fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { command, live, on } from "./live.js";
import { Connect } from "./panels/connect.js";
import { doctorPanel } from "./panels/doctor.js";
import { historyPanel } from "./panels/history.js";
import { settingsPanel } from "./panels/settings.js";
import { toolsPanel } from "./panels/tools.js";
import { words } from "./strings.js";
import { Waiting } from "./waiting.js";

/**
 * @typedef {"connect" | "doctor" | "history" | "settings" | "tools"} PanelName
 * @typedef {{go: (name: PanelName | null) => void, signal: AbortSignal}} Visit the signal fires when the panel closes
 */

/** @type {Record<PanelName, (visit: Visit) => HTMLElement>} */
const PANELS = {
  connect: ({ go }) => new Connect(() => go(null)),
  doctor: doctorPanel,
  history: historyPanel,
  settings: settingsPanel,
  tools: toolsPanel,
};

/** The frame: the top bar, what is wrong with the line to Live, and the conversation or one panel. */
export class Shell extends HTMLElement {
  #chat = new Chat(() => this.#go(live.state?.profile ? "settings" : "connect"));
  #attempt = new Attempt();
  #link = h("p", { class: "banner", role: "status" });
  #notices = h("div", { role: "status" });
  #waiting = new Waiting(() => this.#go(null));
  #page = h("section", { class: "page" });
  #nav = h(
    "nav",
    {},
    iconButton("add", words.chat.new, () => this.#newConversation()),
    .../** @type {const} */ (["history", "tools", "settings"]).map((name) =>
      assign(
        iconButton(name, words[name].title, () => this.#go(this.#panel === name ? null : name)),
        { "data-panel": name },
      ),
    ),
  );
  /** @type {Set<string>} */
  #seenNotices = new Set();
  /** @type {PanelName | null} */
  #panel = null;
  #showing = "";
  #visit = new AbortController();

  constructor() {
    super();
    const main = h("main", {}, this.#chat, this.#page);
    const header = h("header", {}, new ContextStrip(), this.#nav);
    fill(this, header, this.#link, this.#notices, this.#waiting, this.#attempt, main);
    on("change", () => this.#draw());
    on("item", () => this.#route());
    addEventListener("keydown", (event) => this.#key(event));
    this.#draw();
  }

  /** @param {PanelName | null} name */
  #go(name) {
    this.#panel = name;
    this.#attempt.say("");
    this.#route();
  }

  async #newConversation() {
    if (!(await this.#attempt.run(() => command("conversation/new")))) return;
    this.#go(null);
    this.#chat.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.defaultPrevented || event.isComposing || event.repeat || document.querySelector("dialog")) return;
    if (event.key !== "Escape") return;
    // Closing a panel from within a field would throw away what is being typed.
    const typing = document.activeElement?.matches("textarea, input:not([type=checkbox])");
    if (!this.#panel) this.#chat.stop();
    else if (typing) this.#page.querySelector("h1")?.focus();
    else this.#go(null);
  }

  #draw() {
    const { link, state } = live;
    const trouble = { connecting: words.link.connecting, offline: words.link.offline, signedOut: "" };
    setText(this.#link, link !== "online" ? trouble[link] : state?.live.ready ? "" : words.link.betweenSets);
    this.dataset.link = link;
    this.#nav.hidden = !state || link === "signedOut";
    const asking = link === "online" && state?.waiting.length && words.waiting.asks("");
    document.title = [asking, state?.live.set, words.name].filter(Boolean).join(" – ");
    for (const text of state?.notices ?? []) this.#notify(text);
    this.#route();
  }

  /** @param {string} text */
  #notify(text) {
    if (this.#seenNotices.has(text)) return;
    this.#seenNotices.add(text);
    const banner = h("p", { class: "banner" }, icon("info"), h("span", {}, text));
    banner.append(iconButton("close", words.dismiss, () => banner.remove()));
    this.#notices.append(banner);
  }

  #wanted() {
    if (live.link === "signedOut") return "signedOut";
    if (!live.state) return "nothing";
    const { profile, items, conversation } = live.state;
    return this.#panel ?? (profile || items.length || conversation.client ? "chat" : "firstRun");
  }

  #route() {
    const wanted = this.#wanted();
    this.#waiting.draw(wanted === "chat");
    if (wanted === this.#showing) return;
    this.#showing = wanted;
    this.#visit.abort();
    this.#visit = new AbortController();
    this.#chat.hidden = wanted !== "chat";
    this.#page.hidden = wanted === "chat";
    for (const tab of this.#nav.querySelectorAll("[data-panel]")) {
      assign(tab, { "aria-pressed": String(tab.getAttribute("data-panel") === wanted) });
    }
    if (wanted === "chat" || wanted === "nothing") fill(this.#page);
    else if (wanted === "signedOut") this.#show(words.link.signedOutTitle, signedOut());
    else if (wanted === "firstRun") this.#show(words.connect.title, new Connect(() => this.#go(null)));
    else {
      const panel = PANELS[wanted]({ go: (name) => this.#go(name), signal: this.#visit.signal });
      this.#show(
        words[wanted].title,
        panel,
        iconButton("back", words.back, () => this.#go(null)),
      );
    }
    if (wanted === "chat") this.#chat.focus();
  }

  /**
   * @param {string} title
   * @param {HTMLElement} body
   * @param {HTMLElement} [back]
   */
  #show(title, body, back) {
    const heading = h("h1", { tabindex: -1 }, title);
    const top = h("div", { class: "page-title" }, back ?? h("img", { src: "icon.svg", alt: "" }), heading);
    fill(assign(this.#page, { "aria-label": title }), h("div", { class: "column" }, top, body));
    (body instanceof Connect ? body : heading).focus();
  }
}
customElements.define("smith-shell", Shell);

function signedOut() {
  const folders = Object.entries(words.link.folders).map(([system, path]) =>
    h("p", {}, h("span", { class: "hint" }, system), h("code", {}, path)),
  );
  return h("div", { class: "stack" }, h("p", {}, words.link.signedOut), h("div", { class: "card stack" }, ...folders));
}
