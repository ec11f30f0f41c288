// An attached MIDI file in the piano roll.

import { Attempt, sheet } from "../controls.js";
import { h } from "../dom.js";
import { addToLive } from "../midi/import.js";
import { MidiViewer } from "../midi/viewer.js";
import { words } from "../strings.js";
import { openCopy } from "./card.js";

/** @param {import("./pending.js").Attachment} file */
export default function showNotes(file) {
  const attempt = new Attempt();
  const viewer = new MidiViewer(file);
  const add = async () => (await addToLive(file, file.name, { part: viewer.soloed })) && dialog.close();
  const actions = h(
    "div",
    { class: "row end" },
    attempt.button("button", () => openCopy(file), words.attachments.openCopy),
    attempt.button("button primary", add, words.importing.title),
  );
  const dialog = sheet(file.name, viewer, attempt, actions);
}
