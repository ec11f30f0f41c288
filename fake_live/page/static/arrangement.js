import { barNumbers, beatsPerBar, clipButton, draw, selecting, trackTitle } from "./shapes.js";

const FEWEST_BARS = 16;

/** The whole Arrangement, fitted to the page's width. @param {import("./shapes.js").LiveSet} set */
export function arrangement(set) {
  const bar = beatsPerBar(set);
  const times = [...set.tracks.map((track) => track.arrangement.at(-1)?.end ?? 0), set.locators.at(-1)?.time ?? 0];
  const length = Math.max(FEWEST_BARS, Math.ceil(Math.max(...times) / bar) + 2) * bar;
  const locators = set.locators.map(({ name, time }) =>
    Object.assign(draw(".locator", { at: time / length }, [name]), { title: name }),
  );
  const rows = set.tracks.flatMap((track, index) => {
    if (track.kind === "return" || track.kind === "main") return [];
    const clips = track.arrangement.map((clip, number) => {
      const button = clipButton(clip, { at: clip.start / length, span: (clip.end - clip.start) / length });
      const label = `${track.name}, bar ${Math.floor(clip.start / bar) + 1}: ${clip.name || "unnamed clip"}`;
      return selecting(button, { track: index, clip: number }, label, clip.selected);
    });
    const row = index === set.selection.track ? ".row.current" : ".row";
    return [draw(row, {}, [draw(".lane", {}, clips), trackTitle(set, track, index)])];
  });
  return [
    draw(".timeline", { length }, [
      draw(".row.ruler", {}, [draw(".lane", {}, [...barNumbers(0, length, bar), ...locators])]),
      ...rows,
      draw(".lane.overlay", {}, [...barNumbers(0, length, bar), draw(".playhead")]),
    ]),
  ];
}
