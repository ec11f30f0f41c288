// How an MCP connection is doing.

import { h } from "../dom.js";
import { on } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";

/**
 * @typedef {object} Status
 * @property {"off" | "loading" | "ready" | "failed" | "signIn" | "signing"} state
 * @property {string} [error]
 * @property {number} [count]
 * @property {number} [hidden]
 * @property {boolean} [signed_in]
 * @property {boolean} [registered]
 * @property {string} [page]
 */

const say = words.servers;

/**
 * @param {Status} status
 * @param {string} [name] for where nothing else says which connection it is
 */
export function stateLine({ state, error = "", count = 0, hidden = 0 }, name) {
  const plain = state === "ready" ? say.ready(count, hidden) : say.states[state];
  const text = (state === "failed" || state === "signIn") && error ? sentence(error) : plain;
  const line = name && !text.includes(name) ? `${name}: ${text}` : text;
  return h("p", { class: "server-state", "data-state": state }, line);
}

/**
 * News comes in bursts, so one reading at a time serves all that has come. A failed one waits for the next.
 * @param {() => Promise<unknown>} read
 * @param {AbortSignal} signal
 */
export function whenServersChange(read, signal) {
  let due = false;
  let reading = Promise.resolve();
  const ask = () => {
    if (due) return;
    due = true;
    reading = reading.then(async () => {
      due = false;
      await read().catch(() => {});
    });
  };
  on("news", ({ topic }) => (topic === "servers" || topic === "tools") && ask(), signal);
}
