// Files travel to and from Live in pieces, so that none is ever whole in its memory.

import { h } from "./dom.js";
import { post } from "./live.js";

/** @typedef {{path: string, size: number}} StoredFile */
/** @typedef {{progress?: (share: number) => void, signal?: AbortSignal}} Watch */

const PIECE = 1024 * 1024;
const TIME_TO_SAVE_MS = 60000;

/**
 * @param {Blob} blob
 * @param {Watch} watch
 * @returns {Promise<string>} the id by which a command takes the file
 */
export async function upload(blob, { progress, signal } = {}, id = crypto.randomUUID()) {
  for (let start = 0; start === 0 || start < blob.size; start += PIECE) {
    signal?.throwIfAborted();
    progress?.(start / (blob.size || 1));
    await post(`file/put?${id},${start}`, blob.slice(start, start + PIECE), (response) => response.json());
  }
  return id;
}

/**
 * @param {StoredFile} file
 * @param {string} type never one that a browser runs, such as HTML or SVG
 * @param {Watch} watch
 */
export async function download({ path, size }, type = "application/octet-stream", { progress, signal } = {}) {
  const pieces = [];
  for (let start = 0; start < size; start += PIECE) {
    signal?.throwIfAborted();
    progress?.(start / size);
    pieces.push(await post("file/get", JSON.stringify({ path, start }), (response) => response.blob()));
  }
  return new Blob(pieces, { type });
}

/**
 * Hands a file to the browser's downloads.
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIME_TO_SAVE_MS);
}

/**
 * An unseen input, whose `click` asks for files. The same file can be chosen twice in a row.
 * @param {import("./dom.js").Attributes} attributes
 * @param {(files: File[]) => unknown} take
 */
export function filePicker(attributes, take) {
  const picker = h("input", { type: "file", hidden: true, ...attributes });
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length) take(files);
  });
  return picker;
}
