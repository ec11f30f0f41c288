import { count } from "./numbers.js";

/** @typedef {(n: number) => string} Counted */

/** @type {Counted} */
const notes = (n) => count(n, "note");

export default {
  preview: {
    timeline: "Timeline",
    curve: "Automation",
    marks: { added: "new", kept: "kept", removed: "removed" },
    before: "before",
    after: "after",
    omitted: (/** @type {number} */ n) => `${count(n, "more note")} not drawn`,
  },
  roll: {
    /** @type {(n: number, range: string) => string} */
    name: (n, range) => `Piano roll, ${notes(n)}. ${range}`,
    /** @type {(first: number, last: number, all: number) => string} */
    range: (first, last, all) =>
      (first === last ? `Bar ${first}` : `Bars ${first}–${last}`) + (first > 1 || last < all ? ` of ${all}` : ""),
    keys: "Arrows scroll, plus and minus zoom, 0 shows all, F focuses, and Space plays.",
    play: "Play",
    playEarlier: "Play as it was before",
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    focusNotes: "Focus on the first notes",
    focusChanges: "Focus on the changes",
    whole: "Full view",
  },
  midi: {
    notes,
    reading: "Reading the file…",
    noNotes: "This file has no notes.",
    part: "Preview part",
    allParts: "All parts",
    inBoth: "in both",
    same: "The notes are the same. Tempo, meter and controllers are not compared.",
    /** @type {Counted} */
    partsSame: (n) => `${count(n, "part")} unchanged`,
    /** @type {Counted} */
    partAdded: (n) => `New part, ${notes(n)}`,
    /** @type {Counted} */
    partRemoved: (n) => `Part removed, ${notes(n)}`,
    /** @type {Counted} */
    transposed: (n) => `Transposed ${n > 0 ? "up" : "down"} ${count(Math.abs(n), "semitone")}`,
    /** @type {Counted} */
    shifted: (n) => `Moved ${count(Math.abs(n), "beat")} ${n > 0 ? "later" : "earlier"}`,
    /** @type {Record<"added" | "removed" | "pitch" | "timing" | "length" | "velocity", Counted>} */
    changes: {
      added: (n) => `${notes(n)} added`,
      removed: (n) => `${notes(n)} removed`,
      pitch: (n) => count(n, "pitch change"),
      timing: (n) => count(n, "timing change"),
      length: (n) => count(n, "length change"),
      velocity: (n) => count(n, "velocity change"),
    },
  },
  importing: {
    title: "Add to Live",
    parts: "Parts",
    /** @type {Counted} */
    channel: (n) => `ch. ${n}`,
    track: "Track",
    trackFor: (/** @type {string} */ part) => `Track for ${part}`,
    newTrack: "New MIDI track",
    merge: { name: "Merge the parts into one clip" },
    pedal: { name: "Turn the sustain pedal into note lengths", hint: "Otherwise the pedal is left out." },
    start: "Start",
    startHint: "In the Arrangement: a bar such as 9, or a bar and beat such as 9|3.",
    notesOnly: "Only notes are added. Tempo, meter and controllers stay in the file.",
    /** @type {(tempo: number, meter: string) => string} */
    otherTempo: (tempo, meter) =>
      `Only notes are added. The file is at ${tempo} BPM in ${meter}; the Set keeps its own tempo and meter.`,
    needsStructure: "New tracks need the Structure scope, which is off in this conversation.",
    inspected: {
      name: "I have looked at the Set",
      hint: "The last import of this file was interrupted, and some of it may be there.",
    },
    noParts: "Tick at least one part.",
    preview: "Preview",
  },
};
