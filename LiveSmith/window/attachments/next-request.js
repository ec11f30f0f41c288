// Exactly what the next message will carry.

import { Attempt } from "../controls.js";
import { h, setText } from "../dom.js";
import { words } from "../strings.js";
import { pendingList } from "./list.js";
import { onPending, pending } from "./pending.js";

/** @param {import("../navigation.js").Visit} visit */
export default function nextRequest({ signal }) {
  const say = words.attachments;
  const attempt = new Attempt();
  const heading = h("h2", { tabindex: -1 }, say.next);
  const hint = h("p", { class: "hint" });
  onPending(() => setText(hint, pending.trouble || (pending.files.length ? say.nextHint : say.none)), signal);
  const list = pendingList(attempt, () => heading.focus(), signal);
  const body = h("div", { class: "stack tight" }, list, hint, attempt);
  return h("div", { class: "next-request", role: "group", "aria-label": say.next }, heading, body);
}
