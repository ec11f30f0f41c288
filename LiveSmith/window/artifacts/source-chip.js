// The artifact that the next request works from, in the composer.

import { button, iconButton } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { latestOnly } from "../latest.js";
import { commandHere } from "../live.js";
import { words } from "../strings.js";
import { onNews, openArtifact, titleOf } from "./names.js";

/** @param {import("./names.js").Version} version */
export function sourceLink(version) {
  const label = h("span", {}, words.artifacts.source(titleOf(version)));
  return button(
    "source-link",
    () => openArtifact(version.ref),
    icon(version.kind === "midi" ? "notes" : "audio"),
    label,
  );
}

/** @param {import("../controls.js").Attempt} attempt */
export default function sourceChip(attempt) {
  const chip = h("div", { class: "source-chip", hidden: true });
  const clear = () => attempt.run(() => commandHere("artifacts/choose", { ref: "" }));
  const draw = latestOnly(
    // A library that cannot be read says so on its tab, and when a message is sent.
    () => commandHere("artifacts/source").catch(() => ({})),
    ({ source }) => {
      chip.hidden = !source;
      fill(chip, source && sourceLink(source), source && iconButton("close", words.artifacts.clearSource, clear));
    },
  );
  onNews("artifacts", draw);
  return chip;
}
