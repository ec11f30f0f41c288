import { Attempt, entry } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { commandHere, live, on } from "../live.js";
import { words } from "../strings.js";

const say = words.context;

/** @param {import("../navigation.js").Visit} visit */
export default function pinPanel({ signal }) {
  const attempt = new Attempt();
  const body = h("div", { class: "stack tight pins" });
  let drawn = "";
  const draw = () => {
    const { pin = null, choices = [] } = live.state?.context ?? {};
    if (drawn === JSON.stringify([pin, choices])) return;
    drawn = JSON.stringify([pin, choices]);
    const focused = body.contains(document.activeElement);
    const unpin = attempt.button("button", () => commandHere("unpin"), say.unpin);
    const offers = choices.map(({ kind, name }) => {
      const control = attempt.button("button", () => commandHere("pin", { kind }), say.pinVerb);
      return entry(name, say.kinds[kind], assign(control, { "aria-label": say.pin(say.kinds[kind], name) }));
    });
    const detail = pin && `${say.kinds[pin.kind]} · ${pin.gone ? say.gone : pin.place}`;
    fill(
      body,
      pin && assign(entry(pin.name, detail ?? "", unpin), { "aria-current": "true" }),
      h(
        "p",
        { class: pin?.gone ? "hint caution" : "hint" },
        pin ? (pin.gone ? say.goneHint : say.pinnedHint) : say.followsHint,
      ),
      ...(pin && !pin.gone ? [] : offers),
    );
    if (focused) body.querySelector("button")?.focus();
  };
  on("change", draw, signal);
  draw();
  return h("div", {}, h("h2", {}, say.title), attempt, body);
}
