// One work: its versions and stems, and the chosen one's preview, source, comparison and parameters.

import { Attempt, button, field, iconButton, options } from "../controls.js";
import { assign, fill, h, setText } from "../dom.js";
import { joined } from "../format.js";
import { icon } from "../icons.js";
import { latestOnly } from "../latest.js";
import { commandHere } from "../live.js";
import { MidiComparison } from "../midi/viewer.js";
import { language, words } from "../strings.js";
import { tagOf } from "./names.js";
import { actions, factsOf, preview } from "./version.js";

/**
 * @import { Version } from "./names.js"
 * @typedef {{ref: string, stem: string, parent: string, path: string, missing: boolean}} Other
 * @typedef {object} Opened
 * @property {Version} version
 * @property {boolean} missing
 * @property {string | null} source the title of the artifact that it was made from
 * @property {Record<string, unknown> | null} parameters
 * @property {string} primary
 * @property {Other[]} others
 */

const say = words.artifacts;
const WHEN = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/**
 * News redraws the menus but not the preview, so that the chosen part stays and audio plays on.
 * @param {string} first a version, or a work for its default version
 * @param {(ref: string) => void} onChoice
 * @param {() => void} back
 */
export function workView(first, onChoice, back) {
  let wanted = first;
  /** @type {Opened | null} */
  let shown = null;
  /** @type {ReturnType<typeof comparison> | null} */
  let compared = null;
  const attempt = new Attempt();
  const name = h("h3", { tabindex: -1 });
  const menu = h("select", { "aria-label": say.version });
  menu.addEventListener("change", () => choose(menu.value));
  const togglePrimary = () => commandHere("artifacts/primary", { ref: wanted, primary: shown?.primary !== wanted });
  const star = attempt.button("button", togglePrimary);
  const picker = h("div", { class: "row", hidden: true }, h("div", { class: "field" }, menu), star);
  const body = h("div", { class: "stack" });

  const draw = latestOnly(
    () => commandHere("artifacts/open", { ref: wanted }),
    (/** @type {Opened} */ opened) => {
      const { version, missing, primary, others } = opened;
      const isNew = shown?.version.ref !== version.ref || shown.missing !== missing;
      [shown, wanted] = [opened, version.ref];
      onChoice(wanted);
      setText(name, version.name);
      /** @type {(other: Other) => [string, string]} */
      const entry = (other) => [
        other.ref,
        joined([tagOf(other), madeFrom(other), other.ref === primary && say.primary]),
      ];
      const stems = options(others.filter(({ stem }) => stem).map(entry));
      const versions = options(others.filter(({ stem }) => !stem).map(entry));
      fill(menu, ...versions, stems.length > 0 && h("optgroup", { label: say.stemGroup }, ...stems)).value = wanted;
      picker.hidden = others.length < 2;
      assign(star, { hidden: Boolean(version.stem), "data-primary": primary === wanted });
      fill(star, icon("star"), primary === wanted ? say.clearPrimary : say.makePrimary);
      if (isNew) {
        compared = version.kind === "midi" && !version.stem && !missing ? comparison(version) : null;
        const shownParts = missing ? [h("p", { class: "bad" }, say.missing)] : inspection(version, attempt);
        fill(body, provenance(opened, choose), ...shownParts, compared?.element, parameters(opened));
      }
      compared?.offer(others);
    },
  );
  const refresh = () => attempt.run(draw);
  /** @param {string} ref */
  function choose(ref) {
    wanted = ref;
    refresh();
  }

  const top = h("div", { class: "page-title" }, iconButton("back", say.all, back), name);
  return {
    element: h("div", { class: "stack tight work" }, top, picker, attempt, body),
    refresh,
    focus: () => name.focus(),
  };
}

/** @param {Other} other */
function madeFrom({ ref, parent }) {
  const [work, tag] = parent.split(".");
  return ref.startsWith(`${work}.`) && say.from(tag);
}

/** @type {(opened: Opened, choose: (ref: string) => void) => HTMLElement} */
function provenance({ version, source }, choose) {
  const facts = joined([...factsOf(version), version.made_by, WHEN.format(version.created * 1000)]);
  const parent = source
    ? button("link", () => choose(version.parent), say.from(source))
    : version.parent && say.from(version.parent);
  return h("div", {}, h("p", { class: "hint" }, facts), parent && h("p", { class: "hint" }, parent));
}

/** @type {(version: Version, attempt: Attempt) => HTMLElement[]} */
function inspection(version, attempt) {
  const shown = preview(version);
  const can = actions(version, attempt, shown);
  can.place.classList.add("primary");
  return [shown, h("div", { class: "row wrap" }, can.place, can.workFrom, can.attach, can.export)];
}

/**
 * The baseline is at first the version's source, or else the version before it.
 * @param {Version} version
 */
function comparison(version) {
  /** @type {Other[]} */
  let baselines = [];
  const chart = h("div");
  const draw = () => {
    const before = baselines.find(({ ref }) => ref === menu.value);
    fill(chart, before && new MidiComparison(before, version, { before: tagOf(before), after: tagOf(version) }));
  };
  const menu = h("select", { onchange: draw });
  const heading = h("h2", {}, say.comparison);
  const element = h(
    "section",
    { class: "stack tight", "aria-label": say.comparison },
    heading,
    field(say.baseline, menu),
    chart,
  );

  /** @param {Other[]} others */
  const offer = (others) => {
    const chosen = menu.value;
    const usable = others.filter(({ stem, missing }) => !stem && !missing);
    const earlier = usable[usable.findIndex(({ ref }) => ref === version.ref) - 1];
    baselines = usable.filter(({ ref }) => ref !== version.ref);
    element.hidden = !baselines.length;
    const label = (/** @type {Other} */ other) =>
      other.ref === version.parent ? say.itsSource(tagOf(other)) : tagOf(other);
    fill(menu, ...options(baselines.map((other) => [other.ref, label(other)])));
    const ranked = [chosen, version.parent, earlier?.ref, baselines[0]?.ref];
    menu.value = ranked.find((wish) => baselines.some(({ ref }) => ref === wish)) ?? "";
    if (menu.value !== chosen) draw();
  };
  return { element, offer };
}

/** @param {Opened} opened */
function parameters({ parameters: given }) {
  /** @type {(value: unknown) => string} */
  const text = (value) =>
    Array.isArray(value) ? value.map(text).join("\n") : typeof value === "string" ? value : JSON.stringify(value);
  const rows = Object.entries(given ?? {}).flatMap(([key, value]) => [
    h("dt", {}, key),
    h("dd", {}, h("pre", {}, text(value))),
  ]);
  return h(
    "details",
    { class: "fold parameters" },
    h("summary", {}, icon("chevron"), say.parameters),
    rows.length ? h("dl", {}, ...rows) : h("p", { class: "hint" }, say.noParameters),
  );
}
