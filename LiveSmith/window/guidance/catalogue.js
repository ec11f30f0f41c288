// The library of Skills, as both panels and the composer show it.

import { sheet } from "../controls.js";
import { assign, h } from "../dom.js";
import { latestOnly } from "../latest.js";
import { command, on } from "../live.js";
import { words } from "../strings.js";

/**
 * @import { Attempt } from "../controls.js"
 * @typedef {{id: string, description: string, source: "built_in" | "user" | "plugin", package: string, available: boolean}} Skill
 * @typedef {{skills: Skill[], most: number, largest: number}} Catalogue
 */

const say = words.skills;

/** @type {() => Promise<Catalogue>} */
export const fetchCatalogue = () => command("skill/list");

/**
 * Now, and whenever it changes.
 * @param {(catalogue: Catalogue) => void} draw
 * @param {Attempt} attempt
 * @param {AbortSignal} signal
 */
export function watchCatalogue(draw, attempt, signal) {
  const read = latestOnly(fetchCatalogue, draw);
  const load = () => read().catch((error) => attempt.say(error.message));
  on("news", ({ topic }) => topic === "skills" && load(), signal);
  load();
}

/** @param {Skill} skill */
export function describe({ id, source, description }) {
  const own = /** @type {Record<string, string>} */ (say.builtIn);
  return (source === "built_in" && own[id]) || description;
}

/**
 * Under a heading for each source.
 * @param {Skill[]} skills
 * @param {(skill: Skill) => HTMLElement} row
 */
export function grouped(skills, row) {
  /** @param {Skill} skill */
  const sourceOf = (skill) =>
    skill.source === "plugin" ? say.plugin(skill.package, skill.available) : say.sources[skill.source];
  return [...new Set(skills.map(sourceOf))].map((name) => {
    const rows = skills.filter((skill) => sourceOf(skill) === name).map(row);
    return h(
      "div",
      { class: "stack tight skill-group", role: "group", "aria-label": name },
      h("h2", {}, name),
      ...rows,
    );
  });
}

/**
 * @param {Skill} skill
 * @param {Attempt} attempt
 */
export function viewButton(skill, attempt) {
  const view = async () => {
    const { body, html } = await command("skill/view", { id: skill.id });
    const page = html ? rendered(html) : h("pre", {}, body);
    sheet(skill.id, h("p", {}, describe(skill)), assign(page, { class: "skill-text" }));
  };
  return assign(attempt.button("button", view, say.view), { "aria-label": say.viewOne(skill.id) });
}

/** @param {string[]} blocks */
function rendered(blocks) {
  const page = /** @type {HTMLElement & {show: (blocks: string[]) => void}} */ (
    document.createElement("smith-markdown")
  );
  page.show(blocks);
  return page;
}
