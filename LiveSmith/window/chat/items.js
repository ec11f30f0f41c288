// One view for each kind of item. A view is made once and then updated, so focus and open details survive.

import { button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";
import { Extras, hasExtras } from "./extras.js";
import { PlanCard } from "./plan-card.js";

/** @import { AssistantItem, Item, NoticeItem, Plan, ThinkingItem, ToolItem, UserItem } from "../types.js" */

/**
 * @template T
 * @typedef {{element: HTMLElement, update: (item: T) => void}} View
 */

/** The only place where a string becomes markup: blocks that the product's Markdown renderer has made safe. */
class Markdown extends HTMLElement {
  /** @type {string[]} */
  #shown = [];

  /** @param {string[]} blocks */
  show(blocks) {
    blocks.forEach((html, index) => {
      if (html !== this.#shown[index]) (this.children[index] ?? this.appendChild(h("div"))).innerHTML = html;
    });
    while (this.children.length > blocks.length) this.lastElementChild?.remove();
    this.#shown = [...blocks];
  }
}
customElements.define("smith-markdown", Markdown);

/** @returns {View<UserItem>} */
function user() {
  const element = h("p", { class: "user" });
  return { element, update: (item) => setText(element, item.text) };
}

/** @returns {View<AssistantItem>} */
function assistant() {
  const element = assign(new Markdown(), { class: "assistant" });
  return { element, update: (item) => assign(element, { "aria-busy": String(item.streaming) }).show(item.html) };
}

/** @returns {View<ThinkingItem>} */
function thinking() {
  const text = new Markdown();
  const summary = h("summary", {}, icon("chevron"), h("span", {}, words.chat.thinking));
  const element = h("details", { class: "quiet thinking" }, summary, text);
  /** @param {ThinkingItem} item */
  const update = (item) => {
    assign(element, { hidden: !item.streaming && !item.html.length, "data-state": item.streaming && "running" });
    text.show(item.html);
  };
  return { element, update };
}

/** @returns {View<ToolItem>} */
function tool() {
  const summary = h("summary");
  const text = h("pre", { tabindex: 0 });
  const element = h("details", { class: "quiet tool" }, summary, text);
  /** @param {ToolItem} item */
  const update = (item) => {
    element.dataset.state = item.state;
    const state = h("span", { class: item.state === "failed" ? "bad" : "unseen" }, words.chat.tool[item.state]);
    fill(summary, icon("chevron"), h("span", {}, item.title), state);
    setText(text, item.text);
  };
  return { element, update };
}

/**
 * @param {(notice: NoticeItem) => void} retry
 * @returns {View<NoticeItem>}
 */
function notice(retry) {
  const element = h("div");
  /** @param {NoticeItem} item */
  const update = (item) =>
    fill(
      assign(element, { class: `notice ${item.level}` }),
      icon(item.level === "error" ? "warning" : "info"),
      h("p", {}, item.text),
      item.retry && button("button retry", () => retry(item), words.chat.retry),
    );
  return { element, update };
}

/** @returns {View<Plan>} */
function plan() {
  const element = new PlanCard();
  return { element, update: (item) => element.show(item) };
}

/** @returns {View<Item>} */
function card() {
  const element = new Extras();
  return { element, update: (item) => element.show(item) };
}

/**
 * @template {Item} T
 * @param {() => View<T>} make
 * @returns {() => View<T>}
 */
const withExtras = (make) => () => {
  const view = make();
  const extras = new Extras();
  const element = h("div", { class: "item" }, view.element);
  /** @param {T} item */
  const update = (item) => {
    element.dataset.kind = item.kind;
    view.update(item);
    if (hasExtras(item) && !extras.show(item).parentNode) element.append(extras);
  };
  return { element, update };
};

const VIEWS = {
  card,
  user: withExtras(user),
  assistant: withExtras(assistant),
  thinking,
  tool: withExtras(tool),
  notice,
  plan,
};

/**
 * @param {Item} item
 * @param {(notice: NoticeItem) => void} retry
 */
export function viewOf(item, retry) {
  return /** @type {View<Item>} */ (VIEWS[item.kind](retry));
}

/**
 * What a screen reader should hear about an item that has just changed.
 * @param {Item} item
 * @param {HTMLElement} element
 */
export function spoken(item, element) {
  if (item.kind === "plan") return `${item.title}: ${words.plan.states[item.state]}`;
  if (item.kind === "notice") return item.text;
  return item.kind === "assistant" && !item.streaming ? element.textContent : null;
}
