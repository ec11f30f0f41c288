import { barNumbers, beatsPerBar, draw, paint, slider } from "./shapes.js";

/** @typedef {import("./shapes.js").LiveSet} LiveSet */

const NAMES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const FEWEST_KEYS = 13;
const MOST_NAMED_KEYS = 16;

/** @param {number} pitch */
const noteName = (pitch) => `${NAMES[pitch % 12]}${Math.floor(pitch / 12) - 2}`;

/** @param {string} text */
const hint = (text) => draw("p.hint", {}, [text]);

/** The selected track's devices. @param {LiveSet} set */
export function devices(set) {
  if (!set.devices.length) return [hint(`No devices on ${set.tracks[set.selection.track]?.name}`)];
  return set.devices.map((device) =>
    draw(device.on ? ".device.on" : ".device", {}, [
      Object.assign(draw("h2", {}, [device.name]), { title: device.kind }),
      device.chains.length
        ? draw(
            ".chains",
            {},
            device.chains.map((name) => draw("span", {}, [name])),
          )
        : draw(
            ".controls",
            {},
            device.parameters.map((parameter) => slider(parameter)),
          ),
    ]),
  );
}

/** The selected clip, with its notes as a piano roll. @param {LiveSet} set */
export function clipDetail(set) {
  const { clip } = set;
  if (!clip) return [hint("Click a clip to see its notes")];
  const count = clip.midi ? `${clip.notes.length} ${clip.notes.length === 1 ? "note" : "notes"}` : "audio";
  const title = draw("h2", paint(clip.color), [draw("span", {}, [clip.name || "Clip"]), draw("small", {}, [count])]);
  return [title, clip.midi ? roll(clip, beatsPerBar(set)) : hint(clip.file.split(/[\\/]/).at(-1) ?? "")];
}

/** @param {import("./shapes.js").ClipDetail} clip @param {number} bar */
function roll({ notes, loop, color }, bar) {
  const from = Math.min(loop[0], notes[0]?.start ?? Infinity);
  const to = notes.reduce((end, note) => Math.max(end, note.start + note.duration), loop[1]);
  const pitches = [...new Set(notes.length ? notes.map((note) => note.pitch) : [60])];
  const low = Math.max(0, Math.min(...pitches) - 1);
  const high = Math.min(127, Math.max(Math.max(...pitches) + 1, low + FEWEST_KEYS - 1));
  const rows = high - low + 1;
  const keys = Array.from({ length: rows }, (_, row) => {
    const name = noteName(high - row);
    const named = (high - row) % 12 === 0 || (rows <= MOST_NAMED_KEYS && pitches.includes(high - row));
    return draw(name.includes("#") ? ".key.black" : ".key", {}, [draw("span", {}, [named ? name : ""])]);
  });
  const bars = notes.map(({ pitch, start, duration, velocity, mute }) => {
    const place = { at: (start - from) / (to - from), span: duration / (to - from), row: high - pitch };
    const title = `${noteName(pitch)}, velocity ${Math.round(velocity)}`;
    return Object.assign(draw(mute ? ".note.muted" : ".note", { ...place, level: velocity / 127 }), { title });
  });
  return draw(".roll", { rows, color, beats: to - from }, [
    ...keys,
    draw(".lane", {}, [...barNumbers(from, to, bar), ...bars]),
  ]);
}
