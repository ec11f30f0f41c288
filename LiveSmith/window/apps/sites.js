// The sites that an App has declared: agreed to before its page loads, and on show while it runs.

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../strings.js";

/** @import { View } from "./view.js" */

const say = words.apps;

/** @param {View} view */
const sitesOf = ({ csp }) => [...new Set(Object.values(csp).flat())].sort();

/** @type {(heading: string, sites: string[]) => HTMLElement | false} */
const listed = (heading, sites) =>
  sites.length > 0 &&
  h("div", {}, h("p", {}, heading), h("ul", {}, ...sites.map((site) => h("li", {}, h("code", {}, site)))));

/**
 * Resolves once the user agrees. That holds until the connection's target changes, or another site is named.
 * @type {(view: View, holder: HTMLElement, decline: () => void) => Promise<unknown>}
 */
export async function agreed(view, holder, decline) {
  const key = `app-sites:${view.binding}`;
  const known = localStorage.getItem(key)?.split(" ") ?? [];
  const sites = sitesOf(view);
  if (sites.every((site) => known.includes(site))) return;
  await new Promise((resolve) => {
    const answers = [button("button", decline, words.cancel), button("button primary", resolve, say.allow)];
    fill(holder, listed(say.wants, sites), h("div", { class: "row end" }, ...answers));
  });
  localStorage.setItem(key, [...new Set([...known, ...sites])].join(" "));
}

/** @param {View} view */
export function reach(view) {
  const sites = sitesOf(view);
  const line = say.reach(view.connection, sites.length);
  if (!sites.length && !view.refused.length) return h("p", { class: "hint" }, line);
  const summary = h("summary", {}, icon("chevron"), line);
  return h("details", { class: "hint" }, summary, listed(say.allowed, sites), listed(say.refused, view.refused));
}
