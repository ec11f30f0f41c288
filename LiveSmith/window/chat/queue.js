import { Attempt, button, field, iconButton, sheet } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";

/** @import { FollowUp } from "../types.js" */

const say = words.queue;

/**
 * The messages that wait their turn.
 * @param {Attempt} attempt
 * @param {() => void} refocus a row takes the keyboard's focus with it when it goes
 */
export function queue(attempt, refocus) {
  const list = h("ul", { class: "queue", "aria-label": say.label, hidden: true });
  let drawn = "";
  on("change", () => {
    if (!live.state) return;
    const { queue: waiting, conversation } = live.state;
    const now = JSON.stringify([waiting, conversation.busy]);
    if (now === drawn) return;
    drawn = now;
    const focused = list.contains(document.activeElement);
    fill(list, ...waiting.map((each) => row(each, conversation.id, conversation.busy, attempt)));
    list.hidden = !waiting.length;
    if (focused) refocus();
  });
  return list;
}

/**
 * @param {FollowUp} followUp
 * @param {string} conversation
 * @param {boolean} busy
 * @param {Attempt} attempt
 */
function row({ id, turn, text, files }, conversation, busy, attempt) {
  /** @param {string} name */
  const run = (name) => () => attempt.run(() => command(name, { conversation, id }));
  const names = files?.map(({ name }) => name).join(", ") ?? "";
  const said = text || names;
  return h(
    "li",
    { "data-turn": turn },
    h("span", { class: "turn" }, say.turns[turn]),
    h("span", { class: "said", title: said.slice(0, 1000) }, said.slice(0, 200)),
    names && icon("attach", names),
    turn !== "steer" && iconButton("send", busy ? say.steer : say.send, run("queue/send")),
    iconButton("edit", say.edit, () => edit(conversation, id, text)),
    iconButton("close", say.remove, run("queue/remove")),
  );
}

/**
 * @param {string} conversation
 * @param {string} id
 * @param {string} text
 */
function edit(conversation, id, text) {
  const attempt = new Attempt();
  const box = assign(h("textarea", { rows: 5 }, text), { class: "prose" });
  const keep = () => command("queue/edit", { conversation, id, text: box.value }).then(() => dialog.close());
  const cancel = button("button", () => dialog.close(), words.cancel);
  const answers = h("div", { class: "row end" }, cancel, attempt.button("button primary", keep, words.save));
  const dialog = sheet(say.edit, field(say.text, box), attempt, answers);
  box.focus();
}
