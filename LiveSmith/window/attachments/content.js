// A stored file's bytes. The latest few are kept, so that what was just dropped in is not fetched back from Live.

import { assign } from "../dom.js";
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
 * Its address is given up once it has loaded.
 * @param {HTMLImageElement} image
 * @param {import("../files.js").StoredFile} file
 * @param {string} type
 */
export async function showImage(image, file, type) {
  const src = URL.createObjectURL(new Blob([await content(file)], { type }));
  const release = () => URL.revokeObjectURL(src);
  return assign(image, { src, onload: release, onerror: release });
}
