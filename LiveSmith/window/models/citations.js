// The pages that a reply draws on. A title is the page's own claim, so the host is shown beside it.

import { outsideLink } from "../controls.js";
import { assign, h } from "../dom.js";
import { words } from "../strings.js";

/** @param {{url: string, title: string}[]} pages */
export default function citations(pages) {
  const entries = pages.flatMap(({ url, title }) => {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) return [];
    const host = new URL(url).hostname.replace(/^www\./, "");
    const link = assign(outsideLink(url, title || host), { title: url });
    return h("li", {}, link, title && h("span", {}, host));
  });
  return entries.length ? h("ol", { class: "citations", "aria-label": words.profiles.sources }, ...entries) : null;
}
