// Pictures of a change. Across is in per cent and down in pixels, so they stretch with the window unredrawn.

import { fill, h, svg, whenSeen } from "../dom.js";
import { MARKS, tally } from "../midi/viewer.js";
import { words } from "../strings.js";

/**
 * @import { Curve, Span, Timeline } from "../types.js"
 * @typedef {{text: string, y: number}} Label
 * @typedef {[kind: string, text: string]} Key
 */

const LABEL_HEIGHT = 11;
const TRACK_HEIGHT = 20;
const CURVE_HEIGHT = 72;
const MOST_BAR_NUMBERS = 8;
const MOST_BEAT_LINES = 32;

/** @type {(span: Span, beats: number) => number} */
const percent = (span, beats) => (100 * beats) / (span.end - span.start || 1);
/** @type {(span: Span, beat: number) => string} */
const across = (span, beat) => `${percent(span, beat - span.start)}%`;

/** @param {Timeline} preview */
export function timeline(preview) {
  const { rows } = preview;
  /** @type {(span: Timeline["rows"][0]["spans"][0], row: number) => SVGElement} */
  const clip = ([start, end, mark, label], row) => {
    const from = Math.max(start, preview.start);
    const box = svg(
      "svg",
      {
        class: `clip ${MARKS[mark]}`,
        x: across(preview, from),
        width: `${percent(preview, Math.max(end - from, 0))}%`,
        y: row * TRACK_HEIGHT + 2,
        height: TRACK_HEIGHT - 4,
      },
      svg("title", {}, label),
      svg("rect", { width: "100%", height: "100%", rx: 2 }),
      mark >= 0 && svg("text", { x: 4, y: 11.5 }, label),
    );
    box.style.setProperty("--track", rows[row].color ?? "var(--faint)");
    return box;
  };
  const labels = rows.map(({ name }, row) => ({ text: name, y: (row + 0.5) * TRACK_HEIGHT }));
  const shapes = () => [
    ...grid(preview),
    ...rows.flatMap(({ spans }, row) => [...spans].sort((a, b) => a[2] - b[2]).map((span) => clip(span, row))),
  ];
  const keys = tally(rows.flatMap(({ spans }) => spans.map((span) => span[2])));
  return figure(words.preview.timeline, preview, rows.length * TRACK_HEIGHT, labels, shapes, keys);
}

/** @param {Curve} preview */
export function curve(preview) {
  const margin = LABEL_HEIGHT / 2;
  /** @param {number} value */
  const y = (value) => margin + (1 - value) * (CURVE_HEIGHT - 2 * margin);
  const sides = /** @type {const} */ (["before", "after"]).filter((side) => preview[side].length);
  /** @param {"before" | "after"} side */
  const line = (side) => {
    const points = preview[side].map(([beat, value]) => `${percent(preview, beat - preview.start)},${y(value)}`);
    return svg("polyline", { class: side, points: points.join(" ") });
  };
  const stretched = { viewBox: `0 0 100 ${CURVE_HEIGHT}`, preserveAspectRatio: "none" };
  const shapes = () => [...grid(preview), svg("svg", stretched, ...sides.map(line))];
  const labels = [
    { text: preview.high, y: y(1) },
    { text: preview.low, y: y(0) },
  ];
  const keys = sides.map((side) => /** @type {Key} */ ([side, words.preview[side]]));
  return figure(words.preview.curve, preview, CURVE_HEIGHT, labels, shapes, keys);
}

/**
 * @param {string} name
 * @param {Span} span
 * @param {number} height
 * @param {Label[]} labels
 * @param {() => SVGElement[]} shapes
 * @param {Key[]} keys
 */
function figure(name, span, height, labels, shapes, keys) {
  const gutter = labels.map(({ text, y }) => {
    const label = h("span", { title: text }, text);
    label.style.marginTop = `${Math.max(0, Math.min(y - LABEL_HEIGHT / 2, height - LABEL_HEIGHT))}px`;
    return label;
  });
  const ruler = svg("svg", { class: "ruler", "aria-hidden": "true" });
  const plot = svg("svg", { class: "plot", height, role: "img", "aria-label": name });
  const legend = h("figcaption", {}, ...keys.map(([kind, text]) => h("span", { class: kind }, text)));
  const element = h("figure", { class: "plotted" }, ruler, h("div", { class: "gutter" }, ...gutter), plot, legend);
  whenSeen(element, () => {
    const numbers = lines(span, numberedStep(span)).map((beat) =>
      svg("text", { x: across(span, beat), dx: 2, y: 9 }, String(Math.round(beat / span.bar) + 1)),
    );
    fill(ruler, ...numbers);
    fill(plot, ...shapes());
  });
  return element;
}

/** @type {(span: Span) => number} The beats between numbered bars: one bar, or two, four, eight… */
const numberedStep = ({ start, end, bar }) =>
  bar * 2 ** Math.max(0, Math.ceil(Math.log2((end - start) / bar / MOST_BAR_NUMBERS)));

/** @type {(span: Span, step: number) => number[]} */
function lines({ start, end }, step) {
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.ceil(end / step) - first }, (_, index) => (first + index) * step);
}

/** @param {Span} span */
function grid(span) {
  /** @type {(kind: string, step: number) => SVGElement[]} */
  const draw = (kind, step) =>
    lines(span, step).map((beat) => svg("rect", { class: kind, x: across(span, beat), width: 1, height: "100%" }));
  const beats = span.end - span.start <= MOST_BEAT_LINES && Number.isInteger(span.bar) ? draw("beat", 1) : [];
  return [...beats, ...draw("bar", numberedStep(span))];
}
