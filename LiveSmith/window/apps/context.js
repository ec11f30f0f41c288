// What an App is told of its surroundings, so that it can look and speak like the window.

import { language } from "../strings.js";

const COLOURS = {
  "background-primary": "surface",
  "background-secondary": "ground",
  "background-tertiary": "raised",
  "background-inverse": "text",
  "text-primary": "text",
  "text-secondary": "muted",
  "text-tertiary": "faint",
  "text-inverse": "surface",
  "text-danger": "bad",
  "text-success": "good",
  "text-warning": "caution",
  "border-primary": "edge",
  "border-secondary": "line",
  "ring-primary": "accent-mark",
};
export const MODES = ["inline", "fullscreen"];
const AROUND_THE_FRAME = 150;

export const tallest = () => Math.max(innerHeight - AROUND_THE_FRAME, AROUND_THE_FRAME);

/** @type {(frame: HTMLElement, displayMode: string) => object} */
export function surroundings(frame, displayMode) {
  const style = getComputedStyle(document.body);
  const colours = Object.entries(COLOURS).map(([key, ours]) => [`--color-${key}`, style.getPropertyValue(`--${ours}`)]);
  const fonts = { "--font-sans": style.fontFamily, "--font-mono": style.getPropertyValue("--mono") };
  const height = displayMode === "inline" ? { maxHeight: tallest() } : { height: frame.clientHeight };
  return {
    theme: document.documentElement.dataset.theme,
    styles: { variables: { ...Object.fromEntries(colours), ...fonts } },
    locale: language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: "desktop",
    displayMode,
    availableDisplayModes: MODES,
    containerDimensions: { width: frame.clientWidth, ...height },
  };
}
