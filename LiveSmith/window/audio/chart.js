// A small line chart. Its lines stretch with the window, and its labels keep their size.

import { h, svg } from "../dom.js";

/**
 * @typedef {{points: [number, number][], kind: string}} Line x runs from 0 to 1, and y is in dB
 * @typedef {[number, string]} Tick
 */

const DIVISIONS = 3;

/**
 * @param {string} title
 * @param {Line[]} lines the last is drawn on top
 * @param {Tick[]} ticks
 * @param {number[]} steps the dB that a division may span, of which the first that fits is used
 */
export function chart(title, lines, ticks, steps) {
  const levels = lines.flatMap(({ points }) => points.map(([, level]) => level));
  const top = Math.ceil((Math.max(...levels) + 1) / 3) * 3;
  const step = steps.find((each) => top - DIVISIONS * each <= Math.min(...levels)) ?? Math.max(...steps);
  const grid = Array.from({ length: DIVISIONS + 1 }, (_, index) => index / DIVISIONS);
  const rules = [...grid.map((y) => `M0 ${100 * y}H100`), ...ticks.map(([x]) => `M${100 * x} 0V100`)];
  const shapes = lines.flatMap(({ points, kind }) => {
    const places = points.map(([x, level]) => [100 * x, Math.min((100 * (top - level)) / (DIVISIONS * step), 102)]);
    const path = places.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L");
    return [
      svg("path", { class: `area ${kind}`, d: `M${places[0][0]} 102L${path}V102Z` }),
      svg("path", { class: `line ${kind}`, d: `M${path}` }),
    ];
  });
  const picture = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": title },
    svg("path", { class: "rule", d: rules.join("") }),
    ...shapes,
  );
  const labels = [
    ...grid.map((y) => label("top", y, String(Math.round(top - y * DIVISIONS * step)).replace("-", "−"))),
    ...ticks.map(([x, text]) => label("left", x, text)),
  ];
  return h(
    "div",
    { class: "graph" },
    h("p", { class: "hint", "aria-hidden": "true" }, title),
    h("div", { class: "graph-area" }, picture, ...labels),
  );
}

/**
 * @param {"top" | "left"} side
 * @param {number} share
 * @param {string} text
 */
function label(side, share, text) {
  const element = h("span", { class: `from-${side}`, "aria-hidden": "true" }, text);
  element.style[side] = `${100 * share}%`;
  return element;
}
