// The files that go with the next message, and those that are still on their way to Live.

import { holdDraft } from "../chat/draft.js";
import { upload } from "../files.js";
import { latestOnly } from "../latest.js";
import { command, commandHere, live, on } from "../live.js";
import { words } from "../strings.js";
import { remember } from "./content.js";
import { fitToSend } from "./picture.js";

/**
 * @typedef {import("./player.js").AudioFile & {id: string, format: string, pages?: number, cut?: boolean,
 *   kind: "text" | "document" | "pdf" | "midi" | "image" | "audio", original?: string, start?: number}} Attachment
 * @typedef {{name: string, conversation: string, share: number, stop: AbortController}} Arrival
 *   `share` is 1 while Live reads the file
 */

const HEAD = 64;
const changes = new EventTarget();
const changed = () => changes.dispatchEvent(new Event("change"));

export const pending = { files: /** @type {Attachment[]} */ ([]), trouble: "" };
/** @type {Set<Arrival>} */
const arrivals = new Set();
let listed = "";
/** @type {Promise<unknown>} files go one by one, so that they keep their order and each is judged with those before */
let queue = Promise.resolve();

export const arriving = () => [...arrivals].filter((each) => each.conversation === live.state?.conversation.id);

/**
 * Also hears of the state's changes, since what a model can take depends on the model.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onPending(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  on("change", listener, signal);
  listener();
}

const refresh = latestOnly(
  () => commandHere("attachments/list").catch((error) => ({ pending: [], trouble: error.message })),
  (answer) => {
    Object.assign(pending, { files: answer.pending, trouble: answer.trouble ?? "" });
    changed();
  },
);

on("conversation", ({ conversation }) => {
  if (listed !== conversation.id) pending.files = [];
  listed = conversation.id;
  refresh();
});
on("news", (news) => news.topic === "attachments" && news.conversation === listed && refresh());

/**
 * A message that is submitted meanwhile waits for the files. One that fails leaves the others alone.
 * @param {File[]} files
 * @param {{of: string, start: number}} [excerpt]
 */
export function attach(files, excerpt) {
  const conversation = live.state?.conversation.id ?? "";
  const results = files.map((file) => {
    const arrival = { name: file.name, conversation, share: 0, stop: new AbortController() };
    arrivals.add(arrival);
    arrival.stop.signal.addEventListener("abort", () => arrivals.delete(arrival) && changed());
    const result = queue
      .then(() => bring(file, arrival, excerpt))
      .then(
        () => "",
        (error) => (arrival.stop.signal.aborted ? "" : words.attachments.refused(file.name, error.message)),
      )
      .finally(() => arrivals.delete(arrival) && changed());
    queue = result;
    return result;
  });
  changed();
  const done = Promise.all(results).then((reasons) => {
    if (reasons.some(Boolean)) throw new Error(reasons.filter(Boolean).join("\n"));
  });
  holdDraft(done);
  return done;
}

/**
 * @param {File} given
 * @param {Arrival} arrival
 * @param {object} [excerpt]
 */
async function bring(given, arrival, excerpt) {
  const { signal } = arrival.stop;
  const about = { conversation: arrival.conversation, ...excerpt };
  signal.throwIfAborted();
  const first = await given
    .slice(0, HEAD)
    .arrayBuffer()
    .catch(() => Promise.reject(new Error(words.attachments.unreadable)));
  const head = [...new Uint8Array(first)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const { kind, convert } = await command("attachments/check", { ...about, name: given.name, size: given.size, head });
  const file = kind === "image" ? await fitToSend(given, convert) : given;
  /** @param {number} share */
  const progress = (share) => {
    arrival.share = share;
    changed();
  };
  const id = crypto.randomUUID();
  const cancel = () => command("attachments/cancel", { ...about, upload: id }).catch(() => {});
  try {
    await upload(file, { progress, signal }, id);
    signal.throwIfAborted();
  } catch (error) {
    await cancel();
    throw error;
  }
  progress(1);
  signal.addEventListener("abort", cancel);
  const added = await command("attachments/add", { ...about, upload: id, name: file.name });
  if (signal.aborted) await command("attachments/remove", { ...about, id: added.id });
  else if (kind === "image" || kind === "audio") remember(added.path, file);
  await refresh();
}
