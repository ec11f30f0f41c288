// The files of a message that has been sent.

import { Attempt } from "../controls.js";
import { h } from "../dom.js";
import { card } from "./card.js";

/** @param {import("./pending.js").Attachment[]} files */
export default function shown(files) {
  const attempt = new Attempt();
  return h("div", { class: "attachments sent" }, ...files.map((file) => card(file, attempt, true)), attempt);
}
