// Artifacts in the chat. Each card is of one exact version.

import { Attempt, button } from "../controls.js";
import { h } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { openArtifact, tagOf, titleOf } from "./names.js";
import { sourceLink } from "./source-chip.js";
import { actions, factsOf, preview, thumbnail } from "./version.js";

/** @import { Version } from "./names.js" */

/**
 * Its preview is made when it is first opened.
 * @param {Version} version
 * @param {{open?: boolean, name?: string, tag?: string, placing?: () => HTMLElement | null}} look `placing` stands in for Add to Live
 */
export function card(version, { open = false, name = version.name, tag = tagOf(version), placing } = {}) {
  const about = h("span", {}, h("strong", {}, name), h("span", { class: "hint" }, joined(factsOf(version))));
  const top = h("summary", {}, h("span", { class: "thumb" }, thumbnail(version)), about);
  top.append(tag && h("span", { class: "tag" }, tag), icon("chevron"));
  const details = h("details", { class: "card artifact", open, "aria-label": titleOf(version) }, top);
  details.addEventListener("toggle", () => {
    if (details.children.length > 1) return;
    const [attempt, shown] = [new Attempt(), preview(version)];
    const can = actions(version, attempt, shown);
    const more = button("button", () => openArtifact(version.ref), words.artifacts.open);
    const row = h("div", { class: "row wrap" }, placing ? placing() : can.place, can.export, more);
    details.append(h("div", { class: "stack tight" }, shown, attempt, row));
  });
  return details;
}

/**
 * @param {(Version & {is_source?: boolean, is_section?: boolean})[]} versions
 * @param {{kind: string}} item
 */
export default function cards(versions, item) {
  if (versions[0]?.is_source) return h("div", { class: "row end" }, sourceLink(versions[0]));
  const open = item.kind !== "card" && versions.length <= 2;
  // Adding a section from here would leave the buffer where it was.
  const toBuffer = () => button("button", () => go("tools", { section: "continuation" }), words.continuation.open);
  const drawn = versions.map((version) => card(version, { open, placing: version.is_section ? toBuffer : undefined }));
  return h("div", { class: "stack tight" }, ...drawn);
}
