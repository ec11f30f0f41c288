// One attachment, as the tray, the Next request list and a sent message show it.

import { button, iconButton, sheet } from "../controls.js";
import { assign, h, whenSeen } from "../dom.js";
import { clock, joined } from "../format.js";
import { icon } from "../icons.js";
import { commandHere, live } from "../live.js";
import { words } from "../strings.js";
import { showImage } from "./content.js";
import player from "./player.js";

/** @import { Attachment } from "./pending.js" */
/** @import { Attempt } from "../controls.js" */

const say = words.attachments;
/** @type {Record<string, string>} */
const IMAGE_TYPES = { png: "image/png", jpg: "image/jpeg", webp: "image/webp" };
const HEARD = ["wav", "mp3"];

/** @param {Attachment} file */
function facts({ format, size, seconds = 0, pages = 0, original, start = 0 }) {
  const amount = size < 2 ** 20 ? `${Math.ceil(size / 1024)} KB` : `${(size / 2 ** 20).toFixed(1)} MB`;
  const span = original && say.span(clock(start, 2), clock(start + seconds, 2));
  return joined([span || say.formats[format] || format.toUpperCase(), amount, pages > 1 && say.long]);
}

/**
 * What the user should know before sending it to the conversation's model.
 * @param {Attachment} file
 */
export function caveat({ kind, format, cut }) {
  const accepts = live.state?.profile?.accepts;
  if (accepts && (kind === "image" || kind === "pdf") && !accepts[kind]) return { text: say.cannot[kind], bad: true };
  if (accepts && kind === "audio") {
    return { text: !accepts.audio ? say.notHeard : HEARD.includes(format) ? say.heard : say.notHeardAsIs, bad: false };
  }
  return { text: cut ? say.cut : "", bad: false };
}

/** @param {Attachment} file */
const picture = (file) => showImage(h("img", { alt: "" }), file, IMAGE_TYPES[file.format]);

/** @param {Attachment} file */
async function open(file) {
  if (file.kind === "image") sheet(file.name, assign(await picture(file), { alt: file.name, class: "preview" }));
  else if (file.kind === "midi") (await import("./midi.js")).default(file);
  else if (file.kind === "audio") await (await import("./excerpt.js")).default(file);
  else await openCopy(file);
}

/** @param {Attachment} file */
export const openCopy = (file) => commandHere("attachments/open", { id: file.id });

/**
 * @param {Attachment} file
 * @param {Attempt} attempt
 * @param {boolean} sent
 */
export function card(file, attempt, sent) {
  const { id, name, kind } = file;
  const sign = h("span", { class: "sign" }, icon(kind === "audio" ? "audio" : kind === "midi" ? "notes" : "file"));
  // If the thumbnail fails the sign stays, and opening the image says why.
  if (kind === "image")
    whenSeen(sign, () =>
      picture(file).then(
        (image) => sign.replaceChildren(image),
        () => {},
      ),
    );
  const text = h("span", {}, h("strong", {}, name), h("span", { class: "hint" }, facts(file)));
  const opener = button("opener", () => attempt.run(() => open(file), opener), sign, text);
  assign(opener, {
    title: `${name}\n${kind === "image" || kind === "midi" || kind === "audio" ? say.opens[kind] : say.openCopy}`,
  });
  /** @param {string} command */
  const act = (command) => () => attempt.run(() => commandHere(`attachments/${command}`, { id }));
  const last = sent
    ? iconButton("attach", say.again, act("again"))
    : iconButton("close", say.remove(name), act("remove"));
  const links = [
    kind === "audio" && attempt.button("link", () => open(file), say.selectExcerpt),
    file.original && button("link", act("original"), say.useOriginal),
    kind === "audio" &&
      attempt.button(
        "link",
        async () => (await import("../listening/place.js")).default(id, name),
        words.importing.title,
      ),
    kind === "midi" &&
      attempt.button(
        "link",
        async () => (await import("../midi/import.js")).addToLive(file, name),
        words.importing.title,
      ),
  ].filter(Boolean);
  return h(
    "div",
    { class: "attachment", role: "group", "aria-label": name, "data-kind": kind },
    h("div", { class: "top" }, opener, last),
    kind === "audio" && player(file),
    h("div", { class: "links" }, ...links, !sent && h("span", { class: "hint caveat" })),
  );
}
