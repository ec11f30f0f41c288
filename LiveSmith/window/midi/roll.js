// The one piano roll. Its canvas is as wide as the view, and stays put inside a scroller as wide as the music.

import { iconButton } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { words } from "../strings.js";
import { paint, paletteOf, RULER } from "./paint.js";
import { bisect, Sheet } from "./sheet.js";
import { Playback } from "./synth.js";

/** @import { Picture } from "./types.js" */

const FIRST_BEATS = 16;
const FEWEST_BEATS = 1;
const WIDEST_PIXELS = 8e6;
const LABEL_HEIGHT = 11;
const text = words.roll;

/** Only rolls near the screen hold pixels, so that a plan with hundreds of them opens at once. */
const nearScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) /** @type {PianoRoll} */ (target).reveal(isIntersecting);
});

export class PianoRoll extends HTMLElement {
  #picture;
  #sheet;
  /** The first beat in view, and how many are. */
  #from = 0;
  #beats = FIRST_BEATS;
  #width = 0;
  #visible = false;
  #frame = 0;
  /** Where the scroller was last put or seen. It rounds to pixels, and `#from` should not. */
  #scrolled = 0;
  /** @type {import("./paint.js").Palette | null} */
  #palette = null;
  /** @type {Playback | null} */
  #playback = null;
  #canvas = h("canvas");
  #extent = h("div", {}, this.#canvas);
  #scroller = h("div", { class: "roll-view", tabindex: 0, role: "img", "aria-description": text.keys }, this.#extent);
  #gutter = h("div", { class: "gutter", "aria-hidden": "true" });
  #legend = h("figcaption");
  #range = h("span", { class: "range" });
  #play = iconButton("play", text.play, () => this.#toggle(this.#play));
  #playEarlier = iconButton("history", text.playEarlier, () => this.#toggle(this.#playEarlier));
  #zoomOut = iconButton("dash", text.zoomOut, () => this.#zoom(2));
  #zoomIn = iconButton("add", text.zoomIn, () => this.#zoom(1 / 2));
  #focus = iconButton("scope", text.focusNotes, () => this.#focusNext());
  #whole = iconButton("expand", text.whole, () => this.#look(this.#sheet.start, Infinity));
  #resizes = new ResizeObserver(() => this.#resized());
  #themes = new MutationObserver(() => {
    this.#palette = null;
    this.#redraw();
  });

  /** @param {Picture} picture */
  constructor(picture) {
    super();
    this.#picture = picture;
    this.#sheet = new Sheet(picture);
    const buttons = [this.#zoomOut, this.#zoomIn, this.#focus, this.#whole];
    const tools = h("div", { class: "roll-tools" }, this.#play, this.#playEarlier, this.#range, ...buttons);
    fill(this, h("figure", { class: "plotted" }, this.#gutter, this.#scroller, tools, this.#legend));
    assign(this.#scroller, { onscroll: () => this.#followScroller(), onkeydown: (event) => this.#key(event) });
    this.#scroller.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#lay();
  }

  /** @param {Picture} picture */
  show(picture) {
    this.#playback?.stop();
    this.#picture = picture;
    this.#sheet = new Sheet(picture);
    this.#lay();
  }

  connectedCallback() {
    nearScreen.observe(this);
    this.#resizes.observe(this.#scroller);
    this.#themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  disconnectedCallback() {
    nearScreen.unobserve(this);
    this.#resizes.disconnect();
    this.#themes.disconnect();
    this.#palette = null;
    this.#playback?.stop();
  }

  /** @param {boolean} visible */
  reveal(visible) {
    this.#visible = visible;
    if (visible) this.#redraw();
    else this.#canvas.width = 0;
  }

  #lay() {
    const sheet = this.#sheet;
    const labels = [];
    let free = Infinity;
    for (const [row, { label }] of [...sheet.rows.entries()].reverse()) {
      const top = Math.min((row + 0.5) * sheet.rowHeight - LABEL_HEIGHT / 2, sheet.height - LABEL_HEIGHT);
      if (!label || top + LABEL_HEIGHT > free) continue;
      free = top;
      labels.push(h("span", { title: label }, label));
      labels[labels.length - 1].style.marginTop = `${RULER + top}px`;
    }
    fill(this.#gutter, ...labels);
    fill(this.#legend, ...this.#picture.keys.map(([kind, key]) => h("span", { class: kind }, key)));
    this.#canvas.style.height = `${RULER + sheet.height}px`;
    this.#playEarlier.hidden = !sheet.layers.some(({ mark }) => mark < 0);
    const focus = sheet.hasChanges ? text.focusChanges : text.focusNotes;
    assign(this.#focus, { "aria-label": focus, title: focus });
    this.#focusOn(sheet.sights[0] ?? sheet.start);
  }

  #resized() {
    this.#width = this.#scroller.clientWidth;
    // It has been folded away, or its panel has closed.
    if (!this.#width) return this.#playback?.stop();
    this.#canvas.style.width = `${this.#width}px`;
    this.#look(this.#from, this.#beats);
  }

  get #scale() {
    return this.#width / this.#beats;
  }

  /** @param {number} beats */
  #allowed(beats) {
    const { length } = this.#sheet;
    return Math.min(length, Math.max(beats, FEWEST_BEATS, (length * this.#width) / WIDEST_PIXELS));
  }

  /** @type {(from: number, beats: number) => void} */
  #look(from, beats) {
    const { start, end, length } = this.#sheet;
    this.#beats = this.#allowed(beats);
    this.#from = Math.max(start, Math.min(from, end - this.#beats));
    if (this.#width) {
      this.#extent.style.width = `${Math.floor(length * this.#scale + 1e-6)}px`;
      this.#scroller.scrollLeft = (this.#from - start) * this.#scale;
      this.#scrolled = this.#scroller.scrollLeft;
    }
    for (const button of [this.#zoomOut, this.#whole])
      assign(button, { "aria-disabled": String(this.#beats >= length) });
    assign(this.#zoomIn, { "aria-disabled": String(this.#beats <= this.#allowed(0)) });
    this.#moved();
  }

  #followScroller() {
    if (!this.#width || this.#scroller.scrollLeft === this.#scrolled) return;
    this.#scrolled = this.#scroller.scrollLeft;
    this.#from = Math.min(this.#sheet.start + this.#scrolled / this.#scale, this.#sheet.end - this.#beats);
    this.#moved();
  }

  #moved() {
    const sheet = this.#sheet;
    const slack = Math.min(this.#beats, sheet.bar) / 100;
    const [first, last] = [sheet.barOf(this.#from + slack), sheet.barOf(this.#from + this.#beats - slack)];
    const range = text.range(first, last, sheet.barOf(sheet.end - sheet.bar / 100));
    setText(this.#range, range);
    this.#scroller.ariaLabel = text.name(sheet.count, range);
    this.#redraw();
  }

  /**
   * @param {number} factor
   * @param {number} pivot the share of the width that stays put
   */
  #zoom(factor, pivot = this.#from <= this.#sheet.start ? 0 : 0.5) {
    const beats = this.#allowed(this.#beats * factor);
    this.#look(this.#from + (this.#beats - beats) * pivot, beats);
  }

  /** @param {number} beat */
  #focusOn(beat) {
    const { bar, length } = this.#sheet;
    // A note that rings a little past the last bar line is no reason to scroll.
    this.#look((this.#sheet.barOf(beat) - 1) * bar, length < FIRST_BEATS + bar ? length : FIRST_BEATS);
  }

  /** To the first change, and from there to each next one that is out of view. */
  #focusNext() {
    const { sights, start, hasChanges } = this.#sheet;
    /** @param {number} beat */
    const after = (beat) => sights[bisect(sights.length, (index) => sights[index] >= beat - 1e-3)];
    const onward = hasChanges && this.#beats === FIRST_BEATS ? after(this.#from + this.#beats) : undefined;
    this.#focusOn(onward ?? sights[0] ?? start);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    /** @param {number} beats */
    const move = (beats) => () => this.#look(this.#from + beats, this.#beats);
    const step = this.#beats / 4;
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: move(-step),
      ArrowRight: move(step),
      Home: move(-Infinity),
      End: move(Infinity),
      "+": () => this.#zoom(1 / 2),
      "=": () => this.#zoom(1 / 2),
      "-": () => this.#zoom(2),
      0: () => this.#whole.click(),
      f: () => this.#focusNext(),
      " ": () => this.#toggle(this.#play),
    };
    const act = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  /** @param {WheelEvent} event a pinch arrives as one with Ctrl */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pivot = (event.clientX - this.#scroller.getBoundingClientRect().left) / this.#width;
    this.#zoom(2 ** Math.max(-0.5, Math.min(event.deltaY / 100, 0.5)), pivot);
  }

  /** @param {Element} button */
  #toggle(button) {
    if (this.#playback && button.ariaPressed === "true") return this.#playback.stop();
    const earlier = button === this.#playEarlier;
    const picture = this.#picture;
    const tempo = (earlier && picture.earlierTempo) || picture.tempo || live.state?.context?.tempo || 120;
    this.#playback?.stop();
    const [from, idle] = [this.#from, [...button.children]];
    this.#playback = new Playback(picture, { from, to: this.#sheet.end, tempo, without: earlier ? 1 : -1 }, () => {
      this.#playback = null;
      fill(button, ...idle).ariaPressed = "false";
      this.#look(from, this.#beats);
    });
    fill(button, icon("stop")).ariaPressed = "true";
    this.#redraw();
  }

  #redraw() {
    if (!this.#frame && this.#visible && this.#width) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const playhead = this.#playback?.position ?? null;
    const beyond = playhead === null ? -1 : playhead - this.#from - this.#beats;
    // The page turns as the playhead leaves it, unless the user has scrolled elsewhere.
    if (beyond > 0 && beyond < this.#beats / 2) this.#look(this.#from + this.#beats, this.#beats);
    this.#frame = 0;
    const canvas = this.#canvas;
    const [width, height] = [this.#width, RULER + this.#sheet.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#palette ??= paletteOf(this);
    paint(pen, this.#sheet, { from: this.#from, scale: this.#scale, width: this.#width }, this.#palette, playhead);
    if (this.#playback) this.#redraw();
  }
}
customElements.define("smith-roll", PianoRoll);
