import { compact, count } from "./numbers.js";

/** @param {number} n */
const whole = (n) => n.toLocaleString("en");

export default {
  meter: {
    tokens: (/** @type {number} */ n) => `${compact.format(n)} tokens`,
    outOf: (/** @type {number} */ used, /** @type {number} */ size) =>
      `${compact.format(used)} / ${compact.format(size)}`,
    label: (/** @type {string} */ amount) => `Context usage: ${amount}`,
    usage: (/** @type {import("../../types.js").Usage} */ used) =>
      `${count(used.calls, "model call")}: ${count(used.input, "token")} in (${whole(used.cached)} cached), ${whole(used.output)} out`,
  },
  contextUsage: {
    title: "Context usage",
    nothing: "Nothing has been sent yet.",
    /** @type {(used: number, size: number, estimated: boolean) => string} */
    amount: (used, size, estimated) =>
      `${estimated ? "About " : ""}${whole(used)}${size ? ` of ${whole(size)} tokens (${Math.round((100 * used) / size)}%)` : " tokens"}`,
    automatic: (/** @type {number} */ n) => `At ${whole(n)} tokens, earlier messages are compacted into a summary.`,
    unknown: "This model’s context size is not known, so messages are compacted only when it runs out.",
    compacted: " The model now reads a summary of the earlier ones.",
    figures: { calls: "Model calls", input: "Tokens in", cached: "Of those, cached", output: "Tokens out" },
    compact: "Compact now",
    limits: "Set the model’s limits",
  },
  writing: {
    length: (/** @type {number} */ n, /** @type {number} */ most) => `${whole(n)} / ${whole(most)}`,
    saved: "Saved",
    unsaved: "Not saved",
    tooLong: "Too long",
    discard: "Discard",
    conflict: "The saved text has changed",
    conflictDetail: "The saved text has changed since this draft began. It now reads:",
    empty: "(empty)",
    keepDraft: "Keep my draft",
    useSaved: "Use the saved text",
  },
  brief: {
    title: "Creative brief",
    hint: "What this song should be. The model keeps it in mind throughout this conversation.",
    example: "Style, references, sections, what each track does, and what must stay as it is",
    save: "Save brief",
    suggested: "Suggested brief",
    yours: "Only you can save it.",
    edit: "Edit suggestion",
    replaceQuestion: "Replace your draft of the brief?",
    replaceDetail: "What you have not saved will be lost. The saved brief stays as it is.",
    replace: "Replace",
  },
  instructions: {
    title: "Custom Instructions",
    hint: "Your standing preferences, for every conversation. A request can always ask for something else.",
    example: "Keep my originals and work on copies. Use stock devices. Explain theory in plain words.",
    save: "Save instructions",
  },
  skills: {
    title: "Skills",
    intro:
      "A Skill teaches the model a way of working. Enable one for this conversation, or type $ in a message to use it once.",
    libraryIntro: "Skills are instructions for the model. They grant no tools or permissions.",
    notForClients: "This conversation belongs to another app, which brings its own instructions.",
    builtIn: {
      "instrument-roles": "Give each part one job and its own space, to clear up mud and find what is missing.",
      "section-energy": "Shape the rise and fall between sections, so that a chorus or drop lands.",
      variation: "Turn a loop into phrases, fills and answers that stay the same idea.",
    },
    sources: { built_in: "Built in", user: "Yours" },
    plugin: (/** @type {string} */ name, /** @type {boolean} */ on) => `Plugin: ${name}${on ? "" : " (disabled)"}`,
    gone: "No longer in the library",
    tally: (/** @type {number} */ n, /** @type {number} */ most) => `${n} enabled, of at most ${most}`,
    manage: "Manage Skills",
    view: "View",
    viewOne: (/** @type {string} */ id) => `View ${id}`,
    import: "Import SKILL.md",
    file: "Skill files",
    imported: (/** @type {string} */ ids) => `Imported ${ids}`,
    replace: "Replace",
    replaceQuestion: (/** @type {string} */ id) => `Replace ${id}?`,
    replaceDetail: "You have a Skill of that name. Conversations that use it will get the new text.",
    remove: "Remove",
    removeOne: (/** @type {string} */ id) => `Remove ${id}`,
    removeQuestion: (/** @type {string} */ id) => `Remove ${id}?`,
    removeDetail: "Conversations that use it will go on without it. The file that you imported is not touched.",
  },
};
