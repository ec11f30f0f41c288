// A long run of tools, thinking and finished plans shows as one line until it is opened. The items stay where they are.

import { button } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";
import { activity } from "../translation.js";
import { hasExtras } from "./extras.js";

/** @import { Item } from "../types.js" */

const SHORTEST = 4;
const SETTLED = ["applied", "cancelled", "reverted"];

/** @param {Item} item */
const isBlank = (item) => "html" in item && !item.streaming && !item.html.length && !hasExtras(item);

/**
 * A plan folds only once a later one has followed it, so the outcome and its Revert stay in sight.
 * @param {Item[]} items
 */
function runs(items) {
  /** @type {Item[][]} */
  const found = [[]];
  let planFollows = false;
  for (const item of items.filter((each) => !isBlank(each)).reverse()) {
    const quiet = item.kind === "thinking" || (item.kind === "tool" && !hasExtras(item) && !item.checkpoint);
    const passed = item.kind === "plan" && planFollows && SETTLED.includes(item.state) && !item.offers?.length;
    if (quiet || passed) found[found.length - 1].push(item);
    else found.push([]);
    planFollows = item.kind === "plan" || (planFollows && (item.kind === "tool" || item.kind === "thinking"));
  }
  return found.filter((run) => run.length >= SHORTEST).map((run) => run.reverse());
}

export class Folds {
  /** @type {Map<string, HTMLElement>} by the id of the run's first item */
  #heads = new Map();
  /** @type {Set<HTMLElement>} */
  #members = new Set();
  /** @type {Item[]} */
  #items = [];
  #elementOf;

  /** @param {(id: string) => HTMLElement | undefined} elementOf */
  constructor(elementOf) {
    this.#elementOf = elementOf;
  }

  /** @param {Item[]} items */
  draw(items) {
    this.#items = items;
    const [oldHeads, oldMembers] = [this.#heads, this.#members];
    [this.#heads, this.#members] = [new Map(), new Set()];
    for (const run of runs(items)) {
      const elements = run.flatMap(({ id }) => this.#elementOf(id) ?? []);
      const head = oldHeads.get(run[0].id) ?? this.#head(elements);
      oldHeads.delete(run[0].id);
      this.#heads.set(run[0].id, label(head, run));
      if (head.nextSibling !== elements[0]) elements[0].before(head);
      for (const element of elements) {
        element.dataset.fold = head.ariaExpanded === "true" ? "open" : "closed";
        oldMembers.delete(element);
        this.#members.add(element);
      }
    }
    for (const head of oldHeads.values()) head.remove();
    for (const element of oldMembers) delete element.dataset.fold;
  }

  /** @param {HTMLElement[]} elements */
  #head(elements) {
    const toggle = () => {
      head.ariaExpanded = String(head.ariaExpanded !== "true");
      this.draw(this.#items);
    };
    const head = button("run", toggle);
    // What the reader has opened is not folded away under their eyes.
    const beingRead = elements.some((element) => element.querySelector(".quiet[open], :focus"));
    return assign(head, { "aria-expanded": String(beingRead) });
  }
}

/**
 * @param {HTMLElement} head
 * @param {Item[]} run
 */
function label(head, run) {
  const last = run[run.length - 1];
  const running = last.kind === "thinking" ? last.streaming : last.kind === "tool" && last.state === "running";
  const failed = run.filter((item) => item.kind === "tool" && item.state === "failed").length;
  const applied = run.filter((item) => item.kind === "plan" && item.state === "applied").length;
  const now = running && ("title" in last ? activity(last.title) : words.chat.thinking);
  const text = joined([words.chat.steps(run.length), applied && words.chat.plansApplied(applied), now]);
  if (head.dataset.drawn === `${text}${failed}`) return head;
  assign(head, { "data-drawn": `${text}${failed}`, "data-state": running && "running" });
  const failures = failed > 0 && h("span", { class: "bad" }, words.chat.stepsFailed(failed));
  return fill(head, icon("chevron"), h("span", {}, text), failures);
}
