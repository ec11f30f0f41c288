import { compact, count } from "./numbers.js";

export default {
  meter: {
    tokens: (/** @type {number} */ n) => `${compact.format(n)} tokens`,
    usage: (/** @type {import("../../types.js").Usage} */ used) =>
      `${count(used.calls, "model call")}: ${count(used.input, "token")} in (${used.cached.toLocaleString("en")} cached), ${used.output.toLocaleString("en")} out`,
  },
};
