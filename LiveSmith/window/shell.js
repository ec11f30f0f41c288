import { Chat } from "./chat/chat.js";
import { ContextStrip } from "./context-strip.js";
import { Attempt, iconButton } from "./controls.js";
import { assign, fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { groupOf, inspector, lastTab, section } from "./inspector.js";
import { command, live, on } from "./live.js";
import { go, onGo, place } from "./navigation.js";
import { Connect } from "./panels/connect.js";
import { words } from "./strings.js";
import { sentence } from "./translation.js";
import { Waiting } from "./waiting.js";

/** @import { Visit } from "./navigation.js" */

const PANELS = {
  connect: () => new Connect(() => go(null)),
  doctor: (/** @type {Visit} */ visit) => section(() => import("./panels/doctor.js"), visit),
  history: (/** @type {Visit} */ visit) => section(() => import("./panels/history.js"), visit),
};
const ROOM_FOR_BOTH = matchMedia("(min-width: 960px)");

/** The frame: the top bar, what is wrong with the line to Live, and the conversation or one panel. */
export class Shell extends HTMLElement {
  #chat = new Chat();
  #attempt = new Attempt();
  #link = h("p", { class: "banner", role: "status" });
  #notices = h("div", { role: "status" });
  #waiting = new Waiting(() => go(null));
  #page = h("section", { class: "page" });
  #nav = h(
    "nav",
    {},
    iconButton("add", words.chat.new, () => this.#newConversation()),
    this.#opener("history", words.history.title, "history", () => go("history")),
    this.#opener("inspector", words.inspector.title, "conversation", () => go(lastTab.conversation)),
    this.#opener("settings", words.settings.title, "settings", () => go(lastTab.settings)),
  );
  /** @type {Set<string>} */
  #seenNotices = new Set();
  #showing = "";
  #visit = new AbortController();

  constructor() {
    super();
    const main = h("main", {}, this.#chat, this.#page);
    const header = h("header", {}, new ContextStrip(), this.#nav);
    fill(this, header, this.#link, this.#notices, this.#waiting, this.#attempt, main);
    on("change", () => this.#draw());
    on("item", () => this.#route());
    onGo(() => {
      this.#attempt.say("");
      if (place.name) this.#showing = "";
      this.#route();
    });
    ROOM_FOR_BOTH.addEventListener("change", () => this.#route());
    addEventListener("keydown", (event) => this.#key(event));
    this.#draw();
  }

  /**
   * @param {import("./icons.js").Icon} image
   * @param {string} label
   * @param {string} opens a panel, or a group of the Inspector's
   * @param {() => void} open
   */
  #opener(image, label, opens, open) {
    const control = iconButton(image, label, () => (control.ariaPressed === "true" ? go(null) : open()));
    return assign(control, { "data-opens": opens });
  }

  async #newConversation() {
    if (!(await this.#attempt.run(() => command("conversation/new")))) return;
    go(null);
    this.#chat.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.defaultPrevented || event.isComposing || event.repeat || document.querySelector("dialog")) return;
    if (event.key !== "Escape") return;
    // Closing a panel from within a field would throw away what is being typed.
    const typing = document.activeElement?.matches("textarea, input:not([type=checkbox])");
    if (!place.name || this.#chat.contains(document.activeElement)) this.#chat.stop();
    else if (typing) this.#page.querySelector("h1")?.focus();
    else go(null);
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
    const banner = h("p", { class: "banner" }, icon("info"), h("span", {}, sentence(text)));
    banner.append(iconButton("close", words.dismiss, () => banner.remove()));
    this.#notices.append(banner);
  }

  #wanted() {
    if (live.link === "signedOut") return "signedOut";
    if (!live.state) return "nothing";
    const { profile, items, conversation } = live.state;
    return place.name ?? (profile || items.length || conversation.client ? "chat" : "firstRun");
  }

  #route() {
    const wanted = this.#wanted();
    const docked = wanted === place.name && ROOM_FOR_BOTH.matches;
    this.toggleAttribute("data-docked", docked);
    this.#chat.hidden = wanted !== "chat" && !docked;
    this.#page.hidden = wanted === "chat";
    this.#waiting.draw(!this.#chat.hidden);
    const group = groupOf(wanted);
    // What a conversation's tabs show and hold belongs to that conversation alone.
    const showing = group === "conversation" ? `${wanted} ${live.state?.conversation.id}` : wanted;
    if (showing === this.#showing) return;
    this.#showing = showing;
    this.#visit.abort();
    this.#visit = new AbortController();
    for (const opener of this.#nav.querySelectorAll("[data-opens]")) {
      opener.ariaPressed = String(opener.getAttribute("data-opens") === (group ?? wanted));
    }
    const visit = { signal: this.#visit.signal, detail: place.detail };
    const back = iconButton("back", words.back, () => go(null));
    place.detail = {};
    if (wanted === "chat" || wanted === "nothing") fill(this.#page);
    else if (wanted === "signedOut") this.#show(words.link.signedOutTitle, signedOut());
    else if (wanted === "firstRun") this.#show(words.connect.title, PANELS.connect());
    else if (wanted === "connect" || wanted === "doctor" || wanted === "history") {
      this.#show(words[wanted].title, PANELS[wanted](visit), back);
    } else {
      fill(assign(this.#page, { "aria-label": words.inspector.title }), inspector(wanted, visit, back));
      this.#page.querySelector("h1")?.focus();
    }
    this.#page.scrollTop = 0;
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
