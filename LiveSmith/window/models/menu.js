// The conversation's model and reasoning level, under the message box.

import { Menu } from "../chat/menu.js";
import { button, choice, field, options } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { joined } from "../format.js";
import { commandHere, live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { followProfiles, levelName } from "./saved.js";

/** @import { Saved } from "./types.js" */

const say = words.profiles;
const current = () => live.state?.profile ?? null;

/** @param {import("../controls.js").Attempt} attempt */
export default function modelMenu(attempt) {
  const list = h("div", { class: "model-choices" });
  /** @type {HTMLSelectElement} */
  const level = h("select", {
    onchange: () => choose({ profile: current()?.id, model: current()?.model, effort: level.value }),
  });
  const levelField = field(say.reasoning, level);
  const manage = button("link", () => go("agent"), say.manage);
  const menu = new Menu(say.menu, "chevron", [list, h("div", { class: "stack tight model-foot" }, levelField, manage)]);
  const connect = button("link", () => go("connect"), words.connect.title);
  let underWay = 0;
  /** @type {string | undefined} */
  let drawn;

  /** @param {object} wanted */
  async function choose(wanted) {
    underWay++;
    await attempt.run(() => commandHere("model/choose", wanted));
    underWay--;
    drawn = undefined;
    draw();
  }

  function draw() {
    const now = current();
    if (underWay || drawn === JSON.stringify(now)) return;
    drawn = JSON.stringify(now);
    [menu.hidden, connect.hidden] = [!now, Boolean(now)];
    if (!now) return;
    const parts = [now.model, now.effort && levelName(now.effort), now.searches && say.abilities.search];
    menu.show(joined(parts), false);
    for (const input of list.querySelectorAll("input")) input.checked = input.value === `${now.id} ${now.model}`;
    fill(level, ...options(["", ...now.efforts].map((name) => [name, levelName(name)])));
    level.value = now.effort;
    levelField.hidden = !now.efforts.length;
  }

  /** @param {Saved} profile */
  const group = ({ id, name, models }) =>
    h(
      "div",
      { role: "group", "aria-label": name },
      h("span", { class: "hint", "aria-hidden": "true" }, name),
      ...models.map(({ model }) => {
        const input = h("input", { type: "radio", name: "model", value: `${id} ${model}` });
        return choice(assign(input, { onchange: () => choose({ profile: id, model }) }), { name: model });
      }),
    );

  const load = followProfiles((profiles) => {
    fill(list, ...profiles.map(group));
    drawn = undefined;
    draw();
  }, attempt);
  if (live.state) load();
  on("change", draw);
  return h("div", { class: "model-menu" }, menu, connect);
}
