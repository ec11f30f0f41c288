import { Attempt, confirmed } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { label, sentence } from "../translation.js";

/** @import { Check } from "../types.js" */

const say = words.doctor;
const ICONS = /** @type {const} */ ({ true: "done", false: "failed", null: "dash" });

export default function doctorPanel() {
  const checks = examination(say.again, async () => {
    const { checks, report } = await command("doctor");
    return { results: checks, report };
  });
  const probes = examination(say.runProbes, async () =>
    (await confirmed(say.probesQuestion, say.probesDetail, say.runProbes)) ? command("probes") : null,
  );
  checks.start.click();
  const hint = h("p", { class: "intro" }, say.probesHint);
  return h("div", {}, checks.element, h("h2", {}, say.probes), hint, probes.element);
}

/**
 * A list of findings, with the buttons that make and copy it.
 * @param {string} verb
 * @param {() => Promise<{results: Check[], report: string} | null>} examine
 */
function examination(verb, examine) {
  let report = "";
  const attempt = new Attempt();
  const list = h("ul", { class: "card checks", hidden: true });
  const copied = h("span", { class: "hint", role: "status" });
  const copy = attempt.button(
    "button",
    () => navigator.clipboard.writeText(report).then(() => setText(copied, say.copied)),
    say.copy,
  );
  const run = async () => {
    const found = await examine();
    if (!found) return;
    report = found.report;
    fill(list, ...found.results.map(finding));
    setText(copied, "");
    list.hidden = copy.hidden = false;
  };
  const start = attempt.button("button", run, verb);
  copy.hidden = true;
  return {
    start,
    element: h("div", { class: "stack" }, list, attempt, h("div", { class: "row" }, start, copy, copied)),
  };
}

/** @param {Check} check */
function finding({ name, ok, detail }) {
  const verdict = /** @type {keyof typeof ICONS} */ (String(ok));
  const text = h("span", {}, h("strong", {}, label(name)), h("span", { class: "hint" }, sentence(detail)));
  return h("li", { "data-ok": verdict }, icon(ICONS[verdict], say.verdicts[verdict]), text);
}
