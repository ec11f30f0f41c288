import { count } from "./numbers.js";

/** @typedef {(name: string) => string} Named */
/** @typedef {(n: number) => string} Counted */

export default {
  artifacts: {
    title: "Artifacts",
    empty:
      "MIDI and audio that you or the model save are kept here, with every version. Ask for an idea as an artifact, or save a clip.",
    saveClip: "Save selected clip",
    search: "Search artifacts",
    noMatch: "No artifact has that name.",
    /** @type {Counted} */
    more: (n) => `Show more (${n})`,
    all: "All artifacts",
    kinds: { midi: "MIDI", audio: "Audio" },
    /** @type {Counted} */
    versions: (n) => count(n, "version"),
    /** @type {Counted} */
    stems: (n) => count(n, "stem"),
    /** @type {Counted} */
    bars: (n) => count(n, "bar"),
    /** @type {Counted} */
    parts: (n) => count(n, "part"),
    version: "Version",
    stemGroup: "Stems",
    primary: "Primary",
    makePrimary: "Make primary",
    clearPrimary: "Clear primary",
    /** @type {Named} */
    from: (name) => `From ${name}`,
    missing: "This version's file is no longer in the data folder.",
    export: { midi: "Export MIDI", audio: "Export" },
    attach: "Attach to message",
    open: "Open artifact",
    workFrom: { midi: "Create next version", audio: "Continue in chat" },
    drafts: {
      /** @type {Named} */
      midi: (name) => `Make a new version of ${name}: `,
      /** @type {Named} */
      audio: (name) => `Starting from ${name}: `,
    },
    /** @type {Named} */
    source: (name) => `Source: ${name}`,
    clearSource: "Clear the source",
    comparison: "Version comparison",
    baseline: "Compare with",
    /** @type {Named} */
    itsSource: (name) => `${name} (its source)`,
    parameters: "Generation parameters",
    noParameters: "Not available for this version.",
  },
};
