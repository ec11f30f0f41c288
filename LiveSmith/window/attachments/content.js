// A stored file's bytes. The latest few are kept, so that what was just dropped in is not fetched back from Live.

import { download } from "../files.js";

const KEPT = 6;
/** @type {Map<string, Promise<Blob>>} */
const kept = new Map();

/**
 * @param {string} path
 * @param {Promise<Blob>} blob
 */
function keep(path, blob) {
  kept.delete(path);
  kept.set(path, blob);
  for (const old of [...kept.keys()].slice(0, -KEPT)) kept.delete(old);
  blob.catch(() => kept.delete(path));
  return blob;
}

/** @type {(path: string, blob: Blob) => unknown} */
export const remember = (path, blob) => keep(path, Promise.resolve(blob));

/** @param {string} path */
export const isAtHand = (path) => kept.has(path);

/** @param {import("../files.js").StoredFile} file */
export async function content(file) {
  const blob = await keep(file.path, kept.get(file.path) ?? download(file));
  // A file that was dropped in stops being readable when its source changes, as by a new export.
  const readable = await blob
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => null);
  return readable ? blob : keep(file.path, download(file));
}

/**
 * A long conversation has many files, and most are never scrolled to.
 * @param {Element} element
 * @param {() => unknown} act
 */
export function whenSeen(element, act) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    act();
  });
  observer.observe(element);
}
