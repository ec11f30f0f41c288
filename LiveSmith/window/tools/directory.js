// Every tool and action, with a form that runs it with no model.

import opener from "../apps/opener.js";
import { Attempt, button, field, iconButton, options } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { forgetDrafts, keepDraft } from "../form-draft.js";
import { command, commandHere, live, on } from "../live.js";
import { go } from "../navigation.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";
import { toolLabel, wordedForm } from "./form-words.js";
import { Output } from "./output.js";
import { stateLine, whenServersChange } from "./status.js";

/**
 * @typedef {import("../types.js").Tool & {group?: string, server?: string, tool?: string, meta?: any}} Form
 * @typedef {import("./status.js").Status & {id: string, name: string, binding: string,
 *   tools: {name: string, title: string}[]}} Source
 * @typedef {{tools: Form[], actions: Form[], servers: Source[]}} Directory
 */

const say = words.tools;
const CHOSEN = "tool-chosen";
const DRAFTS = "tool-draft:";

/** @param {import("../navigation.js").Visit} visit */
export default function toolsPanel({ signal, detail }) {
  /** @type {Directory} */
  let all = { tools: [], actions: [], servers: [] };
  const conversation = live.state?.conversation.id;
  let fields = new SchemaForm({});
  let formOf = "";
  let shown = "";
  let listed = "";
  let discovered = false;
  let calling = false;
  if (detail.tool) sessionStorage.setItem(CHOSEN, detail.tool);

  const attempt = new Attempt();
  const output = new Output(signal);
  const chooser = h("select", {
    onchange: () => {
      sessionStorage.setItem(CHOSEN, chooser.value);
      output.clear();
      attempt.run(choose);
    },
  });
  const troubles = h("div", { class: "stack tight sources", role: "status" });
  const described = h("div", { class: "stack" });
  const run = h("button", { class: "button primary" }, say.run);
  const stop = attempt.button("button", () => commandHere("stop"), say.stop);
  const beside = h("span");
  const actions = h("div", { class: "row wrap", hidden: true }, run, stop, beside);
  const reload = iconButton("refresh", say.reload, () => attempt.run(() => discover(true).then(list), reload));

  const choose = async () => {
    const name = chooser.value;
    actions.hidden = !name;
    if (!name) return;
    const source = all.servers.find(({ tools }) => tools.some((tool) => tool.name === name));
    /** @type {Form} */
    const form =
      [...all.tools, ...all.actions].find((each) => each.name === name) ??
      (await commandHere("tool/form", { tool: name }));
    const key = `${DRAFTS}${conversation}:${source?.binding}:${name}`;
    if (name !== chooser.value || shown === key + JSON.stringify(form)) return;
    shown = key + JSON.stringify(form);
    formOf = name;
    const { schema, description } = source ? form : wordedForm(form);
    fields = new SchemaForm(schema, { roomy: Boolean(source) });
    keepDraft(fields, key);
    fill(described, h("p", { class: "description hint" }, description), fields);
    fill(beside, source && opener(form, () => fields.value));
  };

  const list = async () => {
    all = await commandHere("tools");
    forgetDrafts(DRAFTS, `${DRAFTS}${conversation}:`);
    fill(troubles, ...all.servers.map(trouble));
    const groups = grouped(all);
    if (listed !== JSON.stringify(groups)) {
      listed = JSON.stringify(groups);
      const prompt = h("option", { value: "", disabled: true }, say.prompt);
      fill(chooser, prompt, ...groups.map(([label, entries]) => h("optgroup", { label }, ...options(entries))));
      chooser.value = sessionStorage.getItem(CHOSEN) ?? "";
      if (chooser.value) return choose();
      chooser.selectedIndex = 0;
      shown = "";
      fill(described);
    }
    await choose();
  };

  /** @param {Source} source */
  const trouble = (source) =>
    source.state !== "ready" &&
    !(source.state === "loading" && source.count) &&
    h(
      "div",
      { class: "row" },
      stateLine(source, source.name),
      source.state === "failed" &&
        attempt.button("link", () => command("server/load", { id: source.id, again: true }), say.retry),
      source.state === "signIn" && button("link", () => go("extensions", { section: "servers" }), say.signIn),
    );

  const discover = (again = false) => command("server/load", { again });
  const follow = () => {
    const busy = Boolean(live.state?.conversation.busy);
    // Disabling it would drop the keyboard's focus.
    assign(run, { "aria-disabled": busy && "true", title: busy && say.busy });
    stop.hidden = !busy || !calling;
    if (!busy && !discovered) discover().catch(() => {});
    discovered ||= !busy;
  };

  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!live.state?.conversation.busy) attempt.run(call, run);
  };
  const call = async () => {
    // The fields may still be those of the tool chosen before.
    if (formOf !== chooser.value) await choose();
    if (!formOf || formOf !== chooser.value || !form.reportValidity()) return;
    // Stop ends all of the conversation's work, so it is offered here only for work that began here.
    calling = true;
    await output.call(formOf, fields.value).finally(() => {
      calling = false;
    });
  };

  on("change", follow, signal);
  whenServersChange(list, signal);
  // A tool that takes files offers the conversation's own.
  on("news", ({ topic }) => ["artifacts", "attachments"].includes(topic) && formOf && list().catch(() => {}), signal);
  follow();
  attempt.run(list, run);
  const form = h(
    "form",
    { class: "stack", onsubmit },
    h("div", { class: "chooser" }, field(say.choose, chooser), reload),
    troubles,
    described,
    attempt,
    actions,
  );
  return h("div", {}, h("p", { class: "intro" }, say.intro), h("div", { class: "stack" }, form, output));
}

/**
 * @param {Directory} all
 * @returns {[string, [string, string][]][]} each group's label, and its values with theirs
 */
function grouped({ tools, actions, servers }) {
  /** @type {(forms: Form[]) => [string, string][]} */
  const named = (forms) => forms.map(({ name }) => [name, toolLabel(name)]);
  /** @type {[string, [string, string][]][]} */
  const groups = [];
  for (const label of new Set(tools.map(({ group }) => group)))
    groups.push([label || say.groups.tools, named(tools.filter(({ group }) => group === label))]);
  for (const server of servers) groups.push([server.name, server.tools.map(({ name, title }) => [name, title])]);
  groups.push([say.groups.actions, named(actions)]);
  return groups.filter(([, entries]) => entries.length);
}
