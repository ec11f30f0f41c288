// What `analyze` measured: the main figures, the loudness over time and the spectrum, beside a reference if any.

import { options } from "../controls.js";
import { fill, h } from "../dom.js";
import { clock } from "../format.js";
import { words } from "../strings.js";
import { chart } from "./chart.js";

/** @import { Line, Tick } from "./chart.js" */

const say = words.measurement;

/**
 * @typedef {Record<keyof typeof say.figures, number | null> & {
 *   name: string, seconds: number, third_octaves_db: number[], louder?: number,
 *   curve: {start: number, end: number, lufs: number[]},
 * }} Sound
 */

const UNITS = { lufs: "LUFS", lra: "LU", true_peak_db: "dBTP", rms_db: "dB", correlation: "" };
const FIGURES = /** @type {(keyof typeof UNITS)[]} */ (Object.keys(UNITS));
const LOWEST_BAND = 1000 * 2 ** (-16 / 3);
const LAST_BAND = 29;
const TIME_STEPS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200];

/** @param {{sounds: Sound[], compared: boolean}} measurement */
export default function plot({ sounds, compared }) {
  const reference = compared ? sounds.at(-1) : undefined;
  const choices = compared ? sounds.slice(0, -1) : sounds;
  const body = h("div", { class: "stack" });
  const menu = h("select", { "aria-label": say.sound }, ...options(choices.map(({ name }) => [name, name])));
  const show = () => {
    const sound = choices[menu.selectedIndex];
    const both = reference ? [reference, sound] : [sound];
    fill(body, table(sound, reference), h("div", { class: "graphs" }, loudness(both), spectrum(both)));
  };
  menu.addEventListener("change", show);
  show();
  return h(
    "div",
    { class: "card measurement stack", role: "group", "aria-label": say.title },
    choices.length > 1 && menu,
    body,
  );
}

/**
 * @param {Sound} sound
 * @param {Sound} [reference]
 */
function table(sound, reference) {
  /** @type {(each: Sound, kind: string, name: string) => HTMLElement} */
  const rows = (each, kind, name) =>
    h(
      "div",
      { class: kind },
      h("strong", { class: "key", title: name }, name),
      h("dl", {}, ...FIGURES.map((key) => h("div", {}, h("dt", {}, say.figures[key]), figure(key, each[key])))),
    );
  return h(
    "div",
    { class: "stack" },
    rows(sound, "subject", sound.name),
    reference && rows(reference, "reference", `${say.reference} · ${reference.name}`),
  );
}

/**
 * @param {keyof typeof UNITS} key
 * @param {number | null} value
 */
function figure(key, value) {
  if (value === null) return h("dd", {}, "–");
  const text = value.toFixed(key === "correlation" ? 2 : 1).replace(/^-(?=0\.0+$)/, "");
  const over = key === "true_peak_db" && Number(text) > 0;
  return h(
    "dd",
    { class: over && "bad", title: over && say.over },
    (over ? "+" : "") + text.replace("-", "−"),
    h("small", {}, UNITS[key]),
  );
}

/** @type {(sounds: Sound[], points: (sound: Sound) => Line["points"]) => Line[]} */
const linesOf = (sounds, points) =>
  sounds
    .map((sound) => ({ points: points(sound), kind: sound === sounds.at(-1) ? "subject" : "reference" }))
    .filter((line) => line.points.length > 1);

/** @param {Sound[]} sounds */
function loudness(sounds) {
  const length = Math.max(...sounds.map(({ seconds }) => seconds));
  const lines = linesOf(sounds, ({ curve: { start, end, lufs } }) =>
    lufs.map((level, index) => [(start + ((end - start) * index) / (lufs.length - 1)) / length, level]),
  );
  const step = TIME_STEPS.find((each) => length / each <= 5) ?? length;
  const times = Array.from({ length: Math.ceil((0.96 * length) / step) }, (_, index) => index * step);
  /** @type {Tick[]} */
  const ticks = times.map((time) => [time / length, step < 10 ? `${Number(time.toFixed(1))} s` : clock(time)]);
  return lines.length > 0 && chart(say.loudness, lines, ticks, [3, 6, 9, 12]);
}

/** @param {Sound[]} sounds */
function spectrum(sounds) {
  const lines = linesOf(sounds, ({ third_octaves_db, louder = 0 }) =>
    third_octaves_db.map((level, index) => [index / LAST_BAND, level - louder]),
  );
  /** @type {Tick[]} */
  const ticks = [50, 200, 1000, 4000, 12000].map((hertz) => [
    (3 * Math.log2(hertz / LOWEST_BAND)) / LAST_BAND,
    hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000}k`,
  ]);
  return chart(sounds.length > 1 ? say.matched : say.spectrum, lines, ticks, [12, 18]);
}
