// The pending files as cards. A card lasts as long as its file does, so that its player plays on.

import { iconButton } from "../controls.js";
import { arrange, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";
import { card, caveat } from "./card.js";
import { hearingLink, mayHear } from "./hearing.js";
import { arriving, onPending, pending } from "./pending.js";

const say = words.attachments;

/** @param {import("./pending.js").Arrival} arrival */
function arrivalCard({ name, stop }) {
  const text = h("span", {}, h("strong", {}, name), h("span", { class: "hint caveat" }));
  const opener = h("div", { class: "opener" }, h("span", { class: "sign" }, icon("spinner")), text);
  const cancel = iconButton("close", say.cancel(name), () => stop.abort());
  return h("div", { class: "attachment", "data-arriving": true }, h("div", { class: "top" }, opener, cancel));
}

/**
 * @param {import("../controls.js").Attempt} attempt
 * @param {() => void} onFocusLost the card that had the keyboard's focus has gone
 * @param {AbortSignal} [signal]
 */
export function pendingList(attempt, onFocusLost, signal) {
  const list = h("div", { class: "attachments" });
  /** @type {Map<unknown, HTMLElement>} */
  let cards = new Map();
  onPending(() => {
    const before = cards;
    cards = new Map();
    /** @type {(key: unknown, make: () => HTMLElement, note: {text: string, bad: boolean}) => void} */
    const put = (key, make, { text, bad }) => {
      const element = before.get(key) ?? make();
      const note = /** @type {Element} */ (element.querySelector(".caveat"));
      setText(note, text);
      note.classList.toggle("bad", bad);
      element.querySelector(".hearing")?.toggleAttribute("hidden", !mayHear());
      cards.set(key, element);
    };
    for (const file of pending.files) {
      const make = () => {
        const element = card(file, attempt, false);
        if (file.kind === "audio") element.querySelector(".caveat")?.after(hearingLink(attempt));
        return element;
      };
      const unsure = file.kind === "audio" && mayHear();
      put(file.id + file.path, make, unsure ? { text: say.unheard, bad: false } : caveat(file));
    }
    for (const each of arriving()) {
      const text = each.share < 1 ? say.uploading(Math.floor(each.share * 100)) : say.reading;
      put(each, () => arrivalCard(each), { text, bad: false });
    }
    const hadFocus = list.contains(document.activeElement);
    arrange(list, [...cards.values()]);
    list.hidden = cards.size === 0;
    if (hadFocus && !list.contains(document.activeElement)) onFocusLost();
  }, signal);
  return list;
}
