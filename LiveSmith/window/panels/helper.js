// Sets up the helper. The work goes on in Live, so every window shows the same progress.

import { Attempt } from "../controls.js";
import { assign, h, setText } from "../dom.js";
import { latestOnly } from "../latest.js";
import { command, on } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";

const say = words.helper;

/**
 * @typedef {object} Status
 * @property {keyof typeof say.states} state
 * @property {{stage: keyof typeof say.stages, done: number} | null} progress
 * @property {string} failure
 */

/** @param {import("../navigation.js").Visit} visit */
export default function helperPanel({ signal }) {
  let busy = false;
  const attempt = new Attempt();
  const name = h("strong");
  const hint = h("span", { class: "hint" });
  const bar = h("progress", { max: 1, "aria-label": say.settingUp });
  const action = attempt.button("button", () => command(busy ? "helper/cancel" : "helper/setup"));
  const top = h("div", { class: "row" }, h("span", { role: "status" }, name, hint), action);
  const card = h("div", { class: "card helper", hidden: true }, top, bar);

  /** @param {Status} status */
  function show({ state, progress, failure }) {
    busy = progress !== null;
    setText(name, progress ? say.settingUp : say.states[state].name);
    setText(hint, progress ? say.stages[progress.stage] : say.states[state].hint);
    assign(bar, { hidden: !progress, value: progress?.done });
    action.hidden = state === "chosen";
    action.classList.toggle("primary", !busy && state !== "ready");
    if (state !== "chosen") setText(action, busy ? words.cancel : say.verbs[state]);
    attempt.say(sentence(failure));
    card.hidden = false;
  }

  const draw = latestOnly(() => command("helper/status"), show);
  const refresh = () => draw().catch((error) => attempt.say(error.message));

  on("news", ({ topic }) => topic === "helper" && refresh(), signal);
  on("conversation", refresh, signal);
  refresh();
  return h("div", { class: "stack" }, h("p", { class: "intro" }, say.intro), card, attempt);
}
