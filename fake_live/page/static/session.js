import { clipButton, draw, selecting, slider, trackTitle } from "./shapes.js";

/** @typedef {import("./shapes.js").LiveSet} LiveSet @typedef {import("./shapes.js").Track} Track */

/** The Session grid, with each track's mixer under it. @param {LiveSet} set */
export function session(set) {
  return [
    draw(
      ".columns",
      {},
      set.tracks.map((track, index) => column(set, track, index)),
    ),
  ];
}

/** @param {LiveSet} set @param {Track} track @param {number} index */
function column(set, track, index) {
  const selected = index === set.selection.track;
  const slots = track.slots.map((clip, slot) => {
    const label = `${track.name}, slot ${slot + 1}: ${clip ? clip.name || "unnamed clip" : "empty"}`;
    const button = clip ? clipButton(clip) : draw("button.empty");
    return selecting(button, { track: index, slot }, label, selected && slot === set.selection.scene);
  });
  const scenes = set.scenes.map((name, scene) =>
    draw(scene === set.selection.scene ? ".scene.current" : ".scene", {}, [name || String(scene + 1)]),
  );
  return draw(`.column.${track.kind}${selected ? ".current" : ""}`, {}, [
    trackTitle(set, track, index),
    draw(".slots", {}, track.kind === "main" ? scenes : slots),
    mixer(track),
  ]);
}

/** @param {Track} track */
function mixer(track) {
  const lamp = (/** @type {"mute" | "solo" | "arm"} */ name, /** @type {string} */ letter) =>
    Object.assign(draw(`span.lamp.${name}${track[name] ? ".lit" : ""}`, {}, [letter]), {
      title: `${name} ${track[name] ? "on" : "off"}`,
    });
  const sends = track.sends.map((send, index) => slider(send, String.fromCharCode(65 + index)));
  const lamps = track.kind === "main" ? [] : [lamp("mute", "M"), lamp("solo", "S"), lamp("arm", "●")];
  return draw(".mixer", {}, [
    draw(".sends", {}, sends),
    slider(track.volume, "Vol"),
    draw(".lamps", {}, [draw("span.pan", {}, [track.pan.text]), ...lamps]),
  ]);
}
