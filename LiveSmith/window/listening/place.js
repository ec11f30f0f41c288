// Add to Live for audio: as what, and where. The plan's card in the chat does the rest.

import { Attempt, button, field, options, sheet } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, live } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

/** @typedef {keyof typeof words.placing.forms} Form */

const say = words.placing;

/**
 * @param {string} ref an attachment's or an artifact's
 * @param {string} name
 */
export default async function place(ref, name) {
  const conversation = live.state?.conversation.id;
  /** @type {{places: Record<Form, [string, string][]>, start: string}} */
  const offer = await command("audio/destinations", { conversation, ref });
  const form = h("select", { onchange: () => refresh() }, ...options(Object.entries(say.forms)));
  const at = h("select");
  const start = h("input", { value: offer.start, autocomplete: "off", spellcheck: "false" });
  const startField = field(words.importing.start, start, { hint: words.importing.startHint });

  function refresh() {
    const chosen = /** @type {Form} */ (form.value);
    fill(at, ...options([["", say.newTrack[chosen]], ...offer.places[chosen]]));
    startField.hidden = chosen !== "arrangement";
  }
  refresh();

  const attempt = new Attempt();
  const preview = h("button", { class: "button primary" }, words.importing.preview);
  const cancel = button("button", () => dialog.close(), words.cancel);
  const controls = [field(say.as, form), field(say.where, at), startField, h("p", { class: "hint" }, say.copied)];
  const filled = h("form", { class: "stack" }, ...controls, attempt, h("div", { class: "row end" }, cancel, preview));
  filled.addEventListener("submit", async (event) => {
    event.preventDefault();
    const choices = { conversation, ref, form: form.value, at: at.value, start: start.value };
    if (!(await attempt.run(() => command("audio/import", choices), preview))) return;
    dialog.close();
    go(null);
  });
  const dialog = sheet(words.importing.title, h("strong", {}, name), filled);
  dialog.classList.add("import");
  preview.focus();
}
