/**
 * Times are in beats.
 * @typedef {[pitch: number, start: number, duration: number, velocity: number, mark: import("../types.js").Mark]} Note
 *
 * @typedef {object} Voice notes of one colour and one sound
 * @property {Note[]} notes
 * @property {boolean} drums
 * @property {number} [colour] its place in the palette, for its notes that are marked as added
 *
 * @typedef {object} Picture
 * @property {Voice[]} voices
 * @property {number} start
 * @property {number} end
 * @property {number} bar
 * @property {Record<string, string>} pads names by pitch
 * @property {[kind: string, text: string][]} keys the legend
 * @property {number} [tempo] by default the Set's
 * @property {number} [earlierTempo]
 *
 * @typedef {{number: number, label: string, channel: number, count: number, drums: boolean}} Part
 * @typedef {{length: number, bar: number, meter: string, tempo: number, has_tempo: boolean}} Heading
 * @typedef {Heading & {pads: Record<string, string>, parts: (Part & {notes: Note[]})[]}} Contents
 * @typedef {Record<"added" | "removed" | "pitch" | "timing" | "length" | "velocity" | "kept", number>} Counts
 * @typedef {{was: string | null, gone: boolean, transposed: number, shifted: number, counts: Counts}} Difference
 * @typedef {Part & Difference & {notes: Note[]}} ComparedPart
 * @typedef {Heading & {pads: Record<string, string>, earlier_tempo: number, parts: ComparedPart[]}} Comparison
 */

export {};
