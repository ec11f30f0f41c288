// Unsaved text of the brief and of Custom Instructions. It belongs to this window, and outlives a reload.

import { live } from "../live.js";

/** @typedef {{text: string, base: string}} Draft `base` is the revision that it began from */

const changes = new EventTarget();

export const briefKey = () => `brief ${live.state?.conversation.id}`;

/** @type {(key: string) => Draft | null} */
export const draftOf = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");

/**
 * @param {string} key
 * @param {Draft | null} draft
 */
export function keepDraft(key, draft) {
  if (draft) sessionStorage.setItem(key, JSON.stringify(draft));
  else sessionStorage.removeItem(key);
  changes.dispatchEvent(new Event(key));
}

/** @type {(key: string, listener: () => void, signal: AbortSignal) => void} */
export const onDraftOf = (key, listener, signal) => changes.addEventListener(key, listener, { signal });
