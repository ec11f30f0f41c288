// What other features put into the composer.

import sourceChip from "../artifacts/source-chip.js";
import { attachButton, tray } from "../attachments/tray.js";
import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import mentions from "../guidance/mentions.js";
import meter from "../guidance/meter.js";
import { live, on } from "../live.js";
import modelMenu from "../models/menu.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import helperOffer from "./helper-offer.js";

/**
 * @param {HTMLTextAreaElement} text
 * @param {import("../controls.js").Attempt} attempt
 * @returns {Record<"above" | "enclosed" | "leading" | "below", import("../dom.js").Child[]>}
 */
export function fittings(text, attempt) {
  return {
    above: [helperOffer(), shortcuts(), mentions(text)],
    enclosed: [sourceChip(attempt), tray(text, attempt)],
    leading: [attachButton(attempt)],
    below: [modelMenu(attempt), meter()],
  };
}

function shortcuts() {
  const row = h("div", { class: "shortcuts", role: "group", "aria-label": words.settings.shortcuts });
  const all = Object.entries(words.inspector.shortcuts).map(([name, label]) => {
    const tab = /** @type {import("../inspector.js").Tab} */ (name === "brief" ? "context" : name);
    return { name, control: button("shortcut", () => go(tab, { section: name }), label) };
  });
  on("change", () => {
    for (const { name, control } of all) control.hidden = !live.state?.settings.shortcuts.includes(name);
  });
  return fill(row, ...all.map(({ control }) => control));
}
