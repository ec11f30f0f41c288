// What the server sends, and the few things that every view draws with.

/**
 * @typedef {{name: string, text: string, level: number}} Control
 * @typedef {{name: string, color: string, midi: boolean, muted: boolean, playing: boolean, selected: boolean}} Clip
 * @typedef {{pitch: number, start: number, duration: number, velocity: number, mute: boolean}} Note
 * @typedef {Clip & {loop: [number, number], file: string, notes: Note[]}} ClipDetail
 * @typedef {{name: string, kind: string, on: boolean, parameters: Control[], chains: string[]}} Device
 * @typedef {{name: string, kind: string, color: string, mute: boolean, solo: boolean, arm: boolean, volume: Control,
 *   pan: Control, sends: Control[], slots: (Clip | null)[], arrangement: (Clip & {start: number, end: number})[]}} Track
 * @typedef {{name: string, tempo: number, meter: [number, number], scenes: string[], tracks: Track[],
 *   locators: {name: string, time: number}[], selection: {track: number, scene: number}, devices: Device[],
 *   clip: ClipDetail | null}} LiveSet
 * @typedef {{track: number, slot?: number, clip?: number}} Place
 */

/**
 * An element with CSS variables. Strings among the children stay text.
 * @param {string} selector A tag and its classes, as in "div.clip.muted".
 * @param {Record<string, string | number>} [variables]
 * @param {(Node | string)[]} [children]
 */
export function draw(selector, variables = {}, children = []) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  for (const child of children) element.append(child);
  return element;
}

/** The variables that fill something with a colour and keep its text readable. @param {string} color */
export function paint(color) {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return { color, ink: 0.299 * red + 0.587 * green + 0.114 * blue > 118 ? "#111" : "#fff" };
}

/**
 * Makes a button select a place in the Set.
 * @param {HTMLElement} button @param {Place} place @param {string} label @param {boolean} selected
 */
export function selecting(button, place, label, selected) {
  button.dataset.place = JSON.stringify(place);
  button.title = button.ariaLabel = label;
  button.ariaPressed = String(selected);
  return button;
}

/** @param {LiveSet} set @param {Track} track @param {number} index */
export function trackTitle(set, track, index) {
  const button = draw("button.title", paint(track.color), [track.name]);
  return selecting(button, { track: index }, track.name, index === set.selection.track);
}

/** @param {Clip} clip @param {Record<string, number>} [variables] */
export function clipButton(clip, variables = {}) {
  const state = `${clip.muted ? ".muted" : ""}${clip.playing ? ".playing" : ""}`;
  return draw(`button.clip${state}`, { ...paint(clip.color), ...variables }, [draw("span", {}, [clip.name])]);
}

/** A value, over a bar of its level. @param {Control} control @param {string} [label] */
export function slider(control, label = control.name) {
  const parts = [draw("span", {}, [label]), draw("b", {}, [control.text])];
  return Object.assign(draw(".slider", { level: control.level }, parts), { title: control.name });
}

/** @param {LiveSet} set */
export function beatsPerBar({ meter: [beats, unit] }) {
  return (beats * 4) / unit;
}

/** Bar numbers from one beat to another, twenty at most. @param {number} from @param {number} to @param {number} bar */
export function barNumbers(from, to, bar) {
  const step = bar * 2 ** Math.max(0, Math.ceil(Math.log2((to - from) / bar / 20)));
  const first = Math.ceil(from / step);
  const beats = Array.from({ length: Math.ceil(to / step) - first }, (_, index) => (first + index) * step);
  return beats.map((beat) => draw(".bar", { at: (beat - from) / (to - from) }, [String(beat / bar + 1)]));
}
