// Keeps what is typed into a form for as long as the window is open. Secrets are left out.

/** @param {HTMLElement} root */
const controlsOf = (root) => /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll("input, select, textarea")]);
/** Lists whose rows the user adds. Each answers the event `addrow`. @param {HTMLElement} root */
const listsOf = (root) => [...root.querySelectorAll("[data-rows]")];
/** @param {Element} list */
const rowsOf = (list) => list.querySelectorAll(":scope > .row").length;

/**
 * Puts back the draft under `key`, if it still fits the form, and saves each change from now on.
 * @param {HTMLElement} root
 * @param {string} key
 * @returns {boolean} whether there was one
 */
export function keepDraft(root, key) {
  root.addEventListener("input", () => {
    const values = controlsOf(root).map(({ type, checked, value }) =>
      type === "checkbox" ? checked : type === "password" ? "" : value,
    );
    try {
      sessionStorage.setItem(key, JSON.stringify({ shape, rows: listsOf(root).map(rowsOf), values }));
    } catch {
      // The browser's store is full. The text is still in the form.
    }
  });
  const shape = [...root.querySelectorAll("label, legend")].map((label) => label.textContent).join("\n");
  const draft = JSON.parse(sessionStorage.getItem(key) ?? "null");
  if (draft?.shape !== shape) return false;
  listsOf(root).forEach((list, index) => {
    for (let rows = rowsOf(list); rows < draft.rows[index]; rows++) list.dispatchEvent(new Event("addrow"));
  });
  const controls = controlsOf(root);
  if (controls.length !== draft.values.length) return false;
  controls.forEach((control, index) => {
    Object.assign(control, { [control.type === "checkbox" ? "checked" : "value"]: draft.values[index] });
  });
  return true;
}

/**
 * @param {string} prefix
 * @param {string} [except] a longer prefix, whose drafts stay
 */
export function forgetDrafts(prefix, except) {
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(prefix) && !(except && key.startsWith(except))) sessionStorage.removeItem(key);
}
