// What an outside tool's item shows: its progress, its server's question, or its files.

import { content, showImage } from "../attachments/content.js";
import player from "../attachments/player.js";
import { addToDraft } from "../chat/draft.js";
import { Attempt, button } from "../controls.js";
import { fill, h, whenSeen } from "../dom.js";
import { save } from "../files.js";
import { icon } from "../icons.js";
import { command, on } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/**
 * @typedef {{share: number | null, text: string}} Progress
 * @typedef {{id: string, server: string, text: string, schema: import("../types.js").Schema}} Question
 * @typedef {import("../files.js").StoredFile & {name: string, media_type: string}} ResultFile
 */

const say = words.tools;

/**
 * @param {{progress?: Progress, question?: Question, files?: ResultFile[], by_user?: boolean}} shown
 * @param {import("../types.js").ToolItem} item
 */
export default function outside({ progress, question, files = [], by_user }, item) {
  if (progress || question) {
    // Live may have closed while it ran.
    if (item.state !== "running") return null;
    if (question) return questionForm(question);
    return progress ? showProgress(h("div", { class: "outside-progress", "data-item": item.id }), progress) : null;
  }
  const attempt = new Attempt();
  const downloads = files.map((file) =>
    attempt.button("button", async () => save(await content(file), file.name), icon("download"), file.name),
  );
  const use = by_user && item.state === "done" && useInChat(item.id, item.title);
  return h(
    "div",
    { class: "stack tight outside" },
    ...files.map(preview),
    h("div", { class: "row wrap" }, use, ...downloads),
    attempt,
  );
}

/** @type {(id: string, title: string) => HTMLElement} */
export const useInChat = (id, title) =>
  button(
    "button",
    () => addToDraft(`[${title.replace(/[[\]\n]/g, " ").slice(0, 100)} #${id.slice(0, 8)}] `),
    say.useInChat,
  );

/** @type {(holder: Element, progress: Progress) => any} */
const showProgress = (holder, { share, text }) =>
  fill(holder, h("progress", { value: share, "aria-label": say.progress }), text && h("span", { class: "hint" }, text));

on("news", ({ topic, item, share, text }) => {
  if (topic !== "outside") return;
  for (const holder of document.querySelectorAll(`.outside-progress[data-item="${item}"]`))
    showProgress(holder, { share, text });
});

/** @param {ResultFile} file */
function preview(file) {
  if (file.media_type.startsWith("audio/") && file.media_type !== "audio/midi") return player(file);
  if (!file.media_type.startsWith("image/")) return null;
  const image = h("img", { alt: file.name });
  whenSeen(image, () => showImage(image, file, file.media_type).catch(() => {}));
  return image;
}

/** @param {Question} question */
function questionForm({ id, server, text, schema }) {
  const attempt = new Attempt();
  const fields = new SchemaForm(schema);
  const send = h("button", { class: "button primary" }, say.answer);
  const onsubmit = attempt.submitting(() => command("server/answer", { question: id, values: fields.value }), send);
  const decline = attempt.button("button", () => command("server/answer", { question: id }), say.decline);
  return h(
    "form",
    { class: "card stack", "aria-label": say.asks(server), onsubmit },
    h("div", {}, h("p", { class: "hint" }, say.asks(server)), h("p", { class: "description" }, text)),
    fields,
    attempt,
    h("div", { class: "row end" }, decline, send),
  );
}
