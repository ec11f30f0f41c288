// Each conversation's unsent text. It is kept in the browser, where every window finds it.

import { live } from "../live.js";

/** @import { State } from "../types.js" */

/** Conversations that are not saved yet share one draft, so that it is there in whichever is opened next. */
const NEW = "draft";
const LAST_SHOWN = "draft-shown";

/** @param {string} id */
const keyOf = (id) => `draft:${id}`;
/** @param {string} key */
const read = (key) => localStorage.getItem(key) ?? "";

/**
 * @param {string} key
 * @param {string} text
 */
function write(key, text) {
  try {
    if (text) localStorage.setItem(key, text);
    else localStorage.removeItem(key);
  } catch {
    // The browser's store is full. The text is still in the box.
  }
}

/** @param {string} [id] none for the conversation that is not saved yet */
export const draftOf = (id) => read(id ? keyOf(id) : NEW);

/** @param {string} id */
export const forgetDraft = (id) => write(keyOf(id), "");

export class KeptDraft {
  #key = sessionStorage.getItem(LAST_SHOWN) ?? NEW;
  #conversation = "";
  #show;

  /** @param {(text: string) => void} show called when the text changes other than by typing here */
  constructor(show) {
    this.#show = show;
    addEventListener("storage", (event) => event.key === this.#key && show(this.text));
  }

  get text() {
    return read(this.#key);
  }

  set text(text) {
    write(this.#key, text);
  }

  /** @param {State} state */
  follow({ conversation, live: { ready } }) {
    const key = conversation.saved ? keyOf(conversation.id) : NEW;
    const justSaved = conversation.id === this.#conversation;
    // When Live restarts or opens another Set, what the user was writing stays in front of them.
    const swept = key === NEW && (!ready || live.link !== "online");
    this.#conversation = conversation.id;
    if (key === this.#key) return;
    if ((justSaved || swept) && !read(key)) {
      write(key, this.text);
      this.text = "";
    }
    this.#key = key;
    sessionStorage.setItem(LAST_SHOWN, key);
    this.#show(this.text);
  }

  /**
   * Takes what has been sent off its draft. More may have been typed meanwhile, or another conversation opened.
   * @param {string} id
   * @param {string} sent
   */
  spend(id, sent) {
    const key = [keyOf(id), NEW].find((each) => read(each).startsWith(sent));
    if (key) write(key, read(key).slice(sent.length));
    if (key === this.#key) this.#show(this.text);
  }
}
