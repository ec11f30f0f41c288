// The buttons that open an MCP App: beside a tool's form, and on a Plugin's card.

import { button, entry } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { command } from "../live.js";
import { words } from "../strings.js";
import { whenServersChange } from "../tools/status.js";

/** @param {() => import("./view.js").Wish} wish */
export const openButton = (wish) =>
  button("button", async () => (await import("./view.js")).open(wish()), icon("expand"), words.apps.open);

/** @type {(tool: import("../tools/directory.js").Form, read: () => object) => HTMLElement | null} */
export default function opener({ server = "", tool = "", meta }, read) {
  if (!String(meta?.ui?.resourceUri ?? meta?.["ui/resourceUri"]).startsWith("ui://")) return null;
  return openButton(() => ({ server, tool, read }));
}

/**
 * @param {string} plugin
 * @param {AbortSignal} signal
 */
export function interfaces(plugin, signal) {
  const list = h("div", { class: "stack tight", role: "group", "aria-label": words.apps.all, hidden: true });
  let shown = "";
  /** @param {{server: string, connection: string, tool: string, title: string}} app */
  const row = ({ server, connection, tool, title }) =>
    entry(
      title,
      connection,
      openButton(() => ({ server, tool })),
    );
  const read = async () => {
    const { apps } = await command("app/list", { plugin });
    if (shown === JSON.stringify(apps)) return;
    shown = JSON.stringify(apps);
    fill(list, ...apps.map(row)).hidden = !apps.length;
  };
  whenServersChange(read, signal);
  read().catch(() => {});
  return list;
}
