import { Attempt, choice, confirmed, field, options } from "../controls.js";
import { fill, h, setText } from "../dom.js";
import { command, live, on } from "../live.js";
import { go } from "../navigation.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";

/**
 * @typedef {{id: string, name: string}} Client
 * @typedef {{app: string, where: string, text: string}} Snippet
 */

const say = words.mcp;
const appMenu = () => h("select", {}, ...options([...say.apps, say.other].map((app) => [app, app])));

/**
 * The part of Settings that lets other apps in.
 * @param {import("../navigation.js").Visit} visit
 */
export default function mcpSection({ signal }) {
  const attempt = new Attempt();
  const list = h("div", { class: "stack tight" });
  const apps = appMenu();

  /** @param {string} [fresh] the client whose configuration is shown at once */
  const drawClients = async (fresh) => {
    /** @type {{clients: Client[]}} */
    const { clients } = await command("mcp/list");
    list.hidden = !clients.length;
    fill(list, ...clients.map((client) => clientCard(client, client.id === fresh, () => go(null), drawClients)));
  };
  const add = async () => drawClients((await command("mcp/add", { name: apps.value })).id);
  const adding = h("div", { class: "card row adding" }, field(say.app, apps), attempt.button("button", add, say.add));
  const served = h("div", { class: "stack tight", hidden: true }, list, adding);

  const toggle = h("input", { type: "checkbox" });
  const draw = () => {
    const serving = live.state?.settings.mcp ?? false;
    if (serving && served.hidden) attempt.run(drawClients);
    served.hidden = !serving;
    toggle.checked = serving;
  };
  toggle.addEventListener("change", async () => {
    if (!(await attempt.run(() => command("settings", { mcp: toggle.checked })))) draw();
  });
  on("change", draw, signal);
  draw();
  const switching = h("div", { class: "card" }, choice(toggle, say.serve));
  return h("div", { class: "stack tight mcp" }, switching, attempt, served);
}

/**
 * @param {Client} client
 * @param {boolean} fresh
 * @param {() => void} showChat
 * @param {() => Promise<void>} redraw
 */
function clientCard({ id, name }, fresh, showChat, redraw) {
  const attempt = new Attempt();
  const setup = h("div", { class: "stack", hidden: true });
  const reveal = async () => {
    if (setup.hidden) fill(setup, ...(await configuration(id, name, attempt)));
    setup.hidden = !setup.hidden;
    opener.setAttribute("aria-expanded", String(!setup.hidden));
    setup.scrollIntoView({ block: "nearest" });
  };
  const revoke = async () => {
    if (await confirmed(say.revokeQuestion(name), say.revokeDetail, say.revoke)) {
      await command("mcp/revoke", { id });
      await redraw();
    }
  };
  const opener = attempt.button("link", reveal, say.setUp);
  opener.setAttribute("aria-expanded", "false");
  if (fresh) opener.click();
  const actions = [
    opener,
    attempt.button("link", () => command("mcp/open", { id }).then(showChat), say.conversation),
    attempt.button("link", revoke, say.revoke),
  ];
  const heading = h("div", { class: "row" }, h("strong", { title: name }, name), ...actions);
  return h("div", { class: "card stack", role: "group", "aria-label": name }, heading, attempt, setup);
}

/**
 * @param {string} id
 * @param {string} name
 * @param {Attempt} attempt
 */
async function configuration(id, name, attempt) {
  const apps = appMenu();
  apps.value = say.apps.find((app) => name.startsWith(app)) ?? say.other;
  const classic = h("input", { type: "checkbox" });
  const where = h("p", { class: "hint" });
  const text = h("pre", { tabindex: 0, role: "region", "aria-label": say.configuration });
  const copied = h("span", { class: "hint", role: "status" });
  const draw = async () => {
    /** @type {{url: string, token: string, snippets: Snippet[]}} */
    const { url, token, snippets } = await command("mcp/setup", { id, classic: classic.checked });
    const snippet = snippets.find(({ app }) => app === apps.value);
    setText(where, snippet ? sentence(snippet.where) : say.otherHint);
    setText(text, snippet?.text ?? `${url}\nAuthorization: Bearer ${token}`);
    setText(copied, say.secret);
  };
  for (const control of [apps, classic]) control.addEventListener("change", () => attempt.run(draw));
  await draw();
  const copy = () => navigator.clipboard.writeText(text.textContent ?? "").then(() => setText(copied, say.copied));
  const copying = h("div", { class: "row" }, attempt.button("button", copy, say.copy), copied);
  return [field(say.configureFor, apps), choice(classic, say.classic), where, text, copying];
}
