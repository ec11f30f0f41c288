import { Attempt, iconButton } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";
import { draftIsReady, onDraft } from "./draft.js";
import { fittings } from "./fittings.js";
import { approvalMenu, scopeMenu } from "./permissions.js";

const DRAFT = "draft";
// Safari ends a composition before the Enter that confirms it, and marks that key only with this code.
const IME_KEY_CODE = 229;

export class Composer extends HTMLElement {
  #attempt = new Attempt();
  #text = h("textarea", {
    rows: 1,
    "aria-label": words.composer.label,
    placeholder: words.composer.placeholder,
    oninput: () => this.#typed(),
    onkeydown: (event) => this.#key(event),
  });
  // An unseen copy of the text gives the box its height.
  #sizer = h("div", { class: "sizer", "aria-hidden": "true" });
  #send = iconButton("send", words.composer.send, () => this.#submit());
  #stop = iconButton("stop", words.composer.stop, () => this.stop());
  #clientNote = h("p", { class: "hint client-note" });
  #warmed = false;

  constructor() {
    super();
    this.#send.classList.add("primary");
    assign(this.#stop, { title: words.composer.stopHint, "aria-keyshortcuts": "Escape" }).classList.add("solid");
    /** @param {object} settings */
    const save = (settings) => this.#attempt.run(() => command("conversation/settings", settings));
    const { above, enclosed, leading, below } = fittings(this.#text, this.#attempt);
    const menus = [approvalMenu(save), scopeMenu(save)];
    const controls = h("div", { class: "controls" }, ...leading, ...menus, this.#send, this.#stop);
    const writing = h("div", { class: "grow" }, this.#sizer, this.#text);
    const box = h("div", { class: "box" }, ...enclosed, writing, this.#clientNote, controls);
    fill(this, h("div", { class: "column" }, this.#attempt, ...above, box, h("div", { class: "meter" }, ...below)));
    onDraft((text) => this.suggest(text));
    this.#write(localStorage.getItem(DRAFT) ?? "");
    on("change", () => this.#draw());
  }

  focus() {
    this.#text.focus();
  }

  /** @param {string} text added after what the user has already written */
  suggest(text) {
    const own = this.#text.value.trim();
    this.#write(own && !words.chat.examples.includes(own) ? `${own}\n${text}` : text);
    this.focus();
    this.#typed();
  }

  /** @param {string} text of a request that failed */
  restore(text) {
    if (!this.#text.value.trim()) this.#write(text);
  }

  /** @param {string | null} restored */
  async retry(restored) {
    // Cleared first, because the next failure may restore it before the command has answered.
    if (this.#text.value === restored) this.#write("");
    this.focus();
    if (!(await this.#attempt.run(() => command("retry"))) && restored) this.restore(restored);
  }

  stop() {
    if (live.state?.conversation.busy) this.#attempt.run(() => command("stop"));
  }

  /** @param {string} text */
  #write(text) {
    this.#text.value = text;
    this.#keep();
  }

  #keep() {
    const text = this.#text.value;
    this.#sizer.textContent = `${text}\n`;
    assign(this.#send, { "aria-disabled": String(!text.trim()) });
    localStorage.setItem(DRAFT, text);
  }

  #typed() {
    this.#attempt.say("");
    this.#keep();
    const drafting = this.#text.value !== "";
    // Only a head start for the connection: if it fails, sending says why.
    if (drafting && !this.#warmed && live.link === "online") command("typing").catch(() => {});
    this.#warmed = drafting;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    this.#submit();
  }

  #submit() {
    const draft = this.#text.value;
    if (!draft.trim()) return;
    const work = async () => {
      const items = live.state?.items ?? [];
      const before = items.length;
      if (live.link === "online" && live.state?.conversation.busy) {
        const pending = items.some((item) => item.kind === "plan" && item.state === "pending");
        throw new Error(pending ? words.composer.pending : words.composer.busy);
      }
      await draftIsReady();
      await command("send", { text: draft.trim() });
      // The text stays until it is saved. By then more may have been typed, or the request may have failed already.
      const failed = items.slice(before).some((item) => item.kind === "notice" && item.draft);
      if (!failed && this.#text.value.startsWith(draft)) this.#write(this.#text.value.slice(draft.length));
      this.#warmed = false;
    };
    this.focus();
    this.#attempt.run(work, this.#send);
  }

  #draw() {
    if (!live.state) return;
    const { conversation } = live.state;
    const busy = conversation.busy && live.link === "online";
    const reasonsToWait = [words.composer.busy, words.composer.pending, words.link.unreachable];
    const waitIsOver = live.link === "online" && !busy;
    if (waitIsOver && reasonsToWait.includes(this.#attempt.textContent ?? "")) this.#attempt.say("");
    if (!busy && document.activeElement === this.#stop) this.focus();
    this.#stop.hidden = !busy;
    this.#send.hidden = busy;
    setText(this.#clientNote, conversation.client && words.mcp.note(conversation.client));
  }
}
customElements.define("smith-composer", Composer);
