// The form for one MCP connection. Saved headers and variables never come back here, only their names.

import { Attempt, button, choice, confirmed, field, iconButton, options } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { forgetDrafts, keepDraft } from "../form-draft.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { words } from "../strings.js";

/** @import { Server, Settings } from "./servers.js" */

const say = words.servers;

/** @type {(value: string | number | undefined, more?: import("../dom.js").Attributes) => HTMLInputElement} */
const input = (value, more = {}) => h("input", { type: "text", spellcheck: "false", value: value || null, ...more });

/** @type {(entries: Record<string, string>, value: string) => HTMLSelectElement} */
const menu = (entries, value) => Object.assign(h("select", {}, ...options(Object.entries(entries))), { value });

/**
 * @param {Settings} saved
 * @param {string} key
 * @param {(saved?: Server) => Promise<void>} close
 */
export function editor(saved, key, close) {
  const { id, offer } = saved;
  const attempt = new Attempt();
  const name = input(saved.name, { required: !offer, maxlength: 60, placeholder: offer && saved.origin });
  const kind = menu(say.kinds, saved.command?.length ? "local" : "remote");
  const url = input(saved.url, { placeholder: "https://example.com/mcp" });
  const program = input(saved.command?.[0], { placeholder: "npx" });
  const given = h("textarea", { rows: 2, spellcheck: "false" }, saved.command?.slice(1).join("\n"));
  const auth = menu(say.auths, saved.sign_in ? "oauth" : "manual");
  const client = input(saved.sign_in?.client_id);
  const port = input(saved.sign_in?.port, { type: "number", min: 1, max: 65535 });
  const cwd = input(saved.cwd);
  const patience = input(saved.patience, { type: "number", min: 1, max: 3600, placeholder: 120 });
  const values = secretRows(saved.values ?? [], saved.asks ?? []);
  const grants = Object.entries(say.grants).map(([grant, text]) => ({
    grant,
    text,
    box: h("input", { type: "checkbox", checked: saved.grants?.includes(grant) }),
  }));

  const read = () => {
    const local = kind.value === "local";
    const lines =
      given.value === given.defaultValue
        ? (saved.command?.slice(1) ?? [])
        : given.value.split("\n").flatMap((line) => line.trim() || []);
    return {
      id,
      offer,
      name: name.value || undefined,
      url: local ? "" : url.value,
      command: local ? [program.value, ...lines] : [],
      cwd: cwd.value,
      values: values.read(),
      sign_in: !local && auth.value === "oauth" ? { client_id: client.value, port: Number(port.value) } : null,
      grants: grants.filter(({ box }) => box.checked).map(({ grant }) => grant),
      patience: Number(patience.value) || undefined,
    };
  };

  /** @type {(when: string, ...children: import("../dom.js").Child[]) => HTMLElement} */
  const only = (when, ...children) => h("div", { class: "stack", "data-when": when }, ...children);
  /** @param {Server} [result] */
  const leave = (result) => {
    forgetDrafts(`server-draft:${key}:`);
    return close(result);
  };
  const remove = async () => {
    if (!(await confirmed(say.removeQuestion(saved.name ?? ""), say.removeDetail, say.remove))) return;
    await command("server/delete", { id });
    await leave();
  };
  const save = h("button", { class: "button primary" }, say.save);
  const discard = attempt.button("button", () => leave(), say.discard);
  const onsubmit = attempt.submitting(() => command("server/save", read()).then(leave), save);

  const advanced = h(
    "details",
    { class: "advanced", open: Boolean(saved.sign_in?.client_id && !offer) },
    h("summary", {}, icon("chevron"), say.advanced),
    h(
      "div",
      { class: "stack" },
      only(
        "oauth",
        field(say.clientId, client, { hint: say.clientHint }),
        field(say.port, port, { hint: say.portHint }),
      ),
      !offer && only("local", field(say.cwd, cwd)),
      field(say.patience, patience, { hint: say.patienceHint }),
    ),
  );
  const title = id ? (saved.name ?? "") : say.newTitle;
  const form = h(
    "form",
    { class: "card stack server-editor", "aria-label": title, onsubmit },
    h(
      "div",
      { class: "row spread" },
      h("strong", {}, title),
      iconButton("close", words.close, () => attempt.run(() => close())),
    ),
    field(say.name, name),
    offer && h("p", { class: "hint" }, `${say.from(saved.origin ?? "")}: ${saved.url || saved.command?.join(" ")}`),
    !offer && field(say.kind, kind, { hint: id ? undefined : say.pasteHint }),
    only("remote", !offer && field(say.url, url), field(say.auth, auth)),
    !offer &&
      only(
        "local",
        field(say.command, program, { hint: say.commandHint }),
        field(say.arguments, given, { hint: words.form.perLine }),
      ),
    values.element,
    only("local", ...grants.map(({ box, text }) => choice(box, text))),
    advanced,
    attempt,
    h("div", { class: "row end" }, id && attempt.button("button first", remove, say.remove), discard, save),
  );

  const unchanged = JSON.stringify(read());
  const follow = () => {
    const local = kind.value === "local";
    const now = [kind.value, !local && auth.value];
    for (const part of form.querySelectorAll("div"))
      if (part.dataset.when) part.hidden = !now.includes(part.dataset.when);
    values.legend.textContent = local ? say.variables : say.headers;
    for (const control of [save, discard]) control.disabled = Boolean(id) && JSON.stringify(read()) === unchanged;
  };
  /** @param {ClipboardEvent} event */
  const onpaste = (event) => {
    const found = !id && !offer && configuration(event.clipboardData?.getData("text") ?? "");
    if (!found) return;
    event.preventDefault();
    name.value ||= found.name;
    kind.value = found.command ? "local" : "remote";
    url.value = found.url ?? "";
    program.value = found.command ?? "";
    given.value = Array.isArray(found.args) ? found.args.join("\n") : "";
    for (const [each, value] of Object.entries({ ...found.env, ...found.headers })) values.add(each, String(value));
    form.dispatchEvent(new Event("input"));
  };
  keepDraft(form, `server-draft:${key}:`);
  follow();
  return assign(form, { oninput: follow, onpaste });
}

/**
 * The first server in the JSON that servers' instructions give for other apps.
 * @param {string} text
 */
function configuration(text) {
  try {
    const whole = JSON.parse(text);
    const [name, server] = Object.entries(whole.mcpServers ?? whole.servers ?? { "": whole })[0];
    return server.command || server.url ? { ...server, name } : null;
  } catch {
    return null;
  }
}

/**
 * @param {string[]} saved
 * @param {string[]} asked
 */
function secretRows(saved, asked) {
  const legend = h("legend");
  const changed = () => element.dispatchEvent(new Event("input", { bubbles: true }));
  const add = (title = "", secret = "") => {
    const fixed = saved.includes(title) || asked.includes(title);
    const name = input(title, { "aria-label": say.valueName, placeholder: words.form.rowName, readonly: fixed });
    const placeholder = saved.includes(title) ? say.saved : words.form.rowValue;
    const value = h("input", {
      type: "password",
      autocomplete: "off",
      "aria-label": fixed ? title : words.form.rowValue,
      placeholder,
    });
    value.value = secret;
    const remove = () => {
      row.remove();
      more.focus();
      changed();
    };
    const row = h(
      "div",
      { class: "row" },
      name,
      value,
      !asked.includes(title) && iconButton("close", words.form.removeRow, remove),
    );
    more.before(row);
    return name;
  };
  const more = button("link", () => add().focus(), icon("add"), words.form.addRow);
  const element = h("fieldset", { class: "field", "data-rows": true, onaddrow: () => add() });
  fill(element, legend, more, h("p", { class: "hint" }, say.valuesHint));
  for (const title of new Set([...asked, ...saved])) add(title);
  const read = () => {
    const pairs = [...element.querySelectorAll(".row")].map((row) =>
      [...row.querySelectorAll("input")].map(({ value }) => value),
    );
    return Object.fromEntries(pairs.filter((pair) => pair.some(Boolean)));
  };
  return { element, legend, add, read };
}
