// Completes $skill-id in the composer.

import { assign, fill, h, isComposing } from "../dom.js";
import { words } from "../strings.js";
import { describe, fetchCatalogue } from "./catalogue.js";

/** @import { Skill } from "./catalogue.js" */

const BEGUN = /(?:^|[^a-z0-9\\$])\$([\p{L}\p{N}:_-]{0,130})$/iu;
const LIST = "skill-mentions";

/** @param {HTMLTextAreaElement} text */
export default function mentions(text) {
  const list = h("div", {
    id: LIST,
    class: "mentions",
    role: "listbox",
    "aria-label": words.skills.title,
    hidden: true,
  });
  /** @type {Promise<Skill[]> | null} read afresh for each mention */
  let library = null;
  /** @type {Skill[]} */
  let offered = [];
  let chosen = 0;

  const begun = () => BEGUN.exec(text.value.slice(Math.max(0, text.selectionEnd - 140), text.selectionEnd))?.[1];

  const close = () => {
    library = null;
    offered = [];
    draw();
  };

  /** @param {Skill} skill */
  const complete = ({ id }) => {
    const end = text.selectionEnd;
    const rest = /^[a-z0-9:_-]* ?/i.exec(text.value.slice(end))?.[0] ?? "";
    text.setRangeText(`${id} `, end - (begun() ?? "").length, end + rest.length, "end");
    text.dispatchEvent(new Event("input", { bubbles: true }));
  };

  function draw() {
    const rows = offered.map((skill, index) =>
      h(
        "div",
        {
          role: "option",
          id: `${LIST}-${index}`,
          "aria-selected": String(index === chosen),
          onclick: () => complete(skill),
        },
        `$${skill.id}`,
        h("span", { class: "hint" }, describe(skill)),
      ),
    );
    const open = rows.length > 0;
    fill(list, ...rows).hidden = !open;
    if (open || text.getAttribute("aria-controls") === LIST) {
      assign(text, { "aria-controls": open && LIST, "aria-activedescendant": open && `${LIST}-${chosen}` });
    }
    rows[chosen]?.scrollIntoView({ block: "nearest" });
  }

  async function offer() {
    if (begun() === undefined) return close();
    // Completion is a convenience: if Live cannot be reached, sending says so.
    library ??= fetchCatalogue().then(
      ({ skills }) => skills,
      () => [],
    );
    const skills = await library;
    const typed = begun()?.toLowerCase();
    if (typed === undefined || !library) return;
    const begins = (/** @type {string} */ id) =>
      id.startsWith(typed) || id.includes(`-${typed}`) || id.includes(`:${typed}`);
    const whole = skills.some(({ id }) => id === typed);
    offered = whole ? [] : skills.filter(({ id, available }) => available && begins(id));
    chosen = 0;
    draw();
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!offered.length || isComposing(event)) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) return close();
    if (event.key === "Enter" || event.key === "Tab") complete(offered[chosen]);
    else if (event.key === "Escape") close();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      chosen = (chosen + (event.key === "ArrowDown" ? 1 : offered.length - 1)) % offered.length;
      draw();
    } else return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && close();
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  text.addEventListener("keydown", press, { capture: true });
  assign(text, { oninput: offer, onblur: close, onpointerdown: close });
  // The composer keeps the focus.
  assign(list, { onmousedown: (event) => event.preventDefault() });
  return h("div", { class: "mentions-anchor" }, list);
}
