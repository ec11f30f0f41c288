// Which panel is open. It outlives a reload, so that changing the language leaves the user where they were.

/**
 * @typedef {"connect" | "doctor" | "history" | import("./inspector.js").Tab} PanelName
 * @typedef {{signal: AbortSignal, detail: Record<string, any>}} Visit the signal fires when the panel closes
 */

const PANEL = "panel";
const moves = new EventTarget();

export const place = {
  name: /** @type {PanelName | null} */ (sessionStorage.getItem(PANEL) || null),
  /** @type {Visit["detail"]} */
  detail: {},
};

/**
 * @param {PanelName | null} name null for the chat
 * @param {Visit["detail"]} detail for the panel's sections; `section` names the one to bring into view
 */
export function go(name, detail = {}) {
  Object.assign(place, { name, detail });
  sessionStorage.setItem(PANEL, name ?? "");
  moves.dispatchEvent(new Event("go"));
}

/** @param {() => void} listener */
export function onGo(listener) {
  moves.addEventListener("go", listener);
}
