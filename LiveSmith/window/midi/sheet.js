// A picture's notes, laid out in rows and indexed by time, so that a frame touches only those that it shows.

/**
 * @import { Note, Picture } from "./types.js"
 * @typedef {{notes: Note[], reach: number[], mark: Note[4], colour: number}} Layer
 */

const NOTE_NAMES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];
const PAD_HEIGHT = 14;
const MOST_PADS = 24;
const KEY_HEIGHT = { least: 2, most: 9 };
const HEIGHT = { least: 54, most: 170 };

/** @type {(pitch: number) => string} As Live has it: 60 is C3. */
const noteName = (pitch) => `${NOTE_NAMES[pitch % 12]}${Math.floor(pitch / 12) - 2}`;

/**
 * The first index at which a test that is false and then true holds.
 * @param {number} length
 * @param {(index: number) => boolean} test
 */
export function bisect(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Sheet {
  /** @param {Picture} picture */
  constructor(picture) {
    const { voices, pads } = picture;
    const all = voices.flatMap((voice) => voice.notes).sort((a, b) => a[1] - b[1]);
    const used = [...new Set(all.map(([pitch]) => pitch))].sort((a, b) => b - a);
    this.bar = picture.bar;
    this.start = Math.min(picture.start, all[0]?.[1] ?? 0);
    this.end = all.reduce((end, note) => Math.max(end, note[1] + note[2]), Math.max(picture.end, this.start + 1));
    this.count = all.length;
    this.drums = used.length > 0 && used.length <= MOST_PADS && voices.every((voice) => voice.drums);

    const spare = Math.max(1, Math.ceil((HEIGHT.least / KEY_HEIGHT.most - (used[0] ?? 0) + (used.at(-1) ?? 0)) / 2));
    const top = Math.min((used[0] ?? 60) + spare, 127);
    const bottom = Math.max((used.at(-1) ?? 60) - spare, 0);
    const pitches = this.drums ? used : Array.from({ length: top - bottom + 1 }, (_, row) => top - row);
    const fitted = Math.max(KEY_HEIGHT.least, Math.min(KEY_HEIGHT.most, Math.floor(HEIGHT.most / pitches.length)));
    this.rowHeight = this.drums ? PAD_HEIGHT : fitted;
    this.height = pitches.length * this.rowHeight;
    this.rowOf = new Uint8Array(128);
    const wide = pitches.length > 36;
    this.rows = pitches.map((pitch, row) => {
      this.rowOf[pitch] = row;
      const named = wide ? pitch % 12 === 0 : used.includes(pitch);
      return {
        label: named || this.drums ? (this.drums && pads[pitch]) || noteName(pitch) : "",
        shaded: this.drums ? row % 2 === 1 : noteName(pitch).includes("♯"),
      };
    });

    /** @type {Layer[]} From the back to the front: outlines go last, so that nothing hides what was there. */
    this.layers = /** @type {const} */ ([0, 1, -1]).flatMap((mark) =>
      voices.flatMap(({ notes, colour = 0 }) => {
        const own = notes.filter((note) => note[4] === mark).sort((a, b) => a[1] - b[1]);
        let furthest = -Infinity;
        const reach = own.map((note) => {
          furthest = Math.max(furthest, note[1] + note[2]);
          return furthest;
        });
        return own.length ? [{ notes: own, reach, mark, colour }] : [];
      }),
    );
    const changed = all.filter((note) => note[4] !== 0);
    this.hasChanges = changed.length > 0 && all.some((note) => note[4] !== 1);
    /** Where Focus can go. */
    this.sights = (changed.length ? changed : all).map((note) => note[1]);
  }

  get length() {
    return this.end - this.start;
  }

  /** @param {number} beat */
  barOf(beat) {
    return Math.floor(beat / this.bar + 1e-3) + 1;
  }
}
