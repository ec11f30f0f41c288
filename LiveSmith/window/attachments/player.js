// Plays a stored audio file, over its waveform. One plays at a time.

import { Attempt, button } from "../controls.js";
import { assign, fill, h, setText, svg, whenSeen } from "../dom.js";
import { clock } from "../format.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";
import { content, isAtHand } from "./content.js";
import { Sound } from "./sound.js";

/** @typedef {import("../files.js").StoredFile & import("./sound.js").Facts & {name: string}} AudioFile */

const BARS = 480;
const FETCHED_UNASKED = 64 * 2 ** 20;

/** @type {Map<string, Promise<string>>} by path */
const outlines = new Map();
/** @type {Player | null} */
let latest = null;

/** @param {Float32Array} peaks */
function outline(peaks) {
  const top = Math.max(0.1, ...peaks);
  const heights = [...peaks].map((peak) => Math.max(0.02, peak / top).toFixed(2));
  const upper = heights.map((height, index) => `${index + 0.5} -${height}`);
  return `M${[...upper, ...heights.map((height, index) => `${index + 0.5} ${height}`).reverse()].join("L")}z`;
}

export class Player extends HTMLElement {
  #file;
  #audio = h("audio", { preload: "metadata" });
  #attempt = new Attempt();
  #toggle = button("icon-button", () => this.#attempt.run(() => this.#playOrPause(), this.#toggle));
  #seek = h("input", { type: "range", min: 0, max: 1, step: 0.01, value: 0 });
  #time = h("span", { class: "hint time" });
  #shapes = [0, 1].map(() => svg("path", { d: outline(new Float32Array(BARS)) }));
  /** @type {Promise<Sound> | null} */
  #sound = null;
  /** @type {{start: number, end: number, loop: boolean} | null} playing keeps within this */
  span = null;
  wave = h("div", { class: "wave" });

  /** @param {AudioFile} file */
  constructor(file) {
    super();
    this.#file = file;
    const layers = this.#shapes.map((shape) =>
      svg("svg", { viewBox: `0 -1 ${BARS} 2`, preserveAspectRatio: "none", "aria-hidden": "true" }, shape),
    );
    const oninput = () => this.#attempt.run(() => this.goTo(Number(this.#seek.value)));
    fill(this.wave, ...layers, assign(this.#seek, { "aria-label": words.attachments.position(file.name), oninput }));
    fill(this, h("div", { class: "row" }, this.#toggle, this.wave, this.#time), this.#attempt, this.#audio);
    for (const event of ["play", "pause", "timeupdate"]) this.#audio.addEventListener(event, () => this.#draw());
    this.#audio.addEventListener("play", () => this.#follow());
    this.#audio.addEventListener("ended", () => this.span?.loop && this.#attempt.run(() => this.#playOrPause()));
    // What goes wrong unasked is said when Play is pressed.
    if (file.size <= FETCHED_UNASKED || isAtHand(file.path)) whenSeen(this, () => this.load().catch(() => {}));
    this.#draw();
  }

  get seconds() {
    return Number.isFinite(this.#audio.duration) ? this.#audio.duration : (this.#file.seconds ?? 0);
  }

  pause() {
    this.#audio.pause();
  }

  load() {
    this.#sound ??= this.#open().catch((error) => {
      this.#sound = null;
      throw error;
    });
    return this.#sound;
  }

  disconnectedCallback() {
    // It may only be moving.
    setTimeout(() => {
      if (this.isConnected) return;
      URL.revokeObjectURL(this.#audio.src);
      this.#sound = null;
    });
  }

  async #open() {
    const { path } = this.#file;
    const sound = await Sound.open(await content(this.#file), this.#file);
    await new Promise((resolve, reject) => {
      this.#audio.onloadedmetadata = resolve;
      this.#audio.onerror = () => reject(new Error(words.attachments.undecodable));
      this.#audio.src = URL.createObjectURL(sound.playable);
    });
    sound.seconds = this.seconds;
    if (!outlines.has(path)) outlines.set(path, sound.peaks(BARS).then(outline));
    outlines.get(path)?.then(
      (d) => {
        for (const shape of this.#shapes) assign(shape, { d });
        this.dataset.drawn = "";
      },
      (error) => assign(this.wave, { title: error.message }),
    );
    this.#draw();
    return sound;
  }

  async #playOrPause() {
    if (!this.#audio.paused) return this.pause();
    await this.load();
    if (latest !== this) latest?.pause();
    latest = this;
    const now = this.#audio.currentTime;
    if (this.span && (now < this.span.start || now >= this.span.end - 0.01)) this.#audio.currentTime = this.span.start;
    await this.#audio.play().catch((error) => {
      if (error.name !== "AbortError") throw new Error(words.attachments.undecodable);
    });
  }

  /** @param {number} share */
  async goTo(share) {
    await this.load();
    this.#audio.currentTime = share * this.seconds;
    this.#draw();
  }

  /** `timeupdate` comes only four times a second. */
  #follow() {
    if (this.#audio.paused) return;
    this.#draw();
    requestAnimationFrame(() => this.#follow());
  }

  #draw() {
    const audio = this.#audio;
    if (this.span && !audio.paused && audio.currentTime >= this.span.end) {
      audio.currentTime = this.span.start;
      if (!this.span.loop) this.pause();
    }
    const say = words.attachments;
    const label = (audio.paused ? say.play : say.pause)(this.#file.name);
    if (this.#toggle.ariaLabel !== label) {
      fill(assign(this.#toggle, { "aria-label": label, title: label }), icon(audio.paused ? "play" : "pause"));
    }
    const share = audio.currentTime / (this.seconds || 1);
    this.wave.style.setProperty("--played", `${share * 100}%`);
    assign(this.#seek, { "aria-valuetext": clock(audio.currentTime) }).value = String(share);
    setText(this.#time, this.seconds ? clock(audio.currentTime || this.seconds, this.seconds < 10 ? 1 : 0) : "");
  }
}
customElements.define("smith-player", Player);

/** @param {AudioFile} file `seconds` is shown until the file has been fetched */
export default function player(file) {
  return new Player(file);
}
