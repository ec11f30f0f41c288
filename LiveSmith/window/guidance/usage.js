import { Attempt, button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { commandHere, live, on } from "../live.js";
import { go } from "../navigation.js";
import { language, words } from "../strings.js";
import { fullness } from "./state.js";

const say = words.contextUsage;

/** @param {import("../navigation.js").Visit} visit */
export default function usageSection({ signal }) {
  const attempt = new Attempt();
  const [filled, mark] = [h("i"), h("b")];
  const bar = h("div", { class: "context-bar", role: "meter", "aria-label": say.title }, filled, mark);
  const [amount, rule, figures] = [h("p"), h("p", { class: "hint" }), h("dl", { class: "usage-figures" })];
  const compact = attempt.button(
    "button",
    () => commandHere("send", { text: "/compact" }).then(() => go(null)),
    say.compact,
  );
  const limits = button("link", () => go("agent", { section: "profiles" }), say.limits);

  let drawn = "";
  const draw = () => {
    if (!live.state) return;
    const { usage, busy } = live.state.conversation;
    const now = fullness();
    compact.disabled = busy || !now.used;
    if (drawn === JSON.stringify([now, usage])) return;
    drawn = JSON.stringify([now, usage]);
    setText(amount, now.used ? say.amount(now.used, now.size, now.estimated) : say.nothing);
    setText(rule, `${now.threshold ? say.automatic(now.threshold) : say.unknown}${now.compacted ? say.compacted : ""}`);
    assign(bar, { hidden: !now.size, "aria-valuenow": Math.round(now.share * 100), "data-full": now.nearlyFull });
    filled.style.width = `${now.share * 100}%`;
    mark.style.left = `${Math.min(1, now.threshold / (now.size || 1)) * 100}%`;
    const names = /** @type {const} */ (["calls", "input", "cached", "output"]);
    const figure = (/** @type {typeof names[number]} */ name) =>
      h("div", {}, h("dt", { class: "hint" }, say.figures[name]), h("dd", {}, usage[name].toLocaleString(language)));
    fill(figures, ...names.map(figure)).hidden = !usage.calls;
  };
  on("change", draw, signal);
  draw();
  const actions = h("div", { class: "row spread" }, limits, compact);
  const body = h("div", { class: "stack tight" }, amount, bar, rule, figures, attempt, actions);
  return h("section", { "aria-label": say.title }, h("h2", {}, say.title), body);
}
