// The Inspector's tabs, and the sections on each. A section's code is fetched when it is first shown.

import { button } from "./controls.js";
import { assign, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { go } from "./navigation.js";
import { words } from "./strings.js";

/** @import { Visit } from "./navigation.js" */
/** @typedef {() => Promise<{default: (visit: Visit) => HTMLElement | null}>} Loader */

const SECTIONS = {
  context: {
    brief: () => import("./guidance/brief.js"),
    pin: () => import("./panels/pin.js"),
    usage: () => import("./guidance/usage.js"),
    attachments: () => import("./attachments/next-request.js"),
  },
  artifacts: { jobs: () => import("./services/jobs.js"), artifacts: () => import("./artifacts/library.js") },
  skills: { skills: () => import("./guidance/skills.js") },
  tools: { tools: () => import("./tools/directory.js"), continuation: () => import("./continuation/panel.js") },
  agent: { profiles: () => import("./models/profiles.js"), instructions: () => import("./guidance/instructions.js") },
  extensions: {
    services: () => import("./services/connections.js"),
    servers: () => import("./tools/servers.js"),
    plugins: () => import("./plugins/packages.js"),
    library: () => import("./guidance/library.js"),
    clients: () => import("./panels/mcp.js"),
    helper: () => import("./panels/helper.js"),
  },
  app: {
    preferences: () => import("./panels/preferences.js"),
    proxy: () => import("./panels/proxy.js"),
    about: () => import("./panels/about.js"),
  },
};

/** @typedef {keyof typeof SECTIONS} Tab */
/** @typedef {"conversation" | "settings"} Group */

/** @type {Record<Group, Tab[]>} */
const TABS = { conversation: ["context", "artifacts", "skills", "tools"], settings: ["agent", "extensions", "app"] };
const GROUPS = /** @type {Group[]} */ (Object.keys(TABS));

/** @type {Record<Group, Tab>} */
export const lastTab = { conversation: "context", settings: "agent" };

/** @param {string} name */
export const groupOf = (name) => GROUPS.find((group) => TABS[group].some((tab) => tab === name));

/**
 * @param {Tab} tab
 * @param {Visit} visit
 * @param {HTMLElement} back
 */
export function inspector(tab, visit, back) {
  const say = words.inspector;
  const group = /** @type {Group} */ (groupOf(tab));
  lastTab[group] = tab;
  const tabs = TABS[group].map((name) =>
    assign(
      button("tab", () => go(name), say.tabs[name]),
      { "aria-current": name === tab && "page" },
    ),
  );
  const sections = Object.entries(SECTIONS[tab]).map(([name, load]) =>
    tab === "extensions" ? fold(name, load, visit) : section(load, visit),
  );
  const heading = h("h1", { tabindex: -1 }, say.groups[group], h("span", { class: "unseen" }, `: ${say.tabs[tab]}`));
  const column = h(
    "div",
    { class: "column inspector" },
    h("div", { class: "page-title" }, back, heading),
    h("nav", { class: "tabs", "aria-label": say.groups[group] }, ...tabs),
    ...sections,
  );
  const wanted = sections[Object.keys(SECTIONS[tab]).indexOf(visit.detail.section ?? "")];
  if (wanted) keepInView(wanted, column, visit.signal);
  return column;
}

/**
 * The sections around it fill one by one, so it is brought back until the user takes over.
 * @param {HTMLElement} wanted
 * @param {HTMLElement} column
 * @param {AbortSignal} signal
 */
function keepInView(wanted, column, signal) {
  const growth = new ResizeObserver(() => wanted.scrollIntoView({ block: "nearest" }));
  const stop = () => growth.disconnect();
  growth.observe(column);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal, passive: true });
  signal.addEventListener("abort", stop);
}

/**
 * @param {Loader} load
 * @param {Visit} visit
 */
export function section(load, visit) {
  const holder = h("div", { class: "section", "aria-busy": "true" });
  load().then(
    (module) => {
      if (visit.signal.aborted) return;
      fill(assign(holder, { "aria-busy": null }), module.default(visit));
    },
    () => fill(holder, h("p", { class: "bad" }, words.link.unreachable)),
  );
  return holder;
}

/**
 * One is open at a time. Closing it keeps what was typed, but for secrets.
 * @param {string} name
 * @param {Loader} load
 * @param {Visit} visit
 */
function fold(name, load, visit) {
  const title = /** @type {Record<string, string>} */ (words.inspector.folds)[name];
  const details = h(
    "details",
    { class: "fold", name: "extension", open: name === visit.detail.section, "aria-label": title },
    h("summary", {}, icon("chevron"), title),
  );
  details.addEventListener("toggle", () => {
    if (details.children.length === 1) details.append(section(load, visit));
    for (const input of details.querySelectorAll("input"))
      if (input.type === "password" && !details.open) input.value = "";
  });
  return details;
}
