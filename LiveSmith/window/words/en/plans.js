import { count } from "./numbers.js";

export default {
  plan: {
    states: {
      pending: "Waiting for you",
      running: "Applying",
      applied: "Applied",
      cancelled: "Cancelled",
      failed: "Failed",
      partial: "Partly applied",
      reverted: "Reverted",
    },
    results: {
      applied: "Done",
      unchanged: "Already so",
      failed: "Failed",
      undone: "Taken back",
      remains: "Not taken back",
    },
    apply: "Apply",
    applySome: (/** @type {number} */ n, /** @type {number} */ all) => `Apply ${n} of ${all}`,
    shortcut: { mac: "⇧⌘↩", other: "Ctrl+Shift+Enter" },
    revert: "Revert",
    skipped: "Skipped",
    becomes: "becomes",
    overwrites: "Overwrites",
    irreversible: "Only Live’s Undo takes this back",
    showAll: (/** @type {number} */ n) => `Show all ${count(n, "change")}`,
    needed: (/** @type {string} */ step) => `“${step}” needs this step. Untick that one first.`,
    unseen: {
      overwrites: (/** @type {number} */ n) => count(n, "overwrite"),
      irreversible: (/** @type {number} */ n) => `${n} that only Live’s Undo takes back`,
      warning: (/** @type {number} */ n) => count(n, "warning"),
      failed: (/** @type {number} */ n) => `${n} failed`,
      remains: (/** @type {number} */ n) => `${n} not taken back`,
    },
  },
};
