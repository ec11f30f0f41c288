// JSON-RPC with the page in a frame. Whatever it sends is a stranger's, and may be of any shape or amount.

import { post } from "../live.js";
import { words } from "../strings.js";

/** @typedef {Record<string, (params: Record<string, any>) => unknown>} Methods */

const MOST_PER_SECOND = 500;
// A long message counts once more for each so many characters.
const WEIGHT = 8192;
const MOST_WAITING = 64;
const AT_ONCE = 8;
const LAST_WORDS_MS = 500;
const TEARDOWN = "teardown";
const REFUSED = -32000;
const NO_SUCH_METHOD = -32601;
const FOR_THE_SERVER = /^(tools\/(call|list)|resources\/(read|list|templates\/list))$/;

export class Bridge {
  #frame;
  #view;
  #end;
  #spent = 0;
  #since = 0;
  /** @type {{id: unknown, text: string}[]} */
  #waiting = [];
  #underWay = new Set();
  #sending = Promise.resolve();
  #backlog = 0;
  #tornDown = () => {};

  /**
   * @param {HTMLIFrameElement} frame
   * @param {import("./view.js").View} view
   * @param {Methods} methods those that the window answers itself
   * @param {(why: string) => void} end it must abort the signal
   * @param {AbortSignal} signal
   */
  constructor(frame, view, methods, end, signal) {
    this.#frame = frame;
    this.#view = view;
    this.#end = end;
    addEventListener("message", (event) => event.source === frame.contentWindow && this.#hear(event.data, methods), {
      signal,
    });
  }

  /** @type {(method: string, params: object) => void} */
  notify(method, params) {
    this.#post({ method, params });
  }

  /** @param {{id: unknown}} reply */
  answer(reply) {
    this.#post(reply);
    this.#underWay.delete(reply.id);
    this.#pass();
  }

  /** Gives the page a moment to put its things away. */
  teardown() {
    return new Promise((resolve) => {
      this.#tornDown = () => resolve(null);
      this.#post({ id: TEARDOWN, method: "ui/resource-teardown", params: {} });
      setTimeout(resolve, LAST_WORDS_MS);
    });
  }

  /** @param {object} message */
  #post(message) {
    // The page's origin has no name to give here.
    this.#frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  /** @type {(data: unknown, methods: Methods) => Promise<void>} */
  async #hear(data, methods) {
    const text = asJson(data);
    if (performance.now() > this.#since + 1000) [this.#spent, this.#since] = [0, performance.now()];
    this.#spent += 1 + Math.floor(text.length / WEIGHT);
    if (this.#spent > MOST_PER_SECOND) return this.#end(words.apps.flooded);
    const { jsonrpc, id, method, params } = JSON.parse(text) ?? {};
    if (jsonrpc !== "2.0") return;
    if (typeof method !== "string") return void (id === TEARDOWN && this.#tornDown());
    const asks = typeof id === "string" || Number.isSafeInteger(id);
    try {
      if (text.length > this.#view.largest) throw new Error("The message is too large.");
      if (asks && FOR_THE_SERVER.test(method)) this.#queue(id, text);
      else if (method === "notifications/cancelled") this.#cancel(params?.requestId);
      else if (Object.hasOwn(methods, method)) {
        const result = await methods[method](params ?? {});
        if (asks) this.#post({ id, result: result ?? {} });
      } else if (asks) this.#post(failure(id, "Live Smith does not offer this method.", NO_SUCH_METHOD));
    } catch (error) {
      if (asks) this.#post(failure(id, /** @type {Error} */ (error).message));
    }
  }

  /** @type {(id: unknown, text: string) => void} */
  #queue(id, text) {
    if (this.#waiting.length >= MOST_WAITING) throw new Error("Too many requests are waiting.");
    this.#waiting.push({ id, text });
    this.#pass();
  }

  /** @param {unknown} requestId */
  #cancel(requestId) {
    this.#waiting = this.#waiting.filter(({ id }) => id !== requestId);
    if (!this.#underWay.delete(requestId)) return;
    this.#send(requestId, JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } }));
    this.#pass();
  }

  #pass() {
    while (this.#underWay.size < AT_ONCE && this.#waiting.length) {
      const [{ id, text }] = this.#waiting.splice(0, 1);
      if (!this.#underWay.has(id)) this.#send(id, text);
      this.#underWay.add(id);
    }
  }

  /**
   * One at a time, so that the window keeps connections for itself.
   * @type {(id: unknown, text: string) => void}
   */
  #send(id, text) {
    if (this.#backlog++ > MOST_WAITING) this.#end(words.apps.flooded);
    this.#sending = this.#sending
      .then(() => this.#frame.isConnected && post(`app/send?${this.#view.id}`, text, (response) => response.json()))
      .catch((error) => this.answer(failure(id, error.message)))
      .then(() => void this.#backlog--);
  }
}

/** @type {(id: unknown, message: string, code?: number) => {id: unknown, error: object}} */
const failure = (id, message, code = REFUSED) => ({ id, error: { code, message } });

/** @param {unknown} data it may hold cycles */
function asJson(data) {
  try {
    return JSON.stringify(data) ?? "null";
  } catch {
    return "null";
  }
}
