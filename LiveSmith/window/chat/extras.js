// What other features draw inside an item. Each has a field of the item, and its code is fetched when one turns up.

import { fill, h } from "../dom.js";

/** @type {Record<string, () => Promise<{default: (value: any, item: any) => HTMLElement | null}>>} */
const DRAWERS = {
  files: () => import("../attachments/shown.js"),
  citations: () => import("../models/citations.js"),
  suggestion: () => import("../guidance/suggestion.js"),
  consent: () => import("../services/consent.js"),
  job: () => import("../services/job.js"),
  measurement: () => import("../audio/plot.js"),
  heard: () => import("../listening/heard.js"),
  outside: () => import("../tools/result.js"),
  app: () => import("../apps/shown.js"),
  artifacts: () => import("../artifacts/cards.js"),
};

/** @param {object} item */
export const hasExtras = (item) => Object.keys(DRAWERS).some((field) => field in item);

/** A field is drawn again only when its value changes, so that a player in it plays on. */
export class Extras extends HTMLElement {
  /** @type {Map<string, {holder: HTMLElement, drawn: string}>} */
  #fields = new Map();

  /** @param {Record<string, any>} item */
  show(item) {
    for (const [name, load] of Object.entries(DRAWERS)) {
      if (!(name in item)) continue;
      const field = this.#fields.get(name) ?? { holder: this.appendChild(h("div")), drawn: "" };
      const value = JSON.stringify(item[name]);
      if (field.drawn === value) continue;
      this.#fields.set(name, { ...field, drawn: value });
      load().then((module) => fill(field.holder, item[name] && module.default(item[name], item)));
    }
    return this;
  }
}
customElements.define("smith-extras", Extras);
