import { svg } from "./dom.js";

const RING = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0";
const PATHS = {
  add: "M8 3v10M3 8h10",
  arrow: "M3 8h10M9.5 4.5 13 8l-3.5 3.5",
  back: "M10 3 5 8l5 5",
  check: "m3 8.5 3.2 3L13 4.5",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8M12 4l-8 8",
  dash: "M4 8h8",
  done: `${RING}M5.4 8.2 7.3 10l3.3-3.8`,
  down: "M8 3v10M4 9l4 4 4-4",
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  half: `${RING}M8 2v12M6.7 2.5v11M5.4 3v10M4.1 4v8M3 5.5v5`,
  history: `${RING}M8 4.8V8l2.2 1.5`,
  info: `${RING}M8 7.5V11M8 5.2v.1`,
  play: "M5 3.5v9L12.5 8z",
  scope: "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3",
  send: "M8 13V3M4 7l4-4 4 4",
  settings: "M4 2v12M8 2v12M12 2v12M2.5 10h3M6.5 5h3M10.5 8.5h3",
  shield: "M8 2l5 1.8v4C13 11 10.8 13 8 14c-2.8-1-5-3-5-6.2v-4z",
  spinner: "M14 8a6 6 0 1 1-6-6",
  stop: "M4.5 4.5h7v7h-7z",
  stopped: `${RING}M3.8 12.2l8.4-8.4`,
  tools:
    "M13.7 4.6a3.6 3.6 0 0 1-4.7 4.3l-4.3 4.6a1.5 1.5 0 0 1-2.2-2.2L7.1 7a3.6 3.6 0 0 1 4.3-4.7L9.5 4.5l.4 1.6 1.6.4z",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  waiting: `${RING}M6.5 6v4M9.5 6v4`,
  warning: "M8 2.5 14 13H2zM8 6.7v2.8M8 11.2v.1",
};

/** @typedef {keyof typeof PATHS} Icon */

/**
 * @param {Icon} name
 * @param {string} [label] for an icon that says something which no text beside it does
 */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return svg("svg", { class: `icon icon-${name}`, viewBox: "0 0 16 16", ...meaning }, svg("path", { d: PATHS[name] }));
}
