import { Attempt, button, choice } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { commandHere, live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { describe, grouped, viewButton, watchCatalogue } from "./catalogue.js";
import { guidance } from "./state.js";

const say = words.skills;

/**
 * Which Skills the conversation has enabled.
 * @param {import("../navigation.js").Visit} visit
 */
export default function skillsSection({ signal }) {
  if (live.state?.conversation.client) return h("p", { class: "hint" }, say.notForClients);
  const attempt = new Attempt();
  const [list, tally] = [h("div"), h("span", { class: "hint", role: "status" })];
  /** @type {Map<string, {box: HTMLInputElement, available: boolean}>} */
  const boxes = new Map();
  /** @type {Set<string>} */
  const switching = new Set();
  let most = 0;

  const tick = () => {
    const { skills } = guidance();
    for (const [id, { box, available }] of boxes) {
      if (!switching.has(id)) box.checked = skills.includes(id);
      box.disabled = !box.checked && (!available || skills.length >= most);
    }
    setText(tally, most ? say.tally(skills.length, most) : "");
  };
  /** @type {(id: string, hint: string, available: boolean, view?: HTMLElement) => HTMLElement} */
  const row = (id, hint, available, view) => {
    const box = h("input", { type: "checkbox" });
    box.addEventListener("change", async () => {
      switching.add(id);
      const done = await attempt.run(() => commandHere("skill/switch", { id, on: box.checked }));
      switching.delete(id);
      if (!done) tick();
    });
    boxes.set(id, { box, available });
    return h("div", { class: "card skill" }, choice(box, { name: id, hint }), view);
  };
  /** @param {import("./catalogue.js").Catalogue} catalogue */
  const draw = (catalogue) => {
    most = catalogue.most;
    boxes.clear();
    const groups = grouped(catalogue.skills, (skill) =>
      row(skill.id, describe(skill), skill.available, viewButton(skill, attempt)),
    );
    const gone = guidance().skills.filter((id) => !boxes.has(id));
    const rest =
      gone.length > 0 &&
      h("div", { class: "stack tight" }, h("h2", {}, say.gone), ...gone.map((id) => row(id, "", false)));
    fill(list, ...groups, rest);
    tick();
  };
  watchCatalogue(draw, attempt, signal);
  on("change", tick, signal);
  const manage = button("link", () => go("extensions", { section: "library" }), say.manage);
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "hint" }, say.intro),
    list,
    attempt,
    h("div", { class: "row spread" }, tally, manage),
  );
}
