import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { command, live, on } from "../live.js";
import { words } from "../strings.js";

const say = words.belonging;

/**
 * The offer to carry conversations over to this Set, or a note that the one on show is another Set's.
 * @param {import("../controls.js").Attempt} attempt
 */
export function belonging(attempt) {
  const holder = h("div", { class: "belonging", role: "status" });
  /** @type {(kind: string, carry: boolean, label: string) => HTMLElement} */
  const answer = (kind, carry, label) => attempt.button(kind, () => command("conversation/carry", { carry }), label);
  let drawn = "";
  on("change", () => {
    if (!live.state || drawn === JSON.stringify(live.state.belonging)) return;
    drawn = JSON.stringify(live.state.belonging);
    const { offer, elsewhere } = live.state.belonging;
    if (!offer) return fill(holder, elsewhere && h("p", { class: "hint row" }, icon("info"), say.elsewhere(elsewhere)));
    const question = h("p", {}, say.offer(offer.count, offer.name), h("span", { class: "hint" }, offer.path));
    const answers = [answer("button", false, say.leave), answer("button primary", true, say.carry)];
    return fill(holder, h("div", { class: "card stack tight" }, question, h("div", { class: "row end" }, ...answers)));
  });
  return holder;
}
