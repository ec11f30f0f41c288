import { Attempt } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { command, live } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

/** @typedef {{id: string, title: string, updated: number, set: string}} Entry */

export default function historyPanel() {
  const attempt = new Attempt();
  const list = h("div", { class: "stack tight" }, h("p", { class: "hint" }, words.loading));

  /** @param {Entry} entry */
  const row = ({ id, title, updated, set }) => {
    const current = id === live.state?.conversation.id;
    const open = async () => {
      if (!current) await command("conversation/open", { id });
      go(null);
    };
    const detail = [set, current ? words.history.current : when(new Date(updated * 1000))].filter(Boolean).join(" · ");
    const text = h("span", {}, h("strong", {}, title || words.history.untitled), h("span", { class: "hint" }, detail));
    return assign(attempt.button("card entry", open, text), { "aria-current": current && "true" });
  };

  attempt.run(async () => {
    /** @type {{conversations: Entry[]}} */
    const { conversations } = await command("conversation/list").finally(() => fill(list));
    fill(list, ...conversations.map(row), !conversations.length && h("p", { class: "hint" }, words.history.empty));
  });
  return h("div", { class: "stack" }, attempt, list);
}

/** @param {Date} date */
function when(date) {
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}
