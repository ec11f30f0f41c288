import { arriving, onPending, pending } from "../attachments/pending.js";
import { Attempt, confirmed, iconButton } from "../controls.js";
import { assign, fill, h, isComposing, setText } from "../dom.js";
import { command, commandHere, live, on } from "../live.js";
import { words } from "../strings.js";
import { belonging } from "./belonging.js";
import { draftIsReady, onDraft } from "./draft.js";
import { fittings } from "./fittings.js";
import { KeptDraft } from "./kept-draft.js";
import { approvalMenu, scopeMenu } from "./permissions.js";
import { queue } from "./queue.js";
import { slashHints } from "./slash.js";

/** @import { NoticeItem } from "../types.js" */

const REPLACES = "draft-replaces";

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
  #kept = new KeptDraft((text) => this.#show(text));
  #slash = slashHints(this.#text, (text) => this.#write(text));
  #resending = h(
    "div",
    { class: "resending", hidden: true },
    h("span", {}, words.composer.resending),
    iconButton("close", words.composer.keepFailed, () => this.#aim("")),
  );
  #warmed = false;

  constructor() {
    super();
    this.#send.classList.add("primary");
    assign(this.#stop, { title: words.composer.stopHint, "aria-keyshortcuts": "Escape" }).classList.add("solid");
    /** @param {object} settings */
    const save = (settings) => this.#attempt.run(() => commandHere("conversation/settings", settings));
    const { above, enclosed, leading, below } = fittings(this.#text, this.#attempt);
    const menus = [approvalMenu(save), scopeMenu(save)];
    const controls = h(
      "div",
      { class: "controls" },
      ...leading,
      ...menus,
      h("div", { class: "ending" }, this.#send, this.#stop),
    );
    const writing = h("div", { class: "grow" }, this.#sizer, this.#text);
    const box = h("div", { class: "box" }, this.#resending, ...enclosed, writing, this.#clientNote, controls);
    const notes = [
      this.#attempt,
      belonging(this.#attempt),
      queue(this.#attempt, () => this.focus()),
      this.#slash.element,
    ];
    fill(this, h("div", { class: "column" }, ...notes, ...above, box, h("div", { class: "meter" }, ...below)));
    onDraft((text) => this.suggest(text));
    this.#show(this.#kept.text);
    on("conversation", (state) => {
      this.#attempt.say("");
      this.#kept.follow(state);
    });
    on("change", () => this.#draw());
    on("item", () => this.#drawButtons());
    onPending(() => this.#drawButtons());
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

  /** @param {NoticeItem} notice of a request that failed */
  restore({ id, draft }) {
    if (!draft || (this.#text.value.trim() && this.#text.value.trim() !== draft)) return;
    this.#write(draft);
    this.#aim(id);
  }

  /**
   * @param {string} text of an earlier message
   * @param {string} replaces the notice of its failure
   */
  async reuse(text, replaces = "") {
    const own = this.#text.value.trim();
    const { replaceQuestion, replaceDetail, replace } = words.composer;
    const editingIt = replaces !== "" && replaces === this.#replaces;
    if (own && own !== text && !editingIt && !(await confirmed(replaceQuestion, replaceDetail, replace))) return;
    if (!own || !editingIt) this.#write(text);
    this.#aim(replaces);
    this.focus();
  }

  /** @param {NoticeItem} notice */
  async retry(notice) {
    // Cleared first, because the next failure may restore it before the command has answered.
    if (this.#text.value === notice.draft) this.#write("");
    this.focus();
    if (!(await this.#attempt.run(() => commandHere("retry")))) this.restore(notice);
  }

  stop() {
    if (live.state?.conversation.busy) this.#attempt.run(() => commandHere("stop"));
  }

  get #sendable() {
    return Boolean(this.#text.value.trim() || pending.files.length || arriving().length);
  }

  /** The notice of the failed request that the draft corrects, for as long as nothing else has happened. */
  get #replaces() {
    const id = sessionStorage.getItem(REPLACES);
    return id && id === live.state?.items.at(-1)?.id ? id : "";
  }

  /** @param {string} notice */
  #aim(notice) {
    sessionStorage.setItem(REPLACES, notice);
    this.#drawButtons();
  }

  /** @param {string} text */
  #write(text) {
    this.#kept.text = text;
    this.#show(text);
  }

  /** @param {string} text */
  #show(text) {
    if (this.#text.value !== text) this.#text.value = text;
    this.#sizer.textContent = `${text}\n`;
    this.#slash.draw();
    this.#drawButtons();
  }

  #typed() {
    this.#attempt.say("");
    this.#write(this.#text.value);
    const drafting = this.#text.value !== "";
    // Only a head start for the connection: if it fails, sending says why.
    if (drafting && !this.#warmed && live.link === "online") command("typing").catch(() => {});
    this.#warmed = drafting;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    this.#submit();
  }

  #submit() {
    const draft = this.#text.value;
    if (!this.#sendable) return;
    const [conversation, replaces] = [live.state?.conversation.id ?? "", this.#replaces];
    const work = async () => {
      const before = live.state?.items.at(-1);
      await draftIsReady();
      await command("send", { conversation, text: draft.trim(), replaces });
      // The text stays until it is saved. By then the request may have failed already.
      const last = live.state?.items.at(-1);
      const failed = last?.id !== before?.id && last?.kind === "notice" && last.draft === draft.trim();
      if (!failed) this.#kept.spend(conversation, draft);
      this.#warmed = false;
    };
    this.focus();
    this.#attempt.run(work, this.#send);
  }

  #draw() {
    if (!live.state) return;
    const { client } = live.state.conversation;
    this.#kept.follow(live.state);
    if (live.link === "online" && this.#attempt.textContent === words.link.unreachable) this.#attempt.say("");
    setText(this.#clientNote, client && words.mcp.note(client));
    this.#drawButtons();
  }

  #drawButtons() {
    const busy = Boolean(live.state?.conversation.busy) && live.link === "online";
    const [written, turn] = [this.#text.value.trim(), live.state?.settings.follow_up ?? "queue"];
    const named = /^\/(steer|queue)\s/i.exec(written)?.[1].toLowerCase();
    const label = busy ? words.composer.followUps[named ?? turn] : words.composer.send;
    if (!busy && document.activeElement === this.#stop) this.focus();
    this.#stop.hidden = !busy;
    assign(this.#send, {
      hidden: busy && !this.#sendable,
      "aria-disabled": String(!this.#sendable),
      "aria-label": label,
      title: label,
    });
    this.#text.placeholder = busy ? words.composer.placeholders[turn] : words.composer.placeholder;
    this.#resending.hidden = !this.#replaces;
  }
}
customElements.define("smith-composer", Composer);
