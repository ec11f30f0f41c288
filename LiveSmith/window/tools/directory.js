import { PlanCard } from "../chat/plan-card.js";
import { Attempt, field, options } from "../controls.js";
import { fill, h } from "../dom.js";
import { command, on } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/** @import { Tool } from "../types.js" */

const say = words.tools;

/** @param {import("../navigation.js").Visit} visit */
export default function toolsPanel({ signal }) {
  /** @type {Tool[]} */
  let tools = [];
  let calling = false;
  let fields = new SchemaForm({});
  const attempt = new Attempt();
  const chooser = h("select", { onchange: () => choose() });
  const described = h("div", { class: "stack" });
  const run = h("button", { class: "button primary" }, say.run);
  const output = h("div", { class: "stack", role: "region", "aria-label": say.result, "aria-live": "polite" });

  const choose = () => {
    const { description, schema } = tools[chooser.selectedIndex];
    fields = new SchemaForm(schema);
    fill(described, h("p", { class: "description hint" }, description), fields);
    attempt.say("");
    if (!calling) fill(output);
  };

  // A plan is shown here as well as in the conversation, so that it can be answered without leaving the form.
  /** @type {Map<string, PlanCard>} */
  const cards = new Map();
  /** @param {HTMLElement} element */
  const reveal = (element) => output.appendChild(element).scrollIntoView({ block: "nearest" });
  /** @param {import("../types.js").Item} item */
  const showPlan = (item) => {
    if (item.kind !== "plan" || !(calling || cards.has(item.id))) return;
    const card = cards.get(item.id) ?? new PlanCard();
    cards.set(item.id, card);
    card.show(item);
    if (!card.isConnected) reveal(card);
  };
  on("item", showPlan, signal);

  const call = async () => {
    const request = { tool: chooser.value, arguments: fields.value };
    cards.clear();
    fill(output);
    calling = true;
    const { text, is_error } = await command("call", request).finally(() => {
      calling = false;
    });
    if (!cards.size) reveal(h("pre", { class: is_error ? "card bad" : "card" }, text));
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt.run(call, run);
  };

  attempt.run(async () => {
    /** @type {Record<"tools" | "actions", Tool[]>} */
    const all = await command("tools");
    const groups = /** @type {const} */ (["tools", "actions"]);
    tools = groups.flatMap((group) => all[group]);
    for (const group of groups) {
      chooser.append(
        h("optgroup", { label: say.groups[group] }, ...options(all[group].map(({ name }) => [name, name]))),
      );
    }
    choose();
  }, run);
  const form = h(
    "form",
    { class: "stack", onsubmit },
    field(say.choose, chooser),
    described,
    attempt,
    h("div", {}, run),
  );
  return h("div", {}, h("p", { class: "intro" }, say.intro), h("div", { class: "stack" }, form, output));
}
