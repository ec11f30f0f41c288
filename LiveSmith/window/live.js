// The line to the product inside Live: commands go out, and the state comes back as a stream of updates.

import { words } from "./strings.js";
import { sentence } from "./translation.js";

/** @import { Item, News, State, Update } from "./types.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
// The product writes a comment line every few seconds, so a silence this long means that Live hangs.
const SILENCE_MS = 20000;
const TOKEN = "token";

export const live = {
  /** @type {"connecting" | "online" | "offline" | "signedOut"} */
  link: "connecting",
  /** @type {(State & Record<string, any>) | null} a feature's own key is typed where it is read */
  state: null,
};

/** @typedef {{change: undefined, conversation: State, items: State, item: Item, news: News}} Events */
const events = new EventTarget();

/**
 * `change` is anything but an item; `conversation` replaces all items; `items` adds or removes several;
 * `item` adds or alters one; `news` is
 * no part of the state.
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(detail: Events[Name]) => void} listener
 * @param {AbortSignal} [signal]
 */
export function on(name, listener, signal) {
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
}

/** @type {<Name extends keyof Events>(name: Name, detail?: Events[Name]) => void} */
const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

const bearer = () => ({ Authorization: `Bearer ${localStorage.getItem(TOKEN)}` });

/**
 * @param {string} name
 * @param {object} body
 * @returns {Promise<any>} the answer; a failure's message is a sentence for the user
 */
export function command(name, body = {}) {
  return post(name, JSON.stringify(body), (response) => response.json());
}

/**
 * A command about the conversation on show, which it names: another window may open another meanwhile.
 * @param {string} name
 * @param {object} body
 */
export function commandHere(name, body = {}) {
  return command(name, { conversation: live.state?.conversation.id, ...body });
}

/**
 * @template T
 * @param {string} name
 * @param {string | Blob} body
 * @param {(response: Response) => Promise<T>} read
 */
export async function post(name, body, read) {
  const version = live.state && { "X-Live-Smith-Version": live.state.version };
  const type = body instanceof Blob ? "application/octet-stream" : "application/json";
  const headers = { ...bearer(), ...version, "Content-Type": type };
  let refusal = words.link.unreachable;
  try {
    const response = await fetch(`/api/${name}`, { method: "POST", headers, body });
    if (response.ok) return await read(response);
    refusal = sentence((await response.json()).error);
  } catch {}
  throw new Error(refusal);
}

/** Fetches the page of items before those that the window has. */
export async function loadEarlier() {
  const { state } = live;
  const before = state?.items[0]?.id;
  const page = await commandHere("conversation/items", { before });
  if (!state || state !== live.state || state.items[0]?.id !== before) return;
  Object.assign(state, { earlier: page.earlier, items: [...page.items, ...state.items] });
  emit("items", state);
}

/** Signs in, then follows the product for as long as the page is open. */
export async function follow() {
  await signIn();
  let delay = FIRST_RETRY_MS;
  while (localStorage.getItem(TOKEN) && (await listen())) {
    delay = live.link === "online" ? FIRST_RETRY_MS : Math.min(delay * 2, LONGEST_RETRY_MS);
    setLink("offline");
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
  setLink("signedOut");
}

async function signIn() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  const ticket = fragment.get("ticket");
  // A restored tab brings a spent ticket; the token that it bought the first time is still stored.
  const token = ticket ? (await command("ticket", { ticket }).catch(() => ({}))).token : fragment.get(TOKEN);
  if (token) localStorage.setItem(TOKEN, token);
}

/** @param {typeof live.link} link */
function setLink(link) {
  live.link = link;
  emit("change");
}

/** Reads the stream to its end. False if the token was refused. */
async function listen() {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const response = await fetch("/api/events", { headers: bearer(), signal: silence.signal }).catch(() => null);
    if (!response?.ok || !response.body) return response?.status !== 401;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const piece = await reader.read().catch(() => null);
      if (!piece || piece.done) return true;
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = piece.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) receive(JSON.parse(line.slice("data:".length)));
    }
  } finally {
    clearTimeout(watchdog);
  }
}

/** @param {Update} update */
function receive(update) {
  const { state } = live;
  if (update.type === "state") {
    if (state && state.version !== update.version) return location.reload();
    live.state = update;
    emit("conversation", update);
    setLink("online");
  } else if (state && update.type === "patch") {
    Object.assign(state, update);
    emit("change");
  } else if (update.type === "news") {
    emit("news", update);
  } else if (state && update.type === "item") {
    const index = state.items.findIndex((item) => item.id === update.item.id);
    // One from further back than this window has loaded comes with its page, if that is ever asked for.
    if (index < 0 && !update.new) return;
    state.items[index < 0 ? state.items.length : index] = update.item;
    emit("item", update.item);
  } else if (state && update.type === "drop") {
    state.items = state.items.filter(({ id }) => !update.ids.includes(id));
    emit("items", state);
  } else if (state && update.type === "blocks") {
    const item = state.items.find(({ id }) => id === update.id);
    if (!item || !("html" in item)) return;
    item.html.splice(update.from, Infinity, ...update.html);
    emit("item", item);
  }
}
