// Draws the part of a sheet that is in view.

import { bisect } from "./sheet.js";

/**
 * @import { Layer, Sheet } from "./sheet.js"
 * @typedef {{from: number, scale: number, width: number}} View the first beat, and pixels to a beat
 * @typedef {ReturnType<typeof paletteOf>} Palette
 */

export const RULER = 13;
export const COLOURS = 6;
const NUMBER_ROOM = 36;
const BEAT_ROOM = 9;
const THINNEST = 2;

/** @param {Element} element */
export function paletteOf(element) {
  const style = getComputedStyle(element);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--${name}`);
  return {
    font: `10px ${style.fontFamily}`,
    well: read("well"),
    text: read("text"),
    muted: read("muted"),
    kept: read("faint"),
    removed: read("bad"),
    voices: Array.from({ length: COLOURS }, (_, index) => read(`voice-${index}`)),
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Sheet} sheet
 * @param {View} view
 * @param {Palette} palette
 * @param {number | null} playhead
 */
export function paint(pen, sheet, view, palette, playhead) {
  const { width } = view;
  pen.globalAlpha = 1;
  pen.clearRect(0, 0, width, RULER);
  pen.fillStyle = palette.well;
  pen.fillRect(0, RULER, width, sheet.height);
  pen.fillStyle = palette.text;
  pen.globalAlpha = 0.045;
  for (const [row, { shaded }] of sheet.rows.entries()) {
    if (shaded) pen.fillRect(0, RULER + row * sheet.rowHeight, width, sheet.rowHeight);
  }
  grid(pen, sheet, view, palette);
  for (const layer of sheet.layers) notes(pen, sheet, view, palette, layer);
  if (playhead === null) return;
  pen.globalAlpha = 1;
  pen.fillStyle = palette.text;
  pen.fillRect((playhead - view.from) * view.scale, RULER, 1, sheet.height);
}

/** @type {(pen: CanvasRenderingContext2D, sheet: Sheet, view: View, palette: Palette) => void} */
function grid(pen, sheet, { from, scale, width }, palette) {
  /** @type {(step: number, draw: (x: number, beat: number) => void) => void} */
  const every = (step, draw) => {
    for (let n = Math.floor(from / step); (n * step - from) * scale < width; n++) {
      draw(Math.round((n * step - from) * scale), n * step);
    }
  };
  /** @param {number} x */
  const line = (x) => pen.fillRect(x, RULER, 1, sheet.height);
  const beat = Number.isInteger(sheet.bar) ? 1 : 0.5;
  const fine = [beat / 4, beat, sheet.bar].find((step) => step * scale >= BEAT_ROOM * (step < beat ? 2 : 1));
  if (fine) every(fine, line);
  const room = NUMBER_ROOM + 4 * String(sheet.barOf(sheet.end)).length;
  const numbered = sheet.bar * 2 ** Math.max(0, Math.ceil(Math.log2(room / (sheet.bar * scale))));
  pen.globalAlpha = 0.14;
  every(numbered, line);
  pen.globalAlpha = 1;
  pen.fillStyle = palette.muted;
  pen.font = palette.font;
  every(numbered, (x, at) => pen.fillText(String(sheet.barOf(at)), x + 2, RULER - 4));
}

/** @type {(pen: CanvasRenderingContext2D, sheet: Sheet, view: View, palette: Palette, layer: Layer) => void} */
function notes(pen, sheet, { from, scale, width }, palette, { notes, reach, mark, colour }) {
  const inset = sheet.drums ? 2 : 0;
  const height = sheet.rowHeight - 2 * inset - (sheet.rowHeight > 4 && !inset ? 1 : 0);
  // Far out, many notes fall on one pixel. Each row remembers how far it is painted.
  const painted = new Float32Array(sheet.rows.length).fill(-Infinity);
  pen.fillStyle = mark > 0 ? palette.voices[colour % COLOURS] : mark < 0 ? palette.removed : palette.kept;
  pen.strokeStyle = palette.removed;
  for (let index = bisect(notes.length, (at) => reach[at] >= from); index < notes.length; index++) {
    const [pitch, start, duration, velocity] = notes[index];
    const x = (start - from) * scale;
    if (x > width) break;
    const row = sheet.rowOf[pitch];
    const right = Math.min(x + Math.max(duration * scale - 1, THINNEST), width + 2);
    if (right < 0 || right < painted[row] + 1) continue;
    painted[row] = right;
    const [left, y] = [Math.max(x, -2), RULER + row * sheet.rowHeight + inset];
    if (mark < 0 && right - left > 3 && height > 2) {
      pen.globalAlpha = 1;
      pen.strokeRect(left + 0.5, y + 0.5, right - left - 1, height - 1);
    } else {
      pen.globalAlpha = 0.45 + (0.55 * velocity) / 127;
      pen.fillRect(left, y, right - left, height);
    }
  }
}
