import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { words } from "../strings.js";

/**
 * Lists the commands that begin as the message does. Tab takes the first.
 * @param {HTMLTextAreaElement} text
 * @param {(text: string) => void} write
 */
export function slashHints(text, write) {
  const element = h("div", { class: "slash", role: "group", "aria-label": words.composer.commandsLabel });
  const matching = () =>
    Object.entries(words.composer.commands).filter(
      ([name]) => text.value.startsWith("/") && `/${name}`.startsWith(text.value.toLowerCase()),
    );
  /** @param {string} name */
  const take = (name) => {
    write(`/${name} `);
    text.focus();
  };
  text.addEventListener("keydown", (event) => {
    const [first] = matching();
    if (event.key !== "Tab" || event.shiftKey || !first) return;
    event.preventDefault();
    take(first[0]);
  });
  const draw = () => {
    const rows = matching().map(([name, hint]) =>
      button("", () => take(name), h("code", {}, `/${name}`), h("span", { class: "hint" }, hint)),
    );
    fill(element, ...rows).hidden = !rows.length;
  };
  return { element, draw };
}
