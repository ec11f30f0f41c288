// How the rest of the window reaches the message that is being written.

import { go } from "../navigation.js";

const additions = new EventTarget();
/** @type {Set<Promise<unknown>>} */
const holds = new Set();

/**
 * Goes to the chat, and adds to what the user has written.
 * @param {string} text
 */
export function addToDraft(text) {
  go(null);
  additions.dispatchEvent(new CustomEvent("add", { detail: text }));
}

/** @param {(text: string) => void} listener */
export function onDraft(listener) {
  additions.addEventListener("add", (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/**
 * A message that is submitted meanwhile waits for this work, and is not sent if it fails.
 * @param {Promise<unknown>} work
 */
export function holdDraft(work) {
  const release = () => holds.delete(work);
  holds.add(work);
  work.then(release, release);
}

export const draftIsReady = () => Promise.all(holds);
