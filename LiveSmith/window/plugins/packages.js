// The installed Plugins, and installing another.

import { Attempt, button, confirmed } from "../controls.js";
import { arrange, assign, fill, h, setText } from "../dom.js";
import { filePicker, upload } from "../files.js";
import { latestOnly } from "../latest.js";
import { command, on } from "../live.js";
import { words } from "../strings.js";
import { PluginCard } from "./card.js";

/** @import { Plugin } from "./card.js" */

const say = words.plugins;
const MEGABYTE = 1024 * 1024;

/** @param {import("../navigation.js").Visit} visit */
export default function packagesSection({ signal }) {
  const attempt = new Attempt();
  const [list, status] = [h("div", { class: "stack tight" }), h("span", { class: "hint", role: "status" })];
  const intro = h("p", { class: "hint", hidden: true }, say.intro);
  const picker = filePicker({ accept: ".zip", "aria-label": say.file }, async ([file]) => {
    let outcome = "";
    await attempt.run(async () => {
      outcome = await install(file);
    }, add);
    setText(status, outcome);
  });
  const add = button("button", () => add.ariaBusy || picker.click(), say.install);
  const actions = h("div", { class: "row" });
  /** @type {Map<string, PluginCard>} */
  let cards = new Map();
  let largest = 0;

  const removed = () => {
    setText(status, "");
    add.focus();
  };
  const draw = latestOnly(
    () => command("plugin/list"),
    (/** @type {{plugins: Plugin[], largest: number}} */ now) => {
      largest = now.largest;
      cards = new Map(
        now.plugins.map((each) => [each.name, (cards.get(each.name) ?? new PluginCard(signal, removed)).show(each)]),
      );
      arrange(list, [...cards.values()]);
      assign(intro, { hidden: cards.size > 0 });
      if (!actions.children.length) fill(actions, add, status, picker);
    },
  );

  /** @param {File} file */
  const install = async (file) => {
    if (file.size > largest) throw new Error(say.tooLarge(largest / MEGABYTE));
    const id = await upload(file, { progress: (share) => setText(status, say.sending(Math.round(share * 100))) });
    /** @param {boolean} update */
    const unpack = (update) => {
      setText(status, say.unpacking);
      return command("plugin/install", { upload: id, name: file.name, update });
    };
    const { installed, name, title, version } = await unpack(false);
    if (installed) return say.installed(title);
    const old = cards.get(name)?.plugin;
    const detail = say.updateDetail(old?.version ?? "", version);
    if (!(await confirmed(say.updateQuestion(old?.title ?? title), detail, say.update))) return "";
    await unpack(true);
    return say.updated(title);
  };

  const redraw = () => draw().catch((error) => attempt.say(error.message));
  on("news", ({ topic }) => (topic === "plugins" || topic === "servers") && redraw(), signal);
  redraw();
  return h("div", { class: "stack" }, intro, list, attempt, actions);
}
