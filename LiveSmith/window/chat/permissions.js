// The composer's two menus: when to ask, and what may change at all.

import { choice } from "../controls.js";
import { h } from "../dom.js";
import { live, on } from "../live.js";
import { words } from "../strings.js";
import { Menu } from "./menu.js";

/**
 * @import { Conversation } from "../types.js"
 * @typedef {(settings: Partial<Conversation>) => Promise<boolean>} Save
 */

/**
 * Draws the saved settings whenever they change, except while a choice of the user's is on its way there.
 * @param {Save} save
 * @param {(conversation: Conversation) => void} draw
 * @returns {(settings: Partial<Conversation>) => Promise<void>}
 */
function saver(save, draw) {
  let underWay = 0;
  const drawSaved = () => live.state && !underWay && draw(live.state.conversation);
  on("change", drawSaved);
  return async (settings) => {
    if (live.state) draw({ ...live.state.conversation, ...settings });
    underWay++;
    const saved = await save(settings);
    underWay--;
    if (!saved) drawSaved();
  };
}

/** @param {Save} save */
export function approvalMenu(save) {
  const { label, modes } = words.approval;
  const radios = Object.keys(modes).map((approval) =>
    h("input", { type: "radio", name: "approval", value: approval, onchange: () => choose({ approval }) }),
  );
  const choices = radios.map((radio) => choice(radio, modes[radio.value]));
  const menu = new Menu(label, "shield", choices);
  const choose = saver(save, ({ approval }) => {
    for (const radio of radios) radio.checked = radio.value === approval;
    menu.show(modes[approval].name, approval !== "manual");
  });
  return menu;
}

/** @param {Save} save */
export function scopeMenu(save) {
  const { label, kinds } = words.scope;
  const every = Object.keys(kinds);
  /** @type {(scopes: () => string[]) => HTMLInputElement} */
  const box = (scopes) => h("input", { type: "checkbox", onchange: () => choose({ scopes: scopes() }) });
  /** @type {HTMLInputElement[]} */
  const boxes = every.map(() => box(() => every.filter((_, index) => boxes[index].checked)));
  /** @type {HTMLInputElement} */
  const all = box(() => (all.checked ? every : []));
  /** @type {HTMLInputElement} */
  const none = box(() => (none.checked ? [] : every));
  const menu = new Menu(label, "scope", [
    choice(all, { name: words.scope.all }),
    ...every.map((scope, index) => choice(boxes[index], kinds[scope])),
    h("hr"),
    choice(none, words.scope.readOnly),
  ]);
  const choose = saver(save, ({ scopes }) => {
    for (const [index, scope] of every.entries()) boxes[index].checked = scopes.includes(scope);
    all.checked = scopes.length === every.length;
    none.checked = scopes.length === 0;
    all.indeterminate = !all.checked && !none.checked;
    const some = scopes.length > 2 ? words.scope.some(scopes.length) : scopes.map((s) => kinds[s].name).join(", ");
    menu.show(all.checked ? words.scope.allChosen : some || words.scope.readOnly.name, !all.checked);
  });
  return menu;
}
