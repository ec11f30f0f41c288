import { Attempt, iconButton } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { live, loadEarlier, on } from "../live.js";
import { words } from "../strings.js";
import { heading } from "../translation.js";
import { Folds } from "./folds.js";
import { spoken, viewOf } from "./items.js";

/** @import { Item, State } from "../types.js" */

const NEAR_END_PX = 24;
const MOST_SOUGHT = 2000;
const wishes = new EventTarget();

/**
 * Brings an item into view, once its conversation is on show.
 * @param {string} conversation
 * @param {string} item
 */
export function reveal(conversation, item) {
  wishes.dispatchEvent(new CustomEvent("reveal", { detail: { conversation, item } }));
}

/** The conversation's items. It keeps the newest in view, unless the reader has scrolled away. */
export class Transcript extends HTMLElement {
  /** @type {Map<string, import("./items.js").View<Item>>} */
  #views = new Map();
  #conversation = "";
  #following = true;
  #lastTop = 0;
  #drafting;
  /** @type {{conversation: string, item: string} | null} */
  #sought = null;
  #folds = new Folds((id) => this.#views.get(id)?.element);
  #attempt = new Attempt();
  #earlier = this.#attempt.button("link earlier", loadEarlier, words.chat.earlier);
  // Streamed text would be read out again at every word, so finished items are announced apart.
  #log = h("div", { class: "log", role: "log", "aria-live": "off", "aria-label": words.chat.label });
  #announcer = h("p", { class: "unseen", role: "status" });
  #status = h("span");
  #activity = h("p", { class: "activity", role: "status", hidden: true }, icon("spinner"), this.#status);
  #scroller = h("div", { class: "scroller", onscroll: () => this.#scrolled() });
  #jump = iconButton("down", words.chat.latest, () => this.#follow());

  /**
   * @param {HTMLElement} welcome shown while there are no items
   * @param {import("./items.js").Drafting} drafting
   */
  constructor(welcome, drafting) {
    super();
    this.#drafting = drafting;
    this.#earlier.hidden = true;
    const column = h("div", { class: "column" }, this.#attempt, this.#earlier, this.#log, welcome, this.#activity);
    this.#jump.hidden = true;
    fill(this, fill(this.#scroller, column), this.#jump, this.#announcer);
    const sizes = new ResizeObserver(() => (this.#following ? this.#follow() : this.#scrolled()));
    sizes.observe(column);
    sizes.observe(this.#scroller);
    // What the reader unfolds should stay where it is.
    this.#log.addEventListener("click", (event) => {
      if (event.target instanceof Element && event.target.closest("summary, .unfold, .run")) this.#following = false;
    });
    this.addEventListener("plan-answered", () => this.#follow());
    on("conversation", (state) => this.#open(state));
    on("items", (state) => this.#open(state));
    wishes.addEventListener("reveal", (event) => {
      this.#sought = /** @type {CustomEvent} */ (event).detail;
      this.#seek();
    });
    on("item", (item) => this.#arrive(item));
    on("change", () => this.#drawActivity());
  }

  /** @param {State} state */
  #open({ conversation, items, earlier }) {
    // After a reconnection the same views go on, with their ticks and what is unfolded.
    const same = conversation.id === this.#conversation;
    const kept = new Set(same ? items.map(({ id }) => id) : []);
    for (const [id, view] of this.#views) {
      if (kept.has(id)) continue;
      view.element.remove();
      this.#views.delete(id);
    }
    this.#conversation = conversation.id;
    const anchor = this.#log.querySelector(":scope > :not(.run, [hidden], [data-fold])");
    const top = anchor?.getBoundingClientRect().top ?? 0;
    /** @type {HTMLElement | null} */
    let previous = null;
    for (const item of items) {
      const isNew = !this.#views.has(item.id);
      const element = this.#draw(item);
      if (isNew && previous) previous.after(element);
      else if (isNew) this.#log.prepend(element);
      previous = element;
    }
    this.#folds.draw(items);
    this.#earlier.hidden = !earlier;
    // Earlier items arrive above the reader, who stays on the same line.
    if (anchor) this.#scroller.scrollTop += anchor.getBoundingClientRect().top - top;
    if (!same) this.#follow();
    this.#seek();
  }

  #seek() {
    if (this.#sought?.conversation !== this.#conversation || !live.state) return;
    const element = this.#views.get(this.#sought.item)?.element;
    if (!element && live.state.earlier && live.state.items.length < MOST_SOUGHT) {
      this.#attempt.run(loadEarlier);
      return;
    }
    this.#sought = null;
    if (!element) return;
    this.#log.querySelector(".found")?.classList.remove("found");
    element.classList.add("found");
    this.#following = false;
    element.scrollIntoView({ block: "center" });
  }

  /** @param {Item} item */
  #draw(item) {
    let view = this.#views.get(item.id);
    if (!view) {
      view = viewOf(item, this.#drafting);
      this.#views.set(item.id, view);
      this.#log.append(view.element);
    }
    view.update(item);
    return view.element;
  }

  /** @param {Item} item */
  #arrive(item) {
    const isNew = !this.#views.has(item.id);
    const element = this.#draw(item);
    if (isNew || !("streaming" in item && item.streaming)) this.#folds.draw(live.state?.items ?? []);
    this.#drawActivity();
    const announcement = spoken(item, element);
    if (announcement) setText(this.#announcer, announcement);
    if (isNew && item.kind === "user") this.#follow();
    if (isNew && item.kind === "plan" && this.#following && element.offsetHeight > this.#scroller.clientHeight) {
      // A tall plan is read from its top; its buttons stick to the bottom edge.
      this.#following = false;
      element.scrollIntoView({ block: "start" });
    }
  }

  #drawActivity() {
    if (!live.state) return;
    const { conversation, items } = live.state;
    this.toggleAttribute("data-busy", conversation.busy);
    const last = items.at(-1);
    const showsItself =
      last && (("streaming" in last && last.streaming) || ("state" in last && /pending|running/.test(last.state)));
    this.#activity.hidden = live.link !== "online" || !(conversation.status || (conversation.busy && !showsItself));
    setText(this.#status, heading(conversation.status) || words.chat.working);
  }

  #follow() {
    this.#following = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#scrolled();
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) this.#following = true;
    else if (scrollTop < this.#lastTop) this.#following = false;
    const nearTop = scrollTop < this.#lastTop && scrollTop < clientHeight && !this.#following;
    if (nearTop && !this.#earlier.hidden) this.#earlier.click();
    this.#lastTop = scrollTop;
    this.#jump.hidden = this.#following;
  }
}
customElements.define("smith-transcript", Transcript);
