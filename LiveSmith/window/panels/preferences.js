import { Attempt, choice, field, options } from "../controls.js";
import { h } from "../dom.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";

/** @import { Settings } from "../types.js" */

const say = words.settings;

/**
 * Each control saves at once, and follows what another window saves.
 * @param {import("../navigation.js").Visit} visit
 */
export default function preferences({ signal }) {
  const attempt = new Attempt();
  /** @param {Partial<Settings>} change */
  const save = (change) => attempt.run(() => command("settings", change));
  /** @type {<T>(read: (settings: Settings) => T, show: (value: T) => void) => void} */
  const follow = (read, show) => {
    /** @type {unknown} */
    let shown;
    const draw = () => {
      if (!live.state || read(live.state.settings) === shown) return;
      shown = read(live.state.settings);
      show(read(live.state.settings));
    };
    on("change", draw, signal);
    draw();
  };

  /** @type {(name: "theme" | "language" | "follow_up", label: string, values: Record<string, string>) => HTMLElement} */
  const menu = (name, label, values) => {
    const select = h("select", {}, ...options(Object.entries(values)));
    select.addEventListener("change", () => save({ [name]: select.value }));
    follow(
      (settings) => settings[name],
      (value) => Object.assign(select, { value }),
    );
    return field(label, select);
  };
  /** @type {(name: string, read: (settings: Settings) => boolean, change: (on: boolean) => Partial<Settings>) => HTMLElement} */
  const tick = (name, read, change) => {
    const box = h("input", { type: "checkbox" });
    box.addEventListener("change", () => save(change(box.checked)));
    follow(read, (checked) => Object.assign(box, { checked }));
    return choice(box, { name });
  };
  /** @type {(name: "meter" | "open_at_start", label: string) => HTMLElement} */
  const flag = (name, label) =>
    tick(
      label,
      (settings) => settings[name],
      (value) => ({ [name]: value }),
    );

  const names = Object.keys(words.inspector.shortcuts);
  /** @type {() => Partial<Settings>} */
  const ticked = () => ({ shortcuts: names.filter((_, index) => shortcuts[index].querySelector("input")?.checked) });
  const shortcuts = Object.entries(words.inspector.shortcuts).map(([name, label]) =>
    tick(label, (settings) => settings.shortcuts.includes(name), ticked),
  );
  const small = attempt.button("button", () => command("window/open"), say.smallWindow);
  return h(
    "div",
    {},
    attempt,
    h("h2", {}, say.window),
    h(
      "div",
      { class: "card stack" },
      menu("language", say.language, say.languages),
      menu("theme", say.theme, say.themes),
      flag("open_at_start", say.openAtStart),
      matchMedia("(display-mode: browser)").matches && h("div", {}, small),
    ),
    h("h2", {}, say.conversation),
    h(
      "div",
      { class: "card stack" },
      menu("follow_up", say.followUp, say.followUps),
      flag("meter", say.meter),
      h("fieldset", { class: "ticks" }, h("legend", {}, say.shortcuts), ...shortcuts),
    ),
  );
}
