import { h, setText } from "../dom.js";
import { live, on } from "../live.js";
import { words } from "../strings.js";

export default function meter() {
  const element = h("span", { class: "usage" });
  on("change", () => {
    if (!live.state) return;
    const { usage } = live.state.conversation;
    element.hidden = !live.state.settings.meter;
    setText(element, usage.calls ? words.meter.tokens(usage.input + usage.output) : "");
    element.title = words.meter.usage(usage);
  });
  return element;
}
