import { command, on } from "../live.js";
import { words } from "../strings.js";
import { writing } from "./writing.js";

/** @param {import("../navigation.js").Visit} visit */
export default function instructionsSection({ signal }) {
  /** @type {Parameters<typeof writing>[2]} */
  const request = (verb, body) => command(`instructions/${verb}`, body);
  const { element, reload } = writing("instructions", words.instructions, request, signal);
  on("news", ({ topic }) => topic === "instructions" && reload(), signal);
  return element;
}
