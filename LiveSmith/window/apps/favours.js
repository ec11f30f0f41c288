// What an App may ask of the window. Nothing leaves, is saved or reaches the model without the user's own click.

import { addToDraft } from "../chat/draft.js";
import { button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { save } from "../files.js";
import { words } from "../strings.js";

const say = words.apps;
const MOST_DRAFTED = 20000;
const LONGEST_LINK = 2000;
const MOST_FILES = 8;
// The page knows when its question appears, and could time it to meet a click that was meant for the page.
const UNARMED_MS = 600;

export class Favours {
  question = h("div", { class: "card stack tight", role: "alert", hidden: true });
  status = h("span", { class: "hint", role: "status" });
  use = assign(
    button("button", () => this.#draft(this.#context), words.tools.useInChat),
    { hidden: true },
  );
  #context = "";
  #drafted = 0;

  /** @type {import("./bridge.js").Methods} */
  methods = {
    "ui/message": ({ content }) => {
      const text = textOf(content);
      if (!text || this.#drafted + text.length > MOST_DRAFTED) return { isError: true };
      this.#drafted += text.length;
      return this.#draft(text);
    },
    "ui/update-model-context": ({ content, structuredContent }) => {
      const text = textOf(content) || (structuredContent ? JSON.stringify(structuredContent) : "");
      if (text.length > MOST_DRAFTED) throw new Error(`The context can have at most ${MOST_DRAFTED} characters.`);
      this.#context = text;
      this.use.hidden = !text;
    },
    "ui/open-link": ({ url }) => {
      const { protocol, username, password, href, host } = new URL(url);
      if (protocol !== "https:" || username || password || href.length > LONGEST_LINK) return { isError: true };
      return this.#ask(say.link(host), href, say.follow, () => open(href, "_blank", "noopener,noreferrer"));
    },
    "ui/download-file": ({ contents }) => {
      if (!contents?.length || contents.length > MOST_FILES) return { isError: true };
      /** @type {File[]} */
      const files = contents.map(fileOf);
      const names = files.map(({ name }) => name).join(", ");
      return this.#ask(say.download, names, say.save, () => files.map((file) => save(file, file.name)));
    },
  };

  /** @param {string} text */
  #draft(text) {
    addToDraft(text);
    setText(this.status, say.drafted);
  }

  /** @type {(question: string, detail: string, verb: string, act: () => unknown) => object} */
  #ask(question, detail, verb, act) {
    if (!this.question.hidden) return { isError: true };
    return new Promise((resolve) => {
      /** @param {boolean} agreed */
      const answer = (agreed) => {
        if (agreed) act();
        fill(this.question).hidden = true;
        resolve({ isError: !agreed });
      };
      const yes = assign(
        button("button primary", () => answer(true), verb),
        { disabled: true },
      );
      const no = button("button", () => answer(false), words.cancel);
      setTimeout(() => assign(yes, { disabled: false }), UNARMED_MS);
      const asked = [h("strong", {}, question), h("code", { tabindex: 0 }, detail)];
      fill(this.question, ...asked, h("div", { class: "row end" }, no, yes)).hidden = false;
    });
  }
}

/** @param {any} blocks */
function textOf(blocks) {
  const texts = [blocks].flat().filter((block) => block?.type === "text" && typeof block.text === "string");
  return texts.map(({ text }) => text.trim()).join("\n");
}

/** @param {{resource?: {uri: string, text?: string, blob?: string}}} block */
function fileOf({ resource }) {
  if (!resource) throw new Error("Only embedded resources can be saved.");
  const { uri, text, blob = "" } = resource;
  const name = decodeURIComponent(uri.split("/").pop() || "file").replace(/[^\p{L}\p{N} ._()-]/gu, "_");
  const bytes = text ?? Uint8Array.from(atob(blob), (letter) => letter.charCodeAt(0));
  return new File([bytes], name.slice(-100), { type: "application/octet-stream" });
}
