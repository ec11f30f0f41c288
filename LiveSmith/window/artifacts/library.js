// The Artifacts tab: the list of works, or one of them.

import { Attempt, button } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { latestOnly } from "../latest.js";
import { commandHere, live } from "../live.js";
import { words } from "../strings.js";
import { onNews } from "./names.js";
import { factsOf, thumbnail } from "./version.js";
import { workView } from "./work.js";

/**
 * @typedef {{id: string, versions: number, stems: number, primary: string, default: import("./names.js").Version}} Work
 * @typedef {{total: number, found: number, works: Work[]}} Page
 */

const say = words.artifacts;
const WORTH_SEARCHING = 8;

/** @param {import("../navigation.js").Visit} visit */
export default function library({ signal, detail }) {
  const holder = h("div", { class: "library" });
  const kept = `artifact ${live.state?.conversation.id}`;
  const list = listView((ref) => show(ref, true));
  /** @type {{element: HTMLElement, refresh: () => unknown, focus: () => void}} */
  let view = list;

  /** @type {(ref: string, focus?: boolean) => Promise<void>} */
  async function show(ref, focus = false) {
    const keep = (/** @type {string} */ shown) => signal.aborted || sessionStorage.setItem(kept, shown);
    keep(ref);
    view = ref ? workView(ref, keep, () => show("", true)) : list;
    fill(holder, view.element);
    await view.refresh();
    if (focus) view.focus();
  }
  onNews("artifacts", () => view.refresh(), signal);
  // Only a reload returns to the work: the tab itself opens on the list.
  signal.addEventListener("abort", () => sessionStorage.removeItem(kept));
  show(detail.ref ?? sessionStorage.getItem(kept) ?? "");
  return holder;
}

/** @param {(ref: string) => unknown} open */
function listView(open) {
  const attempt = new Attempt();
  const rows = h("div", { class: "stack tight" });
  const note = h("p", { class: "intro", role: "status" });
  /** @type {Work[]} */
  let works = [];
  let wanted = 1;
  let opened = "";

  const read = async () => {
    /** @type {Page} */
    const page = await commandHere("artifacts/list", { search: search.value });
    while (page.works.length < Math.min(wanted, page.found)) {
      const next = await commandHere("artifacts/list", { search: search.value, from: page.works.length });
      if (!next.works.length) break;
      page.works.push(...next.works);
    }
    return page;
  };
  const draw = latestOnly(read, (page) => {
    const inUse = rows.querySelector(":focus")?.getAttribute("data-work");
    works = page.works;
    search.hidden = page.total < WORTH_SEARCHING;
    setText(note, works.length ? "" : page.total ? say.noMatch : say.empty);
    setText(assign(more, { hidden: works.length >= page.found }), say.more(page.found - works.length));
    fill(rows, ...works.map(row));
    if (inUse) rowOf(inUse)?.focus();
  });
  const refresh = () => attempt.run(draw);

  /** @param {Work} work */
  function row({ id, versions, stems, primary, default: version }) {
    const facts = [...factsOf(version), versions > 1 && say.versions(versions), stems && say.stems(stems)];
    const choose = () => {
      opened = id;
      open(id);
    };
    const control = button(
      "card entry",
      choose,
      h("i", { class: "thumb" }, thumbnail(version)),
      h("span", {}, h("strong", {}, version.name), h("span", { class: "hint" }, joined(facts))),
      primary && icon("star", say.primary),
      icon("chevron"),
    );
    return assign(control, { "data-work": id });
  }
  /** @type {(id: string) => HTMLElement | null} */
  const rowOf = (id) => rows.querySelector(`[data-work="${id}"]`);

  const oninput = () => {
    wanted = 1;
    refresh();
  };
  const search = h("input", {
    type: "search",
    hidden: true,
    "aria-label": say.search,
    placeholder: say.search,
    oninput,
  });
  const showMore = async () => {
    const first = works.length;
    wanted = first + 1;
    await draw();
    rowOf(works[first]?.id)?.focus();
  };
  const more = assign(attempt.button("button", showMore), { hidden: true });
  const saveClip = async () => open((await commandHere("artifacts/save-clip")).ref);
  const saver = attempt.button("button", saveClip, icon("add"), say.saveClip);
  const top = h("div", { class: "row" }, h("div", { class: "field" }, search), saver);
  const element = h("div", { class: "stack tight works" }, top, attempt, note, rows, more);
  return { element, refresh, focus: () => (rowOf(opened) ?? saver).focus() };
}
