// One view for each kind of item. A view is made once and then updated, so focus and open details survive.

import { button, iconButton } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { words } from "../strings.js";
import { activity, isOutside, sentence } from "../translation.js";
import { Extras, hasExtras } from "./extras.js";
import { PlanCard } from "./plan-card.js";
import { planTitle, wordReadBack } from "./plan-words.js";

/** @import { AssistantItem, Item, NoticeItem, Plan, ThinkingItem, ToolItem, UserItem } from "../types.js" */

/**
 * @template T
 * @typedef {{element: HTMLElement, update: (item: T) => void}} View
 */

/**
 * What an item's buttons ask of the composer.
 * @typedef {{retry: (notice: NoticeItem) => unknown, reuse: (text: string, replaces?: string) => unknown}} Drafting
 */

const COPIED_MS = 1500;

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

/** @param {() => string} text */
function copyButton(text) {
  /** @type {(image: import("../icons.js").Icon, label: string) => void} */
  const say = (image, label) => void fill(assign(control, { "aria-label": label, title: label }), icon(image));
  const control = iconButton("copy", words.chat.copy, async () => {
    await navigator.clipboard.writeText(text()).then(
      () => say("check", words.chat.copied),
      () => say("warning", words.chat.notCopied),
    );
    setTimeout(() => say("copy", words.chat.copy), COPIED_MS);
  });
  return control;
}

/**
 * @param {Drafting} drafting
 * @returns {View<UserItem>}
 */
function user(drafting) {
  const text = h("p", { class: "user" });
  const written = () => text.textContent ?? "";
  const reuse = iconButton("edit", words.chat.useAsDraft, () => drafting.reuse(written()));
  const bubble = h("div", { class: "bubble" }, h("div", { class: "actions" }, reuse, copyButton(written)), text);
  const element = h("div", {}, bubble);
  /** @param {UserItem} item */
  const update = (item) => {
    setText(text, item.text);
    bubble.hidden = !item.text;
    if (item.steered && !bubble.nextSibling) element.append(h("p", { class: "hint steered" }, words.chat.steered));
  };
  return { element, update };
}

/** @returns {View<AssistantItem>} */
function assistant() {
  let source = "";
  const text = assign(new Markdown(), { class: "assistant" });
  const copy = copyButton(() => source || (text.textContent ?? ""));
  const actions = h("div", { class: "actions" }, copy);
  const element = h("div", { class: "reply" }, text, actions);
  /** @param {AssistantItem} item */
  const update = (item) => {
    source = item.text;
    element.hidden = !item.html.length;
    actions.hidden = item.streaming;
    assign(text, { "aria-busy": String(item.streaming) }).show(item.html);
    if (!item.streaming) wordReadBack(text, item.id, live.state?.items ?? []);
  };
  return { element, update };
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
    fill(summary, icon("chevron"), h("span", {}, activity(item.title)), state);
    setText(text, item.state === "failed" && !isOutside(item.title) ? sentence(item.text) : item.text);
  };
  return { element, update };
}

/**
 * @param {Drafting} drafting
 * @returns {View<NoticeItem>}
 */
function notice(drafting) {
  const element = h("div");
  /** @param {NoticeItem} item */
  const update = (item) =>
    fill(
      assign(element, { class: `notice ${item.level}` }),
      icon(item.level === "error" ? "warning" : "info"),
      h("p", {}, sentence(item.text)),
      item.retry &&
        h(
          "div",
          { class: "row retry" },
          item.draft && button("button", () => drafting.reuse(item.draft ?? "", item.id), words.chat.resend),
          button("button", () => drafting.retry(item), words.chat.retry),
        ),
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
 * @param {(drafting: Drafting) => View<T>} make
 * @returns {(drafting: Drafting) => View<T>}
 */
const withExtras = (make) => (drafting) => {
  const view = make(drafting);
  const extras = new Extras();
  const element = h("div", { class: "item" }, view.element);
  /** @param {T} item */
  const update = (item) => {
    element.dataset.kind = item.kind;
    view.update(item);
    element.hidden = Boolean(view.element.hidden) && !hasExtras(item);
    if (hasExtras(item) && !extras.show(item).parentNode) element.append(extras);
  };
  return { element, update };
};

const VIEWS = {
  card,
  user: withExtras(user),
  assistant: withExtras(assistant),
  thinking: withExtras(thinking),
  tool: withExtras(tool),
  notice,
  plan,
};

/**
 * @param {Item} item
 * @param {Drafting} drafting
 */
export function viewOf(item, drafting) {
  return /** @type {View<Item>} */ ((VIEWS[item.kind] ?? card)(drafting));
}

/**
 * What a screen reader should hear about an item that has just changed.
 * @param {Item} item
 * @param {HTMLElement} element
 */
export function spoken(item, element) {
  if (item.kind === "plan") return `${planTitle(item)}: ${words.plan.states[item.state]}`;
  if (item.kind === "notice") return sentence(item.text);
  return item.kind === "assistant" && !item.streaming ? element.querySelector(".assistant")?.textContent : null;
}
