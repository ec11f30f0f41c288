import { Attempt, button, confirmed, entry, options } from "../controls.js";
import { fill, h } from "../dom.js";
import { joined } from "../format.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { editor, forgetEditing, lastEdited } from "./editor.js";

/** @import { Connection, Service } from "./editor.js" */

const say = words.services;

/** The named connections to outside services. A saved key never comes back here. */
export default function servicesSection() {
  const attempt = new Attempt();
  const list = h("div", { class: "stack tight services" });

  const draw = async () => {
    /** @type {{providers: Service[], connections: Connection[], checkable: string[]}} */
    const { providers, connections, checkable } = await command("service/list");
    const close = async () => {
      forgetEditing();
      await draw();
      list.querySelector("select")?.focus();
    };
    /** @type {(provider: string, id?: string) => HTMLElement | undefined} */
    const edit = (provider, id) => {
      const service = providers.find((each) => each.id === provider);
      const saved = connections.find((each) => each.id === id);
      if (!service || (id && !saved)) return;
      const taken = connections.map(({ name }) => name);
      return fill(
        list,
        editor(service, saved, taken, close, async () => (await remove(saved)) && close()),
      );
    };
    /** @type {(provider: string, id?: string) => void} */
    const open = (provider, id) => edit(provider, id)?.querySelector("input")?.focus();

    const left = lastEdited();
    if (left && edit(left.provider, left.id)) return;
    const chooser = h(
      "select",
      { "aria-label": say.provider },
      ...options(providers.map(({ id, name }) => [id, name])),
    );
    fill(
      list,
      !connections.length && h("p", { class: "hint" }, say.intro),
      ...connections.map((saved) => {
        const state = saved.enabled ? words.form.on : words.form.off;
        const service = providers.find(({ id }) => id === saved.provider);
        const where = saved.base_url === service?.base_url ? service.name : saved.base_url;
        const row = entry(
          saved.name,
          joined([state, saved.allowed && say.neverAsks, where]),
          saved.enabled &&
            checkable.includes(saved.provider) &&
            attempt.button("button", () => check(saved, row), say.check),
          button("button", () => open(saved.provider, saved.id), say.edit),
        );
        return row;
      }),
      h(
        "div",
        { class: "row" },
        h("div", { class: "field" }, chooser),
        button("button", () => open(chooser.value), say.add),
      ),
    );
  };
  attempt.run(draw);
  return h("div", {}, attempt, list);
}

/** @param {Connection | undefined} saved */
async function remove(saved) {
  if (!saved || !(await confirmed(say.removeQuestion(saved.name), say.removeDetail, say.remove))) return false;
  await command("service/delete", { id: saved.id });
  return true;
}

/** @type {(saved: Connection, row: HTMLElement) => Promise<void>} */
async function check({ id }, row) {
  const { figures } = await command("service/check", { id });
  const facts = Object.entries(figures).map(([name, value]) => `${name.replaceAll("_", " ")}: ${value}`);
  row.querySelector("[role=status]")?.remove();
  row.firstElementChild?.append(h("span", { class: "hint", role: "status" }, [say.keyWorks, ...facts].join(" · ")));
}
