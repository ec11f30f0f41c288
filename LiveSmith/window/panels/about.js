import { button } from "../controls.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";

export default function about() {
  const versions = live.state && words.settings.versions(live.state.version, live.state.live.version);
  const doctor = button("button", () => go("doctor"), words.doctor.title);
  const card = h("div", { class: "card entry" }, h("span", {}, versions), doctor);
  return h("div", {}, h("h2", {}, words.settings.about), card);
}
