import { button } from "../controls.js";
import { assign, h, setText, svg } from "../dom.js";
import { live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { fullness } from "./state.js";

/** Below the composer: how full the context is, and the way to the details. */
export default function meter() {
  const circle = { cx: 8, cy: 8, r: 6, pathLength: 100 };
  const arc = svg("circle", circle);
  const ring = svg(
    "svg",
    { class: "context-ring", viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("circle", circle),
    arc,
  );
  const label = h("span");
  const element = button("usage", () => go("context", { section: "usage" }), ring, label);
  element.hidden = true;
  on("change", () => {
    if (!live.state) return;
    const { used, size, share, nearlyFull } = fullness();
    const text = size ? words.meter.outOf(used, size) : words.meter.tokens(used);
    const title = words.meter.usage(live.state.conversation.usage);
    setText(label, text);
    assign(element, { title, "aria-label": words.meter.label(text), "data-full": nearlyFull });
    element.hidden = !live.state.settings.meter || !used;
    assign(ring, { hidden: !size });
    assign(arc, { "stroke-dasharray": `${Math.max(3, share * 100)} 100` });
  });
  return element;
}
