import { Attempt, button, confirmed, iconButton } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { filePicker } from "../files.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { describe, grouped, viewButton, watchCatalogue } from "./catalogue.js";

const say = words.skills;

/**
 * Every Skill by its source, and importing and removing the user's own.
 * @param {import("../navigation.js").Visit} visit
 */
export default function librarySection({ signal }) {
  const attempt = new Attempt();
  const [list, status] = [h("div"), h("span", { class: "hint", role: "status" })];
  const picker = filePicker({ multiple: true, "aria-label": say.file }, (files) => attempt.run(() => importAll(files)));
  const add = button("button", () => picker.click(), say.import);
  let largest = 0;

  /** @param {File} file */
  const importOne = async (file) => {
    // One byte too many is enough for the product to refuse it.
    const bytes = new Uint8Array(await file.slice(0, largest + 1).arrayBuffer());
    const body = { name: file.name, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
    const { id, saved } = await command("skill/import", body);
    if (saved) return [id];
    if (!(await confirmed(say.replaceQuestion(id), say.replaceDetail, say.replace))) return [];
    await command("skill/import", { ...body, replace: true });
    return [id];
  };
  /** @param {File[]} files */
  const importAll = async (files) => {
    /** @type {string[][]} */
    const [ids, faults] = [[], []];
    for (const file of files) {
      await importOne(file).then(
        (done) => ids.push(...done),
        (error) => faults.push(`${file.name}: ${error.message}`),
      );
    }
    setText(status, ids.length ? say.imported(ids.join(", ")) : "");
    if (faults.length) throw new Error(faults.join("\n"));
  };
  /** @param {string} id */
  const remove = async (id) => {
    if (!(await confirmed(say.removeQuestion(id), say.removeDetail, say.remove))) return;
    await command("skill/remove", { id });
    setText(status, "");
    add.focus();
  };
  /** @param {import("./catalogue.js").Skill} skill */
  const row = (skill) =>
    h(
      "div",
      { class: "card skill" },
      h("span", {}, skill.id, h("span", { class: "hint" }, describe(skill))),
      skill.source === "user" &&
        iconButton("trash", say.removeOne(skill.id), () => attempt.run(() => remove(skill.id))),
      viewButton(skill, attempt),
    );
  const actions = h("div", { class: "row", hidden: true }, add, status);
  /** @param {import("./catalogue.js").Catalogue} catalogue */
  const draw = (catalogue) => {
    largest = catalogue.largest;
    if (actions.hidden) actions.append(picker);
    actions.hidden = false;
    fill(list, ...grouped(catalogue.skills, row));
  };
  watchCatalogue(draw, attempt, signal);
  return h("div", { class: "stack" }, h("p", { class: "hint" }, say.libraryIntro), list, attempt, actions);
}
