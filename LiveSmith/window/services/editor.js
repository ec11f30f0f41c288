// The form of one connection. What is typed outlives a reload, but for the key.

import { Attempt } from "../controls.js";
import { h } from "../dom.js";
import { forgetDrafts, keepDraft } from "../form-draft.js";
import { command } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/**
 * @typedef {{id: keyof typeof words.services.providers, name: string, base_url: string, audio: boolean,
 *   models: string[], calls_back: boolean}} Service
 * @typedef {{id: string, provider: string, name: string, base_url: string, enabled: boolean, for_clients: boolean,
 *   allowed: boolean, model: string, callback_url: string}} Connection
 */

const say = words.services;
const EDITING = "service-editing";

/** @returns {{provider: string, id?: string} | null} */
export const lastEdited = () => JSON.parse(sessionStorage.getItem(EDITING) ?? "null");
export const forgetEditing = () => forgetDrafts(EDITING);

/**
 * @param {Service} service
 * @param {Connection | undefined} saved
 * @param {string[]} taken the connections' names
 * @param {() => Promise<unknown>} close
 * @param {() => Promise<unknown>} remove
 */
export function editor(service, saved, taken, close, remove) {
  let name = service.name;
  for (let number = 2; taken.includes(name) && name !== saved?.name; number++) name = `${service.name} ${number}`;
  const attempt = new Attempt();
  const schema = schemaOf(service, saved, name);
  const fields = new SchemaForm(schema);
  const inputs = fields.querySelectorAll("input");
  Object.keys(schema.properties ?? {}).forEach((key, index) => {
    if (inputs[index].type === "text") inputs[index].value = /** @type {any} */ (saved)?.[key] ?? "";
  });
  const untouched = JSON.stringify(fields.value);
  sessionStorage.setItem(EDITING, JSON.stringify({ provider: service.id, id: saved?.id }));
  keepDraft(fields, `${EDITING}:draft`);

  const save = h("button", { class: "button primary" }, say.save);
  const oninput = () => {
    save.disabled = Boolean(saved) && JSON.stringify(fields.value) === untouched;
  };
  oninput();
  const values = () => ({ name, model: "", base_url: "", ...fields.value, id: saved?.id, provider: service.id });
  const onsubmit = attempt.submitting(() => command("service/save", values()).then(close), save);
  return h(
    "form",
    { class: "card stack", "aria-label": service.name, onsubmit, oninput },
    h("div", {}, h("strong", {}, service.name), h("p", { class: "hint" }, say.providers[service.id])),
    fields,
    attempt,
    h(
      "div",
      { class: "row end" },
      saved && attempt.button("button apart", remove, say.remove),
      attempt.button("button", close, words.cancel),
      save,
    ),
  );
}

/** @type {(service: Service, saved: Connection | undefined, name: string) => import("../types.js").Schema} */
function schemaOf(service, saved, name) {
  /** @type {(title: string, description: string, on?: boolean) => import("../types.js").Schema} */
  const tick = (title, description, on = false) => ({ type: "boolean", title, description, default: on });
  const model = {
    type: "string",
    title: say.model,
    description: service.models.join(", "),
    default: service.models[0],
  };
  return {
    properties: {
      api_key: {
        type: "string",
        format: "password",
        title: words.connect.key,
        default: saved && words.connect.keySaved,
      },
      ...(service.calls_back && {
        callback_url: { type: "string", title: say.callback, description: say.callbackHint },
      }),
      name: { type: "string", title: say.name, default: name },
      ...(service.models.length > 0 && { model }),
      base_url: { type: "string", title: words.connect.url, default: service.base_url },
      enabled: tick(say.enabled, say.enabledHint, saved?.enabled),
      ...(service.audio
        ? { allowed: tick(say.allowed, say.allowedHint, saved?.allowed) }
        : { for_clients: tick(say.forClients, say.forClientsHint, saved?.for_clients) }),
    },
    required: [...(saved ? [] : ["api_key"]), "callback_url"],
  };
}
