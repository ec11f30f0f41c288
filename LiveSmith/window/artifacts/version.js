// One saved version: its name, its facts, its preview, and what can be done with it.

import player from "../attachments/player.js";
import { addToDraft } from "../chat/draft.js";
import { svg } from "../dom.js";
import { download, save } from "../files.js";
import { clock } from "../format.js";
import { icon } from "../icons.js";
import { commandHere } from "../live.js";
import { addToLive } from "../midi/import.js";
import { MidiViewer } from "../midi/viewer.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { titleOf } from "./names.js";

/** @import { Version } from "./names.js" */

const say = words.artifacts;
const ROWS = 8;

/** @param {Version} version */
export function factsOf({ kind, overview: { bars, parts = 0, seconds } }) {
  return [say.kinds[kind], bars && say.bars(bars), parts > 1 && say.parts(parts), seconds && clock(seconds)];
}

/** @param {Version} version */
export function thumbnail({ kind, overview: { sketch } }) {
  if (!sketch) return icon(kind === "midi" ? "notes" : "audio");
  const columns = (sketch.match(/../g) ?? []).map((digits) => Number.parseInt(digits, 16));
  const marks = columns.flatMap((bits, x) =>
    Array.from({ length: ROWS }, (_, row) => ((bits >> row) & 1 ? `M${x} ${2 * (ROWS - row) - 1}h1` : "")),
  );
  const box = { class: "sketch", viewBox: `0 0 ${columns.length} ${2 * ROWS}`, preserveAspectRatio: "none" };
  return svg("svg", { ...box, "aria-hidden": "true" }, svg("path", { d: marks.join("") }));
}

/** @param {Version} version */
export function preview(version) {
  const { kind, path, size, overview } = version;
  return kind === "midi" ? new MidiViewer(version) : player({ path, size, name: titleOf(version), ...overview });
}

/**
 * @param {Version} version
 * @param {import("../controls.js").Attempt} attempt
 * @param {HTMLElement} shown its preview, in which the user may have chosen a part
 */
export function actions(version, attempt, shown) {
  const { ref, kind } = version;
  const title = titleOf(version);
  /** @param {string} draft */
  const workFrom = async (draft) => {
    await commandHere("artifacts/choose", { ref });
    addToDraft(draft);
  };
  const place = async () => {
    if (shown instanceof MidiViewer) void addToLive(version, title, { part: shown.soloed });
    else await (await import("../listening/place.js")).default(ref, title);
  };
  const attach = async () => {
    await commandHere("artifacts/attach", { ref });
    go(null);
  };
  return {
    place: attempt.button("button", place, words.importing.title),
    export: attempt.button("button", async () => save(await download(version), version.file_name), say.export[kind]),
    attach: attempt.button("button", attach, say.attach),
    workFrom: attempt.button("button", () => workFrom(say.drafts[kind](title)), say.workFrom[kind]),
  };
}
