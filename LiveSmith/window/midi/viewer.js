// The piano roll for a plan's change, for a stored file, and for two files compared.

import { options } from "../controls.js";
import { assign, fill, h, whenSeen } from "../dom.js";
import { joined } from "../format.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { COLOURS } from "./paint.js";
import { PianoRoll } from "./roll.js";

/**
 * @import { Mark, Roll } from "../types.js"
 * @import { ComparedPart, Comparison, Contents, Picture } from "./types.js"
 * @typedef {{path: string}} File
 */

export const MARKS = /** @type {const} */ ({ 1: "added", 0: "kept", "-1": "removed" });
const text = words.midi;

/** @type {(marks: Mark[]) => Picture["keys"]} */
export function tally(marks) {
  return /** @type {const} */ ([1, -1, 0]).flatMap((mark) => {
    const n = marks.filter((other) => other === mark).length;
    return n ? [/** @type {[string, string]} */ ([MARKS[mark], `${n} ${words.preview.marks[MARKS[mark]]}`])] : [];
  });
}

/** @param {Roll} preview */
export function planRoll({ notes, lanes, omitted, ...span }) {
  const keys = tally(notes.map((note) => note[4]));
  if (omitted) keys.push(["omitted", words.preview.omitted(omitted)]);
  return new PianoRoll({ ...span, voices: [{ notes, drums: Object.keys(lanes).length > 0 }], pads: lanes, keys });
}

/** Asks Live for its notes when it first comes into view, so a long conversation's cards cost nothing. */
class Loaded extends HTMLElement {
  /** @param {() => Promise<(Node | false)[]>} load */
  constructor(load) {
    super();
    fill(this, h("p", { class: "hint" }, text.reading)).classList.add("midi-view");
    whenSeen(this, async () => {
      try {
        fill(this, ...(await load()));
      } catch (error) {
        fill(this, h("p", { class: "bad", role: "alert" }, /** @type {Error} */ (error).message));
      }
    });
  }
}

/** @type {(entries: [string, string][], onChoice: (value: string) => void) => HTMLSelectElement} */
function partMenu(entries, onChoice) {
  const menu = h("select", { class: "part-menu", "aria-label": text.part }, ...options(entries));
  return assign(menu, { onchange: () => onChoice(menu.value) });
}

export class MidiViewer extends Loaded {
  /** @type {number | null} The part that is shown alone, for `addToLive`. */
  soloed = null;

  /**
   * @param {File} file
   * @param {{part?: number | null, onPart?: (part: number | null) => void}} choice
   */
  constructor({ path }, { part = null, onPart } = {}) {
    super(async () => this.#build(await command("midi/read", { path }), onPart));
    this.soloed = part;
  }

  /**
   * @param {Contents} contents
   * @param {(part: number | null) => void} [onPart]
   */
  #build(contents, onPart) {
    const { parts } = contents;
    if (!parts.length) return [h("p", { class: "hint" }, text.noNotes)];
    if (!parts.some(({ number }) => number === this.soloed)) this.soloed = null;
    const roll = new PianoRoll(this.#picture(contents));
    /** @type {[string, string][]} */
    const entries = parts.map(({ number, label, count }) => [String(number), `${label} · ${text.notes(count)}`]);
    const menu = partMenu([["", text.allParts], ...entries], (value) => {
      this.soloed = Number(value) || null;
      roll.show(this.#picture(contents));
      onPart?.(this.soloed);
    });
    menu.value = String(this.soloed ?? "");
    const total = parts.reduce((sum, { count }) => sum + count, 0);
    const facts = [
      parts.length === 1 && text.notes(total),
      contents.has_tempo && `${contents.tempo} BPM`,
      contents.meter,
    ];
    const about = h("span", { class: "hint" }, joined(facts));
    return [h("div", { class: "row" }, parts.length > 1 && menu, about), roll];
  }

  /** @type {(contents: Contents) => Picture} */
  #picture({ parts, length, bar, pads, tempo }) {
    const shown = parts.filter(({ number }) => !this.soloed || number === this.soloed);
    const voices = shown.map(({ notes, drums, number }) => ({ notes, drums, colour: number - 1 }));
    const named = shown.length > 1 && shown.length <= COLOURS ? shown : [];
    /** @type {Picture["keys"]} */
    const keys = named.map(({ number, label }) => [`voice-${number - 1}`, label]);
    const omitted = shown.reduce((sum, { count, notes }) => sum + count - notes.length, 0);
    if (omitted) keys.push(["omitted", words.preview.omitted(omitted)]);
    return { voices, start: 0, end: length, bar, pads, tempo, keys };
  }
}
customElements.define("smith-midi", MidiViewer);

export class MidiComparison extends Loaded {
  /**
   * @param {File} before
   * @param {File} after
   * @param {{before: string, after: string}} names for the legend, such as "v1" and "v2"
   */
  constructor(before, after, names = words.preview) {
    super(async () => compared(await command("midi/compare", { before: before.path, after: after.path }), names));
  }
}
customElements.define("smith-midi-comparison", MidiComparison);

/** @type {(comparison: Comparison, names: {before: string, after: string}) => (Node | false)[]} */
function compared({ parts, length, bar, pads, tempo, earlier_tempo }, names) {
  if (!parts.length) return [h("p", { class: "hint" }, text.noNotes)];
  /** @type {(part: ComparedPart) => Picture} */
  const picture = ({ notes, drums }) => {
    const keys = /** @type {const} */ ([-1, 1, 0])
      .filter((mark) => notes.some((note) => note[4] === mark))
      .map((mark) => [MARKS[mark], mark ? names[mark > 0 ? "after" : "before"] : text.inBoth]);
    const voices = [{ notes, drums }];
    const legend = /** @type {Picture["keys"]} */ (keys);
    return { voices, start: 0, end: length, bar, pads, tempo, earlierTempo: earlier_tempo, keys: legend };
  };
  const changed = parts.filter(({ notes }) => notes.some((note) => note[4]));
  const first = changed[0] ?? parts[0];
  const roll = new PianoRoll(picture(first));
  const menu = partMenu(
    parts.map(({ label }, index) => [String(index), label]),
    (index) => roll.show(picture(parts[Number(index)])),
  );
  menu.value = String(parts.indexOf(first));
  const lines = changed.map((part) => {
    const name = part.was && part.was !== part.label ? `${part.was} → ${part.label}` : part.label;
    return h("li", {}, parts.length > 1 && h("strong", {}, name), h("span", {}, summary(part)));
  });
  const same = parts.length - changed.length;
  if (same) lines.push(h("li", { class: "hint" }, changed.length ? text.partsSame(same) : text.same));
  return [h("ul", { class: "differences" }, ...lines), parts.length > 1 && h("div", { class: "row" }, menu), roll];
}

/** @param {ComparedPart} part */
function summary({ was, gone, transposed, shifted, counts }) {
  if (gone) return text.partRemoved(counts.removed);
  if (!was) return text.partAdded(counts.added);
  const kinds = /** @type {const} */ (["added", "removed", "pitch", "timing", "length", "velocity"]);
  const said = kinds.map((kind) => counts[kind] && text.changes[kind](counts[kind]));
  const whole = [transposed && text.transposed(transposed), shifted && text.shifted(Number(shifted.toFixed(3)))];
  return joined([...whole, ...said]);
}
