import { Attempt, button, confirmed, entry } from "../controls.js";
import { fill, h } from "../dom.js";
import { command } from "../live.js";
import { SchemaForm } from "../schema-form.js";
import { words } from "../strings.js";

/** @import { Service, ServiceConnection } from "../types.js" */

const say = words.services;

/** The named connections to outside services. A saved key never comes back here. */
export default function servicesSection() {
  const attempt = new Attempt();
  const list = h("div", { class: "stack tight" });

  const draw = async () => {
    /** @type {{providers: Service[], connections: ServiceConnection[]}} */
    const { providers, connections } = await command("service/list");
    /** @type {(service: Service, saved?: ServiceConnection) => void} */
    const edit = (service, saved) => fill(list, editor(service, saved, draw)).querySelector("input")?.focus();
    /** @param {ServiceConnection} saved */
    const remove = async ({ id, name }) => {
      if (!(await confirmed(say.removeQuestion(name), say.removeDetail, say.remove))) return;
      await command("service/delete", { id });
      await draw();
    };
    const entries = providers.flatMap((service) => [
      ...connections
        .filter(({ provider }) => provider === service.id)
        .map((saved) =>
          entry(
            saved.name,
            `${saved.enabled ? words.form.on : words.form.off} · ${saved.base_url}`,
            button("button", () => edit(service, saved), say.edit),
            attempt.button("button", () => remove(saved), say.remove),
          ),
        ),
      h(
        "div",
        {},
        button("button", () => edit(service), say.add(service.name)),
      ),
    ]);
    fill(list, ...entries);
  };
  attempt.run(draw);
  return h("div", {}, attempt, list);
}

/**
 * @param {Service} service
 * @param {ServiceConnection | undefined} saved
 * @param {() => Promise<void>} close
 */
function editor(service, saved, close) {
  const attempt = new Attempt();
  const fields = new SchemaForm({
    properties: {
      api_key: { type: "string", format: "password", title: words.connect.key, default: saved && words.connect.keySaved },
      name: { type: "string", default: saved?.name ?? service.name },
      base_url: { type: "string", title: words.connect.url, default: saved?.base_url ?? service.base_url },
      enabled: { type: "boolean", title: say.enabled, description: say.enabledHint, default: saved?.enabled ?? false },
      for_clients: {
        type: "boolean",
        title: say.forClients,
        description: say.forClientsHint,
        default: saved?.for_clients ?? false,
      },
    },
    required: saved ? [] : ["api_key"],
  });
  const save = h("button", { class: "button primary" }, say.save);
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt.run(() => command("service/save", { ...fields.value, id: saved?.id, provider: service.id }).then(close), save);
  };
  return h(
    "form",
    { class: "card stack", onsubmit },
    h("p", { class: "hint" }, `${service.name}: ${service.receives}`),
    fields,
    attempt,
    h("div", { class: "row end" }, attempt.button("button", close, words.cancel), save),
  );
}
