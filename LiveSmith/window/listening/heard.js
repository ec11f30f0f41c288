// What was sent to a model to hear, and to whom. The player has the very file.

import player from "../attachments/player.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";

/** @param {{model: string, host: string, sounds: import("../attachments/player.js").AudioFile[]}} sent */
export default function heard({ model, host, sounds }) {
  const title = words.heard.sentTo(model);
  const about = h("span", {}, h("strong", {}, title), h("span", { class: "hint" }, words.heard.at(host)));
  return h(
    "div",
    { class: "card heard stack tight", role: "group", "aria-label": title },
    h("div", { class: "row" }, icon("audio"), about),
    ...sounds.flatMap((sound) => [h("span", { class: "hint" }, sound.name), player(sound)]),
  );
}
