import { button } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { planRoll } from "../midi/viewer.js";
import { words } from "../strings.js";
import { heading } from "../translation.js";
import { worded } from "./plan-words.js";
import { curve, timeline } from "./previews.js";

/** @import { Change, Plan, Step } from "../types.js" */

const CHANGES_AT_FIRST = 12;
/** A fold that hid fewer would cost a click and save no room. */
const FEWEST_FOLDED = 5;

/** @type {Record<NonNullable<Change["result"]>["state"], import("../icons.js").Icon>} */
const RESULT_ICONS = { applied: "check", unchanged: "dash", failed: "close", undone: "undo", remains: "warning" };

/**
 * What must not go unnoticed in the part of a long plan that is folded away.
 * @type {[(change: Change) => unknown, (n: number) => string][]}
 */
const NOTABLE = [
  [(change) => change.overwrites, words.plan.unseen.overwrites],
  [(change) => change.irreversible, words.plan.unseen.irreversible],
  [(change) => change.warning, words.plan.unseen.warning],
  [(change) => change.result?.state === "failed", words.plan.unseen.failed],
  [(change) => change.result?.state === "remains", words.plan.unseen.remains],
];

/** A plan's steps, and which of them the user has unticked. */
export class PlanSteps extends HTMLElement {
  /** @type {Step[]} */
  #steps = [];
  /** @type {{row: HTMLElement, box: HTMLInputElement | null, drawn: string}[]} */
  #rows = [];
  /** @type {Set<number>} */
  #unticked = new Set();
  #tickable = false;
  #limit = CHANGES_AT_FIRST;
  #list = h("ol");
  #more = button("unfold", () => this.#unfold());
  #onTick;

  /** @param {(refusal: string) => void} onTick */
  constructor(onTick) {
    super();
    this.#onTick = onTick;
    fill(this, this.#list, this.#more);
  }

  get count() {
    return this.#steps.length;
  }

  get unticked() {
    return [...this.#unticked];
  }

  /** @param {Plan} plan */
  show(plan) {
    this.#steps = plan.steps;
    this.#tickable = plan.state === "pending" && plan.steps.length > 1;
    this.#draw();
  }

  #unfold() {
    const firstNew = this.#rows.length;
    this.#limit = Infinity;
    this.#draw();
    assign(this.#rows[firstNew]?.row ?? this.#list, { tabindex: -1 }).focus({ preventScroll: true });
  }

  #draw() {
    const changes = this.#steps.flatMap((step) => step.changes);
    const limit = changes.length < this.#limit + FEWEST_FOLDED ? Infinity : this.#limit;
    let room = limit;
    for (const [index, step] of this.#steps.entries()) {
      if (room <= 0) break;
      this.#drawStep(index, { ...step, changes: step.changes.slice(0, room) });
      room -= step.changes.length;
    }
    const folded = changes.slice(limit);
    const notable = NOTABLE.flatMap(([test, say]) => (folded.some(test) ? say(folded.filter(test).length) : []));
    this.#more.hidden = !folded.length;
    fill(this.#more, words.plan.showAll(changes.length), h("span", { class: "caution" }, notable.join(" · ")));
    this.#drawTicks();
  }

  /**
   * @param {number} index
   * @param {Step} step
   */
  #drawStep(index, step) {
    const drawn = JSON.stringify([this.#tickable, step]);
    if (this.#rows[index]?.drawn === drawn) return;
    const box = this.#tickable
      ? h("input", { type: "checkbox", "aria-label": nameOf(step), onchange: () => this.#tick(index) })
      : null;
    const row = this.#rows[index]?.row ?? this.#list.appendChild(h("li"));
    fill(row, box, h("div", {}, ...step.changes.map((change) => changeRow(worded(change), step.skipped))));
    row.hidden = !step.changes.length;
    this.#rows[index] = { row, box, drawn };
  }

  #drawTicks() {
    const needed = new Set(this.#steps.flatMap((step, index) => (this.#unticked.has(index) ? [] : step.needs)));
    for (const [index, { row, box }] of this.#rows.entries()) {
      row.classList.toggle("skipped", box ? this.#unticked.has(index) : this.#steps[index].skipped);
      // Not disabled outright: a click on it is answered with the step that needs it.
      if (box) assign(box, { "aria-disabled": String(needed.has(index)) }).checked = !this.#unticked.has(index);
    }
  }

  /** @param {number} index */
  #tick(index) {
    const needer = this.#steps.find((step, other) => !this.#unticked.has(other) && step.needs.includes(index));
    if (this.#unticked.has(index)) this.#include(index);
    else if (!needer) this.#unticked.add(index);
    this.#drawTicks();
    this.#onTick(needer ? words.plan.needed(nameOf(needer)) : "");
  }

  /** @param {number} index */
  #include(index) {
    if (this.#unticked.delete(index)) for (const need of this.#steps[index].needs) this.#include(need);
  }
}
customElements.define("smith-steps", PlanSteps);

/** @param {Step} step */
const nameOf = (step) => heading(step.changes[0]?.text ?? "");

/**
 * @param {Change} change
 * @param {boolean} skipped
 */
function changeRow(change, skipped) {
  const { before, after, result } = change;
  const values = h(
    "span",
    { class: "values" },
    before && h(after ? "span" : "del", { class: "before" }, before),
    before && after && icon("arrow", words.plan.becomes),
    after && h("span", { class: "after" }, after),
  );
  const verdict = result && words.plan.results[result.state];
  // A plain success needs only its tick.
  const outcome = result && (result.state === "applied" && result.text === after ? "" : result.text);
  const label = result?.state === "applied" ? "" : verdict;
  return h(
    "div",
    { class: "change", "data-result": result?.state },
    result && icon(RESULT_ICONS[result.state], verdict || undefined),
    h("p", { class: "what" }, h("span", {}, change.text), values),
    h(
      "p",
      { class: "tags" },
      skipped && h("span", { class: "tag" }, words.plan.skipped),
      change.overwrites && h("span", { class: "tag caution" }, words.plan.overwrites),
      change.irreversible && h("span", { class: "tag caution" }, words.plan.irreversible),
    ),
    change.warning && h("p", { class: "warning caution" }, icon("warning"), change.warning),
    (label || outcome) && h("p", { class: "outcome" }, [label, outcome].filter(Boolean).join(": ")),
    change.roll && planRoll(change.roll),
    change.timeline && timeline(change.timeline),
    change.curve && curve(change.curve),
  );
}
