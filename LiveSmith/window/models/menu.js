import { button } from "../controls.js";
import { setText } from "../dom.js";
import { live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

/** @param {import("../controls.js").Attempt} _attempt */
export default function modelMenu(_attempt) {
  const control = button("link model", () => go(live.state?.profile ? "agent" : "connect"));
  on("change", () => setText(control, live.state?.profile?.model ?? words.connect.title));
  return control;
}
