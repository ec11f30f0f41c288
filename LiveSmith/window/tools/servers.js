// The connections to MCP servers. None is contacted or started until it has been reviewed here.

import { Attempt, button, outsideLink, sheet } from "../controls.js";
import { assign, fill, h } from "../dom.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { editor } from "./server-editor.js";
import { stateLine, whenServersChange } from "./status.js";

/**
 * @typedef {object} Settings
 * @property {string} [id]
 * @property {string} [name]
 * @property {string} [url]
 * @property {string[]} [command]
 * @property {string} [cwd]
 * @property {string[]} [values] the names of those that are saved
 * @property {{client_id: string, port: number} | null} [sign_in]
 * @property {string[]} [grants]
 * @property {number} [patience]
 * @property {string} [offer] the id of a Plugin's server
 * @property {string} [origin] that Plugin's name
 * @property {string[]} [asks]
 *
 * @typedef {Settings & import("./status.js").Status & {id: string, name: string, binding: string, enabled: boolean}} Server
 */

const say = words.servers;
const EDITING = "server-editing";

/** @param {import("../navigation.js").Visit} visit */
export default function serversSection({ signal }) {
  const attempt = new Attempt();
  const list = h("div", { class: "stack tight" });
  const holder = h("div", { class: "servers" }, attempt, list);
  let drawn = "";
  let editing = false;

  /** @param {Settings} settings */
  const edit = (settings) => {
    editing = true;
    drawn = "";
    sessionStorage.setItem(EDITING, keyOf(settings));
    /** @param {Server} [saved] */
    const close = async (saved) => {
      editing = false;
      sessionStorage.removeItem(EDITING);
      await draw();
      list.querySelector("button")?.focus();
      if (saved && !saved.enabled && saved.binding !== /** @type {Server} */ (settings).binding) review(saved);
    };
    return fill(list, editor(settings, keyOf(settings), close));
  };
  /** @type {(settings: Settings, label: string, kind?: string) => HTMLElement} */
  const editButton = (settings, label, kind = "button") =>
    button(kind, () => edit(settings).querySelector("input")?.focus(), label);

  /** @param {Server} server */
  const card = (server) => {
    const { id, state } = server;
    /** @type {(name: string, label: string, kind?: string) => HTMLElement} */
    const act = (name, label, kind = "button") =>
      attempt.button(kind, () => command(`server/${name}`, { id, again: true }), label);
    const wantsSignIn =
      server.sign_in && state !== "off" && state !== "signing" && (state === "signIn" || !server.signed_in);
    const controls = [
      wantsSignIn && act("sign_in", say.signIn, state === "signIn" ? "button primary" : "button"),
      state === "signing" && act("cancel_sign_in", words.cancel),
      server.page && outsideLink(server.page, say.openPage),
      state === "failed" && act("load", say.retry),
      server.enabled ? act("disable", say.disable) : button("button primary", () => review(server), say.review),
      editButton(server, say.edit),
      server.registered && act("sign_out", say.signOut),
      server.enabled && !server.url && attempt.button("button", () => showLog(server), say.log),
    ];
    return box(server, stateLine(server), ...controls);
  };

  const draw = async () => {
    /** @type {{servers: Server[], offers: Settings[]}} */
    const { servers, offers } = await command("server/list");
    if (editing || drawn === JSON.stringify([servers, offers])) return;
    drawn = JSON.stringify([servers, offers]);
    const resumed = [{}, ...servers, ...offers].find((each) => keyOf(each) === sessionStorage.getItem(EDITING));
    if (resumed) return void edit(resumed);
    const focused = list.contains(document.activeElement) && document.activeElement?.closest("fieldset")?.dataset.key;
    fill(
      list,
      !servers.length && !offers.length && h("p", { class: "hint" }, say.intro),
      ...servers.map(card),
      ...offers.map((offer) => box(offer, null, editButton({ ...offer, name: "" }, say.connect, "button primary"))),
      h("div", {}, editButton({}, say.add)),
    );
    if (focused)
      [...list.querySelectorAll("fieldset")]
        .find(({ dataset }) => dataset.key === focused)
        ?.querySelector("button")
        ?.focus();
  };

  whenServersChange(draw, signal);
  attempt.run(draw);
  return holder;
}

/** @param {Settings} settings */
const keyOf = ({ id, offer }) => id ?? `new:${offer ?? ""}`;

/** @type {(settings: Settings, status: HTMLElement | null, ...controls: import("../dom.js").Child[]) => HTMLElement} */
function box(settings, status, ...controls) {
  const { name, origin, url, command: line = [] } = settings;
  const target = url || line.join(" ");
  return h(
    "fieldset",
    { class: "card server", "aria-label": name, "data-key": keyOf(settings) },
    h("p", {}, h("strong", {}, name)),
    origin && h("p", { class: "hint" }, say.from(origin)),
    h("p", { class: "hint target", title: target }, target),
    status && assign(status, { role: "status" }),
    h("div", { class: "row wrap" }, ...controls),
  );
}

/** @param {Server} server */
function review(server) {
  const { id, binding, url, command: line = [], cwd, values = [], grants = [], sign_in } = server;
  const attempt = new Attempt();
  const enable = async () => {
    await command("server/enable", { id, binding });
    if (sign_in) await command("server/sign_in", { id });
    dialog.close();
  };
  const facts = [
    server.origin && say.from(server.origin),
    cwd && say.runsIn(cwd),
    values.length > 0 && say.isGiven(values.join(", ")),
    ...grants.map((grant) => say.grants[/** @type {"input" | "output"} */ (grant)].name),
  ];
  const dialog = sheet(
    say.reviewTitle(server.name),
    h("p", {}, url ? say.remoteWarning : say.localWarning),
    h("p", { class: "launch" }, ...(url ? [url] : line).map((word) => h("code", {}, word))),
    ...facts.map((fact) => fact && h("p", { class: "hint" }, fact)),
    h("p", { class: "hint" }, say.limits),
    attempt,
    h(
      "div",
      { class: "row end" },
      button("button", () => dialog.close(), say.notNow),
      attempt.button("button primary", enable, sign_in ? say.enableAndSignIn : say.enable),
    ),
  );
}

/** @param {Server} server */
async function showLog({ id, name }) {
  const { log } = await command("server/log", { id });
  sheet(
    say.logTitle(name),
    log ? h("pre", { class: "server-log", tabindex: 0 }, log) : h("p", { class: "hint" }, say.emptyLog),
  );
}
