import { svg } from "./dom.js";

const RING = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0";
const PATHS = {
  add: "M8 3v10M3 8h10",
  arrow: "M3 8h10M9.5 4.5 13 8l-3.5 3.5",
  attach: "M12.8 7.4 8 12.2a3 3 0 0 1-4.2-4.2l5-5a2 2 0 0 1 2.8 2.8l-5 5a1 1 0 0 1-1.4-1.4l4.5-4.5",
  audio: "M2.5 7v2M5.2 4.5v7M8 2.5v11M10.8 5.5v5M13.5 7v2",
  back: "M10 3 5 8l5 5",
  check: "m3 8.5 3.2 3L13 4.5",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  dash: "M4 8h8",
  done: `${RING}M5.4 8.2 7.3 10l3.3-3.8`,
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  edit: "m10.5 2.8 2.7 2.7-7.4 7.4-3.3.6.6-3.3z",
  expand: "M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9",
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  half: `${RING}M8 2v12M6.7 2.5v11M5.4 3v10M4.1 4v8M3 5.5v5`,
  history: `${RING}M8 4.8V8l2.2 1.5`,
  info: `${RING}M8 7.5V11M8 5.2v.1`,
  inspector: "M2.5 3h11v10h-11zM9.5 3v10",
  loop: "M3 8V7a2.5 2.5 0 0 1 2.5-2.5H13l-2-2M13 8v1a2.5 2.5 0 0 1-2.5 2.5H3l2 2",
  notes: "M2.5 11h4M6 8h4M9.5 5h4",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pin: "M6 2.5h4l-.5 4L12 9.5H4l2.5-3zM8 9.5V14",
  play: "M5 3.5v9L12.5 8z",
  refresh: "M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.8v3h-3",
  scope: "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3l3.2 3.2",
  send: "M8 13V3M4 7l4-4 4 4",
  settings: "M4 2v12M8 2v12M12 2v12M2.5 10h3M6.5 5h3M10.5 8.5h3",
  shield: "M8 2l5 1.8v4C13 11 10.8 13 8 14c-2.8-1-5-3-5-6.2v-4z",
  spinner: "M14 8a6 6 0 1 1-6-6",
  star: "m8 2.3 1.7 3.7 4 .5-3 2.8.8 4L8 11.3l-3.5 2 .8-4-3-2.8 4-.5z",
  stop: "M4.5 4.5h7v7h-7z",
  stopped: `${RING}M3.8 12.2l8.4-8.4`,
  tools:
    "M13.7 4.6a3.6 3.6 0 0 1-4.7 4.3l-4.3 4.6a1.5 1.5 0 0 1-2.2-2.2L7.1 7a3.6 3.6 0 0 1 4.3-4.7L9.5 4.5l.4 1.6 1.6.4z",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.3 4.5l.6 9h6.2l.6-9",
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
