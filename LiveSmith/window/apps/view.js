// An MCP App in a sheet: its life from opening to teardown.

import { Extras } from "../chat/extras.js";
import { Attempt, sheet } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { download } from "../files.js";
import { command, commandHere, live, on, post } from "../live.js";
import { words } from "../strings.js";
import { sentence } from "../translation.js";
import { Bridge } from "./bridge.js";
import { MODES, surroundings, tallest } from "./context.js";
import { Favours } from "./favours.js";
import { agreed, reach } from "./sites.js";

/**
 * @typedef {import("../files.js").StoredFile} StoredFile
 * @typedef {{server: string, tool: string, call?: StoredFile, read?: () => object}} Wish
 *   it opens on a call that has been made, or on a form's arguments, or on neither
 * @typedef {object} View
 * @property {string} id
 * @property {string} page
 * @property {string} connection
 * @property {string} binding
 * @property {{name: string, title: string, inputSchema: any}} tool
 * @property {boolean} read_only
 * @property {Record<string, string[]>} csp
 * @property {string[]} refused
 * @property {boolean} clipboard
 * @property {number} largest
 */

const say = words.apps;
const PROTOCOL = "2026-01-26";
const LARGEST_STATE = 32768;
const LOWEST = 48;

/** @param {Wish} wish */
export function open(wish) {
  if (!document.querySelector("dialog.app[open]")) new AppSheet(wish).start();
}

/** @param {StoredFile} call */
const recalled = async (call) => JSON.parse(await (await download(call)).text());

class AppSheet {
  #wish;
  #life = new AbortController();
  #attempt = new Attempt();
  #favours = new Favours();
  #stage = h("div", { class: "stack app-stage" }, h("p", { role: "status" }, say.loading));
  #about = h("div", { class: "app-about" });
  #running = h("div", { hidden: true });
  #run = this.#attempt.button("button primary", () => this.#runTool(), say.run);
  #foot = h(
    "div",
    { class: "row wrap", hidden: true },
    this.#about,
    this.#favours.status,
    this.#favours.use,
    this.#run,
  );
  #dialog = sheet(say.title, this.#stage, this.#favours.question, this.#running, this.#attempt, this.#foot);
  #id = "";
  #mode = "inline";
  /** @type {{arguments: object, result?: object}} */
  #call = { arguments: {} };
  /** @type {Bridge | null} */
  #bridge = null;
  #ready = false;

  /** @param {Wish} wish */
  constructor(wish) {
    this.#wish = wish;
    this.#run.hidden = true;
    this.#dialog.classList.add("app");
    // Ahead of the sheet's own listener, which would remove the frame before its page has been told.
    this.#dialog.addEventListener("close", (event) => this.#close(event), { capture: true });
    const conversation = live.state?.conversation.id;
    on("change", () => conversation === live.state?.conversation.id || this.#dialog.close(), this.#life.signal);
  }

  async start() {
    const { server, tool, call, read } = this.#wish;
    try {
      const given = call ? await recalled(call) : read && { arguments: read() };
      /** @type {View} */
      const view = await commandHere("app/open", { server, tool });
      this.#id = view.id;
      if (this.#life.signal.aborted) return this.#end("");
      this.#call = given ?? { arguments: defaults(view.tool.inputSchema) };
      assign(this.#dialog, { "aria-label": view.tool.title });
      setText(/** @type {Element} */ (this.#dialog.querySelector("h2")), view.tool.title);
      this.#listen().catch((error) => this.#end(error.message));
      await agreed(view, this.#stage, () => this.#dialog.close());
      this.#show(view);
    } catch (error) {
      this.#end(/** @type {Error} */ (error).message);
    }
  }

  /** Live closes the view when this request is dropped, so a closed or reloaded window leaves no call running. */
  async #listen() {
    while (!this.#life.signal.aborted) {
      const { answers, saved } = await post(`app/answers?${this.#id}`, "", (response) => response.json());
      if (saved) setText(this.#favours.status, say.saved);
      for (const answer of answers) this.#bridge?.answer(answer);
    }
  }

  /** @param {View} view */
  #show(view) {
    const { signal } = this.#life;
    let loads = 0;
    const frame = h("iframe", {
      title: view.tool.title,
      sandbox: "allow-scripts allow-forms",
      allow: view.clipboard && "clipboard-write *",
      src: view.page,
      onload: () => loads++ && this.#end(say.left),
    });
    const stateKey = `app-state:${view.binding}:${view.tool.name}:${this.#wish.call?.path}`;
    let told = "";
    const tell = () => {
      const now = surroundings(frame, this.#mode);
      if (!this.#ready || !this.#dialog.open || told === JSON.stringify(now)) return;
      told = JSON.stringify(now);
      this.#bridge?.notify("ui/notifications/host-context-changed", now);
    };
    /** @type {import("./bridge.js").Methods} */
    const methods = {
      ...this.#favours.methods,
      ping: () => ({}),
      "ui/initialize": () => {
        const now = surroundings(frame, this.#mode);
        told = JSON.stringify(now);
        const viewState = JSON.parse(sessionStorage.getItem(stateKey) ?? "null");
        return { ...greeting(view), hostContext: { ...now, toolInfo: { tool: view.tool }, viewState } };
      },
      "ui/notifications/initialized": () => this.#begin(view),
      "ui/notifications/size-changed": ({ height }) => {
        if (Number.isFinite(height)) frame.style.height = `${Math.min(Math.max(height, LOWEST), tallest())}px`;
      },
      "ui/request-display-mode": ({ mode }) => {
        if (MODES.includes(mode)) this.#mode = mode;
        this.#dialog.dataset.mode = this.#mode;
        tell();
        return { mode: this.#mode };
      },
      "ui/set-view-state": ({ state = null }) => {
        const text = JSON.stringify(state);
        if (text.length > LARGEST_STATE) throw new Error(`The state can have at most ${LARGEST_STATE} bytes.`);
        sessionStorage.setItem(stateKey, text);
      },
      "ui/notifications/request-teardown": () => this.#dialog.close(),
    };
    this.#bridge = new Bridge(frame, view, methods, (why) => this.#end(why), signal);
    const resizing = new ResizeObserver(tell);
    const theming = new MutationObserver(tell);
    resizing.observe(frame);
    theming.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    signal.addEventListener("abort", () => [resizing, theming].map((each) => each.disconnect()));
    fill(this.#stage, frame);
    fill(this.#about, reach(view));
    this.#foot.hidden = false;
  }

  /** @param {View} view */
  #begin(view) {
    if (this.#ready || !this.#bridge) return;
    this.#ready = true;
    const { arguments: given, result } = this.#call;
    this.#bridge.notify("ui/notifications/tool-input", { arguments: given });
    if (result) return this.#bridge.notify("ui/notifications/tool-result", result);
    this.#run.hidden = !(view.tool.inputSchema.required ?? []).every((/** @type {string} */ name) => name in given);
    if (view.read_only && !this.#run.hidden && !live.state?.conversation.busy) this.#run.click();
  }

  /** Its progress and its server's questions are drawn here too, since the sheet covers the chat. */
  async #runTool() {
    const over = new AbortController();
    const extras = new Extras();
    fill(this.#running, extras);
    /** @param {any} item */
    const follow = ({ id, state, outside }) => {
      this.#running.hidden = !(state === "running" && outside);
      if (!this.#running.hidden) extras.show({ id, state, outside });
    };
    on("item", follow, over.signal);
    const answer = await command("app/run", { id: this.#id, arguments: this.#call.arguments })
      .catch((error) => ({ text: error.message }))
      .finally(() => over.abort());
    this.#running.hidden = true;
    if (this.#life.signal.aborted) return;
    if (!answer.app) {
      this.#bridge?.notify("ui/notifications/tool-cancelled", { reason: answer.text });
      throw new Error(answer.text);
    }
    this.#bridge?.notify("ui/notifications/tool-result", (await recalled(answer.app.call)).result);
    if (answer.artifacts) setText(this.#favours.status, say.saved);
    this.#run.hidden = true;
  }

  /** @param {Event} event */
  async #close(event) {
    event.stopImmediatePropagation();
    if (this.#ready && !this.#life.signal.aborted) await this.#bridge?.teardown();
    this.#end("");
    this.#dialog.remove();
  }

  /** @param {string} why */
  #end(why) {
    if (this.#id) command("app/close", { id: this.#id }).catch(() => {});
    this.#id = "";
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    for (const part of [fill(this.#stage), this.#favours.question, this.#foot]) part.hidden = true;
    delete this.#dialog.dataset.mode;
    this.#attempt.say(sentence(why));
  }
}

/** @param {View} view */
const greeting = ({ csp, clipboard }) => ({
  protocolVersion: PROTOCOL,
  hostInfo: { name: "live-smith", title: "Live Smith", version: live.state?.version },
  hostCapabilities: {
    serverTools: {},
    serverResources: {},
    openLinks: {},
    downloadFile: {},
    message: { text: {} },
    updateModelContext: { text: {}, structuredContent: {} },
    viewState: { maxBytes: LARGEST_STATE },
    sandbox: { csp, permissions: clipboard ? { clipboardWrite: {} } : {} },
  },
});

/** @param {{properties: Record<string, {default?: unknown}>}} schema */
const defaults = ({ properties }) =>
  Object.fromEntries(
    Object.entries(properties).flatMap(([name, each]) => ("default" in each ? [[name, each.default]] : [])),
  );
