import { count } from "./numbers.js";

export default {
  preview: {
    roll: "Piano roll",
    timeline: "Timeline",
    curve: "Automation",
    marks: { added: "new", kept: "kept", removed: "removed" },
    before: "before",
    after: "after",
    omitted: (/** @type {number} */ n) => `${count(n, "more note")} not drawn`,
  },
};
