// The ways in which a file gets into the composer, and the tray that shows it there.

import { iconButton } from "../controls.js";
import { assign, h } from "../dom.js";
import { filePicker } from "../files.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { pendingList } from "./list.js";
import { attach } from "./pending.js";

/** @import { Attempt } from "../controls.js" */

const say = words.attachments;

/**
 * @param {HTMLTextAreaElement} text
 * @param {Attempt} attempt
 */
export function tray(text, attempt) {
  text.addEventListener("paste", (event) => {
    const data = event.clipboardData;
    // Word and Excel copy a picture of the text beside the text. Finder copies a file's name beside the file.
    const isText = data?.types.includes("text/html") && data.getData("text/plain").trim();
    if (!data?.files.length || isText) return;
    event.preventDefault();
    attempt.run(() => attach([...data.files]));
  });
  acceptDrops((files) => {
    if (!text.offsetParent) go(null);
    text.focus();
    attempt.run(() => attach(files));
  });
  return assign(
    pendingList(attempt, () => text.focus()),
    { class: "attachments tray", role: "group", "aria-label": say.tray },
  );
}

/**
 * Anywhere in the window, or the browser would show the file in its place. A panel with a use of its own for a drop
 * prevents the event's default.
 * @param {(files: File[]) => void} take
 */
function acceptDrops(take) {
  const veil = h("div", { class: "drop-veil", hidden: true }, h("strong", {}, say.drop));
  document.body.append(veil);
  /** @param {DragEvent} event */
  const isOurs = (event) => !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
  window.addEventListener("dragover", (event) => {
    veil.hidden = !isOurs(event);
    if (!veil.hidden) event.preventDefault();
  });
  window.addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  window.addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!isOurs(event)) return;
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  });
}

/** @param {Attempt} attempt */
export function attachButton(attempt) {
  const chooser = filePicker({ multiple: true }, (files) => attempt.run(() => attach(files)));
  return h(
    "span",
    { class: "attach" },
    iconButton("attach", say.attach, () => chooser.click()),
    chooser,
  );
}
